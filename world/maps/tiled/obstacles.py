"""All that blocks, laid down from the bottom up, and the bridges over it."""

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.areas import to_polygons


class ObstacleCollector:
    """A bridge opens what was laid before it, and nothing that comes after."""

    def __init__(self) -> None:
        self.shapes: list[BaseGeometry] = []
        self._bridges: list[tuple[int, BaseGeometry]] = []  # with how many shapes lie beneath

    def add_bridge(self, area: BaseGeometry) -> None:
        self._bridges.append((len(self.shapes), area))

    def blocked(self, snap: float) -> BaseGeometry:
        def merged(shapes: list[BaseGeometry]) -> BaseGeometry:
            return to_polygons(shapely.union_all(shapes, grid_size=snap))

        shapes, over = list(self.shapes), dict[int, list[BaseGeometry]]()
        tree = shapely.STRtree(shapes)
        for beneath, area in self._bridges:
            for index in tree.query(area).tolist():
                if index < beneath:
                    over.setdefault(index, []).append(area)
        for index, areas in over.items():
            whole = merged([shapes[index]])
            shapes[index] = to_polygons(shapely.difference(whole, merged(areas), grid_size=snap))
        return merged(shapes)
