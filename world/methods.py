"""The ways to find a route that a designer can choose among. `ai.navigation` has them."""

from enum import IntEnum, auto
from typing import Literal

MethodName = Literal[
    "auto",
    "hubs",
    "astar",
    "dijkstra",
    "idastar",
    "tiered",
    "navmesh",
    "grid",
    "octile",
    "waypoints",
]
Outline = Literal["octagon", "hexagon"]


class Method(IntEnum):
    AUTO = 0
    HUBS = auto()
    ASTAR = auto()
    DIJKSTRA = auto()
    IDASTAR = auto()
    TIERED = auto()
    NAVMESH = auto()
    GRID = auto()
    OCTILE = auto()
    WAYPOINTS = auto()


METHODS = {each.name.lower(): each for each in Method}
