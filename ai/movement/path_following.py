"""Following a route.

An action sets a destination, and `ai.movement.path_requests` finds the route to it.
"""

from ai.core.zone import AiZone, nav_data_of, nearest_nav_point
from ai.navigation.mesh.navmesh import NavMesh
from ai.navigation.mesh.point_queries import ANY_ISLAND, NavPoint, island_under, nearest_point
from ai.navigation.mesh.raycast import raycast
from ai.navigation.search.area_costs import terrain_ahead
from ai.navigation.search.path_buffer import PathBuffer
from world.core.constants import NEVER
from world.core.outcomes import Outcome
from world.core.ticks import MOMENT
from world.core.vectors import length
from world.entities.random_rolls import roll_in_disc
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, position_at, start_leg
from world.state.zone import Zone

LOOK_AHEAD = 4  # the rest of a partial route is requested when fewer waypoints than this remain
MAX_POINT_TRIES = 8


@compiled
def set_destination(zone: Zone, row: int, x: float, y: float) -> None:
    route = zone.routes[row]
    if not route.wanted:
        route.wanted, route.asked_at = True, zone.clock.tick
    if route.goal_x != x or route.goal_y != y:
        route.has_via = route.queued = False  # the new goal may belong in another queue
    route.goal_x, route.goal_y = x, y


@kernel
def follow_route(zone: AiZone, row: int) -> int:
    """Turn each corner reached in this tick, at the moment it is reached. Returns DONE on
    arrival."""
    route, body, tick = zone.routes[row], zone.bodies[row], zone.clock.tick
    while route.stage == RouteStage.WALKING and body.end <= tick + MOMENT:
        if route.wanted and not route.queued:
            break
        zone.task_queues[row].now = min(max(body.end, entity_time(zone, row)), tick)
        if route.next_waypoint == route.waypoint_count:
            route.stage = RouteStage.ARRIVED
        else:
            start_next_leg(zone, row)
        runs_out = route.partial and route.waypoint_count - route.next_waypoint < LOOK_AHEAD
        if runs_out or (route.has_via and route.stage == RouteStage.ARRIVED):
            set_destination(zone, row, route.goal_x, route.goal_y)
    if route.stage == RouteStage.ARRIVED and not route.wanted:
        return Outcome.DONE
    zone.act_at[row] = body.end if route.stage == RouteStage.WALKING else NEVER
    return Outcome.RUNNING


@kernel
def move_towards(zone: AiZone, row: int, x: float, y: float) -> None:
    """Follow a route to the point, and request a new route only when the point has moved."""
    route = zone.routes[row]
    if (route.stage == RouteStage.IDLE and not route.wanted) or length(
        route.goal_x - x, route.goal_y - y
    ) > 1.5:
        set_destination(zone, row, x, y)
    follow_route(zone, row)


@compiled
def add_waypoint(zone: Zone, row: int, count: int, x: float, y: float) -> int:
    """Append a waypoint after the first `count` of a new route, and return the new count.

    The count keeps growing after the waypoint table is full.
    """
    if count < len(zone.waypoints):
        zone.waypoints[count, row].x, zone.waypoints[count, row].y = x, y
    return count + 1


@compiled
def add_waypoints(zone: Zone, row: int, count: int, path: PathBuffer, first: int, stop: int) -> int:
    for index in range(first, stop):
        count = add_waypoint(zone, row, count, path.points[index].x, path.points[index].y)
    return count


@compiled
def start_next_leg(zone: AiZone, row: int) -> None:
    route = zone.routes[row]
    x, y = zone.waypoints[route.next_waypoint, row].x, zone.waypoints[route.next_waypoint, row].y
    share = zone.entities[row].pace = 1.0
    if len(zone.catalog.terrains):
        from_x, from_y = position_at(zone.bodies[row], entity_time(zone, row))
        share = apply_terrain_speed(zone, row, from_x, from_y, x - from_x, y - from_y)
        if share < 1:
            x, y = from_x + (x - from_x) * share, from_y + (y - from_y) * share
    route.next_waypoint += share == 1
    start_leg(zone, row, x, y)


@compiled
def apply_terrain_speed(zone: AiZone, row: int, x: float, y: float, dx: float, dy: float) -> float:
    """Set the body's pace for the terrain at the start of a leg.

    Returns the share of the leg that can be walked at that pace.
    """
    label, share = terrain_ahead(zone.area_costs.terrain, x, y, dx, dy)
    zone.entities[row].pace = zone.catalog.terrain_costs[label, zone.entities[row].kind].pace
    return share


@kernel
def random_point_near(
    zone: Zone, row: int, mesh: NavMesh, island: int, x: float, y: float, radius: float
) -> tuple[float, float]:
    """Return a random point within the radius, on that island of the mesh."""
    dx = dy = 0.0
    for _ in range(MAX_POINT_TRIES):
        dx, dy = roll_in_disc(zone, row, radius)
        if island_under(mesh, x + dx, y + dy) == island:
            return x + dx, y + dy
    # In a narrow place few samples land on the mesh, so take the point nearest to the last one.
    spot = nearest_point(mesh, x + dx, y + dy, island)
    return (spot.x, spot.y) if length(spot.x - x, spot.y - y) <= radius else (x, y)


@compiled
def current_nav_point(zone: AiZone, row: int) -> NavPoint:
    x, y = position_at(zone.bodies[row], entity_time(zone, row))
    return nearest_nav_point(zone, row, x, y, ANY_ISLAND)


@kernel
def can_walk_straight(zone: AiZone, row: int, start: NavPoint, x: float, y: float) -> bool:
    """Return whether the body can walk to the point in a straight line.

    Unlike `is_line_clear`, this is reliable when the point lies on a corner.
    """
    dx, dy = x - start.x, y - start.y
    return (1 - raycast(nav_data_of(zone, row).mesh, start, dx, dy)) * length(dx, dy) < 1e-4
