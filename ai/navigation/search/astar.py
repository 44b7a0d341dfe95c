"""A* and Dijkstra's algorithm on the visibility graph.

Most routes are short, while on open ground a point sees hundreds of corners. So for a short one,
A* first looks only inside the ellipse that a slightly longer route could reach. A route found
within that bound is the shortest of all, since any other that leaves it is longer.
"""

import math
from enum import IntEnum, auto

from ai.navigation.graphs.visibility_graph import is_tangent, is_taut, turn_side
from ai.navigation.mesh.door_blocks import is_blocked
from ai.navigation.mesh.point_queries import NavPoint
from ai.navigation.mesh.visibility import bounding_ellipse, visible_from_point
from ai.navigation.search.hub_search import hub_distance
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

NOT_FOUND = -1
# Map units in a straight line. Beyond this, a bounded attempt seldom pays.
MAX_BOUNDED_DISTANCE = 48.0
DETOURS = (4.0, 32.0)  # map units beyond the straight line that each bounded attempt allows


class Heuristic(IntEnum):
    """The estimate of the remaining distance. None of these ever overestimates."""

    NONE = 0
    STRAIGHT_LINE = auto()
    HUBS = auto()  # the distance with every door open; call `load_goal_costs` first


@compiled
def astar_search(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    direct = length(goal.x - start.x, goal.y - start.y)
    for detour in DETOURS:
        if direct <= MAX_BOUNDED_DISTANCE and search_graph(
            nav, start, goal, direct + detour, Heuristic.STRAIGHT_LINE.value
        ):
            return True
    return search_graph(nav, start, goal, math.inf, Heuristic.STRAIGHT_LINE.value)


@kernel
def search_graph(
    nav: NavData, start: NavPoint, goal: NavPoint, longest: float, heuristic: int
) -> bool:
    """Search for the shortest route no longer than `longest`, and return whether there is one."""
    for seen in range(connect_endpoints(nav, start, goal, longest)):
        corner = nav.graph.corners[nav.visibility.seen[seen]]
        dx, dy = corner.x - start.x, corner.y - start.y
        if is_tangent(corner, dx, dy):
            _relax(
                nav, nav.visibility.seen[seen], NO_PARENT, length(dx, dy), goal, longest, heuristic
            )
    last = NOT_FOUND
    while nav.open_list.size.count and nav.open_list.heap[0].cost <= longest:
        index = pop(nav.open_list)
        node, corner = nav.nodes[index], nav.graph.corners[index]
        if node.sees_goal == nav.search.number:
            total = node.cost + length(goal.x - corner.x, goal.y - corner.y)
            last, longest = (
                (index, total) if total < longest or last == NOT_FOUND else (last, longest)
            )
            # This node's estimate was exact, so no remaining route can be shorter.
            if heuristic != Heuristic.NONE:
                break
        elif close_node(nav, index):
            _expand(nav, index, start, goal, longest, heuristic)
    if last != NOT_FOUND:
        reconstruct_path(nav, start, goal, last)
    return last != NOT_FOUND


@compiled
def connect_endpoints(nav: NavData, start: NavPoint, goal: NavPoint, longest: float) -> int:
    """Begin a search and mark the corners that see the goal.

    Then list the corners that the start sees in `visibility.seen`, and return their count.
    """
    begin_search(nav)
    within = bounding_ellipse(start, goal, longest)
    for seen in range(visible_from_point(nav.mesh, nav.visibility, goal, start, within)):
        nav.nodes[nav.visibility.seen[seen]].sees_goal = nav.search.number
    return visible_from_point(nav.mesh, nav.visibility, start, goal, within)


@compiled
def _expand(
    nav: NavData, index: int, start: NavPoint, goal: NavPoint, longest: float, heuristic: int
) -> None:
    graph, node = nav.graph, nav.nodes[index]
    corner = graph.corners[index]
    from_x, from_y = node_position(nav, node.parent, start)
    inward = turn_side(corner, corner.x - from_x, corner.y - from_y)
    for position in range(graph.link_starts[index], graph.link_starts[index + 1]):
        link = graph.links[position]
        if node.cost + link.length > longest:
            break
        nav.mesh.stats.work += 1
        if is_taut(inward, link) and not is_blocked(graph.door_blocks, position):
            _relax(nav, link.corner, index, node.cost + link.length, goal, longest, heuristic)


@compiled
def _relax(
    nav: NavData,
    index: int,
    parent: int,
    cost: float,
    goal: NavPoint,
    longest: float,
    heuristic: int,
) -> None:
    if is_cheaper(nav, index, cost):
        corner, estimate = nav.graph.corners[index], cost
        if heuristic == Heuristic.HUBS and nav.nodes[index].sees_goal != nav.search.number:
            estimate += hub_distance(nav, index)
        elif heuristic != Heuristic.NONE:
            estimate += length(goal.x - corner.x, goal.y - corner.y)
        if estimate <= longest:
            update_node(nav, index, parent, cost)
            push(nav.open_list, index, estimate)


@compiled
def reconstruct_path(nav: NavData, start: NavPoint, goal: NavPoint, index: int) -> None:
    first = nav.path.size.count
    while index != NO_PARENT:
        add_point(nav.path, nav.graph.corners[index].x, nav.graph.corners[index].y)
        index = nav.nodes[index].parent
    reverse_path(nav.path, first)
    remove_collinear(nav.path, first, start, goal)


@compiled
def node_position(nav: NavData, index: int, start: NavPoint) -> tuple[float, float]:
    if index == NO_PARENT:
        return start.x, start.y
    return nav.graph.corners[index].x, nav.graph.corners[index].y
