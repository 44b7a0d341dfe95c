"""Attackers spreading out round their victim. Of two that overlap, the first to arrive stays."""

import math

from ai.core.zone import AiZone
from ai.movement.path_following import can_walk_straight, current_nav_point
from ai.queries.line_of_sight import has_line_of_sight
from ai.steering.locomotion import start_straight_leg
from ai.steering.neighbours import MAX_NEIGHBOURS, find_neighbours
from world.core.vectors import length, normalized, rotated
from world.entities.handles import kind_of
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results

RANGE_MARGIN = 0.15  # kept inside its range, so that rounding does not put it out of range
WIDEST_TURN = math.radians(100)  # a longer way round takes two steps, to miss the victim
MAX_SEARCH_DISTANCE = 6.0  # how far an attacker looks for a free spot
MAX_BODIES_CHECKED = 96


@kernel
def move_to_free_spot(zone: AiZone, row: int, victim: int, reach: float) -> None:
    """If the attacker overlaps another, move it to a free spot within `reach` of its victim's
    edge."""
    if not _is_overlapping(zone, row, victim):
        return
    body, victim_body, radius = zone.bodies[row], zone.bodies[victim], kind_of(zone, row).radius
    ring = radius + kind_of(zone, victim).radius + max(reach - RANGE_MARGIN, reach / 2)
    dx, dy = normalized(body.x - victim_body.x, body.y - victim_body.y)
    dx, dy = (dx * ring, dy * ring) if dx or dy else (ring, 0.0)
    step, start = 1.05 * max(radius, 0.1) / ring, current_nav_point(zone, row)
    first = query_radius(
        zone, body.x, body.y, min(2 * ring, MAX_SEARCH_DISTANCE) + 2 * radius + 1, ANY_MARK
    )
    for number in range(1, 2 * int(min(math.pi, MAX_SEARCH_DISTANCE / ring) / step) + 2):
        angle = step * (number // 2) * (1 if (number + row) % 2 else -1)
        x, y = rotated(dx, dy, math.cos(angle), math.sin(angle))
        if _is_free(zone, row, victim, first, victim_body.x + x, victim_body.y + y):
            angle = min(max(angle, -WIDEST_TURN), WIDEST_TURN)
            way_x, way_y = rotated(dx, dy, math.cos(angle), math.sin(angle))
            can_strike = has_line_of_sight(
                zone, victim_body.x, victim_body.y, victim_body.x + x, victim_body.y + y
            )
            if can_strike and can_walk_straight(
                zone, row, start, victim_body.x + way_x, victim_body.y + way_y
            ):
                start_straight_leg(zone, row, victim_body.x + way_x, victim_body.y + way_y, 1.0)
                break
    release_results(zone, first)


@compiled
def should_reposition(zone: AiZone, row: int, victim: int) -> bool:
    """Return whether to look for a free spot: just after either body stops, and once a second.

    The result is False while the victim is walking, because no spot would last.
    """
    tick, stops_at = zone.clock.tick, zone.bodies[victim].end
    has_just_stopped = max(zone.bodies[row].end, stops_at) > tick - 1.5
    is_its_turn = (tick + row) % zone.catalog.settings.tick_rate == 0
    return stops_at <= tick and (has_just_stopped or is_its_turn)


@compiled
def is_repositioning(zone: AiZone, row: int) -> bool:
    return zone.routes[row].stage == RouteStage.IDLE and zone.bodies[row].end > entity_time(
        zone, row
    )


@compiled
def _is_overlapping(zone: AiZone, row: int, victim: int) -> bool:
    radius, since = kind_of(zone, row).radius, zone.bodies[row].end
    for index in range(find_neighbours(zone, row, 2 * radius + 1, MAX_NEIGHBOURS)):
        near = zone.scratch.nearest[index]
        other = zone.bodies[near.row]
        came_first = other.end < since or (other.end == since and near.row < row)
        room = 0.9 * (radius + kind_of(zone, near.row).radius)
        if came_first and near.row != victim and near.square < room * room:
            return True
    return False


@compiled
def _is_free(zone: AiZone, row: int, victim: int, first: int, x: float, y: float) -> bool:
    """Return whether a spot is free. A body that is repositioning counts as at its destination."""
    grid = zone.grid
    for index in range(first, min(grid.result_count.count, first + MAX_BODIES_CHECKED)):
        other = grid.gathered[index]
        body, room = zone.bodies[other], kind_of(zone, row).radius + kind_of(zone, other).radius
        is_staying = (
            other != row and other != victim and zone.routes[other].stage != RouteStage.WALKING
        )
        if is_staying and length(body.to_x - x, body.to_y - y) < room:
            return False
    return True
