"""The limits and warnings that apply to maps of every format."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.model.features import MAX_DOORS, MAX_TERRAINS, MAX_WAYPOINTS, MapFeatures
from world.maps.model.map_data import MapData
from world.parsing.diagnostics import MAX_DIAGNOSTICS_SHOWN
from world.parsing.schema import MAX_COORDINATE

MAX_VERTICES = 200_000  # for the ground, and separately for the doors and terrain together
MAX_PAINTED_VERTICES = 200_000
MAX_LOOKS = 256


def map_errors(map_data: MapData) -> Iterator[str]:
    ground, features = map_data.ground, map_data.features
    if not ground.area:
        yield "the map has no walkable ground"
    if shapely.get_num_coordinates(ground) > MAX_VERTICES:
        yield f"the map has more than {MAX_VERTICES:,} vertices; try `simplify`"
    shapes = [each.shape for each in features.doors.values()]
    shapes += [each.area for each in features.terrain.values()]
    corners = shapely.get_coordinates(shapes)
    patches = map_data.scenery.solids + map_data.scenery.surfaces
    painted = shapely.get_coordinates([each.area for each in patches])
    waypoints = np.reshape([point for line in features.lines for point in line.points], (-1, 2))
    for count, most, what in (
        (len(features.doors), MAX_DOORS, "doors"),
        (len(features.terrain), MAX_TERRAINS, "terrains"),
        (len(waypoints), MAX_WAYPOINTS, "waypoints"),
        (len(corners), MAX_VERTICES, "vertices of doors and terrain"),
        (len(painted), MAX_PAINTED_VERTICES, "vertices of scenery and of obstacles with looks"),
        (len({each.look for each in patches}), MAX_LOOKS, "different looks"),
    ):
        if count > most:
            yield f"a map has at most {most:,} {what}, not {count:,}"
    everything = np.vstack([shapely.get_coordinates(map_data.outline), corners, waypoints])
    if np.abs(everything).max(initial=0) > MAX_COORDINATE:
        yield f"a map and all that is on it lie within ±{MAX_COORDINATE:,}, after `scale`"


def map_warnings(map_data: MapData) -> list[str]:
    shapely.prepare(map_data.ground)
    warnings = chain(
        _feature_warnings(map_data.ground, map_data.features), _scenery_warnings(map_data)
    )
    return list(islice(warnings, MAX_DIAGNOSTICS_SHOWN))


def _scenery_warnings(map_data: MapData) -> Iterator[str]:
    for look, area in map_data.scenery.solids:
        if area.area and map_data.ground.covers(area):
            x, y = area.centroid.coords[0]
            yield f"the {look.shape} at [{x:g}, {y:g}] is not drawn; make it an obstacle too"


def _feature_warnings(ground: BaseGeometry, features: MapFeatures) -> Iterator[str]:
    for name, terrain in features.terrain.items():
        if terrain.area.is_empty:
            how = "give it `areas`, or in Tiled give its name to a layer, a class or an object"
            yield f"the terrain {name!r} covers no area; {how}"
    for name, door in features.doors.items():
        if not ground.intersects(door.shape) or ground.touches(door.shape):
            yield f"the door {name!r} is wholly inside obstacles or off the map"
    for x, y in dict.fromkeys(point for line in features.lines for point in line.points):
        if not shapely.dwithin(ground, shapely.Point(x, y), 1e-6):
            yield f"the waypoint [{x:g}, {y:g}] is inside an obstacle or off the map"
