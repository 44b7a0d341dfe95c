"""Many routes from one compiled call, for callers outside a zone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.navigation.astar import NO_ROUTE, find_route
from ai.navigation.chart import Chart, Point
from ai.navigation.locating import NOWHERE, locate
from world.compiled import Row, Table, kernel, new_table

BAD_START, BAD_GOAL = -2, -3
BENDS_PER_QUERY = 32  # the room offered at first; a batch that needs more takes a second call


class Query(Row):
    start_x: float
    start_y: float
    goal_x: float
    goal_y: float
    bend_count: int  # the answer, or NO_ROUTE, BAD_START or BAD_GOAL


class Answers(NamedTuple):
    bend_counts: NDArray[np.int64]
    bends: NDArray[np.float64]  # shape (n, 2): every route's bends in turn, from start to goal


def find_routes(chart: Chart, starts: NDArray[Any], goals: NDArray[Any]) -> Answers:
    """`starts` and `goals` have shape (n, 2), and are finite."""
    queries = new_table(Query, len(starts))
    queries["start_x"], queries["start_y"] = starts.T
    queries["goal_x"], queries["goal_y"] = goals.T
    pieces, done = [np.empty(0)], 0
    while done < len(queries):
        bends = new_table(Point, len(chart.bends) + BENDS_PER_QUERY * len(queries))
        done, count = _answer(chart, queries, done, bends)
        pieces.append(np.asarray(bends[:count]).view(np.float64))
    return Answers(queries["bend_count"], np.concatenate(pieces).reshape(-1, 2))


@kernel
def _answer(
    chart: Chart, queries: Table[Query], first: int, bends: Table[Point]
) -> tuple[int, int]:
    """Answer from `first` on while there is room. Returns the next query and the bends' count."""
    count = 0
    for index in range(first, len(queries)):
        if count + len(chart.bends) > len(bends):
            return index, count
        query = queries[index]
        start = locate(chart.mesh, query.start_x, query.start_y)
        goal = locate(chart.mesh, query.goal_x, query.goal_y)
        if start.triangle == NOWHERE or goal.triangle == NOWHERE:
            query.bend_count = BAD_START if start.triangle == NOWHERE else BAD_GOAL
            continue
        query.bend_count = find_route(chart, start, goal)
        if query.bend_count != NO_ROUTE:
            for bend in range(query.bend_count - 1, -1, -1):
                bends[count] = chart.bends[bend]
                count += 1
    return len(queries), count
