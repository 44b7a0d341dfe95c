"""Compares pathfinding methods by speed, and by how much their routes exceed the shortest."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from teem.tools.path.navigator import Route
from teem.tools.path.queries import Queries
from teem.tools.path.setup import NavigatorConfig

LENGTH_TOLERANCE = 0.001  # map units
ENOUGH_SECONDS, MAX_RUNS = 0.2, 5  # a quick batch is timed again, and its best time counts


@dataclass(frozen=True)
class MethodScore:
    method: str
    bake_seconds: float
    microseconds: float  # per query
    answered: int  # routes found with no fallback to another method; for `auto`, all routes found
    mean_excess: float  # as a share of the shortest route
    worst_excess: float
    mean_cost: float | None  # None unless the map has terrain


@dataclass(frozen=True)
class MethodComparison:
    queries: int
    are_cells: bool
    off_ground: list[int]  # line numbers of queries skipped because an end is not walkable
    no_route: int
    optimal_given: int
    optimal_differs: list[int]  # line numbers where the file's optimal length is not the shortest
    methods: list[MethodScore]


def compare(setup: NavigatorConfig, methods: Sequence[str], queries: Queries) -> MethodComparison:
    """Score each method. Shortest routes are recomputed, as a file's lengths suit one radius."""
    exact = setup.navigator("astar")
    kept = exact._can_stand(queries.starts) & exact._can_stand(queries.goals)
    starts, goals, optimal = queries.starts[kept], queries.goals[kept], queries.optimal[kept]
    shortest = _lengths(exact.paths(starts, goals))
    return MethodComparison(
        queries=len(starts),
        are_cells=queries.are_cells,
        off_ground=queries.lines[~kept].tolist(),
        no_route=int(np.isinf(shortest).sum()),
        optimal_given=int(np.isfinite(optimal).sum()),
        optimal_differs=queries.lines[kept][np.abs(shortest - optimal) > LENGTH_TOLERANCE].tolist(),
        methods=[_score(setup, each, starts, goals, shortest) for each in methods if kept.any()],
    )


def _score(
    setup: NavigatorConfig,
    method: str,
    starts: NDArray[np.float64],
    goals: NDArray[np.float64],
    shortest: NDArray[np.float64],
) -> MethodScore:
    began = time.process_time()
    navigator = setup.navigator(method, afresh=True)
    bake_seconds, runs = time.process_time() - began, list[float]()
    while sum(runs) < ENOUGH_SECONDS and len(runs) < MAX_RUNS:
        began = time.process_time()
        routes = navigator.paths(starts, goals)
        runs.append(time.process_time() - began)
    routes = list(routes)
    found, counts = [each for each in routes if each], np.isfinite(shortest) & (shortest > 0)
    excess = np.maximum(_lengths(routes)[counts] / shortest[counts] - 1, 0)
    has_costs = found and setup.map.features.terrain
    return MethodScore(
        method=method,
        bake_seconds=round(bake_seconds, 3),
        microseconds=round(1e6 * min(runs) / len(starts), 2),
        answered=sum(method in ("auto", each.method) for each in found),
        mean_excess=round(float(excess.sum()) / max(len(excess), 1), 6),
        worst_excess=round(float(excess.max(initial=0)), 6),
        mean_cost=sum(map(navigator.cost, found)) / len(found) if has_costs else None,
    )


def _lengths(routes: Sequence[Route | None]) -> NDArray[np.float64]:
    return np.array([each.length if each else np.inf for each in routes])


def format_table(scores: Sequence[MethodScore]) -> str:
    lines = ["method       bake s  µs a query  answered  mean excess  worst excess"]
    lines[0] += "   mean cost" * any(each.mean_cost is not None for each in scores)
    for each in scores:
        lines.append(
            f"{each.method:<10}{each.bake_seconds:9.2f}{each.microseconds:12.1f}{each.answered:10}"
            f"{each.mean_excess:13.2%}{each.worst_excess:14.2%}"
            + ("" if each.mean_cost is None else f"{each.mean_cost:12.2f}")
        )
    return "\n".join(lines)
