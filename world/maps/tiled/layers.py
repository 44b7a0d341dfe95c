"""A walk through a map's layers, which gathers all that is on them. One tile is one unit."""

from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from world.faults import WorldError
from world.maps.areas import area_of, widened
from world.maps.cells import MAX_SIDE, Cells, area_of_cells
from world.maps.reading import Mark
from world.maps.tiled.cells import Gids, chunks_of
from world.maps.tiled.labels import Labels
from world.maps.tiled.library import Library
from world.maps.tiled.looks import Looks
from world.maps.tiled.marks import PATHS, sort_of
from world.maps.tiled.models import Layer, Object, TiledMap
from world.maps.tiled.outlines import outline_of, path_of
from world.maps.tiled.solids import WHOLE_CELL, Solids
from world.maps.tiled.terrain import STRIP_WIDTH, Terrains

LIMITS = {
    "layers": 1000,
    "objects": 50_000,
    "tiles in all its layers": 4 * MAX_SIDE**2,
    "different tiles": 50_000,
    "corners, before its shapes are merged": 1_000_000,
}

Offset = tuple[float, float]


class Within(NamedTuple):
    """What a layer passes on to all that is in it."""

    offset: Offset = 0, 0  # in pixels
    blocks: bool | None = None
    sort: str = ""
    terrain: str = ""


class Gathering:
    def __init__(
        self, tiled: TiledMap, library: Library, labels: Labels, terrains: Terrains
    ) -> None:
        self.obstacles: list[BaseGeometry] = []
        self.marks: list[Mark] = []
        self.looks = Looks()
        self.tile_extents: list[BaseGeometry] = []
        self.object_extents: list[BaseGeometry] = []
        self._library, self._labels, self._terrains = library, labels, terrains
        self._cell, self._is_infinite = (tiled.tilewidth, tiled.tileheight), tiled.infinite
        self._solids = Solids(library, labels, self._cell)
        self._solid_of, self._terrain_of = cache(self._solids.of_cell), cache(self._tile_terrain)
        self._counts = dict.fromkeys(LIMITS, 0)
        self._gids: set[int] = set()

    def read(self, layer: Layer, outer: Within) -> None:
        """Hidden layers count, as walls often are hidden. Raises `ValueError`."""
        label = f"layer {layer.name!r}"
        within = Within(
            (outer.offset[0] + layer.offsetx, outer.offset[1] + layer.offsety),
            self._labels.blocks(layer, outer.blocks),
            sort_of(layer) or outer.sort,
            self._terrains.name_of(layer, label, outer.terrain),
        )
        try:
            self._count("layers", 1)
            self._count("objects", len(layer.objects))
            for chunk, gids in chunks_of(layer, self._is_infinite):
                across, down = np.divide(within.offset, self._cell).tolist()
                self._read_tiles(gids, (chunk.x + across, chunk.y + down), within)
            for each in layer.objects:
                self._read_object(each, within)
        except WorldError:
            raise
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
        for inner in layer.layers:
            self.read(inner, within)

    def _read_tiles(self, gids: Gids, corner: Offset, within: Within) -> None:
        self._count("tiles in all its layers", gids.size)
        lines, columns = np.flatnonzero(gids.any(axis=1)), np.flatnonzero(gids.any(axis=0))
        if not len(lines):
            return
        extent = shapely.box(columns[0], lines[0], columns[-1] + 1, lines[-1] + 1)
        self.tile_extents.append(affinity.translate(extent, *corner))
        used: list[int] = np.unique(gids[gids > 0]).tolist()
        self._count("different tiles", len(set(used) - self._gids))
        self._gids.update(used)
        self._add_solids(gids, {gid: self._solid_of(gid, within.blocks) for gid in used}, corner)
        by_terrain: dict[str, list[int]] = {}
        for gid in used:
            if name := self._terrain_of(gid) or within.terrain:
                by_terrain.setdefault(name, []).append(gid)
        for name, members in by_terrain.items():
            area = self._area(np.isin(gids, members), corner)
            self._terrains.add(self._counts["layers"], name, area)

    def _add_solids(self, gids: Gids, solids: dict[int, BaseGeometry], corner: Offset) -> None:
        if whole := [gid for gid, shape in solids.items() if shape is WHOLE_CELL]:
            self.obstacles.append(self._area(np.isin(gids, whole), corner))
        if shaped := [gid for gid, s in solids.items() if not (s is WHOLE_CELL or s.is_empty)]:
            cells = np.isin(gids, shaped)
            shapes = np.array([solids[gid] for gid in shaped])[np.searchsorted(shaped, gids[cells])]
            self._count_corners(shapes)
            self.obstacles += _moved(shapes, np.argwhere(cells)[:, ::-1] + corner)

    def _area(self, cells: Cells, corner: Offset) -> BaseGeometry:
        area = area_of_cells(cells)
        self._count_corners(area)
        return affinity.translate(area, *corner)

    def _tile_terrain(self, gid: int) -> str:
        stamp = self._library.stamp(gid)
        if not stamp:
            return ""
        return self._terrains.name_of(stamp.tile, f"tile {stamp.tile.id} of {stamp.file.name}", "")

    def _read_object(self, own: Object, within: Within) -> None:
        """One that stands for something, such as a door or a route, is no obstacle."""

        def in_tiles(shape: BaseGeometry) -> BaseGeometry:
            return shapely.transform(shape, lambda at: (at + within.offset) / self._cell)

        drawn, stamp = self._library.whole(own, self._library.file)
        sort = sort_of(drawn) or within.sort
        is_path = sort in PATHS and len(drawn.polygon or drawn.polyline or ()) > 1
        outline = in_tiles(
            path_of(drawn, sort == "waypoint") if is_path else outline_of(drawn, stamp)
        )
        solid = self._solids.of_object(drawn, stamp, within.blocks)
        self._count_corners(solid if stamp and not solid.is_empty else outline)
        self.object_extents.append(outline)
        if sort:
            self.marks.append(Mark(sort, drawn.name.strip(), outline, drawn.values, str(drawn)))
        elif not solid.is_empty:
            self.obstacles.append(area_of(in_tiles(solid)))
        if sort in ("", "region"):
            self.looks.read(drawn, outline)
        may_be_terrain = sort in ("", "region") and outline.length
        if may_be_terrain and (name := self._terrains.name_of(drawn, str(drawn), within.terrain)):
            self._terrains.add(self._counts["layers"], name, area_of(widened(outline, STRIP_WIDTH)))

    def _count_corners(self, shapes: BaseGeometry | NDArray[np.object_]) -> None:
        corners = int(np.sum(shapely.get_num_coordinates(shapes)))
        self._count("corners, before its shapes are merged", corners)

    def _count(self, what: str, more: int) -> None:
        self._counts[what] += more
        if self._counts[what] > LIMITS[what]:
            raise ValueError(f"a map has at most {LIMITS[what]:,} {what}")


def _moved(shapes: NDArray[np.object_], places: NDArray[np.floating]) -> list[BaseGeometry]:
    moves = np.repeat(places, shapely.get_num_coordinates(shapes), axis=0)
    return list(shapely.make_valid(shapely.transform(shapes, lambda points: points + moves)))
