"""Builds the catalog's tables of doors, terrain costs, influence layers and ways."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from world.catalog.builders.spawns import interior_point
from world.catalog.defs.places import (
    DoorDef,
    InfluenceLayerDef,
    NameDef,
    TerrainCostDef,
    WayNodeDef,
)
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.routing import InfluenceLayerSpec
from world.content.specs.world import WorldSpec
from world.core.cell_grid import CellGrid, make_capped_cell_grid
from world.core.constants import NONE
from world.core.roles import Role
from world.core.table_builder import Fields, build_table, index_by_name
from world.core.values import string_id
from world.jit import Int32, Slots, new_slots
from world.maps.model.features import MapDoor, MapTerrain

MAX_INFLUENCE_CELLS = 1 << 18
SPREADS_A_SECOND = 4

Polyline = list[tuple[float, float]]


def spread_ticks(tick_rate: int) -> int:
    return max(tick_rate // SPREADS_A_SECOND, 1)


def influence_cells(spec: WorldSpec, zone_def: ZoneDef) -> CellGrid:
    return make_capped_cell_grid(
        zone_def.map.bounds, zone_def.routing_in(spec).influence_cell, MAX_INFLUENCE_CELLS
    )


def terrain_tables(spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry]) -> dict[str, Any]:
    """Return the `Catalog` fields for doors, terrain, influence layers and ways."""
    features, cells = zone_def.map.features, influence_cells(spec, zone_def)
    seconds = spread_ticks(spec.tick_rate) / spec.tick_rate
    terrain_costs = new_slots(TerrainCostDef, 1 + len(features.terrain), len(roster))
    influence_costs = new_slots(float, len(spec.influence), len(roster))
    np.asarray(terrain_costs)[0] = 1, 1, 0, True
    for kind, entry in enumerate(roster):
        for label, (name, usual) in enumerate(features.terrain.items(), start=1):
            np.asarray(terrain_costs)[label, kind] = _terrain_cost(entry, name, usual)
        for layer, name in enumerate(spec.influence):
            influence_costs[layer, kind] = entry.stats.avoids.get(name, 0)
    return {
        "doors": build_table(DoorDef, (_door(*each) for each in features.doors.items())),
        "terrains": build_table(NameDef, ({"name": string_id(name)} for name in features.terrain)),
        "terrain_costs": terrain_costs,
        "layers": build_table(
            InfluenceLayerDef,
            (_layer(*each, cells.side, seconds) for each in spec.influence.items()),
        ),
        "influence_cells": cells,
        "influence_costs": influence_costs,
        **_way_tables(zone_def),
    }


def _terrain_cost(entry: KindEntry, name: str, usual: MapTerrain) -> tuple[float, float, int, bool]:
    """Return the fields of a `TerrainCostDef`.

    A hazard has no extra cost for a mob, since the mob's navigation data leaves it out.
    """
    if own := entry.stats.terrain.get(name):
        return own.cost, own.pace, 0, usual.holds_scent
    cost = 1 if usual.hazard and entry.role is not Role.PLAYER else usual.cost
    effect = string_id(usual.hazard) if isinstance(usual.hazard, str) else 0
    return cost, usual.speed, effect, usual.holds_scent


def _door(name: str, door: MapDoor) -> Fields:
    x, y = interior_point(door.shape)
    bounds = zip(("left", "top", "right", "bottom"), door.shape.bounds, strict=True)
    return {"name": string_id(name), "x": x, "y": y, "starts_open": door.is_open, **dict(bounds)}


def _layer(name: str, layer: InfluenceLayerSpec, side: float, seconds: float) -> Fields:
    return {
        "name": string_id(name),
        "kept": 0.5 ** (seconds / layer.half_life) if layer.half_life else 1,
        "passed": 0.5 ** (side / layer.spread) if layer.spread else 0,
    }


def _way_tables(zone_def: ZoneDef) -> dict[str, Any]:
    ways, points = dict(_ways(zone_def)), list[Fields]()
    firsts = {}
    for (start, end), line in ways.items():
        firsts[start, end] = len(points)
        points += [{"x": x, "y": y, "start": start, "end": end} for x, y in line]
    lengths = {ends: sum(map(math.dist, line, line[1:])) for ends, line in ways.items()}
    return {
        "way_nodes": build_table(WayNodeDef, points),
        "next_ways": _next_ways(len(zone_def.regions) if ways else 0, firsts, lengths),
    }


def _ways(zone_def: ZoneDef) -> Iterator[tuple[tuple[int, int], Polyline]]:
    """Yield each way's pair of regions, and its polyline from the middle of one to the other.

    A later way replaces an earlier one between the same regions.
    """
    regions, ways = zone_def.regions, [each.value for each in zone_def.ways]
    numbers = index_by_name(regions)
    reverse_ways = [(each.to, each.via[::-1], each.from_) for each in ways if each.both_ways]
    for start, via, end in (*reverse_ways, *((each.from_, each.via, each.to) for each in ways)):
        first, last = (interior_point(regions[name].shape()) for name in (start, end))
        line = [first, *(b for a, b in pairwise([first, *via, last]) if a != b)]
        yield (numbers[start], numbers[end]), line if len(line) > 1 else line * 2


def _next_ways(
    count: int, firsts: dict[tuple[int, int], int], lengths: dict[tuple[int, int], float]
) -> Slots[Int32]:
    """Return the next way to take between each pair of regions, by Floyd-Warshall.

    Every way has a small extra cost, so that ways of zero length cannot form a cycle.
    """
    table = new_slots(Int32, count, count)
    nexts, distances = np.asarray(table), np.where(np.eye(count, dtype=bool), 0, np.inf)
    nexts[:] = NONE
    for ends, first in firsts.items():
        nexts[ends], distances[ends] = first, lengths[ends] + 1e-3
    for middle in range(count):
        through = distances[:, [middle]] + distances[[middle], :]
        nexts[:] = np.where(through < distances, nexts[:, [middle]], nexts)
        distances = np.minimum(through, distances)
    return table
