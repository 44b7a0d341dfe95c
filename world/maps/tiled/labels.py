"""Whether a layer, an object or a tile is marked as blocking."""

from collections.abc import Sequence

from world.maps.reading import Mark
from world.maps.tiled.models import Labelled, folded

USUAL_NAMES = (
    *("collision", "collisions", "collider", "colliders", "collides", "solid", "solids"),
    *("wall", "walls", "obstacle", "obstacles", "blocked", "blocking"),
)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Labels:
    """With the names that a world gives, or else the usual ones, in any letter case."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = [folded(each) for each in given]
        self._names = set(self._given or USUAL_NAMES)
        self.seen: dict[str, None] = {}  # all names, classes and flags, in order

    def blocks(self, part: Labelled, otherwise: bool | None) -> bool | None:
        """A property of such a name that is false exempts it. None if nothing says either way."""
        labels = [folded(each) for each in (part.sort, part.name) if each.strip()]
        flags = {name: _truth(value) for name, value in part.values.items()}
        self.seen |= dict.fromkeys([*labels, *(n for n in flags if flags[n] is not None)])
        for name, flag in reversed(flags.items()):  # its own come after those that it inherits
            if name in self._names and flag is not None:
                return flag
        return True if self._names.intersection(labels) else otherwise

    def unmatched(self) -> list[str]:
        """Of the names that were given."""
        return [each for each in self._given if each not in self.seen]


def flag_of(mark: Mark, name: str) -> bool:
    """A property that is false unless it is given. Raises `ValueError`."""
    value = mark.properties.get(name, False)
    if (flag := _truth(value)) is None:
        raise ValueError(f"{mark.label}: {name}: should be true or false, not {value!r}")
    return flag


def _truth(value: object) -> bool | None:
    return _TRUTHS.get(folded(str(value)))
