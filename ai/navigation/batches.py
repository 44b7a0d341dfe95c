"""Many routes from one compiled call, for callers outside a zone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.navigation.chart import Chart
from ai.navigation.locating import OFF_MESH, locate
from ai.navigation.methods.choosing import NO_ROUTE, find_route
from ai.navigation.tolls import Tolls
from ai.navigation.trail import Point
from world.compiled import Row, Table, kernel, new_table

BAD_START, BAD_GOAL = -2, -3
BENDS_PER_QUERY = 64  # the room offered at first; a batch that needs more takes a second call


class Query(Row):
    start_x: float
    start_y: float
    goal_x: float
    goal_y: float
    method: int  # that answered; or NO_ROUTE, BAD_START or BAD_GOAL
    bend_count: int


class Answers(NamedTuple):
    methods: NDArray[np.int64]
    bend_counts: NDArray[np.int64]
    bends: NDArray[np.float64]  # shape (n, 2): every route's bends in turn, from start to goal


def find_routes(
    chart: Chart, tolls: Tolls, method: int, starts: NDArray[Any], goals: NDArray[Any]
) -> Answers:
    """`starts` and `goals` have shape (n, 2), and are finite."""
    queries = new_table(Query, len(starts))
    queries["start_x"], queries["start_y"] = starts.T
    queries["goal_x"], queries["goal_y"] = goals.T
    pieces, done = [np.empty(0)], 0
    while done < len(queries):
        room = BENDS_PER_QUERY * len(queries) + (chart.trail.size.count if len(pieces) > 1 else 0)
        bends = new_table(Point, room)
        done, count = _answer(chart, tolls, method, queries, done, bends)
        pieces.append(np.asarray(bends[:count]).view(np.float64))
    return Answers(queries["method"], queries["bend_count"], np.concatenate(pieces).reshape(-1, 2))


@kernel
def _answer(
    chart: Chart, tolls: Tolls, method: int, queries: Table[Query], first: int, bends: Table[Point]
) -> tuple[int, int]:
    """Answer from `first` on while there is room. Returns the next query and the bends' count."""
    count, trail = 0, chart.trail
    for index in range(first, len(queries)):
        query = queries[index]
        start = locate(chart.mesh, query.start_x, query.start_y)
        goal = locate(chart.mesh, query.goal_x, query.goal_y)
        if start.triangle == OFF_MESH or goal.triangle == OFF_MESH:
            query.method = BAD_START if start.triangle == OFF_MESH else BAD_GOAL
            continue
        query.method = find_route(chart, tolls, method, start, goal)
        query.bend_count = 0 if query.method == NO_ROUTE else trail.size.count
        if count + query.bend_count > len(bends):
            return index, count
        for bend in range(query.bend_count):
            bends[count] = trail.points[bend]
            count += 1
    return len(queries), count
