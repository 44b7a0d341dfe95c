"""Whether a layer, an object or a tile is marked as blocking."""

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
    """With the names that a world gives, or else the usual ones, in any letter case."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = [fold_name(each) for each in given]
        self._names = set(self._given or USUAL_NAMES)
        self.seen: dict[str, None] = {}  # all names, classes and flags, in order

    def blocks(self, part: ResolvedProperties, otherwise: bool | None) -> bool | None:
        """A property of such a name that is false exempts it, unless another beside it is true.
        None if nothing says either way."""
        flags = (name for name, value in part.values.items() if _truth(value) is not None)
        self.seen |= dict.fromkeys([*part.labels, *flags])
        for level in part.levels():
            if said := {_truth(level[name]) for name in self._names & level.keys()} - {None}:
                return True in said
        if self._names.intersection(part.labels):
            return True
        # Whatever the world calls blocking, `collision = false` marks a bridge.
        usual = {_truth(part.values[name]) for name in part.values.keys() & set(USUAL_NAMES)}
        return False if usual - {None} == {False} else otherwise

    def is_given(self, part: ResolvedProperties) -> bool:
        """Whether the world itself calls for it, by its name or class."""
        return any(each in self._given for each in part.labels)

    def unmatched(self) -> list[str]:
        """Of the names that were given."""
        return [each for each in self._given if each not in self.seen]


def is_bridge_name(label: str) -> bool:
    return "bridge" in fold_name(label)


def read_flag(mark: MapObject, name: str) -> bool:
    """A property that is false unless it is given. Raises `ValueError`."""
    value = flatten_properties(mark.properties).get(name, False)
    if (flag := _truth(value)) is None:
        raise ValueError(f"{mark.label}: {name}: should be true or false, not {value!r}")
    return flag


def _truth(value: object) -> bool | None:
    return _TRUTHS.get(fold_name(str(value)))
