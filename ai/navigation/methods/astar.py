"""A* and Dijkstra's algorithm on the visibility graph.

Most routes are short, while on open ground a point sees hundreds of corners. So for a short one,
A* first looks only inside the ellipse that a slightly longer route could reach. A route found
within that bound is the shortest of all, since any other that leaves it is longer.
"""

import math
from enum import IntEnum, auto

from ai.navigation.chart import FROM_START, Chart, begin_search, is_better, reach, settle
from ai.navigation.frontier import pop, push
from ai.navigation.graph import is_tangent, is_taut, wrap_of
from ai.navigation.hindrances import is_blocked
from ai.navigation.locating import NavPoint
from ai.navigation.methods.hubs import distance_by_hubs
from ai.navigation.trail import add_point, straighten, turn_round
from ai.navigation.visibility import bounding_ellipse, visible_from_point
from world.compiled import compiled, kernel
from world.vectors import length

NOT_FOUND = -1
SHORT = 48.0  # map units in a straight line; beyond this, a bounded attempt seldom pays
DETOURS = (4.0, 32.0)  # map units beyond the straight line that each bounded attempt allows


class Guide(IntEnum):
    """The estimate of what is left. None is ever too high."""

    NONE = 0
    STRAIGHT_LINE = auto()
    HUBS = auto()  # the distance with every door open; `hubs.meet_goal` must have been called


@compiled
def by_astar(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    direct = length(goal.x - start.x, goal.y - start.y)
    for detour in DETOURS:
        if direct <= SHORT and search(
            chart, start, goal, direct + detour, Guide.STRAIGHT_LINE.value
        ):
            return True
    return search(chart, start, goal, math.inf, Guide.STRAIGHT_LINE.value)


@kernel
def search(chart: Chart, start: NavPoint, goal: NavPoint, longest: float, guide: int) -> bool:
    """For the shortest route that is no longer than `longest`."""
    for seen in range(join_ends(chart, start, goal, longest)):
        corner = chart.graph.corners[chart.visibility.seen[seen]]
        dx, dy = corner.x - start.x, corner.y - start.y
        if is_tangent(corner, dx, dy):
            _offer(
                chart, chart.visibility.seen[seen], FROM_START, length(dx, dy), goal, longest, guide
            )
    last = NOT_FOUND
    while chart.frontier.size.count and chart.frontier.heap[0].cost <= longest:
        index = pop(chart.frontier)
        node, corner = chart.nodes[index], chart.graph.corners[index]
        if node.sees_goal == chart.search.number:
            whole = node.cost + length(goal.x - corner.x, goal.y - corner.y)
            last, longest = (
                (index, whole) if whole < longest or last == NOT_FOUND else (last, longest)
            )
            if guide != Guide.NONE:  # its estimate was exact, so nothing left can be shorter
                break
        elif settle(chart, index):
            _expand(chart, index, start, goal, longest, guide)
    if last != NOT_FOUND:
        trace_back(chart, start, goal, last)
    return last != NOT_FOUND


@compiled
def join_ends(chart: Chart, start: NavPoint, goal: NavPoint, longest: float) -> int:
    """Begin a search, mark the corners that see the goal, and look from the start."""
    begin_search(chart)
    within = bounding_ellipse(start, goal, longest)
    for seen in range(visible_from_point(chart.mesh, chart.visibility, goal, start, within)):
        chart.nodes[chart.visibility.seen[seen]].sees_goal = chart.search.number
    return visible_from_point(chart.mesh, chart.visibility, start, goal, within)


@compiled
def _expand(
    chart: Chart, index: int, start: NavPoint, goal: NavPoint, longest: float, guide: int
) -> None:
    graph, node = chart.graph, chart.nodes[index]
    corner = graph.corners[index]
    from_x, from_y = place_of(chart, node.parent, start)
    wrap = wrap_of(corner, corner.x - from_x, corner.y - from_y)
    for position in range(graph.link_starts[index], graph.link_starts[index + 1]):
        link = graph.links[position]
        if node.cost + link.length > longest:
            break
        chart.mesh.stats.work += 1
        if is_taut(wrap, link) and not is_blocked(graph.door_blocks, position):
            _offer(chart, link.corner, index, node.cost + link.length, goal, longest, guide)


@compiled
def _offer(
    chart: Chart, index: int, parent: int, cost: float, goal: NavPoint, longest: float, guide: int
) -> None:
    if is_better(chart, index, cost):
        corner, estimate = chart.graph.corners[index], cost
        if guide == Guide.HUBS and chart.nodes[index].sees_goal != chart.search.number:
            estimate += distance_by_hubs(chart, index)
        elif guide != Guide.NONE:
            estimate += length(goal.x - corner.x, goal.y - corner.y)
        if estimate <= longest:
            reach(chart, index, parent, cost)
            push(chart.frontier, index, estimate)


@compiled
def trace_back(chart: Chart, start: NavPoint, goal: NavPoint, index: int) -> None:
    first = chart.trail.size.count
    while index != FROM_START:
        add_point(chart.trail, chart.graph.corners[index].x, chart.graph.corners[index].y)
        index = chart.nodes[index].parent
    turn_round(chart.trail, first)
    straighten(chart.trail, first, start, goal)


@compiled
def place_of(chart: Chart, index: int, start: NavPoint) -> tuple[float, float]:
    if index == FROM_START:
        return start.x, start.y
    return chart.graph.corners[index].x, chart.graph.corners[index].y
