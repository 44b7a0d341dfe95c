"""Doors, from the objects that are marked as such."""

from collections.abc import Iterable

from world.maps.areas import to_polygons, widen_lines
from world.maps.features import MapDoor
from world.maps.reading import MapObject
from world.maps.tiled.labels import read_flag
from world.maps.tiled.solids import LINE_WIDTH
from world.schema import MAX_NAME_CHARS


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
