"""Applying the doors, terrain and waypoints of a `MapSpec` over those drawn in its map file."""

import shapely

from world.maps.geometry.polygons import to_polygons
from world.maps.model.features import MapDoor, MapFeatures, MapTerrain, WaypointLine
from world.maps.model.specs import DoorSpec, MapSpec, TerrainSpec
from world.parsing.diagnostics import unknown_name

HAZARD_COST = 100  # high enough that a player's route goes around

_PLAIN = MapTerrain(shapely.Polygon(), 1, 1)


def apply_overrides(drawn: MapFeatures, spec: MapSpec) -> MapFeatures:
    """Return `drawn` with the spec's keys applied over it. Raises `ValueError`."""
    doors = {name: _door(name, each, drawn.doors) for name, each in spec.doors.items()}
    terrain = dict(drawn.terrain)
    for name, each in spec.terrain.items():
        _add_terrain(terrain, name, each)
    lines = [WaypointLine(each.points, each.one_way) for each in spec.waypoints]
    return MapFeatures(drawn.doors | doors, terrain, drawn.lines + lines)


def _door(name: str, spec: DoorSpec, drawn: dict[str, MapDoor]) -> MapDoor:
    if name not in drawn:
        if not spec.has_shape:
            why = f" ({unknown_name('door', name, drawn)})" if drawn else ""
            raise ValueError(f"doors: {name!r} needs a rect, circle, ellipse or polygon{why}")
        return MapDoor(spec.shape(), spec.open)
    return MapDoor(
        spec.shape() if spec.has_shape else drawn[name].shape,
        spec.open if "open" in spec.model_fields_set else drawn[name].is_open,
    )


def _add_terrain(terrain: dict[str, MapTerrain], name: str, spec: TerrainSpec) -> None:
    """Add or update a terrain. An existing one keeps its order, but its new areas lie on top."""
    old, added = terrain.get(name, _PLAIN), shapely.union_all([s.shape() for s in spec.areas])
    cost = spec.cost if "cost" in spec.model_fields_set else old.cost
    speed = spec.speed or (1 / cost if old.speed == 1 / old.cost else old.speed)
    if spec.hazard and old.cost == 1 and "cost" not in spec.model_fields_set:
        cost = HAZARD_COST
    flags = spec.model_dump(include={"hazard", "holds_scent"}, exclude_unset=True)
    area = to_polygons(shapely.union_all([old.area, added]))
    terrain[name] = old._replace(area=area, cost=cost, speed=speed, **flags)
    names = list(terrain)
    for later in names[names.index(name) + 1 :] if spec.areas else ():
        terrain[later] = terrain[later]._replace(area=to_polygons(terrain[later].area - added))
