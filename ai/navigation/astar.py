"""Shortest routes: the straight line, or else A* on the visibility graph.

Most routes are short, while on open ground a point sees hundreds of corners. So a search first
looks only inside the ellipse that a slightly longer route could reach, and widens it on failure. A
route found within the bound is the shortest of all, since any other that leaves it is longer.
"""

import math

from ai.navigation.chart import Chart
from ai.navigation.frontier import pop, push
from ai.navigation.graph import SLACK, is_tangent, wall_sides
from ai.navigation.locating import Spot, part_at
from ai.navigation.rays import is_clear
from ai.navigation.visibility import ellipse_round, look_from_spot
from world.compiled import compiled
from world.vectors import cross, length

NO_ROUTE = -1
FROM_START = -1
DETOURS = (4.0, 32.0, math.inf)  # map units beyond the straight line that each attempt allows
STRAIGHT = 5e-7  # a corner this near the line between its neighbours is no bend


@compiled
def find_route(chart: Chart, start: Spot, goal: Spot) -> int:
    """Fill `chart.bends` and count them; 0 means the straight line. Or return NO_ROUTE."""
    if part_at(chart.mesh, start) != part_at(chart.mesh, goal):
        return NO_ROUTE
    if is_clear(chart.mesh, start, goal):
        return 0
    direct = length(goal.x - start.x, goal.y - start.y)
    for detour in DETOURS:
        last = _search(chart, start, goal, direct + detour)
        if last != NO_ROUTE:
            return _trace_back(chart, start, goal, last)
    return NO_ROUTE


@compiled
def _search(chart: Chart, start: Spot, goal: Spot, longest: float) -> int:
    """The last corner of the shortest route that is no longer than `longest`."""
    chart.search.number += 1
    chart.frontier.size.count = 0
    _join_ends(chart, start, goal, longest)
    while chart.frontier.size.count:
        index = pop(chart.frontier)
        node = chart.nodes[index]
        # From a corner that sees the goal the estimate is exact, so nothing left can be shorter.
        if node.sees_goal == chart.search.number:
            return index
        if node.expanded != chart.search.number:
            node.expanded = chart.search.number
            _expand(chart, index, start, goal, longest)
    return NO_ROUTE


@compiled
def _join_ends(chart: Chart, start: Spot, goal: Spot, longest: float) -> None:
    within = ellipse_round(start, goal, longest)
    for seen in range(look_from_spot(chart.mesh, chart.lookout, goal, within)):
        chart.nodes[chart.lookout.seen[seen]].sees_goal = chart.search.number
    for seen in range(look_from_spot(chart.mesh, chart.lookout, start, within)):
        index = chart.lookout.seen[seen]
        corner = chart.graph.corners[index]
        dx, dy = corner.x - start.x, corner.y - start.y
        if is_tangent(corner, dx, dy):
            _offer(chart, index, FROM_START, length(dx, dy), goal, longest)


@compiled
def _expand(chart: Chart, index: int, start: Spot, goal: Spot, longest: float) -> None:
    graph, node = chart.graph, chart.nodes[index]
    corner = graph.corners[index]
    from_x, from_y = _place_of(chart, node.parent, start)
    in_x, in_y = corner.x - from_x, corner.y - from_y
    one, other = wall_sides(corner, in_x, in_y)
    slack = SLACK * (in_x * in_x + in_y * in_y)
    for position in range(graph.link_starts[index], graph.link_starts[index + 1]):
        link = graph.links[position]
        if node.cost + link.length > longest:
            break
        chart.mesh.effort.work += 1
        onward = graph.corners[link.corner]
        turn = cross(in_x, in_y, onward.x - corner.x, onward.y - corner.y)
        if turn * (one + other) >= -slack * link.length:  # a taut route turns towards the obstacle
            _offer(chart, link.corner, index, node.cost + link.length, goal, longest)


@compiled
def _offer(chart: Chart, index: int, parent: int, cost: float, goal: Spot, longest: float) -> None:
    node, corner, number = chart.nodes[index], chart.graph.corners[index], chart.search.number
    if node.reached == number and (node.cost <= cost or node.expanded == number):
        return
    estimate = cost + length(goal.x - corner.x, goal.y - corner.y)
    if estimate <= longest:
        node.reached, node.cost, node.parent = number, cost, parent
        push(chart.frontier, index, estimate)


@compiled
def _trace_back(chart: Chart, start: Spot, goal: Spot, index: int) -> int:
    count, after_x, after_y = 0, goal.x, goal.y
    while index != FROM_START:
        corner, parent = chart.graph.corners[index], chart.nodes[index].parent
        before_x, before_y = _place_of(chart, parent, start)
        dx, dy = after_x - before_x, after_y - before_y
        if abs(cross(dx, dy, corner.x - before_x, corner.y - before_y)) > STRAIGHT * length(dx, dy):
            after_x, after_y = corner.x, corner.y
            chart.bends[count].x, chart.bends[count].y = after_x, after_y
            count += 1
        index = parent
    return count


@compiled
def _place_of(chart: Chart, index: int, start: Spot) -> tuple[float, float]:
    if index == FROM_START:
        return start.x, start.y
    return chart.graph.corners[index].x, chart.graph.corners[index].y
