"""GeoJSON in map units. Walkable polygons are the ground, or else the bbox is; others block."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from world.faults import Fault, WorldError
from world.maps.reading import Reading
from world.maps.shapes import why_invalid
from world.schema import MAX_COORDINATE

_MALFORMED = (ShapelyError, AttributeError, LookupError, TypeError, ValueError, OverflowError)


def read_geojson(file: Path, document: Any) -> Reading:
    if not isinstance(document, dict) or not isinstance(document.get("features", []), list):
        raise WorldError(Fault(file, None, "should be a GeoJSON FeatureCollection"))

    walkable: list[BaseGeometry] = []
    blocking: list[BaseGeometry] = []
    for number, feature in enumerate(document.get("features", [document]), start=1):
        try:
            (walkable if _is_walkable(feature) else blocking).extend(_polygons(feature))
        except _MALFORMED as error:
            raise WorldError(Fault(file, None, f"feature {number}: {_explain(error)}")) from None
    ground = shapely.union_all(walkable) if walkable else _bounding_box(document, file)
    return Reading(ground.envelope, ground.difference(shapely.union_all(blocking)))


def _is_walkable(feature: Any) -> bool:
    value = (feature.get("properties") or {}).get("walkable")
    if value not in (True, False, None):
        raise ValueError(f'"walkable" should be true or false, with no quotes, not {value!r}')
    return bool(value)


def _polygons(feature: Any) -> list[BaseGeometry]:
    """Points and lines have no area, so they neither carry nor block."""
    if feature.get("geometry", feature) is None:
        return []
    parts = shapely.get_parts(shapely.get_parts(shapely.force_2d(shape(feature))))
    polygons = [part for part in parts if isinstance(part, shapely.Polygon)]
    for polygon in polygons:
        if not np.all(np.abs(shapely.get_coordinates(polygon)) <= MAX_COORDINATE):
            raise ValueError(f"coordinates should lie within ±{MAX_COORDINATE:,}")
        if problem := why_invalid(polygon):
            raise ValueError(problem)
    return list(polygons)


def _explain(error: Exception) -> str:
    if isinstance(error, ValueError | ShapelyError):
        return str(error)
    return 'should have a "geometry" with a "type" and "coordinates"'


def _bounding_box(document: dict[str, Any], file: Path) -> BaseGeometry:
    match document.get("bbox"):
        case [left, top, right, bottom] | [left, top, _, right, bottom, _] if all(
            isinstance(side, int | float) and abs(side) <= MAX_COORDINATE
            for side in (left, top, right, bottom)
        ) and (left < right and top < bottom):
            return shapely.box(float(left), float(top), float(right), float(bottom))
    if "bbox" in document:
        form = f"[left, top, right, bottom] as numbers within ±{MAX_COORDINATE:,}"
        raise WorldError(Fault(file, None, f'"bbox" should be {form}'))
    advice = (
        'give a polygon the property "walkable": true, or add "bbox": [left, top, right, bottom]'
    )
    raise WorldError(Fault(file, None, f"nothing is walkable: {advice}"))
