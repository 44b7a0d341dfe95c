"""The classes and enums of a map's Tiled project. The map does not hold their defaults."""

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
MAX_DEPTH = 8  # of classes and lists within one another


class CustomTypes:
    """The project is read when a class or an enum is first met. Methods raise `ValueError`."""

    def __init__(self, map_file: Path) -> None:
        self._file = Path(os.path.normpath(map_file.absolute()))
        self._defaults = cache(self._read_defaults)

    def traits(
        self, use: str, name: str, sort: str, *saved: list[TiledProperty]
    ) -> ResolvedProperties:
        """`use` is "map", "layer", "tile" or "object"."""
        custom = self._types.get(sort) if sort else None
        defaults = self._defaults(sort, 0) if custom and use in custom.uses else {}
        return ResolvedProperties(
            name.strip(), sort.strip(), defaults, tuple(self._values(e, 0) for e in saved)
        )

    @cached_property
    def _types(self) -> dict[str, TiledCustomType]:
        """Of the nearest project that lies beside the map, or has it in one of its folders."""
        for folder in self._file.parents:
            for file in files_in(folder, SUFFIX):
                project = parse_tiled(TiledProject, read_json(file), file)
                owned = (os.path.normpath(folder / each) for each in project.folders)
                if folder == self._file.parent or any(map(self._file.is_relative_to, owned)):
                    return {each.name: each for each in project.types}
        return {}

    def _read_defaults(self, sort: str, depth: int) -> PropertyValues:
        """Tiled starts every member as 0, false or empty, so such a default counts as not set.
        A bridge's false does count, since that is what makes it one."""
        members = self._values(self._members(sort).values(), depth)
        return {n: v for n, v in members.items() if v or (v is False and is_bridge_name(sort))}

    def _members(self, sort: str) -> dict[str, TiledProperty]:
        custom = self._types.get(sort) if sort else None
        return {each.name: each for each in custom.members} if custom else {}

    def _values(self, properties: Iterable[TiledProperty], depth: int) -> PropertyValues:
        return {fold_name(each.name): self._value(each, depth + 1) for each in properties}

    def _value(self, given: TiledProperty, depth: int) -> Any:
        value = given.value
        if depth > MAX_DEPTH:
            raise ValueError(f"classes and lists are at most {MAX_DEPTH} deep within one another")
        if given.type == "class" or isinstance(value, dict):
            own = self._values(self._set_members(given), depth)
            return {**self._defaults(given.custom_type, depth), **own}
        if given.type == "list":
            items = value if isinstance(value, list) else []
            return [self._value(TiledProperty.model_validate(each), depth + 1) for each in items]
        if given.type == "object" and str(value).isdecimal():
            return ObjectReference(int(value)) if int(value) else ""
        if given.type == "int" and given.custom_type and str(value).isdecimal():
            enum = self._types.get(given.custom_type)
            if enum and not enum.is_flags and int(value) < len(enum.values):
                return enum.values[int(value)]
        return value

    def _set_members(self, given: TiledProperty) -> list[TiledProperty]:
        """XML has them with their types. JSON has bare values, whose types are their class's."""
        if not isinstance(given.value, dict):
            return given.properties
        declared = self._members(given.custom_type)
        return [
            declared.get(name, TiledProperty(name=name)).model_copy(update={"value": value})
            for name, value in given.value.items()
        ]
