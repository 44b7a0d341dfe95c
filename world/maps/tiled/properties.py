"""The name, class and properties of a layer, a tile or an object, with inheritance applied."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from world.maps.model.map_data import flatten_properties
from world.maps.tiled.models import fold_name

PropertyValues = Mapping[str, Any]  # by lower-case name; the value of a class is a nested mapping


@dataclass(frozen=True)
class ObjectReference:
    """The value of a property of the type `object`."""

    id: int


@dataclass(frozen=True)
class ResolvedProperties:
    name: str
    class_name: str
    defaults: PropertyValues  # from its class
    saved: tuple[PropertyValues, ...]  # from its tile, its template and itself; later ones win

    @cached_property
    def tree(self) -> PropertyValues:
        return {name: v for each in (self.defaults, *self.saved) for name, v in each.items()}

    @cached_property
    def values(self) -> PropertyValues:
        return flatten_properties(self.tree)

    @property
    def labels(self) -> list[str]:
        return [fold_name(each) for each in (self.class_name, self.name) if each.strip()]

    def levels(self) -> list[PropertyValues]:
        """Return `values` split by where each was set, from the most specific to the least."""
        levels, taken = list[PropertyValues](), set[str]()
        for each in reversed((self.defaults, *self.saved)):
            levels.append(flatten_properties({n: v for n, v in each.items() if n not in taken}))
            taken.update(each)
        return levels
