"""The shapes of objects and tiles, in pixels, placed as Tiled draws them."""

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from world.maps.model.specs import ellipse_in_box
from world.maps.tiled.models import TiledObject
from world.maps.tiled.tilesets import ResolvedTile

FLIPPED_X, FLIPPED_Y, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29

# Where an object's x, y lies in its tile, as shares of the width and the height.
_ANCHORS = {
    f"{down}{across}" or "center": (x, y)
    for down, y in (("top", 0), ("", 0.5), ("bottom", 1))
    for across, x in (("left", 0), ("", 0.5), ("right", 1))
}


def object_outline(drawn: TiledObject, stamp: ResolvedTile | None) -> BaseGeometry:
    """An area, a line or a point."""
    if stamp:
        return tile_to_object(shapely.box(0, 0, *stamp.size), drawn, stamp)
    points = [(each.x, each.y) for each in drawn.polygon or drawn.polyline or ()]
    width, height = drawn.width, drawn.height
    shape: BaseGeometry
    if drawn.polygon and len(points) > 2:
        shape = shapely.make_valid(shapely.Polygon(points))  # one may cross itself
    elif len(points) > 1:
        shape = shapely.LineString(points)
    elif not (width or height) or drawn.text is not None:
        shape = shapely.Point(0, 0)
    elif not (width and height):
        shape = shapely.LineString([(0, 0), (width, height)])
    elif drawn.ellipse or drawn.capsule:
        across, down = (min(width, height),) * 2 if drawn.capsule else (width, height)
        corners = (0.0, 0.0), (width - across, height - down)
        shape = shapely.union_all(
            [ellipse_in_box(x, y, across, down) for x, y in corners]
        ).convex_hull
    else:
        shape = shapely.box(0, 0, width, height)
    return _turned_and_placed(shape, drawn)


def object_path(drawn: TiledObject, closes: bool) -> BaseGeometry:
    """A polyline, or a polygon's corners in order; if it `closes`, with the first again."""
    points = [(each.x, each.y) for each in drawn.polygon or drawn.polyline or ()]
    points += points[:1] if closes and drawn.polygon else []
    return _turned_and_placed(shapely.LineString(points), drawn)


def tile_to_object(shape: BaseGeometry, drawn: TiledObject, stamp: ResolvedTile) -> BaseGeometry:
    """From a tile's own pixels to the map's, for an object that shows the tile."""
    width, height = drawn.width or stamp.size[0], drawn.height or stamp.size[1]
    across, down = _ANCHORS.get(stamp.tileset.objectalignment, (0, 1))
    fitted = _fitted(shape, stamp, width, height)
    return _turned_and_placed(affinity.translate(fitted, -across * width, -down * height), drawn)


def tile_to_cell(
    shape: BaseGeometry, stamp: ResolvedTile, cell: tuple[float, float]
) -> BaseGeometry:
    """From a tile's own pixels to a cell's. A large tile stands on its cell's bottom left."""
    width, height = cell if stamp.tileset.tilerendersize == "grid" else stamp.size
    if stamp.gid & TRANSPOSED:
        width, height = height, width
    return affinity.translate(_fitted(shape, stamp, width, height), 0, cell[1] - height)


def _fitted(shape: BaseGeometry, stamp: ResolvedTile, width: float, height: float) -> BaseGeometry:
    """Into that box, flipped: first about the diagonal, then across and down."""
    own_width, own_height = stamp.size
    shape = affinity.translate(shape, -own_width / 2, -own_height / 2)
    if stamp.gid & TRANSPOSED:
        shape = affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0])
        own_width, own_height = own_height, own_width
    across, down = width / own_width, height / own_height
    if stamp.tileset.fillmode == "preserve-aspect-fit":
        across = down = min(across, down)
    offset = stamp.tileset.tileoffset
    return affinity.affine_transform(
        shape,
        [
            *(-across if stamp.gid & FLIPPED_X else across, 0),
            *(0, -down if stamp.gid & FLIPPED_Y else down),
            *(width / 2 + offset.x * across, height / 2 + offset.y * down),
        ],
    )


def _turned_and_placed(shape: BaseGeometry, drawn: TiledObject) -> BaseGeometry:
    """With y downwards, shapely's positive turn is clockwise, as Tiled's is."""
    return affinity.translate(affinity.rotate(shape, drawn.rotation, (0, 0)), drawn.x, drawn.y)
