"""The classes and enums of a map's Tiled project, whose defaults are not saved in the map."""

import os
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from world.maps.tiled.collision_labels import is_bridge_name
from world.maps.tiled.models import (
    TiledCustomType,
    TiledProject,
    TiledProperty,
    fold_name,
    parse_tiled,
)
from world.maps.tiled.properties import ObjectReference, PropertyValues, ResolvedProperties
from world.parsing.files import files_in, read_json

SUFFIX = ".tiled-project"
MAX_DEPTH = 8  # of nested classes and lists


class CustomTypes:
    """Reads the project when a class or an enum is first needed. Methods raise `ValueError`."""

    def __init__(self, map_file: Path) -> None:
        self._file = Path(os.path.normpath(map_file.absolute()))
        self._defaults = cache(self._read_defaults)

    def resolve_properties(
        self, use: str, name: str, class_name: str, *saved: list[TiledProperty]
    ) -> ResolvedProperties:
        """Resolve an element's properties. `use` is "map", "layer", "tile" or "object"."""
        custom = self._types.get(class_name) if class_name else None
        defaults = self._defaults(class_name, 0) if custom and use in custom.uses else {}
        return ResolvedProperties(
            name.strip(), class_name.strip(), defaults, tuple(self._values(e, 0) for e in saved)
        )

    @cached_property
    def _types(self) -> dict[str, TiledCustomType]:
        """The types of the nearest project that is beside the map, or has it in its folders."""
        for folder in self._file.parents:
            for file in files_in(folder, SUFFIX):
                project = parse_tiled(TiledProject, read_json(file), file)
                owned = (os.path.normpath(folder / each) for each in project.folders)
                if folder == self._file.parent or any(map(self._file.is_relative_to, owned)):
                    return {each.name: each for each in project.types}
        return {}

    def _read_defaults(self, class_name: str, depth: int) -> PropertyValues:
        """Return the defaults of a class's members.

        Tiled starts every member as 0, false or empty, so such a default counts as not set. In a
        bridge class false does count, since that is what makes it a bridge.
        """
        members = self._values(self._members(class_name).values(), depth)
        return {
            n: v for n, v in members.items() if v or (v is False and is_bridge_name(class_name))
        }

    def _members(self, class_name: str) -> dict[str, TiledProperty]:
        custom = self._types.get(class_name) if class_name else None
        return {each.name: each for each in custom.members} if custom else {}

    def _values(self, properties: Iterable[TiledProperty], depth: int) -> PropertyValues:
        return {fold_name(each.name): self._value(each, depth + 1) for each in properties}

    def _value(self, prop: TiledProperty, depth: int) -> Any:
        value = prop.value
        if depth > MAX_DEPTH:
            raise ValueError(f"classes and lists are at most {MAX_DEPTH} deep within one another")
        if prop.type == "class" or isinstance(value, dict):
            own = self._values(self._set_members(prop), depth)
            return {**self._defaults(prop.custom_type, depth), **own}
        if prop.type == "list":
            items = value if isinstance(value, list) else []
            return [self._value(TiledProperty.model_validate(each), depth + 1) for each in items]
        if prop.type == "object" and str(value).isdecimal():
            return ObjectReference(int(value)) if int(value) else ""
        if prop.type == "int" and prop.custom_type and str(value).isdecimal():
            enum = self._types.get(prop.custom_type)
            if enum and not enum.is_flags and int(value) < len(enum.values):
                return enum.values[int(value)]
        return value

    def _set_members(self, prop: TiledProperty) -> list[TiledProperty]:
        """Return the members that a value sets. JSON omits their types, so the class gives them."""
        if not isinstance(prop.value, dict):
            return prop.properties
        declared = self._members(prop.custom_type)
        return [
            declared.get(name, TiledProperty(name=name)).model_copy(update={"value": value})
            for name, value in prop.value.items()
        ]
