"""Collecting terrain from the layers, objects and tiles that are marked with it."""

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
    """Collects terrain areas and costs. `declared` has the names under the world's `terrain`."""

    def __init__(self, file: Path, declared: Collection[str]) -> None:
        self._file, self._declared = file, {fold_name(each): each for each in declared}
        self._spellings = dict(self._declared)
        self._costs: dict[str, tuple[TerrainCostSpec, str]] = {}  # each with where it was set
        self._areas: dict[tuple[int, str], list[BaseGeometry]] = {}  # by layer and name

    def name_of(self, part: ResolvedProperties, label: str, otherwise: str) -> str:
        """Return the element's terrain, or `otherwise`, and record its cost. Raises
        `ValueError`.
        """
        own = part.name or str(part.values.get("name") or "").strip()
        is_classed = fold_name(part.class_name) == "terrain"
        names = [each for each in (own, "" if is_classed else part.class_name) if each]
        declared = [each for each in names if fold_name(each) in self._declared]
        if not (declared or is_classed or "cost" in part.values):
            return otherwise
        values = {key: part.values[key] for key in ("cost", "speed") if key in part.values}
        try:
            costs = validate(
                TerrainCostSpec, values, lambda _, t: Diagnostic(self._file, None, f"{label}: {t}")
            )
        except WorldError:
            if declared or is_classed or any("cost" in each for each in part.saved):
                raise
            return otherwise  # an invalid `cost` in a class's defaults is not about terrain
        by_figures = "_".join(f"{key}_{getattr(costs, key) or 0:g}" for key in values)
        if not (name := next(iter(declared or names), by_figures)):
            return otherwise
        name = self._spellings.setdefault(fold_name(name), name)
        if len(name) > MAX_NAME_CHARS:
            raise ValueError(f"{label}: a terrain's name has at most {MAX_NAME_CHARS} letters")
        if len(self._spellings) > MAX_TERRAINS:
            raise ValueError(f"{label}: a map has at most {MAX_TERRAINS} terrains")
        if values:
            first, place = self._costs.setdefault(name, (costs, label))
            if not declared and (first.cost, first.pace) != (costs.cost, costs.pace):
                raise ValueError(f"{label}: {place} gives {name!r} another cost or speed")
        return name

    def add(self, layer: int, name: str, area: BaseGeometry) -> None:
        self._areas.setdefault((layer, name), []).append(area)

    def finish(self, snap: float) -> dict[str, MapTerrain]:
        """Return the terrains by name, with no overlaps: whatever is drawn on top wins."""
        seen: dict[str, list[BaseGeometry]] = {name: [] for _, name in self._areas}
        above: BaseGeometry = shapely.Polygon()
        for (_, name), areas in reversed(self._areas.items()):
            area = to_polygons(shapely.union_all(areas, grid_size=snap))
            seen[name].append(to_polygons(shapely.difference(area, above, grid_size=snap)))
            above = to_polygons(shapely.union(above, area, grid_size=snap))
        terrain = {}
        for name, areas in seen.items():
            costs = self._costs[name][0] if name in self._costs else TerrainCostSpec()
            whole = shapely.set_precision(shapely.union_all(areas, grid_size=snap), 0)
            terrain[name] = MapTerrain(to_polygons(whole.simplify(0)), costs.cost, costs.pace)
        return terrain
