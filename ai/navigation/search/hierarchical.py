"""Hierarchical pathfinding: A* over a graph of doorways or waypoints picks the stops.

A* on the visibility graph then finds the way from each stop to the next.
"""

import math

from ai.navigation.graphs.rooms import NO_ROOM, room_at
from ai.navigation.graphs.waypoint_graph import WaypointGraph
from ai.navigation.mesh.door_blocks import is_blocked
from ai.navigation.mesh.point_queries import NavPoint, island_at, locate, nearest_on_segment
from ai.navigation.mesh.raycast import is_line_clear
from ai.navigation.search.astar import astar_search
from ai.navigation.search.nav_data import (
    NO_PARENT,
    NavData,
    begin_search,
    close_node,
    is_cheaper,
    update_node,
)
from ai.navigation.search.open_list import pop, push
from ai.navigation.search.path_buffer import add_point, remove_collinear, reverse_path
from world.core.vectors import length
from world.jit import compiled, kernel

DOORWAY_STRIDE = 4  # a route visits the middle of only every nth doorway, and cuts the corners
TOLERANCE = 1e-6


@kernel
def plan_by_doorways(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    """Fill `nav.stops` with doorways. In the first and last room, distances are straight lines."""
    rooms, stops = nav.rooms, nav.stops
    first, last = room_at(rooms, start.x, start.y), room_at(rooms, goal.x, goal.y)
    stops.size.count = 0
    if first == last or NO_ROOM in (first, last):
        return first != NO_ROOM
    begin_search(nav)
    for index in range(rooms.starts[last], rooms.starts[last + 1]):
        _add_goal_node(nav, nav.doorways, rooms.exits[index], goal)
    for index in range(rooms.starts[first], rooms.starts[first + 1]):
        _add_start_node(nav, nav.doorways, rooms.exits[index], start, goal)
    if not _search(nav, nav.doorways, goal):
        return False
    stops.size.count = max(stops.size.count - 2, 0) // DOORWAY_STRIDE
    for index in range(stops.size.count):
        stops.points[index] = stops.points[(index + 1) * DOORWAY_STRIDE - 1]
    return True


@kernel
def plan_by_waypoints(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    """Fill `nav.stops` with waypoints, and return whether there is a plan.

    They run from the far end of the link nearest the start to the near end of the link nearest the
    goal. Joining at the nearest waypoint would turn a body back each time that it searched again.
    """
    graph = nav.waypoints
    to_join, to_leave = _distance_to_links(nav, start), _distance_to_links(nav, goal)
    nav.stops.size.count = 0
    if length(goal.x - start.x, goal.y - start.y) <= to_join + to_leave:
        return math.isfinite(to_join)
    begin_search(nav)
    for index in range(len(graph.links)):
        joins = _distance_to_link(graph, index, start) <= to_join + TOLERANCE
        leaves = _distance_to_link(graph, index, goal) <= to_leave + TOLERANCE
        if joins and leaves and _leads_towards(graph, index, start, goal):
            return True
        if joins:
            _add_start_node(nav, graph, graph.links[index].target, start, goal)
        if leaves:
            _add_goal_node(nav, graph, graph.links[index].source, goal)
    return _search(nav, graph, goal)


@kernel
def refine_route(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    """Fill `nav.path` with a route through the planned `nav.stops`."""
    path, here = nav.path, start
    for index in range(nav.stops.size.count + 1):
        is_last, stop = index == nav.stops.size.count, goal
        if not is_last:
            stop = locate(nav.mesh, nav.stops.points[index].x, nav.stops.points[index].y)
        has_capacity = path.size.count + len(nav.graph.corners) < len(path.points)
        if not has_capacity or island_at(nav.mesh, stop) != island_at(nav.mesh, start):
            return False
        if not (is_line_clear(nav.mesh, here, stop) or astar_search(nav, here, stop)):
            return False
        if not is_last:
            add_point(path, nav.stops.points[index].x, nav.stops.points[index].y)
        here = stop
    remove_collinear(path, 0, start, goal)
    return True


@compiled
def _distance_to_links(nav: NavData, point: NavPoint) -> float:
    nearest = math.inf
    for index in range(len(nav.waypoints.links)):
        nearest = min(nearest, _distance_to_link(nav.waypoints, index, point))
    nav.mesh.stats.work += len(nav.waypoints.links)
    return nearest


@compiled
def _distance_to_link(graph: WaypointGraph, index: int, point: NavPoint) -> float:
    if is_blocked(graph.door_blocks, index):
        return math.inf
    a, b = (
        graph.stops[graph.links[index].source],
        graph.stops[graph.links[index].target],
    )
    dx, dy = nearest_on_segment(a.x - point.x, a.y - point.y, b.x - point.x, b.y - point.y)
    return length(dx, dy)


@compiled
def _leads_towards(graph: WaypointGraph, index: int, start: NavPoint, goal: NavPoint) -> bool:
    link = graph.links[index]
    a, b = graph.stops[link.source], graph.stops[link.target]
    return (b.x - a.x) * (goal.x - start.x) + (b.y - a.y) * (goal.y - start.y) >= 0


@compiled
def _is_connected(nav: NavData, graph: WaypointGraph, index: int, end: NavPoint) -> bool:
    stop = graph.stops[index]
    return island_at(nav.mesh, locate(nav.mesh, stop.x, stop.y)) == island_at(nav.mesh, end)


@compiled
def _add_start_node(
    nav: NavData, graph: WaypointGraph, index: int, start: NavPoint, goal: NavPoint
) -> None:
    if _is_connected(nav, graph, index, start):
        cost = length(graph.stops[index].x - start.x, graph.stops[index].y - start.y)
        _relax(nav, graph, index, NO_PARENT, cost, goal)


@compiled
def _add_goal_node(nav: NavData, graph: WaypointGraph, index: int, goal: NavPoint) -> None:
    if _is_connected(nav, graph, index, goal):
        nav.nodes[index].sees_goal = nav.search.number


@compiled
def _relax(
    nav: NavData, graph: WaypointGraph, index: int, parent: int, cost: float, goal: NavPoint
) -> None:
    if is_cheaper(nav, index, cost):
        update_node(nav, index, parent, cost)
        stop = graph.stops[index]
        push(nav.open_list, index, cost + length(goal.x - stop.x, goal.y - stop.y))


@kernel
def _search(nav: NavData, graph: WaypointGraph, goal: NavPoint) -> bool:
    while nav.open_list.size.count:
        index = pop(nav.open_list)
        if nav.nodes[index].sees_goal == nav.search.number:
            while index != NO_PARENT:
                add_point(nav.stops, graph.stops[index].x, graph.stops[index].y)
                index = nav.nodes[index].parent
            reverse_path(nav.stops, 0)
            return True
        if close_node(nav, index):
            for position in range(graph.starts[index], graph.starts[index + 1]):
                link = graph.links[position]
                nav.mesh.stats.work += 1
                if not is_blocked(graph.door_blocks, position):
                    cost = nav.nodes[index].cost + link.length
                    _relax(nav, graph, link.target, index, cost, goal)
    return False
