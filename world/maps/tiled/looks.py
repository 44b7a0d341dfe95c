"""Collecting scenery from the layers, tiles and objects that have the property `look`."""

from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError
from shapely.geometry.base import BaseGeometry

from world.looks.shapes import SOLIDS
from world.looks.specs import DoorLook, Look, SceneryLook
from world.maps.model.scenery import Scenery, SceneryPatch, with_patches
from world.maps.tiled.properties import PropertyValues
from world.parsing.diagnostics import MAX_DIAGNOSTICS_SHOWN
from world.parsing.error_messages import describe_error

_KEYS = {"look": "shape", "colour": "colour", "color": "colour", "trim": "trim"}

RawLook = dict[str, str]  # a look's keys, not yet validated
AnyLook = TypeVar("AnyLook", bound=Look)


def raw_look(values: PropertyValues, outer: RawLook) -> RawLook:
    """Return an element's look. Without a `look` of its own, it may recolour its layer's."""
    if isinstance(members := values.get("look"), dict):  # a property whose type is a class
        values = {**values, "look": members.get("shape") or members.get("look")}
    own = {key: _text(values[name]) for name, key in _KEYS.items() if values.get(name)}
    return own if "shape" in own else outer and outer | own


class LookCollector:
    """Collects scenery. An invalid look is only a warning: another game may use `look` too."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._patches: list[SceneryPatch] = []
        self._scenery = Scenery()

    def of_scenery(self, raw: RawLook, label: str) -> Look | None:
        return self._checked(SceneryLook, raw, label)

    def add(self, look: Look, area: BaseGeometry, terrain: str) -> None:
        """Add a patch. Terrain is drawn over scenery, so its terrain gets a surface look too."""
        self._patches.append(SceneryPatch(look, area))
        if terrain and look.shape not in SOLIDS:
            self._scenery.terrain.setdefault(terrain, look)

    def add_door(self, name: str, raw: RawLook, label: str) -> None:
        if look := self._checked(DoorLook, raw, label):
            self._scenery.doors[name] = look

    def set_default(self, raw: RawLook) -> None:
        """Apply the map's own look: to the ground if it is a surface, or else to the obstacles."""
        if look := self.of_scenery(raw, "the map"):
            ground, obstacles = (None, look) if look.shape in SOLIDS else (look, None)
            self._scenery = replace(self._scenery, ground=ground, obstacles=obstacles)

    def finish(self) -> Scenery:
        return with_patches(self._scenery, self._patches)

    def _checked(self, model: type[AnyLook], raw: RawLook, label: str) -> AnyLook | None:
        try:
            return model.model_validate(raw) if raw else None
        except ValidationError as error:
            problem = describe_error(error.errors()[0])
            warning = f"{label}: its look is left out: {problem}"
            if len(self.warnings) < MAX_DIAGNOSTICS_SHOWN and warning not in self.warnings:
                self.warnings.append(warning)
            return None


def _text(value: object) -> str:
    """Return a value as text, dropping the alpha from Tiled's #aarrggbb colours."""
    text = str(value)
    return f"#{text[3:]}" if text.startswith("#") and len(text) == 9 else text
