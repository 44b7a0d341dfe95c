"""Using an ability on a place: getting into range, turning, and casting."""

import math

from ai.combat.casting import has_room_to_use, use_ability_at
from ai.core.subjects import subject_position
from ai.core.zone import AiZone
from ai.movement.path_following import follow_route, set_destination
from ai.queries.reach import get_ability, is_near_point
from world.agents.task_queue import COMMAND
from world.core.outcomes import Outcome
from world.entities.handles import kind_of
from world.gameplay.cooldowns import is_off_cooldown
from world.jit import compiled, kernel
from world.movement.facing import can_aim_at, look_along
from world.movement.legs import RouteStage, entity_time, stop_moving
from world.state.records.brains import Task


@kernel
def cast_at_place(zone: AiZone, row: int, task: Task, slot: int) -> int:
    """Use the ability on the task's subject. A client's command has its rewind in `task.x`."""
    ability, body = get_ability(zone, row, slot), zone.bodies[row]
    x, y = subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET
    gives_direction = ability.around_self or not ability.area
    reach = ability.range + kind_of(zone, row).radius
    if not (gives_direction or is_near_point(zone, row, x, y, reach)):
        return _approach(zone, row, task, x, y)
    stop_moving(zone, row)
    look_along(zone, row, x - body.x, y - body.y)
    is_ready = is_off_cooldown(zone, row, slot) and zone.fighters[row].struck_at != zone.clock.tick
    if not (is_ready and can_aim_at(zone, row, x, y) and has_room_to_use(zone, ability)):
        zone.act_at[row] = entity_time(zone, row)  # run again next tick
        return Outcome.RUNNING
    return use_ability_at(zone, row, slot, x, y, task.x if task.rule == COMMAND else 0.0)


@compiled
def _approach(zone: AiZone, row: int, task: Task, x: float, y: float) -> int:
    route = zone.routes[row]
    if not zone.entities[row].speed:
        return Outcome.IMMOBILE.value
    if task.started and route.stage == RouteStage.ARRIVED and not route.wanted:
        return Outcome.UNREACHABLE.value
    if not task.started or (route.stage == RouteStage.IDLE and not route.wanted):
        set_destination(zone, row, x, y)
    follow_route(zone, row)
    zone.act_at[row] = entity_time(zone, row)  # run again next tick
    return Outcome.RUNNING.value
