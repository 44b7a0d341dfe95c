"""The `steer` action, which walks in a direction for keyboard and gamepad input."""

from ai.actions.movement.basic_moves import can_move
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, nav_data_of, nearest_nav_point
from ai.movement.path_following import apply_terrain_speed
from ai.navigation.mesh.point_queries import ANY_ISLAND, undo_inset
from ai.navigation.mesh.wall_slide import slide_move
from world.core.outcomes import Outcome
from world.core.ticks import MOMENT
from world.core.values import ValueType
from world.core.vectors import length
from world.jit import compiled
from world.movement.legs import entity_time, leg_speed, position_at, start_leg, stop_moving
from world.state.records.brains import Task

MAX_LEGS = 64  # in one tick


@compiled
def can_steer(zone: AiZone, row: int, task: Task) -> Outcome:
    """Refuse while stunned rather than wait, since the key may be released in the meantime."""
    if not (task.x or task.y):
        return Outcome.RUNNING
    return Outcome.STUNNED if zone.entities[row].stunned else can_move(zone, row, task)


@action(WordFlag.NEEDS_BODY, can_steer, dx=ValueType.NUMBER, dy=ValueType.NUMBER)
def steer(zone: AiZone, row: int, task: Task) -> Outcome:
    """Walk in the direction (`dx`, `dy`) at full speed, sliding along walls.

    The action lasts for the world's `steer_seconds`.
    """
    body, tick, settings = zone.bodies[row], zone.clock.tick, zone.catalog.settings
    if not (task.x or task.y):
        return Outcome.DONE
    # `amount` is the time at which the input expires, even if the task is interrupted meanwhile.
    if not task.amount:
        task.amount = entity_time(zone, row) + settings.steer_ticks
    for _ in range(MAX_LEGS):
        if body.end > min(task.amount, tick) + MOMENT:
            break
        zone.task_queues[row].now = min(max(body.end, entity_time(zone, row)), tick)
        seconds = (task.amount - entity_time(zone, row)) / settings.tick_rate
        if seconds * zone.entities[row].speed <= MOMENT or not _take_next_leg(
            zone, row, task, seconds
        ):
            return Outcome.DONE
    if task.amount <= tick + MOMENT:
        zone.task_queues[row].now = min(max(task.amount, entity_time(zone, row)), tick)
        stop_moving(zone, row)
        return Outcome.DONE
    zone.act_at[row] = min(body.end, task.amount)
    return Outcome.RUNNING


@compiled
def _take_next_leg(zone: AiZone, row: int, task: Task, seconds: float) -> bool:
    entity, fastest = zone.entities[row], 1.0
    for label in range(1, len(zone.catalog.terrain_costs)):
        fastest = max(fastest, zone.catalog.terrain_costs[label, entity.kind].pace)
    x, y = position_at(zone.bodies[row], entity_time(zone, row))
    x, y = undo_inset(nearest_nav_point(zone, row, x, y, ANY_ISLAND), x, y)
    larger = max(abs(task.x), abs(task.y))  # scale first, so that a tiny vector's square is not 0
    dx, dy = task.x / larger, task.y / larger
    size = length(dx, dy)
    to_x, to_y = slide_move(
        nav_data_of(zone, row).mesh, x, y, dx / size, dy / size, seconds * entity.speed * fastest
    )
    if to_x == x and to_y == y:
        return False
    entity.pace = 1.0
    if len(zone.catalog.terrains):
        share = apply_terrain_speed(zone, row, x, y, to_x - x, to_y - y)
        share = min(share, seconds * leg_speed(entity) / length(to_x - x, to_y - y))
        to_x, to_y = x + (to_x - x) * share, y + (to_y - y) * share
    start_leg(zone, row, to_x, to_y)
    return True
