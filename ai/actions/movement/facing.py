"""Actions that turn a body on the spot."""

import math

from ai.core.subjects import subject_position
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import ValueType
from world.core.vectors import normalized, rotated
from world.entities.handles import extras_of
from world.jit import compiled
from world.movement.facing import heading_of, look_along
from world.state.records.brains import Task


@compiled
def can_turn(zone: AiZone, row: int, task: Task) -> Outcome:
    can = len(zone.facings) > 0 or zone.entities[row].role == Role.SQUAD
    return Outcome.RUNNING if can else Outcome.NOT_ALLOWED


@action(WordFlag.NEEDS_BODY | WordFlag.SQUADS_TOO, can_turn, place=ValueType.PLACE)
def face(zone: AiZone, row: int, task: Task) -> Outcome:
    """Stand still and turn the shorter way to face a place or an entity.

    A squad turns its whole formation to face that way.
    """
    x, y = subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET
    dx, dy = normalized(x - zone.bodies[row].x, y - zone.bodies[row].y)
    if (dx or dy) and zone.entities[row].role == Role.SQUAD:
        zone.squad_states[0, row].heading_x, zone.squad_states[0, row].heading_y = dx, dy
        # Break the trail, so that the formation no longer follows the path that the squad came by.
        zone.trail_states[0, row].broken = True
        return Outcome.DONE
    return _turn_to(zone, row, dx, dy) if dx or dy else Outcome.DONE


@action(WordFlag.NEEDS_BODY, can_turn, degrees=ValueType.NUMBER)
def turn(zone: AiZone, row: int, task: Task) -> Outcome:
    """Stand still and turn `degrees` to the right, or to the left if it is negative.

    The mob takes the shorter way round to its new heading.
    """
    if not (task.x or task.y):  # `x` and `y` hold the new heading
        (x, y), angle = heading_of(zone, row), math.radians(task.amount)
        task.x, task.y = rotated(x, y, math.cos(angle), math.sin(angle))
    return _turn_to(zone, row, task.x, task.y) if math.isfinite(task.x) else Outcome.UNKNOWN_NUMBER


@compiled
def _turn_to(zone: AiZone, row: int, dx: float, dy: float) -> Outcome:
    """Turn towards a direction. Return DONE once this tick's turn will reach it."""
    (x, y), cos = heading_of(zone, row), extras_of(zone, row).turn_cos
    look_along(zone, row, dx, dy)
    zone.act_at[row] = zone.clock.tick + 1
    if cos == -1 or x * dx + y * dy >= cos:
        facing = zone.facings[0, row]
        facing.x, facing.y, facing.held_at = facing.want_x, facing.want_y, 0
        zone.task_queues[row].now = zone.task_queues[row].now if cos == -1 else zone.clock.tick
        return Outcome.DONE
    return Outcome.RUNNING
