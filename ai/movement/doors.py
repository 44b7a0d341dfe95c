"""Opening and closing a zone's doors.

Which doors are open is state. The navmeshes and graphs are updated to match it.
"""

import math

from ai.core.event_delivery import offer_event
from ai.core.zone import AiZone, island_of, nav_data_of, nearest_nav_point
from ai.movement.path_following import set_destination
from ai.navigation.doors import toggle_door, toggle_mesh_door
from ai.navigation.mesh.navmesh import CLOSED
from ai.navigation.mesh.point_queries import ANY_ISLAND, OFF_MESH, locate, nearest_on_segment
from ai.queries.line_of_sight import has_line_of_sight
from world.catalog.defs.places import DoorDef
from world.core.roles import Role
from world.core.vectors import cross, length
from world.entities.handles import ROW_BITS, kind_of, last_handle
from world.entities.role_lists import CONTROLLERS
from world.events.event_queue import anyone_listens_for
from world.events.event_types import DOOR_CLOSED, DOOR_OPENED
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, position_at, set_position
from world.movement.spatial_grid import ANY_MARK, push_result, query_radius, release_results

# How many times its length a route may cost, or may wind where it has not been searched yet.
DETOUR_FACTOR = 3
BODY_MARGIN = 1.2  # in radii: a body's outline reaches no further than this


@kernel
def set_door(zone: AiZone, door: int, is_open: bool, actor: int) -> bool:
    """Open or close a door. Returns False if it would close on a body that has nowhere to go."""
    if zone.doors[door] == is_open:
        return True
    if is_open:
        _set_open(zone, door, True)
        for row in range(zone.clock.rows_used):
            if zone.entities[row].id and _may_have_shortcut(zone, row, zone.catalog.doors[door]):
                _repath(zone, row)
    elif not _try_close(zone, door):
        return False
    event = DOOR_OPENED if is_open else DOOR_CLOSED
    if anyone_listens_for(zone, event):
        _raise_door_event(zone, zone.catalog.doors[door], event, last_handle(zone, actor))
    return True


@kernel
def sync_doors(zone: AiZone) -> None:
    """Update the navmeshes and graphs to match the doors' state."""
    for door in range(len(zone.doors)):
        if zone.doors[door] == zone.scratch.is_door_shut[door]:
            zone.scratch.is_door_shut[door], change = (
                not zone.doors[door],
                -1 if zone.doors[door] else 1,
            )
            toggle_mesh_door(zone.sight_mesh, door, change)
            for nav in range(zone.catalog.settings.nav_count):
                toggle_door(zone.nav_data[nav], door, change)


@compiled
def _set_open(zone: AiZone, door: int, is_open: bool) -> None:
    zone.doors[door] = is_open
    sync_doors(zone)


@compiled
def _repath(zone: AiZone, row: int) -> None:
    route = zone.routes[row]
    route.has_via, zone.act_at[row] = False, 0.0
    set_destination(zone, row, route.goal_x, route.goal_y)


@compiled
def _may_have_shortcut(zone: AiZone, row: int, door: DoorDef) -> bool:
    """Return whether the opened door may bring the body nearer its goal, or shorten its route."""
    route, body = zone.routes[row], zone.bodies[row]
    if route.stage == RouteStage.IDLE:
        return False
    if route.shortfall > 1e-3:
        island = island_of(zone, row)
        end = nearest_nav_point(zone, row, route.goal_x, route.goal_y, island)
        if length(end.x - route.goal_x, end.y - route.goal_y) < route.shortfall - 1e-3:
            return True
    left, x, y = length(body.to_x - body.x, body.to_y - body.y), body.to_x, body.to_y
    for slot in range(route.next_waypoint, route.waypoint_count):
        waypoint = zone.waypoints[slot, row]
        left, x, y = left + length(waypoint.x - x, waypoint.y - y), waypoint.x, waypoint.y
    left += DETOUR_FACTOR * length(route.end_x - x, route.end_y - y)
    has_area_costs = len(zone.catalog.terrains) > 0 or len(zone.catalog.layers) > 0
    near_door = length(door.x - body.x, door.y - body.y) + length(
        route.end_x - door.x, route.end_y - door.y
    )
    size = length(door.right - door.left, door.bottom - door.top)
    return near_door - 2 * size < left * (DETOUR_FACTOR if has_area_costs else 1)


@compiled
def _try_close(zone: AiZone, door: int) -> bool:
    """Close the door and repath the bodies whose routes pass it, or return False if one is trapped.

    Those bodies are gathered before the door closes, each with the mesh face that it stands on.
    """
    grid, first, can_shut = zone.grid, zone.grid.result_count.count, True
    for row in range(zone.clock.rows_used):
        x, y = position_at(zone.bodies[row], entity_time(zone, row))
        is_on_foot = zone.entities[row].id and zone.entities[row].role != Role.PROJECTILE
        if is_on_foot and _route_passes_door(zone, row, zone.catalog.doors[door], x, y):
            triangle = nearest_nav_point(zone, row, x, y, ANY_ISLAND).triangle
            push_result(
                zone, int(nav_data_of(zone, row).mesh.triangles[triangle].face) << ROW_BITS | row
            )
    _set_open(zone, door, False)
    for index in range(first, grid.result_count.count):
        can_shut &= math.isfinite(_eject_position(zone, grid.gathered[index])[0])
    for index in range(first, grid.result_count.count if can_shut else first):
        x, y = _eject_position(zone, grid.gathered[index])
        _stop_at(zone, grid.gathered[index] & ((1 << ROW_BITS) - 1), x, y)
    release_results(zone, first)
    _set_open(zone, door, not can_shut)
    return can_shut


@kernel
def _eject_position(zone: AiZone, gathered: int) -> tuple[float, float]:
    """Return where a gathered body should stand now that the door is closed.

    That is its own position, unless the door has closed its face. Then it is the nearest way out of
    the face that passes through neither a wall nor the door. x is infinite if there is none.
    """
    row, face = gathered & ((1 << ROW_BITS) - 1), gathered >> ROW_BITS
    mesh, (x, y) = (
        nav_data_of(zone, row).mesh,
        position_at(zone.bodies[row], entity_time(zone, row)),
    )
    if mesh.faces[face].island != CLOSED:
        return x, y
    best_x, best_y, is_in_door = math.inf, 0.0, locate(zone.sight_mesh, x, y).triangle == OFF_MESH
    for seam in mesh.seams:
        beyond = mesh.faces[mesh.triangles[seam.twin // 3].face]
        if mesh.triangles[seam.edge // 3].face == face and beyond.island != CLOSED:
            a, b = mesh.edges[seam.edge], mesh.edges[seam.twin]
            dx, dy = nearest_on_segment(a.x - x, a.y - y, b.x - x, b.y - y)
            is_nearer = length(dx, dy) < length(best_x, best_y)
            if is_nearer and (is_in_door or has_line_of_sight(zone, x, y, x + dx, y + dy)):
                best_x, best_y = dx, dy
    return x + best_x, y + best_y


@compiled
def _stop_at(zone: AiZone, row: int, x: float, y: float) -> None:
    """Stop the body at that point, where it waits for a new route."""
    route, body = zone.routes[row], zone.bodies[row]
    if (x, y) != (body.to_x, body.to_y):
        set_position(zone, row, x, y)
        zone.act_at[row] = 0.0
    if route.stage == RouteStage.WALKING:
        route.stage = RouteStage.IDLE.value
        _repath(zone, row)


@compiled
def _route_passes_door(zone: AiZone, row: int, door: DoorDef, x: float, y: float) -> bool:
    route, body = zone.routes[row], zone.bodies[row]
    margin = BODY_MARGIN * kind_of(zone, row).nav_radius + 1e-3
    if _segment_touches_door(door, margin, x, y, body.to_x, body.to_y):
        return True
    x, y = body.to_x, body.to_y
    for slot in range(
        route.next_waypoint, route.waypoint_count if route.stage == RouteStage.WALKING else 0
    ):
        waypoint = zone.waypoints[slot, row]
        if _segment_touches_door(door, margin, x, y, waypoint.x, waypoint.y):
            return True
        x, y = waypoint.x, waypoint.y
    return False


@compiled
def _segment_touches_door(
    door: DoorDef, margin: float, x: float, y: float, to_x: float, to_y: float
) -> bool:
    """Return whether the segment touches the door's widened box, by the separating axis test."""
    half_x, half_y = (door.right - door.left) / 2 + margin, (door.bottom - door.top) / 2 + margin
    off_x, off_y = (x + to_x - door.left - door.right) / 2, (y + to_y - door.top - door.bottom) / 2
    dx, dy = (to_x - x) / 2, (to_y - y) / 2
    return (
        abs(off_x) <= half_x + abs(dx)
        and abs(off_y) <= half_y + abs(dy)
        and abs(cross(dx, dy, off_x, off_y)) <= half_x * abs(dy) + half_y * abs(dx)
    )


@compiled
def _raise_door_event(zone: AiZone, door: DoorDef, event: int, actor: int) -> None:
    """Offer the event to all triggers and to bodies in earshot. Walls do not block the sound."""
    grid = zone.grid
    first = query_radius(zone, door.x, door.y, zone.catalog.settings.earshot, ANY_MARK)
    for index in range(first, grid.result_count.count):
        offer_event(zone, grid.gathered[index], event, door.name, actor, 0.0)
    release_results(zone, first)
    for index in range(zone.list_lengths[CONTROLLERS]):
        offer_event(zone, zone.lists[CONTROLLERS, index], event, door.name, actor, 0.0)
