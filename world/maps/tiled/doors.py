"""Doors, from the objects that are marked as such."""

from collections.abc import Iterable

from world.maps.areas import area_of, widened
from world.maps.features import Door
from world.maps.reading import Mark
from world.maps.tiled.labels import flag_of
from world.maps.tiled.solids import LINE_WIDTH
from world.schema import MAX_NAME_CHARS


def doors_of(marks: Iterable[Mark]) -> dict[str, Door]:
    """Raises `ValueError`."""
    doors: dict[str, Door] = {}
    labels: dict[str, str] = {}
    for mark in marks:
        shape = area_of(widened(mark.shape, LINE_WIDTH))
        if not 0 < len(mark.name) <= MAX_NAME_CHARS:
            raise ValueError(
                f"{mark.label}: a door needs a name, of up to {MAX_NAME_CHARS} letters"
            )
        if mark.name in doors:
            raise ValueError(f"{mark.label}: {labels[mark.name]} is a door of that name too")
        if shape.is_empty:
            raise ValueError(f"{mark.label}: a door is a shape or a polyline, not a point")
        doors[mark.name], labels[mark.name] = Door(shape, flag_of(mark, "open")), mark.label
    return doors
