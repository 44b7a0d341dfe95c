"""What blocks in a Tiled map. One tile is one unit."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from world.faults import Fault, WorldError, unknown
from world.maps.cells import MAX_SIDE, Cells, area_of_cells
from world.maps.reading import Mark, Reading
from world.maps.tiled.cells import Gids, chunks_of
from world.maps.tiled.files import read_tiled_file
from world.maps.tiled.labels import Labels
from world.maps.tiled.library import Library, Stamp
from world.maps.tiled.marks import mark_of, sort_of
from world.maps.tiled.models import Layer, Object, TiledMap, checked
from world.maps.tiled.outlines import on_cell, on_object, outline_of

MAX_PIECES = 200_000  # objects, shapes of tiles, and stretches of blocked tiles
MAX_TILES = 4 * MAX_SIDE**2  # in all layers
LINE_WIDTH = 0.1  # of a polyline that blocks, in tiles
SNAP = 1e-6  # turned shapes that were drawn to touch, do

Offset = tuple[float, float]  # in pixels


def read_tiled(file: Path, blocking: Sequence[str] = (), data: object = None) -> Reading:
    tiled = checked(TiledMap, read_tiled_file(file) if data is None else data, file)
    if tiled.orientation != "orthogonal":
        problem = f"this map is {tiled.orientation}, and Teem reads only orthogonal ones"
        raise WorldError(Fault(file, None, f"{problem}; draw what blocks on an orthogonal map"))
    reader = _Reader(file, tiled, Labels(blocking))
    for layer in tiled.layers:
        reader.read_layer(layer, (0, 0), None, "")
    for name in reader.labels.unmatched() if blocking else ():
        problem = unknown("layer, class or property", name, reader.labels.seen)
        raise WorldError(Fault(file, None, f"blocking: {problem}"))
    return reader.finish()


class _Reader:
    def __init__(self, file: Path, tiled: TiledMap, labels: Labels) -> None:
        self._file, self._tiled, self.labels = file, tiled, labels
        self._library, self._cell = (
            Library(file, tiled.tilesets),
            (tiled.tilewidth, tiled.tileheight),
        )
        self._pieces: list[BaseGeometry] = []  # these three in tiles
        self._extents: list[BaseGeometry] = []
        self._marks: list[Mark] = []
        self._tiles_read = self._piece_count = 0
        self._cell_shape = cache(self._shape_on_a_cell)

    def read_layer(self, layer: Layer, offset: Offset, blocks: bool | None, sort: str) -> None:
        """It has its group's offset and marks too. Hidden layers count, as walls often are."""
        offset = offset[0] + layer.offsetx, offset[1] + layer.offsety
        blocks, sort = self.labels.blocks(layer, blocks), sort_of(layer) or sort
        try:
            for chunk, gids in chunks_of(layer, self._tiled.infinite):
                corner = chunk.x + offset[0] / self._cell[0], chunk.y + offset[1] / self._cell[1]
                self._read_tiles(gids, corner, blocks)
            for each in layer.objects:
                self._read_object(each, offset, blocks, sort)
        except WorldError:
            raise
        except ValueError as error:
            raise WorldError(Fault(self._file, None, f"layer {layer.name!r}: {error}")) from None
        for inner in layer.layers:
            self.read_layer(inner, offset, blocks, sort)

    def finish(self) -> Reading:
        """An infinite map ends where its tiles do, or else its objects."""
        tiled, warnings = self._tiled, self._library.warnings
        outline = shapely.box(0, 0, max(tiled.width, 0), max(tiled.height, 0))
        if tiled.infinite and (self._extents or self._pieces):
            outline = shapely.box(*shapely.total_bounds(self._extents or self._pieces))
        if not self._pieces:
            how = "name a layer, or give objects the class, `collision`; or list names under `blocking`"
            has = f". This map has: {', '.join(list(self.labels.seen)[:20])}" * bool(
                self.labels.seen
            )
            warnings.append(
                Fault(self._file, None, f"warning: nothing blocks. In Tiled, {how}{has}")
            )
        blocked = shapely.union_all(self._pieces, grid_size=SNAP)
        ground = shapely.set_precision(shapely.difference(outline, blocked, grid_size=SNAP), 0)
        return Reading(outline, ground.simplify(0), tuple(self._marks), tuple(warnings))

    def _read_tiles(self, gids: Gids, corner: Offset, blocks: bool | None) -> None:
        self._tiles_read += gids.size
        if self._tiles_read > MAX_TILES:
            raise ValueError(f"a map's layers have at most {MAX_TILES:,} tiles in all")
        lines, columns = np.flatnonzero(gids.any(axis=1)), np.flatnonzero(gids.any(axis=0))
        if not len(lines):
            return
        extent = shapely.box(columns[0], lines[0], columns[-1] + 1, lines[-1] + 1)
        self._extents.append(affinity.translate(extent, *corner))
        shapes = {gid: self._cell_shape(gid, blocks) for gid in np.unique(gids).tolist() if gid}
        whole = [gid for gid, shape in shapes.items() if shape is _WHOLE_CELL]
        self._add_cells(np.isin(gids, whole), corner)
        for gid, shape in shapes.items():
            if shape is not _WHOLE_CELL and not shape.is_empty:
                places = np.argwhere(gids == gid)[:, ::-1] + corner
                self._make_room(len(places))
                self._pieces += _copies_of(shape, places)

    def _add_cells(self, cells: Cells, corner: Offset) -> None:
        if cells.any():
            self._make_room(int(np.diff(cells, axis=1, prepend=False).sum()) // 2)
            self._pieces.append(affinity.translate(area_of_cells(cells), *corner))

    def _read_object(self, own: Object, offset: Offset, blocks: bool | None, sort: str) -> None:
        drawn, stamp = self._library.whole(own, self._file)
        outline, blocks = outline_of(drawn, stamp), self.labels.blocks(drawn, blocks)
        shape = self._solid(outline) if blocks else _NOTHING
        if stamp and blocks is not False:
            shapes, is_marked = self._shapes_of(stamp, blocks)
            shape = (
                on_object(shapes, drawn, stamp) if shapes else outline if is_marked else _NOTHING
            )
        if not shape.is_empty:
            self._make_room(1)
            self._pieces.append(self._in_tiles(shape, offset))
        if sort := sort_of(drawn) or ("" if blocks else sort):
            self._marks.append(mark_of(sort, drawn, self._in_tiles(outline, offset)))

    def _shape_on_a_cell(self, gid: int, blocks: bool | None) -> BaseGeometry:
        stamp = None if blocks is False else self._library.stamp(gid)
        shapes, is_marked = self._shapes_of(stamp, blocks) if stamp else (_NOTHING, blocks)
        if not (stamp and shapes):
            return _WHOLE_CELL if is_marked else _NOTHING
        shape = self._in_tiles(on_cell(shapes, stamp, self._cell), (0, 0))
        return _WHOLE_CELL if shape.equals(_WHOLE_CELL) else shape

    def _shapes_of(self, stamp: Stamp, blocks: bool | None) -> tuple[BaseGeometry, bool]:
        """Those of a tile's collision shapes that block, and whether the tile itself is marked.

        A shape with no class blocks, since that is what Tiled's collision editor is for.
        """
        blocks, group, shapes = self.labels.blocks(stamp.tile, blocks), stamp.tile.objectgroup, []
        for own in group.objects if group and blocks is not False else ():
            drawn, _ = self._library.whole(own, stamp.file)
            if self.labels.blocks(drawn, not drawn.sort):
                shapes.append(self._solid(outline_of(drawn, None)))
        return shapely.union_all(shapes), bool(blocks)

    def _solid(self, outline: BaseGeometry) -> BaseGeometry:
        """A line is a thin wall, and a point is nothing."""
        width = LINE_WIDTH * min(self._cell)
        return shapely.union_all(
            [
                part
                if part.area
                else part.buffer(width / 2, cap_style="square", join_style="mitre")
                for part in shapely.get_parts(shapely.get_parts(outline))
                if part.length
            ]
        )

    def _in_tiles(self, shape: BaseGeometry, offset: Offset) -> BaseGeometry:
        return shapely.transform(shape, lambda points: (points + offset) / self._cell)

    def _make_room(self, count: int) -> None:
        self._piece_count += count
        if self._piece_count > MAX_PIECES:
            raise ValueError(f"a map has at most {MAX_PIECES:,} shapes and stretches that block")


_WHOLE_CELL, _NOTHING = shapely.box(0, 0, 1, 1), shapely.Polygon()


def _copies_of(shape: BaseGeometry, places: np.ndarray) -> list[BaseGeometry]:
    moves = np.repeat(places, shapely.get_num_coordinates(shape), axis=0)
    return list(shapely.transform(np.full(len(places), shape), lambda points: points + moves))
