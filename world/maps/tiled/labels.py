"""Whether a layer, an object or a tile is marked as blocking."""

from collections.abc import Sequence

from world.maps.tiled.models import Labelled

USUAL_NAMES = (
    *("collision", "collisions", "collider", "colliders", "collides", "solid", "solids"),
    *("wall", "walls", "obstacle", "obstacles", "blocked", "blocking"),
)


class Labels:
    """With the names that a world gives, or else the usual ones, in any letter case."""

    def __init__(self, given: Sequence[str]) -> None:
        self._names = {_folded(each) for each in given or USUAL_NAMES}
        self.seen: dict[str, None] = {}  # all names, classes and flags, in order

    def blocks(self, part: Labelled, otherwise: bool | None) -> bool | None:
        """A property of such a name that is false exempts it. None if nothing says either way."""
        labels = [_folded(each) for each in (part.sort, part.name) if each.strip()]
        flags = {n: str(v).lower() for n, v in part.values.items()}
        flags = {name: value for name, value in flags.items() if value in ("true", "false")}
        self.seen |= dict.fromkeys([*labels, *flags])
        for name, value in flags.items():
            if name in self._names:
                return value == "true"
        return True if self._names.intersection(labels) else otherwise

    def unmatched(self) -> list[str]:
        return sorted(self._names.difference(self.seen))


def _folded(name: str) -> str:
    return name.strip().casefold()
