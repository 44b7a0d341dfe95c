"""Estimates whether hub labels would be faster than A* on a map.

Like A*, a label query must find the corners visible from both its ends, so it saves only the search
between them. Among scattered obstacles on open ground that search is short, while the labels are
long.
"""

import math

from ai.navigation.mesh.point_queries import island_at, sample_point
from ai.navigation.search.astar import Heuristic, connect_endpoints, search_graph
from ai.navigation.search.nav_data import NavData
from world.jit import kernel

SAMPLE_ROUTES = 64
_STRIDES = math.sqrt(2), math.sqrt(3)  # their multiples spread evenly, with no random numbers


@kernel
def estimate_hub_speedup(nav: NavData) -> float:
    """Return A*'s total work divided by that of its two visibility queries, for sample routes."""
    mesh, stats, whole, visibility_work = nav.mesh, nav.mesh.stats, 0, 1
    for sample in range(SAMPLE_ROUTES):
        start = sample_point(mesh, mesh.area.whole * (sample * _STRIDES[0] % 1), 0.3, 0.3)
        goal = sample_point(mesh, mesh.area.whole * (sample * _STRIDES[1] % 1), 0.4, 0.3)
        if island_at(mesh, start) == island_at(mesh, goal):
            before, nav.path.size.count = stats.work, 0
            connect_endpoints(nav, start, goal, math.inf)
            between = stats.work
            search_graph(nav, start, goal, math.inf, Heuristic.STRAIGHT_LINE.value)
            whole, visibility_work = (
                whole + stats.work - between,
                visibility_work + between - before,
            )
    return whole / visibility_work
