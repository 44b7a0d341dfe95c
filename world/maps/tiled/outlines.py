"""The shapes of objects and tiles, in pixels, placed as Tiled draws them."""

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from world.maps.model.specs import ellipse_in_box
from world.maps.tiled.models import TiledObject
from world.maps.tiled.tilesets import ResolvedTile

FLIPPED_X, FLIPPED_Y, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29

# Where an object's x, y lies in its tile, as fractions of the width and the height.
_ANCHORS = {
    f"{down}{across}" or "center": (x, y)
    for down, y in (("top", 0), ("", 0.5), ("bottom", 1))
    for across, x in (("left", 0), ("", 0.5), ("right", 1))
}


def object_anchor(resolved: ResolvedTile) -> tuple[float, float]:
    return _ANCHORS.get(resolved.tileset.objectalignment, (0, 1))


def object_outline(drawn: TiledObject, resolved: ResolvedTile | None) -> BaseGeometry:
    """Return an object's shape: an area, a line or a point."""
    if resolved:
        return tile_to_object(shapely.box(0, 0, *resolved.size), drawn, resolved)
    points = [(each.x, each.y) for each in drawn.polygon or drawn.polyline or ()]
    width, height = drawn.width, drawn.height
    shape: BaseGeometry
    if drawn.polygon and len(points) > 2:
        shape = shapely.make_valid(shapely.Polygon(points))  # it may cross itself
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
    """Return a polyline's or a polygon's points as a line. `closes` repeats a polygon's first."""
    points = [(each.x, each.y) for each in drawn.polygon or drawn.polyline or ()]
    points += points[:1] if closes and drawn.polygon else []
    return _turned_and_placed(shapely.LineString(points), drawn)


def tile_to_object(shape: BaseGeometry, drawn: TiledObject, resolved: ResolvedTile) -> BaseGeometry:
    """Transform a shape from a tile's pixels to the map's, for an object that shows the tile."""
    width, height = drawn.width or resolved.size[0], drawn.height or resolved.size[1]
    across, down = object_anchor(resolved)
    fitted = _fitted(shape, resolved, width, height)
    return _turned_and_placed(affinity.translate(fitted, -across * width, -down * height), drawn)


def tile_to_cell(
    shape: BaseGeometry, resolved: ResolvedTile, cell: tuple[float, float]
) -> BaseGeometry:
    """Transform a shape from a tile's pixels to a cell's, anchored at the cell's bottom left."""
    width, height = cell if resolved.tileset.tilerendersize == "grid" else resolved.size
    if resolved.gid & TRANSPOSED:
        width, height = height, width
    return affinity.translate(_fitted(shape, resolved, width, height), 0, cell[1] - height)


def _fitted(
    shape: BaseGeometry, resolved: ResolvedTile, width: float, height: float
) -> BaseGeometry:
    """Fit a shape into a box, flipping it about the diagonal first, and then in x and y."""
    own_width, own_height = resolved.size
    shape = affinity.translate(shape, -own_width / 2, -own_height / 2)
    if resolved.gid & TRANSPOSED:
        shape = affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0])
        own_width, own_height = own_height, own_width
    across, down = width / own_width, height / own_height
    if resolved.tileset.fillmode == "preserve-aspect-fit":
        across = down = min(across, down)
    offset = resolved.tileset.tileoffset
    return affinity.affine_transform(
        shape,
        [
            *(-across if resolved.gid & FLIPPED_X else across, 0),
            *(0, -down if resolved.gid & FLIPPED_Y else down),
            *(width / 2 + offset.x * across, height / 2 + offset.y * down),
        ],
    )


def _turned_and_placed(shape: BaseGeometry, drawn: TiledObject) -> BaseGeometry:
    """Rotate and move a shape. With y downwards, shapely turns clockwise, as Tiled does."""
    return affinity.translate(affinity.rotate(shape, drawn.rotation, (0, 0)), drawn.x, drawn.y)
