"""The spawns, routes, regions, portals and entry that are drawn on a zone's map, as settings."""

from collections.abc import Iterator
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from world.content.findings import Findings
from world.content.inheritance import Written
from world.content.models import WorldSpec
from world.content.zones import MAX_MOBS, Setting
from world.faults import Keys, WorldError, unknown
from world.maps import Map
from world.maps.reading import Mark
from world.validation import validate

_SPAWN_KEYS = "count", "spread", "respawn", "route"


def drawn_settings(
    zone: str, zone_map: Map, spec: WorldSpec, findings: Findings
) -> Iterator[Written[Setting]]:
    """One for each mark, so that a fault can name the object."""
    strangers, total, entries = set[str](), 0, 0
    for number, mark in enumerate(zone_map.marks):
        keys: Keys = ("drawn", f"{zone} {number}")
        findings.sources.elsewhere[keys] = zone_map.file, None, f"{mark.label}: "
        kind = _kind_spawned(mark, spec)
        if mark.sort == "spawn" and not _is_known(kind, spec):
            if (problem := _left_out(kind, spec)) not in strangers:
                findings.warn(keys, problem)  # a map drawn for another game still gives its ground
            strangers.add(problem)
        elif mark.sort == "portal" and (to := str(mark.properties["to"])) not in spec.zones:
            findings.warn(keys, f"it is left out: {unknown('zone', to, spec.zones)}")
        elif mark.sort == "entry" and spec.zones[zone].entry:
            continue
        elif mark.sort == "entry" and (entries := entries + 1) > 1:
            findings.add(keys, "a map has only one entry")
        elif setting := _setting(mark, kind, zone_map.ground, keys, findings):
            if total <= MAX_MOBS < (total := total + sum(each.count for each in setting.spawns)):
                findings.add(keys, f"a world has at most {MAX_MOBS:,} mobs")
            yield Written(setting, keys)


def _setting(
    mark: Mark, kind: dict[str, str], ground: BaseGeometry, keys: Keys, findings: Findings
) -> Setting | None:
    try:
        data = _as_written(mark, kind, ground)
        return validate(Setting, data, lambda _, text: findings.sources.fault(keys, text))
    except WorldError as error:
        findings.faults += error.faults
    except ValueError as error:
        findings.add(keys, str(error))
    return None


def _left_out(kind: dict[str, str], spec: WorldSpec) -> str:
    ((key, name),) = kind.items()
    if not name:
        return "spawns with no name are left out; name each after its mob or item"
    return (
        f"its spawns are left out: {unknown(key, name, spec.items if key == 'item' else spec.mobs)}"
    )


def _kind_spawned(mark: Mark, spec: WorldSpec) -> dict[str, str]:
    for key in ("mob", "item"):
        if mark.properties.get(key):
            return {key: str(mark.properties[key])}
    is_item = mark.name in spec.items and mark.name not in spec.mobs
    return {"item" if is_item else "mob": mark.name}


def _is_known(kind: dict[str, str], spec: WorldSpec) -> bool:
    return kind.get("mob") in spec.mobs or kind.get("item") in spec.items


def _as_written(mark: Mark, kind: dict[str, str], ground: BaseGeometry) -> dict[str, Any]:
    """As it would stand in YAML. Raises `ValueError`."""
    shape = mark.shape
    if mark.sort in ("spawn", "entry"):
        at, spread = _place_in(shape, ground)
        given = {key: mark.properties[key] for key in _SPAWN_KEYS if key in mark.properties}
        spawn = {**kind, "at": at, "spread": spread, **given}
        return {"entry": at} if mark.sort == "entry" else {"spawns": [spawn]}
    if mark.sort == "portal":
        return {"portals": [_portal(mark)]}
    if not mark.name:
        raise ValueError(f"a {mark.sort} needs a name")
    if mark.sort == "route" and isinstance(shape, shapely.LineString):
        return {"routes": {mark.name: shapely.get_coordinates(shape).tolist()}}
    if mark.sort == "region" and isinstance(shape, shapely.Polygon):
        return {"regions": {mark.name: {"polygon": shapely.get_coordinates(shape)[:-1].tolist()}}}
    if mark.sort == "route":
        raise ValueError("a route is a polyline or a polygon")
    raise ValueError("a region is a shape with an area, which does not cross itself")


def _portal(mark: Mark) -> dict[str, Any]:
    """An area stands for the circle round it."""
    given, middle = mark.properties, mark.shape.centroid
    portal: dict[str, Any] = {"at": [middle.x, middle.y], "to": str(given["to"])}
    if radius := given.get("radius") or shapely.minimum_bounding_radius(mark.shape):
        portal["radius"] = radius
    if ("arrive_x" in given) != ("arrive_y" in given):
        raise ValueError("a portal has both `arrive_x` and `arrive_y`, or neither")
    return portal | (
        {"arrive": [given["arrive_x"], given["arrive_y"]]} if "arrive_x" in given else {}
    )


def _place_in(shape: BaseGeometry, ground: BaseGeometry) -> tuple[list[float], float]:
    """Of an area: its open ground nearest to its middle, and how far that is from its edge."""
    if not shape.area:
        return shapely.get_coordinates(shape)[0].tolist(), 0
    open_ground = shape.intersection(ground)
    if not open_ground.area:
        raise ValueError("all of it is inside obstacles, or off the map")
    middle = shapely.shortest_line(open_ground, shape.centroid).coords[0]
    return list(middle), shape.boundary.distance(shapely.Point(middle))
