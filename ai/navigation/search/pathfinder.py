"""The entry point to every routing method.

If the requested method finds no route, an exact method takes over, so a route is found whenever one
exists.
"""

import math

from ai.navigation.mesh.point_queries import NavPoint, island_at
from ai.navigation.mesh.raycast import is_line_clear
from ai.navigation.search.area_costs import AreaCosts, path_cost
from ai.navigation.search.astar import DETOURS, Heuristic, astar_search, search_graph
from ai.navigation.search.funnel import navmesh_search
from ai.navigation.search.grid_search import grid_search, smooth_path
from ai.navigation.search.hierarchical import plan_by_doorways, plan_by_waypoints, refine_route
from ai.navigation.search.hub_search import clear_goal_costs, hub_search, load_goal_costs
from ai.navigation.search.idastar import idastar_search
from ai.navigation.search.nav_data import NavData
from ai.navigation.search.path_buffer import path_length, remove_collinear
from world.core.routing_methods import RoutingMethod
from world.core.vectors import length
from world.jit import compiled, kernel

NO_ROUTE = -1
NEARBY = 24.0  # map units in a straight line, within which bounded A* is tried before the labels
MAX_SQUARES = 100_000  # that `auto` expands, before it settles for the shortest route
SAME_COST = 1 + 1e-9


@kernel
def find_route(
    nav: NavData, area_costs: AreaCosts, method: int, start: NavPoint, goal: NavPoint
) -> int:
    """Fill `nav.path`. Return the method that found the route, or NO_ROUTE."""
    nav.path.size.count = 0
    if island_at(nav.mesh, start) != island_at(nav.mesh, goal):
        return NO_ROUTE
    if method == RoutingMethod.AUTO and area_costs.summary.is_weighted and len(nav.grid.squares):
        return _find_cheapest_route(nav, area_costs, start, goal)
    if method != RoutingMethod.AUTO and _run_method(nav, area_costs, method, start, goal):
        return method
    return find_shortest_route(nav, start, goal)


@kernel
def find_shortest_route(nav: NavData, start: NavPoint, goal: NavPoint) -> int:
    """Find a route between connected ends by the fastest exact method baked. Return the method."""
    nav.path.size.count = 0
    if is_line_clear(nav.mesh, start, goal):
        return RoutingMethod.ASTAR.value
    if not len(nav.labels.by_corner):
        return RoutingMethod.ASTAR.value if astar_search(nav, start, goal) else NO_ROUTE
    direct = length(goal.x - start.x, goal.y - start.y)
    if direct <= NEARBY and search_graph(
        nav, start, goal, direct + DETOURS[0], Heuristic.STRAIGHT_LINE.value
    ):
        return RoutingMethod.ASTAR.value
    return RoutingMethod.HUBS.value if _search_labels(nav, start, goal) else NO_ROUTE


@compiled
def _search_labels(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    ranges = load_goal_costs(nav, start, goal)
    is_found = hub_search(nav, start, goal, ranges)
    if not is_found:
        heuristic = Heuristic.HUBS if nav.mesh.stats.closed_doors else Heuristic.STRAIGHT_LINE
        is_found = search_graph(nav, start, goal, math.inf, heuristic.value)
    clear_goal_costs(nav, ranges)
    return is_found


@compiled
def _run_method(
    nav: NavData, area_costs: AreaCosts, method: int, start: NavPoint, goal: NavPoint
) -> bool:
    if method in (RoutingMethod.GRID.value, RoutingMethod.OCTILE.value):
        is_found = grid_search(nav, area_costs, start, goal, len(nav.grid.squares))
        if is_found and method == RoutingMethod.GRID:
            smooth_path(nav, area_costs, start, goal)
        remove_collinear(nav.path, 0, start, goal)
        return is_found
    if method == RoutingMethod.WAYPOINTS:
        return plan_by_waypoints(nav, start, goal) and refine_route(nav, start, goal)
    if is_line_clear(nav.mesh, start, goal):
        return True
    if method == RoutingMethod.TIERED:
        return plan_by_doorways(nav, start, goal) and refine_route(nav, start, goal)
    if method == RoutingMethod.HUBS:
        return len(nav.labels.by_corner) > 0 and _search_labels(nav, start, goal)
    if method == RoutingMethod.DIJKSTRA:
        return search_graph(nav, start, goal, math.inf, Heuristic.NONE.value)
    if method == RoutingMethod.IDASTAR:
        return idastar_search(nav, start, goal)
    return (
        navmesh_search(nav, start, goal)
        if method == RoutingMethod.NAVMESH
        else astar_search(nav, start, goal)
    )


@compiled
def _find_cheapest_route(
    nav: NavData, area_costs: AreaCosts, start: NavPoint, goal: NavPoint
) -> int:
    """Find the shortest route, and replace it if the grid has a cheaper one. Return the method.

    The grid is skipped if the whole of the shortest route is at the lowest cost.
    """
    method = find_shortest_route(nav, start, goal)
    cost = path_cost(area_costs, nav.path, start, goal)
    if method == NO_ROUTE or cost <= SAME_COST * area_costs.summary.cheapest * path_length(
        nav.path, start, goal
    ):
        return method
    nav.path.size.count = 0
    if grid_search(nav, area_costs, start, goal, MAX_SQUARES):
        smooth_path(nav, area_costs, start, goal)
        if SAME_COST * path_cost(area_costs, nav.path, start, goal) < cost:
            return RoutingMethod.GRID.value
    return find_shortest_route(nav, start, goal)
