"""Shapely polygons as plain lists, for sending to clients and for drawing."""

import shapely
from shapely.geometry.base import BaseGeometry


def drawn_rings(area: BaseGeometry) -> list[list[list[list[float]]]]:
    """Like `polygon_rings`, but rounded to thousandths, which halves their length as text."""
    return polygon_rings(shapely.transform(area, lambda points: points.round(3)))


def polygon_rings(area: BaseGeometry) -> list[list[list[list[float]]]]:
    """Return each polygon as a list of rings of [x, y]: its outline first, then its holes."""
    return [
        [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(polygon)]
        for polygon in shapely.get_parts(area)
        if polygon.area
    ]
