"""Shapes as the rest of Teem needs them: valid, and with nothing but area."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry


def simple_parts(shape: BaseGeometry) -> list[BaseGeometry]:
    """Its polygons, lines and points, however deeply collections are nested."""
    parts = shapely.get_parts(shape)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    return list(parts)


def to_polygons(shape: BaseGeometry) -> BaseGeometry:
    """A polygon or a multipolygon, which may be empty."""
    parts = simple_parts(shapely.make_valid(shape))
    polygons = [each for each in parts if isinstance(each, shapely.Polygon) and each.area]
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def widen_lines(shape: BaseGeometry, width: float) -> BaseGeometry:
    """An area as it is, a line as a strip, and a point as nothing."""
    return shapely.union_all(
        [
            part if part.area else part.buffer(width / 2, cap_style="square", join_style="mitre")
            for part in simple_parts(shape)
            if part.length
        ]
    )


def drop_collinear_points(area: BaseGeometry, tolerance: float) -> BaseGeometry:
    """Without the vertices along its straight sides. The tolerance is for rounding alone.

    Each ring goes by itself. Given them all, GEOS tests every change against every other ring.
    """
    rings, owners = shapely.get_rings(shapely.get_parts(area), return_index=True)
    if not len(rings):
        return area
    polygons = np.asarray(shapely.polygons(shapely.simplify(rings, tolerance), indices=owners))
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons.tolist())
