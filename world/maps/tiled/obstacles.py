"""The collision shapes of tiles and objects, and their union with bridges cut out."""

from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import to_polygons, widen_lines
from world.maps.tiled.collision_labels import CollisionLabels
from world.maps.tiled.models import TiledObject
from world.maps.tiled.outlines import object_outline, tile_to_cell, tile_to_object
from world.maps.tiled.properties import ResolvedProperties
from world.maps.tiled.tilesets import ResolvedTile, TilesetLibrary

LINE_WIDTH = 0.1  # of a polyline that blocks, in tiles
WHOLE_CELL, NOTHING = shapely.box(0, 0, 1, 1), shapely.Polygon()


class CollisionShapes:
    """Finds the part of a tile or an object that blocks.

    The `blocks` argument is the layer's setting: True, False, or None if the layer does not say.
    """

    def __init__(
        self, library: TilesetLibrary, labels: CollisionLabels, cell: tuple[float, float]
    ) -> None:
        self._library, self._labels, self._cell = library, labels, cell
        self._shapes: dict[int, BaseGeometry] = {}  # by the tile's `id()`

    def of_cell(self, gid: int, blocks: bool | None) -> BaseGeometry:
        """Return a cell's shape in tiles, from its corner. A full cell is `WHOLE_CELL` itself."""
        resolved = None if blocks is False else self._library.find_tile(gid)
        if resolved:
            blocks = self._labels.blocks(
                self._library.resolve_properties(resolved.tile, "tile"), blocks
            )
        if not resolved or (shapes := self._collision_shapes(resolved)).is_empty:
            return WHOLE_CELL if blocks else NOTHING
        shape = shapely.transform(
            tile_to_cell(shapes, resolved, self._cell), lambda at: at / self._cell
        )
        return WHOLE_CELL if shape.equals(WHOLE_CELL) else shape

    def of_object(
        self,
        drawn: TiledObject,
        resolved: ResolvedTile | None,
        props: ResolvedProperties,
        blocks: bool | None,
    ) -> BaseGeometry:
        """Return an object's shape in pixels. Its tile's shapes count despite the tile's flags."""
        whole = self._labels.blocks(props, blocks)
        if resolved and not (shapes := self._collision_shapes(resolved)).is_empty:
            own = replace(props, defaults={}, saved=props.saved[1:])
            if whole or self._labels.blocks(own, blocks) is not False:
                return tile_to_object(shapes, drawn, resolved)
        return self._solid(object_outline(drawn, resolved)) if whole else NOTHING

    def _collision_shapes(self, resolved: ResolvedTile) -> BaseGeometry:
        """Return a tile's collision shapes. By default, a shape with no class blocks."""
        if not resolved.tile.objectgroup:
            return NOTHING
        if id(resolved.tile) not in self._shapes:
            drawn = [
                self._library.resolve_object(o, resolved.file)
                for o in resolved.tile.objectgroup.objects
            ]
            blocking = [each for each, _, t in drawn if self._labels.blocks(t, not t.class_name)]
            shapes = shapely.union_all(
                [self._solid(object_outline(each, None)) for each in blocking]
            )
            self._shapes[id(resolved.tile)] = shapes
        return self._shapes[id(resolved.tile)]

    def _solid(self, outline: BaseGeometry) -> BaseGeometry:
        return widen_lines(outline, LINE_WIDTH * min(self._cell))


class ObstacleCollector:
    """Collects obstacles from the bottom layer up. A bridge opens only those added before it."""

    def __init__(self) -> None:
        self.shapes: list[BaseGeometry] = []
        self._bridges: list[tuple[int, BaseGeometry]] = []  # each with the count of shapes below

    def add_bridge(self, area: BaseGeometry) -> None:
        self._bridges.append((len(self.shapes), area))

    def blocked(self, snap: float) -> BaseGeometry:
        def merged(shapes: list[BaseGeometry]) -> BaseGeometry:
            return to_polygons(shapely.union_all(shapes, grid_size=snap))

        shapes, over = list(self.shapes), dict[int, list[BaseGeometry]]()
        tree = shapely.STRtree(shapes)
        for beneath, area in self._bridges:
            for index in tree.query(area).tolist():
                if index < beneath:
                    over.setdefault(index, []).append(area)
        for index, areas in over.items():
            whole = merged([shapes[index]])
            shapes[index] = to_polygons(shapely.difference(whole, merged(areas), grid_size=snap))
        return merged(shapes)
