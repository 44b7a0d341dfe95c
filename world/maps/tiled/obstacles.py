"""All that blocks, laid down from the bottom up, and the bridges over it.

The part of a tile or an object that blocks.
"""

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
    """`blocks` is what the layer says: True, False, or None for nothing either way."""

    def __init__(
        self, library: TilesetLibrary, labels: CollisionLabels, cell: tuple[float, float]
    ) -> None:
        self._library, self._labels, self._cell = library, labels, cell
        self._shapes: dict[int, BaseGeometry] = {}  # by the tile's identity

    def of_cell(self, gid: int, blocks: bool | None) -> BaseGeometry:
        """In tiles, from the cell's corner. A full one is `WHOLE_CELL` itself."""
        stamp = None if blocks is False else self._library.stamp(gid)
        if stamp:
            blocks = self._labels.blocks(self._library.traits(stamp.tile, "tile"), blocks)
        if not stamp or (shapes := self._collision_shapes(stamp)).is_empty:
            return WHOLE_CELL if blocks else NOTHING
        shape = shapely.transform(
            tile_to_cell(shapes, stamp, self._cell), lambda at: at / self._cell
        )
        return WHOLE_CELL if shape.equals(WHOLE_CELL) else shape

    def of_object(
        self,
        drawn: TiledObject,
        stamp: ResolvedTile | None,
        traits: ResolvedProperties,
        blocks: bool | None,
    ) -> BaseGeometry:
        """In pixels. Its tile's shapes count whatever that tile's own properties say."""
        whole = self._labels.blocks(traits, blocks)
        if stamp and not (shapes := self._collision_shapes(stamp)).is_empty:
            own = replace(traits, defaults={}, saved=traits.saved[1:])
            if whole or self._labels.blocks(own, blocks) is not False:
                return tile_to_object(shapes, drawn, stamp)
        return self._solid(object_outline(drawn, stamp)) if whole else NOTHING

    def _collision_shapes(self, stamp: ResolvedTile) -> BaseGeometry:
        """One with no class blocks, since that is what Tiled's collision editor is for."""
        if not stamp.tile.objectgroup:
            return NOTHING
        if id(stamp.tile) not in self._shapes:
            drawn = [self._library.whole(o, stamp.file) for o in stamp.tile.objectgroup.objects]
            blocking = [each for each, _, t in drawn if self._labels.blocks(t, not t.sort)]
            shapes = shapely.union_all(
                [self._solid(object_outline(each, None)) for each in blocking]
            )
            self._shapes[id(stamp.tile)] = shapes
        return self._shapes[id(stamp.tile)]

    def _solid(self, outline: BaseGeometry) -> BaseGeometry:
        return widen_lines(outline, LINE_WIDTH * min(self._cell))


class ObstacleCollector:
    """A bridge opens what was laid before it, and nothing that comes after."""

    def __init__(self) -> None:
        self.shapes: list[BaseGeometry] = []
        self._bridges: list[tuple[int, BaseGeometry]] = []  # with how many shapes lie beneath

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
