"""Doors, from the objects that are marked as such.

Lines of waypoints, from the polylines and polygons that are marked as such.
"""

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

JOIN_WITHIN = 0.25  # tiles: no hand puts two points on just the same spot

Point = tuple[float, float]


def read_doors(marks: Iterable[MapObject]) -> dict[str, MapDoor]:
    """Raises `ValueError`."""
    doors: dict[str, MapDoor] = {}
    labels: dict[str, str] = {}
    for mark in marks:
        shape = to_polygons(widen_lines(mark.shape, LINE_WIDTH))
        if not 0 < len(mark.name) <= MAX_NAME_CHARS:
            raise ValueError(
                f"{mark.label}: a door needs a name, of up to {MAX_NAME_CHARS} letters"
            )
        if mark.name in doors:
            raise ValueError(f"{mark.label}: {labels[mark.name]} is a door of that name too")
        if shape.is_empty:
            raise ValueError(f"{mark.label}: a door is a shape or a polyline, not a point")
        doors[mark.name], labels[mark.name] = MapDoor(shape, read_flag(mark, "open")), mark.label
    return doors


def read_waypoint_lines(marks: Iterable[MapObject], warnings: list[str]) -> list[WaypointLine]:
    """Raises `ValueError`."""
    lines, squares = [], defaultdict[tuple[int, int], list[Point]](list)
    for mark in marks:
        drawn = mark.shape.coords if isinstance(mark.shape, shapely.LineString) else ()
        points = [point for point, _ in groupby(_joined((x, y), squares) for x, y in drawn)]
        if len(points) > 1:
            lines.append(WaypointLine(points, read_flag(mark, "one_way")))
        else:
            form = f"a polyline or a polygon more than {JOIN_WITHIN} tiles across"
            warnings.append(f"{mark.label} is left out: waypoints are drawn as {form}")
    return lines


def _joined(point: Point, squares: defaultdict[tuple[int, int], list[Point]]) -> Point:
    """The nearest earlier point within reach; or else itself, which is then filed by its square."""
    x, y = (math.floor(each / JOIN_WITHIN) for each in point)
    round_it = product((x - 1, x, x + 1), (y - 1, y, y + 1))
    near = [(math.dist(point, each), each) for at in round_it for each in squares.get(at, ())]
    if near and min(near)[0] <= JOIN_WITHIN:
        return min(near)[1]
    squares[x, y].append(point)
    return point
