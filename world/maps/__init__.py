"""Reading maps of every format into one form: the walkable ground, as shapely polygons.

- loader: picks the reader for a file, and applies the settings that all formats share
- checks: limits and warnings for every format
- formats/: readers for GeoJSON, Moving AI grids and PNG masks
- tiled/: the reader for Tiled maps
- model/: the YAML models of a map, and the data that the readers return
- geometry/: polygon helpers and simplification

Obstacle inflation and pathfinding are in `ai.navigation`. This package may import `world.looks`,
`world.parsing` and the layers below them.
"""

from world.maps.loader import Map, load_map, map_from_spec
from world.maps.model.specs import MapSpec, ShapeSpec

__all__ = ["Map", "MapSpec", "ShapeSpec", "load_map", "map_from_spec"]
