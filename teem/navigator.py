"""Shortest routes on a map, outside any game."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ai.navigation.astar import NO_ROUTE
from ai.navigation.batches import BAD_START, Answers, find_routes
from ai.navigation.chart import Chart, bake_chart
from world.maps import load_map

Point = tuple[float, float]
MAX_RADIUS = 1000


@dataclass(frozen=True)
class Route:
    points: list[Point]  # the start, each bend, and the goal

    @property
    def length(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.points))


class Navigator:
    """Finds routes for a round body. Make one with `Navigator.load`."""

    def __init__(self, chart: Chart, radius: float) -> None:
        self._chart = chart
        self.radius = radius

    @classmethod
    def load(
        cls,
        file: str | PathLike[str],
        radius: float = 0,
        *,
        scale: float = 1,
        simplify: float = 0,
        blocking: str | Sequence[str] = (),
    ) -> Self:
        """Read a map in any format and bake its graph. A faulty map raises `ValueError`.

        The last three are as under `map:` in a world.
        """
        if not 0 <= radius <= MAX_RADIUS:
            raise ValueError(f"radius should be from 0 to {MAX_RADIUS}, not {radius}")
        names = [blocking] if isinstance(blocking, str) else list(blocking)
        found = load_map(Path(file), scale=scale, simplify=simplify, blocking=names)
        for each in found.warnings:
            warnings.warn(str(each).replace("warning: ", ""), stacklevel=2)
        return cls(bake_chart(found.ground, radius), radius)

    def path(self, start: ArrayLike, goal: ArrayLike) -> Route | None:
        """The shortest route, or None. An end inside an obstacle raises `ValueError`."""
        return self.paths(np.asarray(start)[None], np.asarray(goal)[None])[0]

    def paths(self, starts: ArrayLike, goals: ArrayLike) -> Sequence[Route | None]:
        """The same for many pairs, from one compiled call."""
        starts, goals = _as_points(starts, "start"), _as_points(goals, "goal")
        if len(starts) != len(goals):
            raise ValueError(f"there are {len(starts)} starts but {len(goals)} goals")
        answers = find_routes(self._chart, starts, goals)
        for index in np.flatnonzero(answers.bend_counts < NO_ROUTE)[:1]:
            end, points = (
                ("start", starts) if answers.bend_counts[index] == BAD_START else ("goal", goals)
            )
            too_near = f", or too near one for radius {self.radius:g}" if self.radius else ""
            raise ValueError(
                f"{end} ({points[index][0]:g}, {points[index][1]:g})"
                + (f" at index {index}" if len(starts) > 1 else "")
                + f" is off the map or inside an obstacle{too_near}"
            )
        return _Routes(starts, goals, answers)


def _as_points(values: ArrayLike, what: str) -> NDArray[np.float64]:
    points = np.array(values, dtype=np.float64)
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise ValueError(f"each {what} should be two finite numbers, (x, y)")
    return points


class _Routes(Sequence[Route | None]):
    """Holds the answers as arrays, and makes each `Route` when it is asked for."""

    def __init__(
        self, starts: NDArray[np.float64], goals: NDArray[np.float64], answers: Answers
    ) -> None:
        self._starts, self._goals, self._answers = starts, goals, answers
        self._ends = np.cumsum(np.maximum(answers.bend_counts, 0))

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, index: int) -> Route | None: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route | None]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route | None] | None:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        count, end = self._answers.bend_counts[index], self._ends[index]
        if count == NO_ROUTE:
            return None
        bends = self._answers.bends[end - count : end].tolist()
        points = [self._starts[index].tolist(), *bends, self._goals[index].tolist()]
        return Route([(x, y) for x, y in points])
