"""Finds many routes in one compiled call, for callers outside a zone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.navigation.mesh.point_queries import OFF_MESH, PathPoint, locate
from ai.navigation.search.area_costs import AreaCosts
from ai.navigation.search.nav_data import NavData
from ai.navigation.search.pathfinder import NO_ROUTE, find_route
from world.jit import Row, Table, kernel, new_table

BAD_START, BAD_GOAL = -2, -3
BENDS_PER_QUERY = 64  # the initial capacity; a batch that needs more takes another call


class PathQuery(Row):
    start_x: float
    start_y: float
    goal_x: float
    goal_y: float
    method: int  # the method that found the route; or NO_ROUTE, BAD_START or BAD_GOAL
    bend_count: int


class BatchResults(NamedTuple):
    methods: NDArray[np.int64]
    bend_counts: NDArray[np.int64]
    bends: NDArray[np.float64]  # shape (n, 2): every route's bends in turn, from start to goal


def find_routes(
    nav: NavData, area_costs: AreaCosts, method: int, starts: NDArray[Any], goals: NDArray[Any]
) -> BatchResults:
    """Find a route from each start to its goal. Both arrays have shape (n, 2), and are finite."""
    queries = new_table(PathQuery, len(starts))
    queries["start_x"], queries["start_y"] = starts.T
    queries["goal_x"], queries["goal_y"] = goals.T
    pieces, done = [np.empty(0)], 0
    while done < len(queries):
        capacity = BENDS_PER_QUERY * len(queries) + (nav.path.size.count if len(pieces) > 1 else 0)
        bends = new_table(PathPoint, capacity)
        done, count = _run_queries(nav, area_costs, method, queries, done, bends)
        pieces.append(np.asarray(bends[:count]).view(np.float64))
    return BatchResults(
        queries["method"], queries["bend_count"], np.concatenate(pieces).reshape(-1, 2)
    )


@kernel
def _run_queries(
    nav: NavData,
    area_costs: AreaCosts,
    method: int,
    queries: Table[PathQuery],
    first: int,
    bends: Table[PathPoint],
) -> tuple[int, int]:
    """Run queries from `first` until `bends` is full. Return the next query and the bend count."""
    count, path = 0, nav.path
    for index in range(first, len(queries)):
        query = queries[index]
        start = locate(nav.mesh, query.start_x, query.start_y)
        goal = locate(nav.mesh, query.goal_x, query.goal_y)
        if start.triangle == OFF_MESH or goal.triangle == OFF_MESH:
            query.method = BAD_START if start.triangle == OFF_MESH else BAD_GOAL
            continue
        query.method = find_route(nav, area_costs, method, start, goal)
        query.bend_count = 0 if query.method == NO_ROUTE else path.size.count
        if count + query.bend_count > len(bends):
            return index, count
        for bend in range(query.bend_count):
            bends[count] = path.points[bend]
            count += 1
    return len(queries), count
