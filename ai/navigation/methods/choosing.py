"""One entry to every method. Where the one asked for has no answer, an exact one stands in, so a
route is found whenever there is one."""

import math

from ai.navigation.chart import Chart
from ai.navigation.locating import NavPoint, island_at
from ai.navigation.methods.astar import DETOURS, Guide, by_astar, search
from ai.navigation.methods.grid import by_grid, smooth
from ai.navigation.methods.hubs import by_hubs, forget_goal, meet_goal
from ai.navigation.methods.idastar import by_idastar
from ai.navigation.methods.navmesh import by_navmesh
from ai.navigation.methods.stops import by_stops, plan_by_doorways, plan_by_waypoints
from ai.navigation.rays import is_line_clear
from ai.navigation.tolls import Tolls, cost_of
from ai.navigation.trail import length_of, straighten
from world.compiled import compiled, kernel
from world.methods import Method
from world.vectors import length

NO_ROUTE = -1
NEARBY = 24.0  # map units in a straight line, within which bounded A* is tried before the labels
MAX_SQUARES = 100_000  # that `auto` expands, before it settles for the shortest route
SAME_COST = 1 + 1e-9


@kernel
def find_route(chart: Chart, tolls: Tolls, method: int, start: NavPoint, goal: NavPoint) -> int:
    """Fill `chart.trail`. Returns the method that answered, or NO_ROUTE."""
    chart.trail.size.count = 0
    if island_at(chart.mesh, start) != island_at(chart.mesh, goal):
        return NO_ROUTE
    if method == Method.AUTO and tolls.fares.is_uneven and len(chart.lattice.squares):
        return _cheapest(chart, tolls, start, goal)
    if method != Method.AUTO and _by_method(chart, tolls, method, start, goal):
        return method
    return shortest(chart, start, goal)


@kernel
def shortest(chart: Chart, start: NavPoint, goal: NavPoint) -> int:
    """By the quickest exact method that the chart has. The ends are connected."""
    chart.trail.size.count = 0
    if is_line_clear(chart.mesh, start, goal):
        return Method.ASTAR.value
    if not len(chart.labels.of_corner):
        return Method.ASTAR.value if by_astar(chart, start, goal) else NO_ROUTE
    direct = length(goal.x - start.x, goal.y - start.y)
    if direct <= NEARBY and search(
        chart, start, goal, direct + DETOURS[0], Guide.STRAIGHT_LINE.value
    ):
        return Method.ASTAR.value
    return Method.HUBS.value if _by_labels(chart, start, goal) else NO_ROUTE


@compiled
def _by_labels(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    heads = meet_goal(chart, start, goal)
    is_found = by_hubs(chart, start, goal, heads)
    if not is_found:
        guide = Guide.HUBS if chart.mesh.stats.closed_doors else Guide.STRAIGHT_LINE
        is_found = search(chart, start, goal, math.inf, guide.value)
    forget_goal(chart, heads)
    return is_found


@compiled
def _by_method(chart: Chart, tolls: Tolls, method: int, start: NavPoint, goal: NavPoint) -> bool:
    if method in (Method.GRID.value, Method.OCTILE.value):
        is_found = by_grid(chart, tolls, start, goal, len(chart.lattice.squares))
        if is_found and method == Method.GRID:
            smooth(chart, tolls, start, goal)
        straighten(chart.trail, 0, start, goal)
        return is_found
    if method == Method.WAYPOINTS:
        return plan_by_waypoints(chart, start, goal) and by_stops(chart, start, goal)
    if is_line_clear(chart.mesh, start, goal):
        return True
    if method == Method.TIERED:
        return plan_by_doorways(chart, start, goal) and by_stops(chart, start, goal)
    if method == Method.HUBS:
        return len(chart.labels.of_corner) > 0 and _by_labels(chart, start, goal)
    if method == Method.DIJKSTRA:
        return search(chart, start, goal, math.inf, Guide.NONE.value)
    if method == Method.IDASTAR:
        return by_idastar(chart, start, goal)
    return (
        by_navmesh(chart, start, goal) if method == Method.NAVMESH else by_astar(chart, start, goal)
    )


@compiled
def _cheapest(chart: Chart, tolls: Tolls, start: NavPoint, goal: NavPoint) -> int:
    """The shortest route, unless the grid has a cheaper. It cannot, if all is at the least cost."""
    method = shortest(chart, start, goal)
    cost = cost_of(tolls, chart.trail, start, goal)
    if method == NO_ROUTE or cost <= SAME_COST * tolls.fares.cheapest * length_of(
        chart.trail, start, goal
    ):
        return method
    chart.trail.size.count = 0
    if by_grid(chart, tolls, start, goal, MAX_SQUARES):
        smooth(chart, tolls, start, goal)
        if SAME_COST * cost_of(tolls, chart.trail, start, goal) < cost:
            return Method.GRID.value
    return shortest(chart, start, goal)
