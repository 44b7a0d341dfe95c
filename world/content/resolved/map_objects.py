"""Converting the objects drawn on a map into spawns, routes, regions, portals and the entry."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from world.content.resolved.inheritance import Located
from world.content.specs.world import WorldSpec
from world.content.specs.zones import MAX_MOBS, MAX_PORTALS, ZoneContentSpec
from world.maps import Map
from world.maps.model.map_data import MapObject, flatten_properties
from world.parsing.diagnostics import KeyPath, WorldError, unknown_name
from world.parsing.files import is_stored_copy
from world.parsing.findings import Findings
from world.parsing.validation import validate

_SPAWN_KEYS = "count", "spread", "respawn", "route"
MIN_PORTAL_RADIUS = 0.5


def content_from_map(
    zone: str, zone_map: Map, spec: WorldSpec, findings: Findings
) -> Iterator[Located[ZoneContentSpec]]:
    """Yield separate content for each map object, so that an error can name the object."""
    warned, total, entries = set[str](), 0, 0
    portals = sum(each.type == "portal" for each in zone_map.objects)
    spare = MAX_PORTALS - sum(len(e.portals) for e in (spec.zones[zone], *spec.scenes.values()))
    circles = max(spare // max(portals, 1), 1)  # the most that one drawn portal may become
    for number, obj in enumerate(_flatten_object(each, spec) for each in zone_map.objects):
        keys: KeyPath = ("drawn", f"{zone} {number}")
        findings.sources.elsewhere[keys] = zone_map.file, None, f"{obj.label}: "
        kind = _kind_spawned(obj, spec)
        if obj.type == "spawn" and not _is_known(kind, spec):
            if (problem := _unknown_spawn_message(kind, spec)) not in warned:
                # only a warning, so that another game's map still loads
                findings.warn(keys, problem)
            warned.add(problem)
        elif obj.type == "portal" and (to := str(obj.properties["to"])) not in spec.zones:
            findings.warn(keys, f"it is left out: {unknown_name('zone', to, spec.zones)}")
        elif obj.type == "portal" and to == zone and is_stored_copy():
            findings.warn(keys, "it is left out, since it leads to its own zone")
        elif obj.type == "entry" and spec.zones[zone].entry:
            continue
        elif obj.type == "entry" and (entries := entries + 1) > 1:
            _report(keys, "a map has only one entry", findings)
        elif setting := _zone_content(obj, kind, zone_map.ground, circles, keys, findings):
            if total <= MAX_MOBS < (total := total + sum(each.count for each in setting.spawns)):
                findings.add(keys, f"a world has at most {MAX_MOBS:,} mobs; this makes {total:,}")
            yield Located(setting, keys)


def _flatten_object(obj: MapObject, spec: WorldSpec) -> MapObject:
    """Flatten an object's class properties, and drop the empty ones, which were never filled in.

    On a mob's spawn, a class with an `item` describes that item, as loot does, so it is dropped
    too.
    """

    def without_loot(members: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: without_loot(value) if isinstance(value, dict) else value
            for name, value in members.items()
            if not (isinstance(value, dict) and value.get("item") and not value.get("mob"))
        }

    values = flatten_properties(obj.properties)
    if obj.type == "spawn" and (values.get("mob") or obj.name in spec.mobs):
        values = flatten_properties(without_loot(obj.properties))
    return obj._replace(properties={n: v for n, v in values.items() if v not in ("", None)})


def _report(keys: KeyPath, problem: str, findings: Findings) -> None:
    """Report an error, or only a warning for a stored copy.

    A stored world must always open, and the version that stored it may have ignored this object.
    """
    (findings.warn if is_stored_copy() else findings.add)(keys, problem)


def _zone_content(
    obj: MapObject,
    kind: dict[str, str],
    ground: BaseGeometry,
    circles: int,
    keys: KeyPath,
    findings: Findings,
) -> ZoneContentSpec | None:
    try:
        data = _as_yaml(obj, kind, ground, circles)
        return validate(
            ZoneContentSpec, data, lambda _, text: findings.sources.diagnostic(keys, text)
        )
    except WorldError as error:
        findings.faults += () if is_stored_copy() else error.faults
    except ValueError as error:
        _report(keys, str(error), findings)
    return None


def _unknown_spawn_message(kind: dict[str, str], spec: WorldSpec) -> str:
    ((key, name),) = kind.items()
    if not name:
        return "spawns with no name are left out; name each after its mob or item"
    known = spec.items if key == "item" else spec.mobs
    return f"its spawns are left out: {unknown_name(key, name, known)}"


def _kind_spawned(obj: MapObject, spec: WorldSpec) -> dict[str, str]:
    for key in ("mob", "item"):
        if obj.properties.get(key):
            return {key: str(obj.properties[key])}
    is_item = obj.name in spec.items and obj.name not in spec.mobs
    return {"item" if is_item else "mob": obj.name}


def _is_known(kind: dict[str, str], spec: WorldSpec) -> bool:
    return kind.get("mob") in spec.mobs or kind.get("item") in spec.items


def _as_yaml(
    obj: MapObject, kind: dict[str, str], ground: BaseGeometry, circles: int
) -> dict[str, Any]:
    """Return the YAML data that is equivalent to the object. Raises `ValueError`."""
    shape = obj.shape
    if obj.type in ("spawn", "entry"):
        at, spread = _place_in(shape, ground)
        properties = {key: obj.properties[key] for key in _SPAWN_KEYS if key in obj.properties}
        spawn = {**kind, "at": at, "spread": spread, **properties}
        return {"entry": at} if obj.type == "entry" else {"spawns": [spawn]}
    if obj.type == "portal":
        return {"portals": _portals(obj, ground, circles)}
    if not obj.name:
        raise ValueError(f"a {obj.type} needs a name")
    if obj.type == "route" and isinstance(shape, shapely.LineString):
        return {"routes": {obj.name: shapely.get_coordinates(shape).tolist()}}
    if obj.type == "region" and isinstance(shape, shapely.Polygon):
        return {"regions": {obj.name: {"polygon": shapely.get_coordinates(shape)[:-1].tolist()}}}
    if obj.type == "route":
        raise ValueError("a route is a polyline or a polygon")
    raise ValueError("a region is a shape with an area, which does not cross itself")


def _portals(obj: MapObject, ground: BaseGeometry, most: int) -> list[dict[str, Any]]:
    """Return circular portals that cover the object: one, or for a long shape a row of up to
    `most`.
    """
    properties = obj.properties
    if ("arrive_x" in properties) != ("arrive_y" in properties):
        raise ValueError("a portal has both `arrive_x` and `arrive_y`, or neither")
    portal: dict[str, Any] = {"to": str(properties["to"])}
    portal |= {"when": properties["when"]} if properties.get("when") else {}
    if "arrive_x" in properties:
        portal["arrive"] = [properties["arrive_x"], properties["arrive_y"]]
    if (radius := properties.get("radius", 0)) not in (0, "0"):
        return [portal | {"at": list(obj.shape.centroid.coords[0]), "radius": radius}]
    if not obj.shape.length:
        return [portal | {"at": list(obj.shape.centroid.coords[0])}]
    circles = [
        (
            shapely.minimum_bounding_circle(each).centroid,
            max(shapely.minimum_bounding_radius(each), MIN_PORTAL_RADIUS),
        )
        for each in _slices(obj.shape, most)
    ]
    reachable = [(at, radius) for at, radius in circles if ground.distance(at) < radius - 1e-6]
    return [portal | {"at": [at.x, at.y], "radius": r} for at, r in reachable or circles[:1]]


def _slices(shape: BaseGeometry, most: int) -> list[BaseGeometry]:
    """Cut a shape into at most `most` slices, each about as long as the shape is wide."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape.buffer(1e-6, quad_segs=1)))
    across, along = sorted(corners[[1, 3]] - corners[0], key=lambda side: math.hypot(*side))
    ratio = math.hypot(*along) / max(math.hypot(*across), 2 * MIN_PORTAL_RADIUS)
    if (count := min(int(ratio + 0.01), most)) < 2:
        return [shape]
    first = corners[0] + np.array([(0, 0), across, across + along / count, along / count])
    slices = (shape & shapely.Polygon(first + along * n / count) for n in range(count))
    return [each for each in slices if each.length]


def _place_in(shape: BaseGeometry, ground: BaseGeometry) -> tuple[list[float], float]:
    """Return a spawn's position and spread.

    For an area, they are the walkable point nearest to its centre, and that point's distance from
    its edge. For any other shape, they are its first point and 0.
    """
    if not shape.area:
        return shapely.get_coordinates(shape)[0].tolist(), 0
    open_ground = shape.intersection(ground)
    if not open_ground.area:
        raise ValueError("all of it is inside obstacles, or off the map")
    middle = shapely.shortest_line(open_ground, shape.centroid).coords[0]
    return list(middle), shape.boundary.distance(shapely.Point(middle))
