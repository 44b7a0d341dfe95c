"""Maps in each format, read into one shape: the walkable ground, as shapely polygons.

Growing obstacles and finding routes belong to `ai.navigation`.
"""

from world.maps.loading import Map, load_map, map_from_spec
from world.maps.shapes import MapSpec, Shape

__all__ = ["Map", "MapSpec", "Shape", "load_map", "map_from_spec"]
