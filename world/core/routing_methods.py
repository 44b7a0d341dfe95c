"""The pathfinding methods that a designer can choose. `ai.navigation` implements them."""

from enum import IntEnum, auto
from typing import Literal

RoutingMethodName = Literal[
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
BodyOutline = Literal["octagon", "hexagon"]


class RoutingMethod(IntEnum):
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


ROUTING_METHODS = {each.name.lower(): each for each in RoutingMethod}
