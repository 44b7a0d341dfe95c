"""The settings for building a `Navigator`, apart from its pathfinding method."""

from dataclasses import dataclass, field

from teem.tools.path.navigator import Navigator
from world.core.routing_methods import ROUTING_METHODS
from world.maps import Map


@dataclass(frozen=True)
class NavigatorConfig:
    map: Map
    radius: float = 0
    outline: str = "octagon"
    cell: float = 1
    doors: dict[str, bool] = field(default_factory=dict)  # whether open; overrides the map

    @property
    def methods(self) -> list[str]:
        """The pathfinding methods that work on this map."""
        return [each for each in ROUTING_METHODS if each != "waypoints" or self.map.features.lines]

    def navigator(self, method: str, afresh: bool = False) -> Navigator:
        """Build a navigator for the method. `afresh` bakes it again, ignoring the cache."""
        navigator = Navigator._on(self.map, self.radius, method, self.outline, self.cell, afresh)
        for name, is_open in self.doors.items():
            (navigator.open_door if is_open else navigator.shut_door)(name)
        return navigator
