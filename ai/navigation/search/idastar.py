"""IDA* on the visibility graph: depth first, within a bound that rises until a route fits.

Lengths are real numbers, so a bound that rose only to the next estimate would admit one corner per
round. It rises by a fraction instead, and the last round goes on until it has the shortest route.
"""

import math

from ai.navigation.graphs.visibility_graph import is_tangent, is_taut, turn_side
from ai.navigation.mesh.door_blocks import is_blocked
from ai.navigation.mesh.point_queries import NavPoint
from ai.navigation.search.astar import connect_endpoints, node_position, reconstruct_path
from ai.navigation.search.nav_data import NO_PARENT, NavData, update_node
from world.core.vectors import length
from world.jit import compiled, kernel

MAX_WORK = 200_000  # triangles and links visited
FIRST_DETOUR = 0.02  # as a fraction of the straight distance; it doubles each round


@kernel
def idastar_search(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    stats, direct = nav.mesh.stats, length(goal.x - start.x, goal.y - start.y)
    stop_at, detour = stats.work + MAX_WORK, max(FIRST_DETOUR * direct, 0.1)
    while stats.work < stop_at and math.isfinite(detour):
        bound = best = direct + detour
        for seen in range(connect_endpoints(nav, start, goal, bound)):
            index = nav.visibility.seen[seen]
            dx, dy = nav.graph.corners[index].x - start.x, nav.graph.corners[index].y - start.y
            if is_tangent(nav.graph.corners[index], dx, dy) and _try_enter(
                nav, index, NO_PARENT, length(dx, dy), goal, best
            ):
                best = _descend(nav, index, start, goal, best, stop_at)
        if best < bound:
            return stats.work < stop_at
        detour *= 2
    return False


@compiled
def _try_enter(
    nav: NavData, index: int, parent: int, cost: float, goal: NavPoint, bound: float
) -> bool:
    """Enter a corner, unless it exceeds the bound or this round has reached it as cheaply.

    The second test also prevents cycles.
    """
    node, corner = nav.nodes[index], nav.graph.corners[index]
    if node.reached == nav.search.number and node.cost <= cost + 1e-9:
        return False
    if cost + length(goal.x - corner.x, goal.y - corner.y) >= bound:
        return False
    update_node(nav, index, parent, cost)
    nav.stack[index] = nav.graph.link_starts[index]  # the next link to try
    return True


@compiled
def _descend(
    nav: NavData, index: int, start: NavPoint, goal: NavPoint, best: float, stop_at: int
) -> float:
    """Return the length of the best route so far, which is in `nav.path`, or else the bound."""
    graph, stats = nav.graph, nav.mesh.stats
    while index != NO_PARENT and stats.work < stop_at:
        node, corner, position = nav.nodes[index], graph.corners[index], nav.stack[index]
        stats.work += 1
        if node.sees_goal == nav.search.number:
            best, nav.path.size.count = (
                node.cost + length(goal.x - corner.x, goal.y - corner.y),
                0,
            )
            reconstruct_path(nav, start, goal, index)
            index = node.parent
        elif position == graph.link_starts[index + 1]:
            index = node.parent
        else:
            nav.stack[index] += 1
            link, (from_x, from_y) = graph.links[position], node_position(nav, node.parent, start)
            if (
                is_taut(turn_side(corner, corner.x - from_x, corner.y - from_y), link)
                and not is_blocked(graph.door_blocks, position)
                and _try_enter(nav, link.corner, index, node.cost + link.length, goal, best)
            ):
                index = link.corner
    return best
