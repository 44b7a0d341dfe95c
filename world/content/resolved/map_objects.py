"""The spawns, routes, regions, portals and entry that are drawn on a zone's map, as settings."""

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
    """One for each mark, so that a fault can name the object."""
    strangers, total, entries = set[str](), 0, 0
    portals = sum(each.sort == "portal" for each in zone_map.marks)
    spare = MAX_PORTALS - sum(len(e.portals) for e in (spec.zones[zone], *spec.scenes.values()))
    circles = max(spare // max(portals, 1), 1)  # for each
    for number, mark in enumerate(_flatten_object(each, spec) for each in zone_map.marks):
        keys: KeyPath = ("drawn", f"{zone} {number}")
        findings.sources.elsewhere[keys] = zone_map.file, None, f"{mark.label}: "
        kind = _kind_spawned(mark, spec)
        if mark.sort == "spawn" and not _is_known(kind, spec):
            if (problem := _left_out(kind, spec)) not in strangers:
                findings.warn(keys, problem)  # a map drawn for another game still gives its ground
            strangers.add(problem)
        elif mark.sort == "portal" and (to := str(mark.properties["to"])) not in spec.zones:
            findings.warn(keys, f"it is left out: {unknown_name('zone', to, spec.zones)}")
        elif mark.sort == "portal" and to == zone and is_stored_copy():
            findings.warn(keys, "it is left out, since it leads to its own zone")
        elif mark.sort == "entry" and spec.zones[zone].entry:
            continue
        elif mark.sort == "entry" and (entries := entries + 1) > 1:
            _refuse(keys, "a map has only one entry", findings)
        elif setting := _zone_content(mark, kind, zone_map.ground, circles, keys, findings):
            if total <= MAX_MOBS < (total := total + sum(each.count for each in setting.spawns)):
                findings.add(keys, f"a world has at most {MAX_MOBS:,} mobs; this makes {total:,}")
            yield Located(setting, keys)


def _flatten_object(mark: MapObject, spec: WorldSpec) -> MapObject:
    """On a mob's spawn, a class with an `item` is about that item, as loot is. An empty text is
    a property that has not been filled in."""

    def without_loot(members: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: without_loot(value) if isinstance(value, dict) else value
            for name, value in members.items()
            if not (isinstance(value, dict) and value.get("item") and not value.get("mob"))
        }

    values = flatten_properties(mark.properties)
    if mark.sort == "spawn" and (values.get("mob") or mark.name in spec.mobs):
        values = flatten_properties(without_loot(mark.properties))
    return mark._replace(properties={n: v for n, v in values.items() if v not in ("", None)})


def _refuse(keys: KeyPath, problem: str, findings: Findings) -> None:
    """A kept world must open, though the version that kept it may not have read this object."""
    (findings.warn if is_stored_copy() else findings.add)(keys, problem)


def _zone_content(
    mark: MapObject,
    kind: dict[str, str],
    ground: BaseGeometry,
    circles: int,
    keys: KeyPath,
    findings: Findings,
) -> ZoneContentSpec | None:
    try:
        data = _as_yaml(mark, kind, ground, circles)
        return validate(ZoneContentSpec, data, lambda _, text: findings.sources.fault(keys, text))
    except WorldError as error:
        findings.faults += () if is_stored_copy() else error.faults
    except ValueError as error:
        _refuse(keys, str(error), findings)
    return None


def _left_out(kind: dict[str, str], spec: WorldSpec) -> str:
    ((key, name),) = kind.items()
    if not name:
        return "spawns with no name are left out; name each after its mob or item"
    return f"its spawns are left out: {unknown_name(key, name, spec.items if key == 'item' else spec.mobs)}"


def _kind_spawned(mark: MapObject, spec: WorldSpec) -> dict[str, str]:
    for key in ("mob", "item"):
        if mark.properties.get(key):
            return {key: str(mark.properties[key])}
    is_item = mark.name in spec.items and mark.name not in spec.mobs
    return {"item" if is_item else "mob": mark.name}


def _is_known(kind: dict[str, str], spec: WorldSpec) -> bool:
    return kind.get("mob") in spec.mobs or kind.get("item") in spec.items


def _as_yaml(
    mark: MapObject, kind: dict[str, str], ground: BaseGeometry, circles: int
) -> dict[str, Any]:
    """As it would stand in YAML. Raises `ValueError`."""
    shape = mark.shape
    if mark.sort in ("spawn", "entry"):
        at, spread = _place_in(shape, ground)
        given = {key: mark.properties[key] for key in _SPAWN_KEYS if key in mark.properties}
        spawn = {**kind, "at": at, "spread": spread, **given}
        return {"entry": at} if mark.sort == "entry" else {"spawns": [spawn]}
    if mark.sort == "portal":
        return {"portals": _portals(mark, ground, circles)}
    if not mark.name:
        raise ValueError(f"a {mark.sort} needs a name")
    if mark.sort == "route" and isinstance(shape, shapely.LineString):
        return {"routes": {mark.name: shapely.get_coordinates(shape).tolist()}}
    if mark.sort == "region" and isinstance(shape, shapely.Polygon):
        return {"regions": {mark.name: {"polygon": shapely.get_coordinates(shape)[:-1].tolist()}}}
    if mark.sort == "route":
        raise ValueError("a route is a polyline or a polygon")
    raise ValueError("a region is a shape with an area, which does not cross itself")


def _portals(mark: MapObject, ground: BaseGeometry, most: int) -> list[dict[str, Any]]:
    """An area stands for the circle round it; a long one, for a row of at most that many."""
    given = mark.properties
    if ("arrive_x" in given) != ("arrive_y" in given):
        raise ValueError("a portal has both `arrive_x` and `arrive_y`, or neither")
    portal: dict[str, Any] = {"to": str(given["to"])}
    if "arrive_x" in given:
        portal["arrive"] = [given["arrive_x"], given["arrive_y"]]
    if (radius := given.get("radius", 0)) not in (0, "0"):
        return [portal | {"at": list(mark.shape.centroid.coords[0]), "radius": radius}]
    if not mark.shape.length:
        return [portal | {"at": list(mark.shape.centroid.coords[0])}]
    circles = [
        (
            shapely.minimum_bounding_circle(each).centroid,
            max(shapely.minimum_bounding_radius(each), MIN_PORTAL_RADIUS),
        )
        for each in _slices(mark.shape, most)
    ]
    reachable = [(at, radius) for at, radius in circles if ground.distance(at) < radius - 1e-6]
    return [portal | {"at": [at.x, at.y], "radius": r} for at, r in reachable or circles[:1]]


def _slices(shape: BaseGeometry, most: int) -> list[BaseGeometry]:
    """Across its length, each about as long as the shape is wide."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape.buffer(1e-6, quad_segs=1)))
    across, along = sorted(corners[[1, 3]] - corners[0], key=lambda side: math.hypot(*side))
    ratio = math.hypot(*along) / max(math.hypot(*across), 2 * MIN_PORTAL_RADIUS)
    if (count := min(int(ratio + 0.01), most)) < 2:
        return [shape]
    first = corners[0] + np.array([(0, 0), across, across + along / count, along / count])
    slices = (shape & shapely.Polygon(first + along * n / count) for n in range(count))
    return [each for each in slices if each.length]


def _place_in(shape: BaseGeometry, ground: BaseGeometry) -> tuple[list[float], float]:
    """Of an area: its open ground nearest to its middle, and how far that is from its edge."""
    if not shape.area:
        return shapely.get_coordinates(shape)[0].tolist(), 0
    open_ground = shape.intersection(ground)
    if not open_ground.area:
        raise ValueError("all of it is inside obstacles, or off the map")
    middle = shapely.shortest_line(open_ground, shape.centroid).coords[0]
    return list(middle), shape.boundary.distance(shapely.Point(middle))
