"""Areas of effect as a client knows them: the warnings of casts, and the areas on the ground."""

import math
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Area:
    """An area of effect. It starts at (`x`, `y`), and reaches as far as `area`."""

    ability: str
    caster: int  # 0 if the caster has gone
    until: float  # the tick at which a warning's cast hits, or at which the area ends
    is_warning: bool  # it has not started to hit yet
    harmful: bool  # to the caster's enemies; otherwise it helps the caster's allies
    x: float
    y: float
    direction: float  # in degrees from the x axis towards the y axis
    area: float
    cone: float = 360  # the whole angle, in degrees
    line: float = 0  # the width, if it is a rectangle
    ring: float = 0  # the radius of the safe middle

    @classmethod
    def read(cls, data: dict[str, Any], **more: Any) -> Self:
        given = data | more
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})

    def contains(self, x: float, y: float, margin: float = 0) -> bool:
        """Return whether a point is in the area, or within `margin` of it. Walls are ignored."""
        apart = math.dist((x, y), (self.x, self.y))
        turn = math.atan2(y - self.y, x - self.x) - math.radians(self.direction)
        if apart + margin < self.ring:
            return False
        if self.line:
            is_along = -margin <= apart * math.cos(turn) <= self.area + margin
            return is_along and abs(apart * math.sin(turn)) <= self.line / 2 + margin
        beyond = abs(math.remainder(turn, math.tau)) - math.radians(self.cone / 2)
        gap = apart * math.sin(min(max(beyond, 0), math.pi / 2))
        return apart <= self.area + margin and gap <= margin + 1e-9


class AreaList:
    """The areas that a client knows of, kept up to date from its events."""

    def __init__(self) -> None:
        self._casts: dict[int, Area] = {}  # by caster
        self._on_ground: list[Area] = []

    def clear(self) -> None:
        self._casts, self._on_ground = {}, []

    def at(self, tick: int) -> list[Area]:
        return [each for each in (*self._casts.values(), *self._on_ground) if each.until > tick]

    def apply(self, event: list[Any], tick: int, tick_rate: int) -> None:
        match event:
            case ["casting", caster, ability, _, seconds, is_channel, dict(shape), *_]:
                own = {"ability": ability, "caster": caster, "is_warning": not is_channel}
                self._casts = {key: each for key, each in self._casts.items() if each.until > tick}
                self._casts[caster] = Area.read(shape, until=tick + seconds * tick_rate, **own)
            case ["casting" | "interrupted" | "died", caster, *_]:
                self._casts.pop(caster, None)
            case ["areas", areas]:
                self._on_ground = [Area.read(each, is_warning=False) for each in areas]
