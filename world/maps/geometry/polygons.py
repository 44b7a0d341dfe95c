"""Helpers that turn any shape into valid polygons, with no stray lines or points."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry


def simple_parts(shape: BaseGeometry) -> list[BaseGeometry]:
    """Return a shape's polygons, lines and points, however deeply its collections are nested."""
    parts = shapely.get_parts(shape)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    return list(parts)


def to_polygons(shape: BaseGeometry) -> BaseGeometry:
    """Return a shape's area as a valid polygon or multipolygon, which may be empty."""
    parts = simple_parts(shapely.make_valid(shape))
    polygons = [each for each in parts if isinstance(each, shapely.Polygon) and each.area]
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def widen_lines(shape: BaseGeometry, width: float) -> BaseGeometry:
    """Turn lines into strips of the given width. Areas are kept, and points are dropped."""
    return shapely.union_all(
        [
            part if part.area else part.buffer(width / 2, cap_style="square", join_style="mitre")
            for part in simple_parts(shape)
            if part.length
        ]
    )


def drop_collinear_points(area: BaseGeometry, tolerance: float) -> BaseGeometry:
    """Remove the vertices along straight sides. The tolerance is only for rounding errors.

    Each ring is simplified separately. Given them all, GEOS tests every change against every ring.
    """
    rings, owners = shapely.get_rings(shapely.get_parts(area), return_index=True)
    if not len(rings):
        return area
    polygons = np.asarray(shapely.polygons(shapely.simplify(rings, tolerance), indices=owners))
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons.tolist())
