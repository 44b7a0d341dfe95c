"""Scenery, from the objects that have the property `look`."""

from pydantic import ValidationError
from shapely.geometry.base import BaseGeometry

from world.faults import MAX_FAULTS_SHOWN
from world.looks.models import SceneryLook
from world.maps.areas import area_of, widened
from world.maps.scenery import Patch
from world.maps.tiled.models import Object
from world.maps.tiled.terrain import STRIP_WIDTH

_KEYS = {"look": "shape", "colour": "colour", "color": "colour", "trim": "trim"}


class Looks:
    """A faulty one is only a warning, since another game may mean something else by `look`."""

    def __init__(self) -> None:
        self.patches: list[Patch] = []
        self.warnings: list[str] = []

    def read(self, drawn: Object, outline: BaseGeometry) -> None:
        values = drawn.values
        if not (values.get("look") and outline.length):
            return
        given = {key: _text(values[name]) for name, key in _KEYS.items() if values.get(name)}
        try:
            look = SceneryLook.model_validate(given)
        except ValidationError as error:
            if len(self.warnings) < MAX_FAULTS_SHOWN:
                problem = error.errors()[0]["msg"].removeprefix("Value error, ")
                self.warnings.append(f"{drawn}: its look is left out: {problem}")
        else:
            self.patches.append(Patch(look, area_of(widened(outline, STRIP_WIDTH))))


def _text(value: object) -> str:
    """Tiled writes a colour as #aarrggbb."""
    text = str(value)
    return f"#{text[3:]}" if text.startswith("#") and len(text) == 9 else text
