"""The terrain that layers, objects and tiles are marked as."""

from collections.abc import Collection
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.faults import Diagnostic, WorldError
from world.maps.areas import area_of
from world.maps.features import MAX_TERRAINS, Terrain
from world.maps.shapes import Going
from world.maps.tiled.models import folded
from world.maps.tiled.traits import Traits
from world.schema import MAX_NAME_CHARS
from world.validation import validate

STRIP_WIDTH = 1  # of a polyline that is terrain, in tiles


class Terrains:
    """`declared` are the names under the world's `terrain`."""

    def __init__(self, file: Path, declared: Collection[str]) -> None:
        self._file, self._declared = file, {folded(each): each for each in declared}
        self._spellings = dict(self._declared)
        self._goings: dict[str, tuple[Going, str]] = {}  # each with where it was given
        self._areas: dict[tuple[int, str], list[BaseGeometry]] = {}  # by layer and name

    def name_of(self, part: Traits, label: str, otherwise: str) -> str:
        """Of the terrain that it is, whose cost is noted. Raises `ValueError`."""
        own = part.name or str(part.values.get("name") or "").strip()
        is_classed = folded(part.sort) == "terrain"
        names = [each for each in (own, "" if is_classed else part.sort) if each]
        declared = [each for each in names if folded(each) in self._declared]
        if not (declared or is_classed or "cost" in part.values):
            return otherwise
        given = {key: part.values[key] for key in ("cost", "speed") if key in part.values}
        try:
            going = validate(
                Going, given, lambda _, t: Diagnostic(self._file, None, f"{label}: {t}")
            )
        except WorldError:
            if declared or is_classed or any("cost" in each for each in part.saved):
                raise
            return otherwise  # a class's `cost` that no terrain could have is some other cost
        by_figures = "_".join(f"{key}_{getattr(going, key) or 0:g}" for key in given)
        if not (name := next(iter(declared or names), by_figures)):
            return otherwise
        name = self._spellings.setdefault(folded(name), name)
        if len(name) > MAX_NAME_CHARS:
            raise ValueError(f"{label}: a terrain's name has at most {MAX_NAME_CHARS} letters")
        if len(self._spellings) > MAX_TERRAINS:
            raise ValueError(f"{label}: a map has at most {MAX_TERRAINS} terrains")
        if given:
            first, place = self._goings.setdefault(name, (going, label))
            if not declared and (first.cost, first.pace) != (going.cost, going.pace):
                raise ValueError(f"{label}: {place} gives {name!r} another cost or speed")
        return name

    def add(self, layer: int, name: str, area: BaseGeometry) -> None:
        self._areas.setdefault((layer, name), []).append(area)

    def finish(self, snap: float) -> dict[str, Terrain]:
        """None overlaps another: what is drawn on top counts."""
        seen: dict[str, list[BaseGeometry]] = {name: [] for _, name in self._areas}
        above: BaseGeometry = shapely.Polygon()
        for (_, name), areas in reversed(self._areas.items()):
            area = area_of(shapely.union_all(areas, grid_size=snap))
            seen[name].append(area_of(shapely.difference(area, above, grid_size=snap)))
            above = area_of(shapely.union(above, area, grid_size=snap))
        terrain = {}
        for name, areas in seen.items():
            going = self._goings[name][0] if name in self._goings else Going()
            whole = shapely.set_precision(shapely.union_all(areas, grid_size=snap), 0)
            terrain[name] = Terrain(area_of(whole.simplify(0)), going.cost, going.pace)
        return terrain
