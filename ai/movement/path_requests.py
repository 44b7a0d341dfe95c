"""Route searches, within a budget of work each tick.

A search is made at once while budget is left; otherwise the body waits its turn, first come first
served. One search is never split, so a tick can pass its budget by one. Players, mobs that go a
short way and mobs that go far have a lane and a budget each, so that none can starve another.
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

WORK_PER_SEARCH = 16  # for finding its two ends
MOBS, PLAYERS, LONG_ROUTES = range(3)  # the lanes
LONG_ROUTE_DISTANCE = 50.0  # map units, in a straight line


@kernel
def process_route_requests(zone: AiZone) -> None:
    """Renew the budgets, and spend them first on those who have waited."""
    for index in range(len(zone.route_queues)):
        lane = zone.route_queues[index]
        budget = zone.catalog.settings.route_budget
        lane.work_left = (budget + 1) // 2 if index == LONG_ROUTES else budget
        while lane.count and lane.work_left > 0:
            row = zone.waiting[index, lane.head]
            lane.head, lane.count = (lane.head + 1) % len(zone.routes), lane.count - 1
            zone.routes[row].queued = False
            zone.routes[row].route_queues &= ~(1 << index)
            if zone.routes[row].wanted:
                lane.work_left -= _search(zone, row)
                zone.act_at[row] = 0.0


@compiled
def request_route(zone: AiZone, row: int) -> None:
    route, body = zone.routes[row], zone.bodies[row]
    is_far = (route.goal_x - body.x) ** 2 + (route.goal_y - body.y) ** 2 > LONG_ROUTE_DISTANCE**2
    index = PLAYERS if is_player(zone, row) else LONG_ROUTES if is_far else MOBS
    lane = zone.route_queues[index]
    if lane.work_left > 0:
        lane.work_left -= _search(zone, row)
        return
    if not route.route_queues >> index & 1:
        zone.waiting[index, (lane.head + lane.count) % len(zone.routes)] = row
        lane.count += 1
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
    is_piece = route.has_via and kind_of(zone, row).method == RoutingMethod.TIERED
    last_x, last_y = (route.via_x, route.via_y) if is_piece else (route.end_x, route.end_y)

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
    """On open ground, most routes are seen to be straight without a look at any triangle."""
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
    """Into its waypoints. It sets the route's end, and any doorway that it stops at."""
    nav, route, method = nav_data_of(zone, row), zone.routes[row], kind_of(zone, row).method
    start = nearest_point(nav.mesh, x, y, ANY_ISLAND)
    goal = nearest_point(nav.mesh, route.goal_x, route.goal_y, island_at(nav.mesh, start))
    route.end_x, route.end_y = undo_inset(goal, route.goal_x, route.goal_y)
    if takes_detours(zone, row):  # so its route is found whole, whatever the method
        route.has_via = False
    elif method == RoutingMethod.TIERED:
        method, goal = RoutingMethod.ASTAR.value, _next_tiered_goal(zone, row, start, goal)
    _load_area_costs(zone, row)
    if find_route(nav, zone.area_costs, method, start, goal) != NO_ROUTE:
        bends = find_detour(zone, row, start, goal) if takes_detours(zone, row) else NO_ROUTE
        if bends != NO_ROUTE:
            return bends
        return add_waypoints(zone, row, 0, nav.path, 0, nav.path.size.count)
    route.has_via, route.end_x, route.end_y = False, x, y  # it cannot be, within one part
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
    """Of a tiered route. It plans afresh only from the last piece's end, where the plan is sure to
    have less left to go; from within a room it might turn back for ever."""
    nav, route = nav_data_of(zone, row), zone.routes[row]
    if not route.has_via or length(route.via_x - start.x, route.via_y - start.y) < 1e-3:
        is_far = not is_line_clear(nav.mesh, start, goal) and plan_by_doorways(nav, start, goal)
        route.has_via = is_far and nav.stops.size.count > 0
        if route.has_via:
            route.via_x, route.via_y = nav.stops.points[0].x, nav.stops.points[0].y
    via = locate(nav.mesh, route.via_x, route.via_y)
    route.has_via &= island_at(nav.mesh, via) == island_at(nav.mesh, start)
    return via if route.has_via else goal
