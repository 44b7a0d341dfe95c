"""Deciding whether a layer, an object or a tile is marked as blocking."""

from collections.abc import Sequence

from world.maps.model.map_data import MapObject, flatten_properties
from world.maps.tiled.models import fold_name
from world.maps.tiled.properties import ResolvedProperties

USUAL_NAMES = (
    *("collision", "collisions", "collider", "colliders", "collides", "solid", "solids"),
    *("wall", "walls", "obstacle", "obstacles", "blocked", "blocking"),
)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class CollisionLabels:
    """Matches the world's `blocking` names, or else `USUAL_NAMES`, in any letter case."""

    def __init__(self, declared: Sequence[str]) -> None:
        self._declared = [fold_name(each) for each in declared]
        self._names = set(self._declared or USUAL_NAMES)
        self.seen: dict[str, None] = {}  # all names, classes and flags, in order

    def blocks(self, part: ResolvedProperties, otherwise: bool | None) -> bool | None:
        """Return whether the element blocks, or `otherwise` if nothing on it says.

        A blocking property that is false exempts it, unless another at the same level is true.
        """
        flags = (name for name, value in part.values.items() if _truth(value) is not None)
        self.seen |= dict.fromkeys([*part.labels, *flags])
        for level in part.levels():
            if said := {_truth(level[name]) for name in self._names & level.keys()} - {None}:
                return True in said
        if self._names.intersection(part.labels):
            return True
        # Whatever names the world gives in `blocking`, `collision = false` marks a bridge.
        usual = {_truth(part.values[name]) for name in part.values.keys() & set(USUAL_NAMES)}
        return False if usual - {None} == {False} else otherwise

    def is_declared(self, part: ResolvedProperties) -> bool:
        """Return whether the world's `blocking` lists the element's name or class."""
        return any(each in self._declared for each in part.labels)

    def unmatched(self) -> list[str]:
        """Return the names in the world's `blocking` that nothing on the map has."""
        return [each for each in self._declared if each not in self.seen]


def is_bridge_name(label: str) -> bool:
    return "bridge" in fold_name(label)


def read_flag(obj: MapObject, name: str) -> bool:
    """Read a boolean property, which is false by default. Raises `ValueError`."""
    return parse_flag(flatten_properties(obj.properties).get(name, False), f"{obj.label}: {name}")


def parse_flag(value: object, label: str) -> bool:
    if (flag := _truth(value)) is None:
        raise ValueError(f"{label}: should be true or false, not {value!r}")
    return flag


def _truth(value: object) -> bool | None:
    return _TRUTHS.get(fold_name(str(value)))
