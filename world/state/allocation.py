"""Allocation of a zone's tables, at the sizes that `world.state.zone` declares."""

from typing import Any

import numpy as np

from world.catalog.tables import Catalog
from world.core.cell_grid import cell_count, make_cell_grid
from world.core.constants import NEVER
from world.jit import Int32, new_row, new_slots, new_table
from world.state.records.clock import Count
from world.state.records.goap import LONG_STATES, QUICK_STATES
from world.state.records.outbox import OutboundEvent, Outbox
from world.state.records.spatial_grid import GridMember, SpatialGrid, UnsortedMember
from world.state.table_specs import TableCapacity, TableNeeds, TableSpec, ZoneSize
from world.state.zone import (
    MAX_NESTED_QUERIES,
    MESSAGES_PER_PLAYER,
    OUTBOUND_EVENTS_PER_ROW,
    TABLES,
)

MIN_CELL_SIZE = 8.0
MAX_CELLS_A_SIDE = 256


def slots_needed(needs: TableNeeds) -> dict[str, int]:
    return {name: int(spec.slots(needs)) for name, spec in TABLES.items() if spec.slots}


def max_transients(catalog: Catalog) -> int:
    """Return the limit on entities that are neither players nor in a spawn slot."""
    settings = catalog.settings
    piles = settings.max_drops + settings.loot_piles
    return int(settings.max_summons + piles + settings.max_projectiles + settings.controller_count)


def empty_zone(
    catalog: Catalog, bounds: tuple[float, float, float, float], capacity: TableCapacity, seed: int
) -> dict[str, Any]:
    """Return the fields of a `Zone` that has no entities yet, with every spawn slot due."""
    counts = catalog.spawns["count"]
    spawn_slots = int(counts.sum())
    rows = max(spawn_slots + capacity.players + max_transients(catalog), capacity.rows)
    item_instances = max(
        int(catalog.settings.max_singles + catalog.settings.spare_instances),
        capacity.item_instances,
    )
    size = ZoneSize(
        catalog, capacity._replace(rows=rows, item_instances=item_instances), spawn_slots
    )
    tables = {name: _allocate(spec, size) for name, spec in TABLES.items()}
    tables["clock"].seed = seed
    tables["alarm_at"][:] = NEVER
    tables["spawn_slots"]["spawn"] = np.repeat(np.arange(len(counts)), counts)
    tables["spawn_slots"]["is_empty"] = True
    tables["doors"][:] = catalog.doors["starts_open"]
    if size.has("plans"):
        plan_searches = tables["plan_searches"]
        plan_searches["first"], plan_searches["room"] = (
            (0, QUICK_STATES),
            (QUICK_STATES, LONG_STATES),
        )
    messages = MESSAGES_PER_PLAYER * (capacity.players + 256)
    outbox = Outbox(
        size=new_row(Count),
        outbound_events=new_table(OutboundEvent, OUTBOUND_EVENTS_PER_ROW * (rows + 64) + messages),
        changes=new_table(Int32, rows),
        marked=new_row(Count),
        in_portals=new_row(Count),
    )
    grid = _empty_grid(bounds, rows, catalog)
    return tables | {"catalog": catalog, "grid": grid, "outbox": outbox}


def _allocate(spec: TableSpec, size: ZoneSize) -> Any:
    if spec.slots:
        return new_slots(spec.cell, size.capacity.slots[spec.name], size.capacity.rows)
    shape = spec.shape(size) if spec.shape else size.capacity.rows
    if isinstance(shape, int):
        return new_table(spec.cell, shape)
    return new_slots(spec.cell, *shape) if shape else new_row(spec.cell)


def _empty_grid(
    bounds: tuple[float, float, float, float], members: int, catalog: Catalog
) -> SpatialGrid:
    left, top, right, bottom = bounds
    cells = make_cell_grid(
        bounds, max(MIN_CELL_SIZE, max(right - left, bottom - top) / MAX_CELLS_A_SIDE)
    )
    return SpatialGrid(
        cells=cells,
        starts=new_table(Int32, cell_count(cells) + 1),
        marks=new_table(int, cell_count(cells)),
        members=new_table(GridMember, members),
        unsorted=new_table(UnsortedMember, members),
        gathered=new_table(int, MAX_NESTED_QUERIES * members),
        result_count=new_row(Count),
        occupants=new_table(int, len(catalog.squad_slots)),
        census=new_table(int, len(catalog.kinds)),
        shares=new_table(Int32, members + 2),
    )
