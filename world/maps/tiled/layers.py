"""Walking a map's layers and collecting everything on them. One tile is one unit."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from world.looks.specs import Look
from world.maps.geometry.cell_masks import MAX_SIDE, mask_to_polygons
from world.maps.geometry.polygons import to_polygons, widen_lines
from world.maps.tiled.collision_labels import CollisionLabels, is_bridge_name
from world.maps.tiled.looks import LookCollector, RawLook, raw_look
from world.maps.tiled.map_objects import PATHS, MapObjectCollector, object_type
from world.maps.tiled.models import TiledLayer, TiledMap, TiledObject
from world.maps.tiled.obstacles import WHOLE_CELL, CollisionShapes, ObstacleCollector
from world.maps.tiled.outlines import object_outline, object_path
from world.maps.tiled.properties import PropertyValues, ResolvedProperties
from world.maps.tiled.terrain import STRIP_WIDTH, TerrainCollector
from world.maps.tiled.tile_data import Gids, read_chunks
from world.maps.tiled.tilesets import TilesetLibrary
from world.parsing.diagnostics import MAX_DIAGNOSTICS_SHOWN, WorldError

LIMITS = {
    "layers": 1000,
    "objects": 50_000,
    "tiles in all its layers": 4 * MAX_SIDE**2,
    "different tiles": 50_000,
    "corners, before its shapes are merged": 1_000_000,
}

Offset = tuple[float, float]


class LayerContext(NamedTuple):
    """The settings that a layer passes on to its sublayers, tiles and objects."""

    offset: Offset = 0, 0  # in pixels
    parallax: Offset = 1, 1
    blocks: bool | None = None
    is_named_bridge: bool = False
    type: str = ""
    values: PropertyValues = {}  # properties for the objects of that type
    terrain: str = ""
    look: RawLook = {}

    @property
    def is_backdrop(self) -> bool:
        """Whether the layer has parallax, and so has no fixed position on the map."""
        return not all(math.isclose(each, 1, rel_tol=1e-4) for each in self.parallax)

    @property
    def is_bridge(self) -> bool:
        """Whether the layer is a bridge. It needs the name: other open layers may be roofs."""
        return self.is_named_bridge and self.blocks is False

    @property
    def collision(self) -> bool | None:
        """Like `blocks`, but None for a bridge, whose tiles keep their shapes as its rails."""
        return None if self.is_bridge else self.blocks


class _ChunkCells(NamedTuple):
    """One chunk of a tile layer."""

    gids: Gids
    used: list[int]  # its distinct gids, sorted
    corner: Offset  # in tiles


class _TileInfo(NamedTuple):
    label: str
    values: PropertyValues
    terrain: str
    is_bridge: bool


class LayerReader:
    def __init__(
        self,
        tiled: TiledMap,
        library: TilesetLibrary,
        labels: CollisionLabels,
        terrains: TerrainCollector,
    ) -> None:
        self.obstacles, self.objects, self.looks = (
            ObstacleCollector(),
            MapObjectCollector(),
            LookCollector(),
        )
        self.warnings: list[str] = []
        self.tile_extents: list[BaseGeometry] = []
        self.object_extents: list[BaseGeometry] = []
        self._library, self._labels, self._terrains = library, labels, terrains
        self._cell, self._is_infinite = (tiled.tilewidth, tiled.tileheight), tiled.infinite
        self._solids = CollisionShapes(library, labels, self._cell)
        self._solid_of, self._tile = cache(self._solids.of_cell), cache(self._read_tile)
        self._counts = dict.fromkeys(LIMITS, 0)
        self._gids: set[int] = set()

    def read(self, layer: TiledLayer, outer: LayerContext) -> None:
        """Read a layer and its sublayers, even if hidden, as walls often are. Raises
        `ValueError`.
        """
        label = f"layer {layer.name!r}"
        within = self._layer_context(layer, label, outer)
        try:
            self._count("layers", 1)
            self._count("objects", len(layer.objects))
            if within.is_backdrop:
                self._skip_backdrop(layer, label, within)
            else:
                self._read_contents(layer, label, within)
        except WorldError:
            raise
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
        for inner in layer.layers:
            self.read(inner, within)

    def _layer_context(self, layer: TiledLayer, label: str, outer: LayerContext) -> LayerContext:
        props = self._library.resolve_properties(layer, "layer")
        type_name = object_type(*props.labels) or outer.type
        parallax = outer.parallax[0] * layer.parallaxx, outer.parallax[1] * layer.parallaxy
        return LayerContext(
            (outer.offset[0] + layer.offsetx, outer.offset[1] + layer.offsety),
            (1, 1) if self._labels.is_declared(props) else parallax,
            self._labels.blocks(props, outer.blocks),
            outer.is_named_bridge or any(map(is_bridge_name, props.labels)),
            type_name,
            {**outer.values, **props.values} if type_name else {},
            self._terrains.name_of(props, label, outer.terrain),
            raw_look(props.values, outer.look),
        )

    def _skip_backdrop(self, layer: TiledLayer, label: str, within: LayerContext) -> None:
        types = (
            object_type(self._library.resolve_object(o, self._library.file)[2].class_name)
            for o in layer.objects
        )
        is_marked = within.blocks or within.type or within.terrain or any(types)
        if is_marked and not layer.layers:
            self._warn(
                f"{label} is left out: it has a parallax factor, so it has no fixed position on "
                "the map"
            )

    def _read_contents(self, layer: TiledLayer, label: str, within: LayerContext) -> None:
        across, down = np.divide(within.offset, self._cell).tolist()
        chunks = []
        for chunk, gids in read_chunks(layer, self._is_infinite):
            self._count("tiles in all its layers", gids.size)
            if used := np.unique(gids[gids > 0]).tolist():
                chunks.append(_ChunkCells(gids, used, (chunk.x + across, chunk.y + down)))
                self._read_tiles(chunks[-1], label, within)
        for each in chunks:  # after all the layer's bridges, as a large tile may overhang
            self._add_solids(each, within)
        for drawn in layer.objects:
            self._read_object(drawn, within)

    def _read_tiles(self, cells: _ChunkCells, label: str, within: LayerContext) -> None:
        lines, columns = (np.flatnonzero(cells.gids.any(axis=axis)) for axis in (1, 0))
        extent = shapely.box(columns[0], lines[0], columns[-1] + 1, lines[-1] + 1)
        self.tile_extents.append(affinity.translate(extent, *cells.corner))
        self._count("different tiles", len(set(cells.used) - self._gids))
        self._gids.update(cells.used)
        by_terrain: dict[str, list[int]] = {}
        by_look: dict[tuple[Look, str], list[int]] = {}
        for gid in cells.used:
            tile = self._tile(gid)
            if terrain := tile.terrain or within.terrain:
                by_terrain.setdefault(terrain, []).append(gid)
            raw = raw_look(tile.values, within.look)
            if look := self.looks.of_scenery(raw, label if raw == within.look else tile.label):
                by_look.setdefault((look, terrain), []).append(gid)
        for terrain, members in by_terrain.items():
            self._terrains.add(self._counts["layers"], terrain, self._area(cells, members))
        for (look, terrain), members in by_look.items():
            self.looks.add(look, self._area(cells, members), terrain)
        if bridges := [gid for gid in cells.used if within.is_bridge or self._tile(gid).is_bridge]:
            self.obstacles.add_bridge(self._area(cells, bridges))

    def _add_solids(self, cells: _ChunkCells, within: LayerContext) -> None:
        solids = {gid: self._solid_of(gid, within.collision) for gid in cells.used}
        if whole := [gid for gid, shape in solids.items() if shape is WHOLE_CELL]:
            self.obstacles.shapes.append(self._area(cells, whole))
        if shaped := [gid for gid, s in solids.items() if not (s is WHOLE_CELL or s.is_empty)]:
            is_shaped = np.isin(cells.gids, shaped)
            which = np.searchsorted(shaped, cells.gids[is_shaped])
            shapes = np.array([solids[gid] for gid in shaped])[which]
            self._count_corners(shapes)
            self.obstacles.shapes += _moved(shapes, np.argwhere(is_shaped)[:, ::-1] + cells.corner)

    def _area(self, cells: _ChunkCells, members: list[int]) -> BaseGeometry:
        area = mask_to_polygons(np.isin(cells.gids, members))
        self._count_corners(area)
        return affinity.translate(area, *cells.corner)

    def _read_tile(self, gid: int) -> _TileInfo:
        if not (resolved := self._library.find_tile(gid)):
            return _TileInfo("", {}, "", False)
        label = f"tile {resolved.tile.id} of {resolved.file.name}"
        props = self._library.resolve_properties(resolved.tile, "tile")
        terrain = self._terrains.name_of(props, label, "")
        return _TileInfo(label, props.values, terrain, self._labels.blocks(props, None) is False)

    def _read_object(self, own: TiledObject, within: LayerContext) -> None:
        """Read one object. A gameplay object, such as a door or a route, is never an obstacle."""

        def in_tiles(shape: BaseGeometry) -> BaseGeometry:
            return shapely.transform(shape, lambda at: (at + within.offset) / self._cell)

        def drawn_as(type_name: str) -> BaseGeometry:
            if type_name in PATHS and len(drawn.polygon or drawn.polyline or ()) > 1:
                return in_tiles(object_path(drawn, type_name == "waypoint"))
            return in_tiles(object_outline(drawn, resolved))

        drawn, resolved, props = self._library.resolve_object(own, self._library.file)
        type_name = self._type_of(drawn, props, within)
        outline = drawn_as(type_name)
        solid = self._solids.of_object(drawn, resolved, props, within.collision)
        self._count_corners(solid if resolved and not solid.is_empty else outline)
        self.object_extents.append(outline)
        self.objects.register(drawn, type_name, lambda: drawn_as("route"))
        if type_name:
            self.objects.add(type_name, drawn, props, outline, within.values)
        else:
            says = self._labels.blocks(props, None)
            if outline.length and (says is False or (within.is_bridge and not says)):
                self.obstacles.add_bridge(to_polygons(widen_lines(outline, STRIP_WIDTH)))
            if not solid.is_empty:
                self.obstacles.shapes.append(to_polygons(in_tiles(solid)))
        if type_name == "door":
            of_layer = within.look if within.type == "door" else {}
            self.looks.add_door(props.name, raw_look(props.values, of_layer), str(drawn))
        elif type_name in ("", "region") and outline.length:
            self._paint(outline, props, str(drawn), within)

    def _type_of(self, drawn: TiledObject, props: ResolvedProperties, within: LayerContext) -> str:
        type_name = object_type(props.class_name) or within.type
        if type_name == "portal" and not (props.values.get("to") or within.values.get("to")):
            self._warn(f"{drawn} is not a portal, since it has no property `to`")
            return "" if within.type == "portal" else within.type
        return type_name

    def _paint(
        self, outline: BaseGeometry, props: ResolvedProperties, label: str, within: LayerContext
    ) -> None:
        terrain = self._terrains.name_of(props, label, within.terrain)
        look = self.looks.of_scenery(raw_look(props.values, within.look), label)
        if terrain or look:
            area = to_polygons(widen_lines(outline, STRIP_WIDTH))
            if terrain:
                self._terrains.add(self._counts["layers"], terrain, area)
            if look:
                self.looks.add(look, area, terrain)

    def _warn(self, warning: str) -> None:
        if len(self.warnings) < MAX_DIAGNOSTICS_SHOWN:
            self.warnings.append(warning)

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
