"""Maps in each format, read into one shape: the walkable ground, as shapely polygons.

    loading      choosing the reader; scale
    shapes, geojson, movingai, masks, tiled    the formats
    reading      what each of those gives
    features     doors, terrain and waypoints
    written      those that a world writes, laid over those that its map file has
    scenery      how it all looks
    checks       limits and warnings
    areas        valid polygons from any shape
    cells        from a grid to polygons
    simplifying  fewer corners

Growing obstacles and finding routes belong to `ai.navigation`.
"""

from world.maps.loader import Map, load_map, map_from_spec
from world.maps.model.specs import MapSpec, ShapeSpec

__all__ = ["Map", "MapSpec", "ShapeSpec", "load_map", "map_from_spec"]
