"""IDA* on the visibility graph: depth first, within a bound that rises until a route fits.

Lengths are real numbers, so a bound that rose only to the next estimate would admit one corner a
round. It rises by a share instead, and the last round goes on until it has the shortest route.
"""

import math

from ai.navigation.chart import FROM_START, Chart, reach
from ai.navigation.graph import is_tangent, is_taut, wrap_of
from ai.navigation.hindrances import is_blocked
from ai.navigation.locating import NavPoint
from ai.navigation.methods.astar import join_ends, place_of, trace_back
from world.compiled import compiled, kernel
from world.vectors import length

MAX_WORK = 200_000  # triangles and links looked at
FIRST_DETOUR = 0.02  # of the straight line; it doubles each round


@kernel
def by_idastar(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    stats, direct = chart.mesh.stats, length(goal.x - start.x, goal.y - start.y)
    stop_at, detour = stats.work + MAX_WORK, max(FIRST_DETOUR * direct, 0.1)
    while stats.work < stop_at and math.isfinite(detour):
        bound = best = direct + detour
        for seen in range(join_ends(chart, start, goal, bound)):
            index = chart.visibility.seen[seen]
            dx, dy = chart.graph.corners[index].x - start.x, chart.graph.corners[index].y - start.y
            if is_tangent(chart.graph.corners[index], dx, dy) and _enters(
                chart, index, FROM_START, length(dx, dy), goal, best
            ):
                best = _descend(chart, index, start, goal, best, stop_at)
        if best < bound:
            return stats.work < stop_at
        detour *= 2
    return False


@compiled
def _enters(
    chart: Chart, index: int, parent: int, cost: float, goal: NavPoint, bound: float
) -> bool:
    """Not a corner that this round has reached as cheaply before, which also ends every circle."""
    node, corner = chart.nodes[index], chart.graph.corners[index]
    if node.reached == chart.search.number and node.cost <= cost + 1e-9:
        return False
    if cost + length(goal.x - corner.x, goal.y - corner.y) >= bound:
        return False
    reach(chart, index, parent, cost)
    chart.stack[index] = chart.graph.link_starts[index]  # the next link to try
    return True


@compiled
def _descend(
    chart: Chart, index: int, start: NavPoint, goal: NavPoint, best: float, stop_at: int
) -> float:
    """Returns the length of the shortest route so far, which is in the trail; or else the bound."""
    graph, stats = chart.graph, chart.mesh.stats
    while index != FROM_START and stats.work < stop_at:
        node, corner, position = chart.nodes[index], graph.corners[index], chart.stack[index]
        stats.work += 1
        if node.sees_goal == chart.search.number:
            best, chart.trail.size.count = (
                node.cost + length(goal.x - corner.x, goal.y - corner.y),
                0,
            )
            trace_back(chart, start, goal, index)
            index = node.parent
        elif position == graph.link_starts[index + 1]:
            index = node.parent
        else:
            chart.stack[index] += 1
            link, (from_x, from_y) = graph.links[position], place_of(chart, node.parent, start)
            if (
                is_taut(wrap_of(corner, corner.x - from_x, corner.y - from_y), link)
                and not is_blocked(graph.door_blocks, position)
                and _enters(chart, link.corner, index, node.cost + link.length, goal, best)
            ):
                index = link.corner
    return best
