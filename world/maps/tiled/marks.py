"""The spawns, routes, regions and entry that are drawn as objects."""

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.reading import Mark
from world.maps.tiled.models import Labelled, Layer, Object

SORTS = "spawn", "route", "region", "entry"


def sort_of(part: Labelled) -> str:
    """By its class; or for a layer by its name too, which may be a plural. Else empty."""
    labels = (part.sort, part.name) if isinstance(part, Layer) else (part.sort,)
    words = (each.strip().casefold().removesuffix("s") for each in labels)
    return next((each for each in words if each in SORTS), "")


def mark_of(sort: str, drawn: Object, outline: BaseGeometry) -> Mark:
    if sort == "route" and drawn.polygon and isinstance(outline, shapely.Polygon):
        outline = shapely.LineString(outline.exterior.coords[:-1])
    return Mark(sort, drawn.name.strip(), outline, drawn.values, str(drawn))
