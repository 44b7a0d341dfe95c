"""What a map has beside its ground: doors, terrain and lines of waypoints."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

MAX_DOORS = 1000
MAX_TERRAINS = 64
MAX_WAYPOINTS = 10_000  # in all of a map's lines


class Door(NamedTuple):
    shape: BaseGeometry
    is_open: bool  # at the start


class Terrain(NamedTuple):
    area: BaseGeometry
    cost: float  # of a unit's walk, where plain ground costs 1
    speed: float  # a factor


class Line(NamedTuple):
    """Lines are joined where they share a point."""

    points: list[tuple[float, float]]
    one_way: bool


@dataclass(frozen=True)
class Features:
    doors: dict[str, Door] = field(default_factory=dict)
    terrain: dict[str, Terrain] = field(default_factory=dict)  # a later one covers an earlier
    lines: list[Line] = field(default_factory=list)
