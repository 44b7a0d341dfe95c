"""Scenery, from the objects that have the property `look`."""

from pydantic import ValidationError
from shapely.geometry.base import BaseGeometry

from world.looks.models import SceneryLook
from world.maps.areas import area_of, widened
from world.maps.scenery import Patch
from world.maps.tiled.models import Object
from world.maps.tiled.terrain import STRIP_WIDTH

_KEYS = {"look": "shape", "colour": "colour", "color": "colour", "trim": "trim"}


def patch_of(drawn: Object, outline: BaseGeometry) -> Patch | None:
    """Raises `ValueError`."""
    given = {key: _text(drawn.values[name]) for name, key in _KEYS.items() if drawn.values.get(name)}
    if "shape" not in given or not outline.length:
        return None
    try:
        return Patch(SceneryLook.model_validate(given), area_of(widened(outline, STRIP_WIDTH)))
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise ValueError(f"{drawn}: look: {problem}") from None


def _text(value: object) -> str:
    """Tiled writes a colour as #aarrggbb."""
    text = str(value)
    return f"#{text[3:]}" if text.startswith("#") and len(text) == 9 else text
