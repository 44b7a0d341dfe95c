"""The reader for GeoJSON maps, whose coordinates are map units.

The ground is the polygons marked `walkable`, or else the bbox. All other polygons block.
"""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import simple_parts, widen_lines
from world.maps.model.map_data import MapData
from world.maps.model.specs import polygon_error
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.schema import MAX_COORDINATE

LINE_WIDTH = 0.1  # of a line that blocks
_MALFORMED = (
    ShapelyError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
)


def read_geojson(file: Path, document: Any) -> MapData:
    if not isinstance(document, dict) or not isinstance(document.get("features", []), list):
        raise WorldError(Diagnostic(file, None, "should be a GeoJSON FeatureCollection"))

    walkable: list[BaseGeometry] = []
    blocking: list[BaseGeometry] = []
    for number, feature in enumerate(document.get("features", [document]), start=1):
        try:
            is_walkable = _is_walkable(feature)
            (walkable if is_walkable else blocking).extend(_areas(feature, is_walkable is False))
        except _MALFORMED as error:
            raise WorldError(
                Diagnostic(file, None, f"feature {number}: {_explain(error)}")
            ) from None
    ground = shapely.union_all(walkable) if walkable else _bounding_box(document, file)
    return MapData(ground.envelope, ground.difference(shapely.union_all(blocking)))


def _is_walkable(feature: Any) -> bool | None:
    """Return the feature's `walkable` property, or None if it has none."""
    properties = (feature.get("properties") or {}).items()
    value = next((v for name, v in properties if name.strip().casefold() == "walkable"), None)
    if value not in (True, False, None):
        raise ValueError(f'"walkable" should be true or false, with no quotes, not {value!r}')
    return None if value is None else bool(value)


def _areas(feature: Any, lines_block: bool) -> list[BaseGeometry]:
    """Return a feature's polygons and, if `lines_block`, its lines as thin strips.

    An unmarked line may be a road or a border, so it does not block. Points are ignored.
    """
    if feature.get("geometry", feature) is None:
        return []
    wanted = (shapely.Polygon, shapely.LineString) if lines_block else shapely.Polygon
    parts = [e for e in simple_parts(shapely.force_2d(shape(feature))) if isinstance(e, wanted)]
    for part in parts:
        if not np.all(np.abs(shapely.get_coordinates(part)) <= MAX_COORDINATE):
            raise ValueError(f"coordinates should lie within ±{MAX_COORDINATE:,}")
        if isinstance(part, shapely.Polygon) and (problem := polygon_error(part)):
            raise ValueError(problem)
    return [each if each.area else widen_lines(each, LINE_WIDTH) for each in parts]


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
        raise WorldError(Diagnostic(file, None, f'"bbox" should be {form}'))
    advice = (
        'give a polygon the property "walkable": true, or add "bbox": [left, top, right, bottom]'
    )
    raise WorldError(Diagnostic(file, None, f"nothing is walkable: {advice}"))
