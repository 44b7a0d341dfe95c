"""Objects that stand for something other than an obstacle."""

from world.maps.tiled.models import Labelled, Layer, folded

SORTS = "spawn", "route", "region", "entry", "door", "waypoint"
PATHS = "route", "waypoint"  # drawn as lines, even when they are closed


def sort_of(part: Labelled) -> str:
    """By its class, or for a layer by its name too. Either may be a plural. Else empty.

    An object of the class `portal` is one only if it says where it leads.
    """
    if folded(part.sort) == "portal" and not isinstance(part, Layer) and part.values.get("to"):
        return "portal"
    labels = (part.sort, part.name) if isinstance(part, Layer) else (part.sort,)
    words = (folded(each).removesuffix("s") for each in labels)
    return next((each for each in words if each in SORTS), "")
