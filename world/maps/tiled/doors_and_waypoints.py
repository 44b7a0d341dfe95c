"""Building doors and lines of waypoints from the Tiled objects that are marked as such."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, product

import shapely

from world.maps.geometry.polygons import to_polygons, widen_lines
from world.maps.model.features import MapDoor, WaypointLine
from world.maps.model.map_data import MapObject
from world.maps.tiled.collision_labels import read_flag
from world.maps.tiled.obstacles import LINE_WIDTH
from world.parsing.schema import MAX_NAME_CHARS

JOIN_WITHIN = 0.25  # in tiles; points drawn by hand never coincide exactly

Point = tuple[float, float]


def read_doors(objects: Iterable[MapObject]) -> dict[str, MapDoor]:
    """Return the doors by name. Raises `ValueError`."""
    doors: dict[str, MapDoor] = {}
    labels: dict[str, str] = {}
    for obj in objects:
        shape = to_polygons(widen_lines(obj.shape, LINE_WIDTH))
        if not 0 < len(obj.name) <= MAX_NAME_CHARS:
            raise ValueError(f"{obj.label}: a door needs a name, of up to {MAX_NAME_CHARS} letters")
        if obj.name in doors:
            raise ValueError(f"{obj.label}: {labels[obj.name]} is a door of that name too")
        if shape.is_empty:
            raise ValueError(f"{obj.label}: a door is a shape or a polyline, not a point")
        doors[obj.name], labels[obj.name] = MapDoor(shape, read_flag(obj, "open")), obj.label
    return doors


def read_waypoint_lines(objects: Iterable[MapObject], warnings: list[str]) -> list[WaypointLine]:
    """Return the lines, with nearby points joined. Raises `ValueError`."""
    lines, squares = [], defaultdict[tuple[int, int], list[Point]](list)
    for obj in objects:
        drawn = obj.shape.coords if isinstance(obj.shape, shapely.LineString) else ()
        points = [point for point, _ in groupby(_joined((x, y), squares) for x, y in drawn)]
        if len(points) > 1:
            lines.append(WaypointLine(points, read_flag(obj, "one_way")))
        else:
            form = f"a polyline or a polygon more than {JOIN_WITHIN} tiles across"
            warnings.append(f"{obj.label} is left out: waypoints are drawn as {form}")
    return lines


def _joined(point: Point, squares: defaultdict[tuple[int, int], list[Point]]) -> Point:
    """Return the nearest earlier point within `JOIN_WITHIN`, or else record and return this one."""
    x, y = (math.floor(each / JOIN_WITHIN) for each in point)
    neighbours = product((x - 1, x, x + 1), (y - 1, y, y + 1))
    near = [(math.dist(point, each), each) for at in neighbours for each in squares.get(at, ())]
    if near and min(near)[0] <= JOIN_WITHIN:
        return min(near)[1]
    squares[x, y].append(point)
    return point
