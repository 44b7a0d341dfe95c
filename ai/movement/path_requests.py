"""Route searches, within a budget of work for each tick.

A search runs at once while there is budget left. Otherwise the body waits in a first-in, first-out
queue. A search is never split, so a tick can exceed its budget by one search. Players, mobs on
short routes and mobs on long routes each have their own queue and budget, so that none can starve
another.
"""

from ai.core.zone import AiZone, nav_data_of
from ai.movement.detours import find_detour, takes_detours
from ai.movement.path_following import add_waypoint, add_waypoints, start_next_leg
from ai.navigation.mesh.point_queries import (
    ANY_ISLAND,
    OFF_MESH,
    NavPoint,
    island_at,
    locate,
    nearest_point,
    open_island,
    undo_inset,
)
from ai.navigation.mesh.raycast import is_line_clear
from ai.navigation.search.area_costs import update_cost_summary
from ai.navigation.search.hierarchical import plan_by_doorways
from ai.navigation.search.pathfinder import NO_ROUTE, find_route
from world.core.routing_methods import RoutingMethod
from world.core.vectors import length
from world.entities.handles import is_player, kind_of
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, position_at

WORK_PER_SEARCH = 16  # the cost of locating the route's two ends
MOBS, PLAYERS, LONG_ROUTES = range(3)  # the queues
LONG_ROUTE_DISTANCE = 50.0  # map units, in a straight line


@kernel
def process_route_requests(zone: AiZone) -> None:
    """Renew the budgets, and spend them first on the bodies that are waiting."""
    for index in range(len(zone.route_queues)):
        queue = zone.route_queues[index]
        budget = zone.catalog.settings.route_budget
        queue.work_left = (budget + 1) // 2 if index == LONG_ROUTES else budget
        while queue.count and queue.work_left > 0:
            row = zone.route_requests[index, queue.head]
            queue.head, queue.count = (queue.head + 1) % len(zone.routes), queue.count - 1
            zone.routes[row].queued = False
            zone.routes[row].route_queues &= ~(1 << index)
            if zone.routes[row].wanted:
                queue.work_left -= _search(zone, row)
                zone.act_at[row] = 0.0


@compiled
def request_route(zone: AiZone, row: int) -> None:
    route, body = zone.routes[row], zone.bodies[row]
    is_far = (route.goal_x - body.x) ** 2 + (route.goal_y - body.y) ** 2 > LONG_ROUTE_DISTANCE**2
    index = PLAYERS if is_player(zone, row) else LONG_ROUTES if is_far else MOBS
    queue = zone.route_queues[index]
    if queue.work_left > 0:
        queue.work_left -= _search(zone, row)
        return
    if not route.route_queues >> index & 1:
        zone.route_requests[index, (queue.head + queue.count) % len(zone.routes)] = row
        queue.count += 1
    route.queued, route.route_queues = True, route.route_queues | 1 << index


@kernel
def _search(zone: AiZone, row: int) -> int:
    """Set the body walking to the reachable point nearest its goal. Returns the work done."""
    nav, route = nav_data_of(zone, row), zone.routes[row]
    work_before = nav.mesh.stats.work
    x, y = position_at(zone.bodies[row], entity_time(zone, row))
    if _is_straight_route(zone, row, x, y) and not takes_detours(zone, row):
        bends, route.end_x, route.end_y = 0, route.goal_x, route.goal_y
    else:
        bends = _find_waypoints(zone, row, x, y)
    is_section = route.has_via and kind_of(zone, row).method == RoutingMethod.TIERED
    last_x, last_y = (route.via_x, route.via_y) if is_section else (route.end_x, route.end_y)

    route.shortfall = length(route.goal_x - route.end_x, route.goal_y - route.end_y)
    route.partial = bends >= len(zone.waypoints)
    route.waypoint_count = min(add_waypoint(zone, row, bends, last_x, last_y), len(zone.waypoints))
    route.stage, route.wanted, route.next_waypoint = RouteStage.WALKING, False, 0
    start_next_leg(zone, row)

    counters = zone.counters
    counters.routes += 1
    counters.worst_route_wait = max(counters.worst_route_wait, zone.clock.tick - route.asked_at)
    work = WORK_PER_SEARCH + nav.mesh.stats.work - work_before
    zone.scratch.brain_costs[zone.entities[row].kind].route_work += work
    return work


@compiled
def _is_straight_route(zone: AiZone, row: int, x: float, y: float) -> bool:
    """Return whether the route is straight over open ground, without testing any triangle."""
    route, area_costs = zone.routes[row], zone.area_costs
    if (
        kind_of(zone, row).method != RoutingMethod.AUTO
        or len(area_costs.costs) > 1
        or len(area_costs.weights)
    ):
        return False
    return open_island(nav_data_of(zone, row).mesh, x, y, route.goal_x, route.goal_y) != OFF_MESH


@compiled
def _find_waypoints(zone: AiZone, row: int, x: float, y: float) -> int:
    """Write the route's bends to the body's waypoints, and return how many there are.

    Also sets the route's end and, for a tiered route, the doorway at which this section stops.
    """
    nav, route, method = nav_data_of(zone, row), zone.routes[row], kind_of(zone, row).method
    start = nearest_point(nav.mesh, x, y, ANY_ISLAND)
    goal = nearest_point(nav.mesh, route.goal_x, route.goal_y, island_at(nav.mesh, start))
    route.end_x, route.end_y = undo_inset(goal, route.goal_x, route.goal_y)
    if takes_detours(zone, row):  # a detour needs the whole route, whatever the method
        route.has_via = False
    elif method == RoutingMethod.TIERED:
        method, goal = RoutingMethod.ASTAR.value, _next_tiered_goal(zone, row, start, goal)
    _load_area_costs(zone, row)
    if find_route(nav, zone.area_costs, method, start, goal) != NO_ROUTE:
        bends = find_detour(zone, row, start, goal) if takes_detours(zone, row) else NO_ROUTE
        if bends != NO_ROUTE:
            return bends
        return add_waypoints(zone, row, 0, nav.path, 0, nav.path.size.count)
    route.has_via, route.end_x, route.end_y = False, x, y  # should not happen within one island
    return 0


@compiled
def _load_area_costs(zone: AiZone, row: int) -> None:
    area_costs, kind = zone.area_costs, zone.entities[row].kind
    if len(area_costs.costs) > 1 or len(area_costs.weights):
        for label in range(len(area_costs.costs)):
            area_costs.costs[label] = zone.catalog.terrain_costs[label, kind].cost
        for layer in range(len(area_costs.weights)):
            area_costs.weights[layer] = (
                zone.catalog.influence_costs[layer, kind] if zone.influence_active[layer] else 0.0
            )
        update_cost_summary(area_costs)


@kernel
def _next_tiered_goal(zone: AiZone, row: int, start: NavPoint, goal: NavPoint) -> NavPoint:
    """Return the goal of the next section of a tiered route.

    The route is planned again only from the end of the last section, where the new plan is sure to
    be shorter. Planning from the middle of a room could turn the body back for ever.
    """
    nav, route = nav_data_of(zone, row), zone.routes[row]
    if not route.has_via or length(route.via_x - start.x, route.via_y - start.y) < 1e-3:
        is_far = not is_line_clear(nav.mesh, start, goal) and plan_by_doorways(nav, start, goal)
        route.has_via = is_far and nav.stops.size.count > 0
        if route.has_via:
            route.via_x, route.via_y = nav.stops.points[0].x, nav.stops.points[0].y
    via = locate(nav.mesh, route.via_x, route.via_y)
    route.has_via &= island_at(nav.mesh, via) == island_at(nav.mesh, start)
    return via if route.has_via else goal
