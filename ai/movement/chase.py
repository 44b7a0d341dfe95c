"""Chasing: walking to an entity that may be moving."""

from ai.core.zone import AiZone
from ai.movement.path_following import follow_route, set_destination
from ai.queries.reach import can_reach_from
from world.core.outcomes import Outcome
from world.core.vectors import length
from world.entities.handles import distance_between
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, stop_moving

# A chase repaths once its target has moved this far from the route's goal:
REPATH_DISTANCE = 1.0
REPATH_SHARE = 0.2  # or this share of the remaining distance, if that is more


@compiled
def chase(zone: AiZone, row: int, other: int) -> None:
    route, victim_body = zone.routes[row], zone.bodies[other]
    allowed = 0.0
    if route.stage == RouteStage.WALKING:
        allowed = max(REPATH_DISTANCE, REPATH_SHARE * distance_between(zone, row, other))
    if (
        route.stage == RouteStage.IDLE
        or length(victim_body.x - route.goal_x, victim_body.y - route.goal_y) > allowed
    ):
        set_destination(zone, row, victim_body.x, victim_body.y)
    follow_route(zone, row)


@kernel
def move_into_range(zone: AiZone, row: int, other: int, gap: float) -> int:
    """Chase `other`. Returns DONE once their edges are within `gap`, with no wall between."""
    route, body = zone.routes[row], zone.bodies[row]
    if can_reach_from(zone, row, body.x, body.y, other, gap):
        stop_moving(zone, row)
        return Outcome.DONE
    if zone.entities[row].speed == 0:
        return Outcome.IMMOBILE
    had_arrived = route.stage == RouteStage.ARRIVED
    chase(zone, row, other)
    zone.act_at[row] = entity_time(zone, row)  # every tick
    is_stuck = (
        had_arrived
        and route.shortfall > 1e-3
        and not can_reach_from(zone, row, body.to_x, body.to_y, other, gap)
    )
    return Outcome.UNREACHABLE if is_stuck and not route.wanted else Outcome.RUNNING
