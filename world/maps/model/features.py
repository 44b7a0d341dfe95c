"""A map's features apart from its ground: doors, terrain and lines of waypoints."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import to_polygons

MAX_DOORS = 1000
MAX_TERRAINS = 64
MAX_WAYPOINTS = 10_000  # in all of a map's lines


class MapDoor(NamedTuple):
    shape: BaseGeometry
    is_open: bool  # at the start


class MapTerrain(NamedTuple):
    area: BaseGeometry
    cost: float  # for each unit walked, where plain ground costs 1
    speed: float  # multiplies walking speed
    hazard: bool | str = False  # a string names the effect that it applies
    holds_scent: bool = True


class WaypointLine(NamedTuple):
    """A chain of waypoints. Lines are joined where they share a point."""

    points: list[tuple[float, float]]
    one_way: bool


@dataclass(frozen=True)
class MapFeatures:
    doors: dict[str, MapDoor] = field(default_factory=dict)
    terrain: dict[str, MapTerrain] = field(default_factory=dict)  # later ones cover earlier ones
    lines: list[WaypointLine] = field(default_factory=list)

    def hazards_to(self, own: Container[str]) -> frozenset[str]:
        """Return the hazards that a mob avoids, given the terrains that it has its own costs
        for.
        """
        return frozenset(
            name for name, each in self.terrain.items() if each.hazard and name not in own
        )

    def without(self, ground: BaseGeometry, hazards: frozenset[str]) -> BaseGeometry:
        """Return the ground without the given hazards, except where later terrain covers them."""
        shunned: BaseGeometry = shapely.Polygon()
        for name, each in self.terrain.items():
            shunned = shunned.union(each.area) if name in hazards else shunned.difference(each.area)
        return to_polygons(ground.difference(shunned)) if hazards else ground
