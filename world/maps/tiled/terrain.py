"""The terrain that layers, objects and tiles are marked as."""

from collections.abc import Collection
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import to_polygons
from world.maps.model.features import MAX_TERRAINS, MapTerrain
from world.maps.model.specs import TerrainCostSpec
from world.maps.tiled.models import fold_name
from world.maps.tiled.properties import ResolvedProperties
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.schema import MAX_NAME_CHARS
from world.parsing.validation import validate

STRIP_WIDTH = 1  # of a polyline that is terrain, in tiles


class TerrainCollector:
    """`declared` are the names under the world's `terrain`."""

    def __init__(self, file: Path, declared: Collection[str]) -> None:
        self._file, self._declared = file, {fold_name(each): each for each in declared}
        self._spellings = dict(self._declared)
        self._goings: dict[str, tuple[TerrainCostSpec, str]] = {}  # each with where it was given
        self._areas: dict[tuple[int, str], list[BaseGeometry]] = {}  # by layer and name

    def name_of(self, part: ResolvedProperties, label: str, otherwise: str) -> str:
        """Of the terrain that it is, whose cost is noted. Raises `ValueError`."""
        own = part.name or str(part.values.get("name") or "").strip()
        is_classed = fold_name(part.sort) == "terrain"
        names = [each for each in (own, "" if is_classed else part.sort) if each]
        declared = [each for each in names if fold_name(each) in self._declared]
        if not (declared or is_classed or "cost" in part.values):
            return otherwise
        given = {key: part.values[key] for key in ("cost", "speed") if key in part.values}
        try:
            going = validate(
                TerrainCostSpec, given, lambda _, t: Diagnostic(self._file, None, f"{label}: {t}")
            )
        except WorldError:
            if declared or is_classed or any("cost" in each for each in part.saved):
                raise
            return otherwise  # a class's `cost` that no terrain could have is some other cost
        by_figures = "_".join(f"{key}_{getattr(going, key) or 0:g}" for key in given)
        if not (name := next(iter(declared or names), by_figures)):
            return otherwise
        name = self._spellings.setdefault(fold_name(name), name)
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

    def finish(self, snap: float) -> dict[str, MapTerrain]:
        """None overlaps another: what is drawn on top counts."""
        seen: dict[str, list[BaseGeometry]] = {name: [] for _, name in self._areas}
        above: BaseGeometry = shapely.Polygon()
        for (_, name), areas in reversed(self._areas.items()):
            area = to_polygons(shapely.union_all(areas, grid_size=snap))
            seen[name].append(to_polygons(shapely.difference(area, above, grid_size=snap)))
            above = to_polygons(shapely.union(above, area, grid_size=snap))
        terrain = {}
        for name, areas in seen.items():
            going = self._goings[name][0] if name in self._goings else TerrainCostSpec()
            whole = shapely.set_precision(shapely.union_all(areas, grid_size=snap), 0)
            terrain[name] = MapTerrain(to_polygons(whole.simplify(0)), going.cost, going.pace)
        return terrain
