"""`Navigator`: pathfinding on a map, without running a game."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Self, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ai.navigation.bake.baker import BakeSettings, bake_terrain_mesh, build_nav_data
from ai.navigation.doors import copy_nav_data, toggle_door
from ai.navigation.search.area_costs import segment_cost, terrain_costs
from ai.navigation.search.batch import BAD_START, BatchResults, find_routes
from ai.navigation.search.nav_data import NavData
from ai.navigation.search.pathfinder import NO_ROUTE
from teem.common.bake_progress import bake_progress_bar
from world.core.routing_methods import ROUTING_METHODS, BodyOutline, RoutingMethod
from world.core.size_classes import size_class_for, swept_radius
from world.maps import Map, load_map
from world.parsing.diagnostics import unknown_name

Point = tuple[float, float]
MAX_RADIUS = 1000
MIN_CELL, MAX_CELL = 0.01, 1000
_NAMES = {method.value: name for name, method in ROUTING_METHODS.items()}


@dataclass(frozen=True)
class Route:
    """A path from a start to a goal, as a list of points."""

    points: list[Point]  # the start, each bend, and the goal
    method: str = field(default="auto", compare=False)  # the method that found the route

    @property
    def length(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.points))


class Navigator:
    """Finds routes on one map for one size of body. Create one with `Navigator.load`."""

    def __init__(
        self, nav: NavData, radius: float, world_map: Map | None = None, method: str = "auto"
    ) -> None:
        self.radius, self.method = radius, method
        self._nav_data, self._map, self._area_costs = copy_nav_data(nav), world_map, terrain_costs()
        self._is_open: dict[str, bool] = {}
        if world_map:
            costs = [each.cost for each in world_map.features.terrain.values()]
            self._area_costs = terrain_costs(bake_terrain_mesh(world_map), costs)
            self._is_open = dict.fromkeys(world_map.features.doors, True)
            for name, door in world_map.features.doors.items():
                self._set_door(name, door.is_open)

    @classmethod
    def load(
        cls,
        file: str | PathLike[str],
        radius: float = 0,
        *,
        method: str = "auto",
        shape: Sequence[Point] | None = None,
        sizes: Sequence[float] = (),
        outline: str = "octagon",
        cell: float = 1,
        scale: float = 1,
        simplify: float = 0,
        blocking: str | Sequence[str] = (),
    ) -> Self:
        """Read a map in any supported format, and bake its navigation data.

        Each keyword means the same as the key of that name in a world's files. An invalid map
        raises `ValueError`.
        """
        if shape is not None and radius:
            raise ValueError("give a radius or a shape, not both")
        if shape is not None:
            radius = swept_radius(_as_points(shape, "point of the shape").tolist())
        names = [blocking] if isinstance(blocking, str) else list(blocking)
        found = load_map(Path(file), scale=scale, simplify=simplify, blocking=names)
        for each in found.warnings:
            warnings.warn(str(each).replace("warning: ", ""), stacklevel=2)
        return cls._on(found, size_class_for(radius, sizes), method, outline, cell)

    @classmethod
    def _on(
        cls, found: Map, radius: float, method: str, outline: str, cell: float, afresh: bool = False
    ) -> Self:
        if not 0 <= radius <= MAX_RADIUS:
            raise ValueError(f"radius should be from 0 to {MAX_RADIUS}, not {radius}")
        if not MIN_CELL <= cell <= MAX_CELL:
            raise ValueError(f"cell should be from {MIN_CELL} to {MAX_CELL}, not {cell}")
        if method not in ROUTING_METHODS:
            raise ValueError(unknown_name("method", str(method), ROUTING_METHODS))
        if outline not in get_args(BodyOutline):
            raise ValueError(unknown_name("outline", str(outline), get_args(BodyOutline)))
        if ROUTING_METHODS[method] is RoutingMethod.WAYPOINTS and not found.features.lines:
            raise ValueError(f"{found.file}: the method 'waypoints' needs a map with `waypoints`")
        settings = BakeSettings(
            radius, outline, frozenset({ROUTING_METHODS[method]}), float(cell), afresh=afresh
        )
        with bake_progress_bar() as report:
            return cls(build_nav_data(found, settings, report), radius, found, method)

    @property
    def doors(self) -> Mapping[str, bool]:
        """Whether each door is open, by name."""
        return dict(self._is_open)

    def open_door(self, name: str) -> None:
        self._set_door(name, True)

    def shut_door(self, name: str) -> None:
        self._set_door(name, False)

    def cost(self, route: Route) -> float:
        """Return a route's length, with each part weighted by the cost of its terrain."""
        return sum(segment_cost(self._area_costs, *a, *b) for a, b in pairwise(route.points))

    def path(self, start: ArrayLike, goal: ArrayLike) -> Route | None:
        """Return a route, or None if there is none. An end in an obstacle raises `ValueError`."""
        return self.paths(np.asarray(start)[None], np.asarray(goal)[None])[0]

    def paths(self, starts: ArrayLike, goals: ArrayLike) -> Sequence[Route | None]:
        """Like `path`, for many pairs of start and goal in one compiled call."""
        starts, goals = _as_points(starts, "start"), _as_points(goals, "goal")
        if len(starts) != len(goals):
            raise ValueError(f"there are {len(starts)} starts but {len(goals)} goals")
        answers = find_routes(
            self._nav_data, self._area_costs, ROUTING_METHODS[self.method].value, starts, goals
        )
        for index in np.flatnonzero(answers.methods < NO_ROUTE)[:1]:
            end, points = (
                ("start", starts) if answers.methods[index] == BAD_START else ("goal", goals)
            )
            too_near = f", or too near one for radius {self.radius:g}" if self.radius else ""
            raise ValueError(
                f"{end} ({points[index][0]:g}, {points[index][1]:g})"
                + (f" at index {index}" if len(starts) > 1 else "")
                + f" is off the map or inside an obstacle{too_near}"
                + ("" if all(self._is_open.values()) else "; a shut door is one")
            )
        return _Routes(starts, goals, answers)

    def _can_stand(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        answers = find_routes(
            self._nav_data, self._area_costs, RoutingMethod.ASTAR.value, points, points
        )
        return np.not_equal(answers.methods, BAD_START)

    def _set_door(self, name: str, is_open: bool) -> None:
        if name not in self._is_open:
            raise ValueError(unknown_name("door", str(name), self._is_open))
        if self._is_open[name] != is_open:
            self._is_open[name] = is_open
            toggle_door(self._nav_data, list(self._is_open).index(name), -1 if is_open else 1)


def _as_points(values: ArrayLike, what: str) -> NDArray[np.float64]:
    points = np.array(values, dtype=np.float64)
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise ValueError(f"each {what} should be two finite numbers, (x, y)")
    return points


def _as_tuples(points: NDArray[np.float64]) -> list[Point]:
    return list(zip(*points.T.tolist(), strict=True))


class _Routes(Sequence[Route | None]):
    """Holds batch results as arrays, and builds each `Route` on access."""

    def __init__(
        self, starts: NDArray[np.float64], goals: NDArray[np.float64], answers: BatchResults
    ) -> None:
        self._starts, self._goals, self._answers = starts, goals, answers
        self._ends = np.cumsum(answers.bend_counts)

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Route | None]:
        """Convert each array once, which is several times as fast as indexing."""
        starts, goals, bends = map(_as_tuples, (self._starts, self._goals, self._answers.bends))
        methods, spans = self._answers.methods.tolist(), pairwise([0, *self._ends.tolist()])
        for start, goal, method, (first, stop) in zip(starts, goals, methods, spans, strict=True):
            points = [start, *bends[first:stop], goal]
            yield None if method == NO_ROUTE else Route(points, _NAMES[method])

    @overload
    def __getitem__(self, index: int) -> Route | None: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route | None]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route | None] | None:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        count, end = self._answers.bend_counts[index], self._ends[index]
        if self._answers.methods[index] == NO_ROUTE:
            return None
        bends = self._answers.bends[end - count : end].tolist()
        points = [self._starts[index].tolist(), *bends, self._goals[index].tolist()]
        return Route([(x, y) for x, y in points], _NAMES[self._answers.methods[index]])
