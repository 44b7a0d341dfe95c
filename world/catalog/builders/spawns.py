"""Builds the catalog's tables of spawns, patrol routes and regions."""

from collections.abc import Iterator, Mapping
from typing import Any

from shapely.geometry.base import BaseGeometry

from world.catalog.defs.places import NameDef, Waypoint
from world.catalog.defs.spawns import PatrolDef, PatrolOrder, PatrolStopDef, SpawnDef
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.zones import ReservedSpawnSpec, SpawnSpec
from world.core.constants import NEVER, NONE
from world.core.table_builder import Fields, build_table, set_ranges
from world.core.ticks import seconds_to_ticks
from world.core.values import string_id
from world.jit import Table
from world.maps import ShapeSpec
from world.parsing.diagnostics import KeyPath


def spawn_tables(
    zone_def: ZoneDef, kind_at: dict[KeyPath, int], subtasks: Mapping[KeyPath, int], rate: int
) -> dict[str, Any]:
    """Return the `Catalog` fields for spawns and patrols.

    `subtasks` is keyed by a route's key path plus the index of a stop.
    """
    written, routes = [(spawn, kind) for (spawn, _), kind in zone_def.spawns()], zone_def.patrols
    spawns = build_table(SpawnDef, (_spawn(each, kind_at[kind], rate) for each, kind in written))
    set_ranges(spawns, "route", [len(each.route) for each, _ in written])
    patrols = build_table(
        PatrolDef,
        (
            {"name": string_id(name), "order": PatrolOrder[e.order.upper()]}
            for name, (e, _) in routes.items()
        ),
    )
    set_ranges(patrols, "stop", [len(each.points) for each, _ in routes.values()])
    stops = (
        {"x": stop.at[0], "y": stop.at[1], "subtask": subtasks.get((*keys, index), NONE)}
        for patrol, keys in routes.values()
        for index, stop in enumerate(patrol.points)
    )
    names = ({"name": string_id(name)} for each, _ in written for name in each.route)
    return {
        "spawns": spawns,
        "spawn_routes": build_table(NameDef, names),
        "patrols": patrols,
        "stops": build_table(PatrolStopDef, stops),
    }


def _spawn(spawn: SpawnSpec, kind: int, rate: int) -> Fields:
    (x, y), (facing_x, facing_y) = spawn.at or (0, 0), spawn.facing or (0, 0)
    return {
        "kind": kind,
        "count": spawn.count,
        "is_reserved": isinstance(spawn, ReservedSpawnSpec),
        "anywhere": spawn.at is None,
        "x": x,
        "y": y,
        "spread": spawn.spread,
        "respawn_ticks": NEVER if spawn.respawn is None else seconds_to_ticks(spawn.respawn, rate),
        "faces": spawn.facing is not None,
        "facing_x": facing_x,
        "facing_y": facing_y,
    }


def region_rows(regions: dict[str, ShapeSpec]) -> Iterator[Fields]:
    corners = 0
    for name, region in regions.items():
        outline = region.shape()
        x, y, radius = region.circle or (*interior_point(outline), 0)
        yield {
            **dict(zip(("left", "top", "right", "bottom"), outline.bounds, strict=True)),
            "name": string_id(name),
            "x": x,
            "y": y,
            "radius": radius,
            "first_corner": corners,
            "corner_count": len(region.corners),
        }
        corners += len(region.corners)


def interior_point(area: BaseGeometry) -> tuple[float, float]:
    middle = area.centroid if area.contains(area.centroid) else area.point_on_surface()
    return middle.x, middle.y


def point_table(lines: list[list[tuple[float, float]]]) -> Table[Waypoint]:
    return build_table(Waypoint, ({"x": x, "y": y} for line in lines for x, y in line))
