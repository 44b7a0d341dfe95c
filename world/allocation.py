"""Making a zone's tables, as large as their declarations in `world.zone` say."""

from typing import Any

import numpy as np

from world.catalog import NEVER, Catalog
from world.cells import cell_count, make_cell_grid
from world.compiled import Byte, Int32, new_row, new_slots, new_table
from world.table_specs import Needs, Room, Size, TableSpec
from world.thoughts import LONG_STATES, QUICK_STATES
from world.zone import (
    HAPPENINGS_PER_ROW,
    MAX_GATHERINGS,
    MESSAGES_PER_PLAYER,
    TABLES,
    Grid,
    Happening,
    Journal,
    Neighbour,
    Tally,
    Unsorted,
)

MIN_CELL_SIZE = 8.0
MAX_CELLS_A_SIDE = 256


def slots_for(needs: Needs) -> dict[str, int]:
    return {name: int(spec.slots(needs)) for name, spec in TABLES.items() if spec.slots}


def transients_in(catalog: Catalog) -> int:
    """The most entities that are neither players nor in a berth."""
    settings = catalog.settings
    piles = settings.max_drops + settings.loot_piles
    return int(settings.max_summons + piles + settings.max_projectiles + settings.controller_count)


def empty_zone(
    catalog: Catalog, bounds: tuple[float, float, float, float], room: Room, seed: int
) -> dict[str, Any]:
    """The fields of a `Zone` with no entity yet, and every berth due."""
    counts = catalog.spawns["count"]
    berths = int(counts.sum())
    rows = max(berths + room.players + transients_in(catalog), room.rows)
    singles = max(
        int(catalog.settings.max_singles + catalog.settings.spare_instances), room.singles
    )
    size = Size(catalog, room._replace(rows=rows, singles=singles), berths)
    tables = {name: _allocate(spec, size) for name, spec in TABLES.items()}
    tables["clock"].seed = seed
    tables["alarm_at"][:] = NEVER
    tables["berths"]["spawn"] = np.repeat(np.arange(len(counts)), counts)
    tables["berths"]["is_empty"] = True
    tables["doors"][:] = catalog.doors["starts_open"]
    if size.has("plans"):
        drafts = tables["drafts"]
        drafts["first"], drafts["room"] = (0, QUICK_STATES), (QUICK_STATES, LONG_STATES)
    messages = MESSAGES_PER_PLAYER * (room.players + 256)
    journal = Journal(
        tally=new_row(Tally),
        happenings=new_table(Happening, HAPPENINGS_PER_ROW * (rows + 64) + messages),
        changes=new_table(Byte, rows),
    )
    grid = _empty_grid(bounds, rows, catalog)
    return tables | {"catalog": catalog, "grid": grid, "journal": journal}


def _allocate(spec: TableSpec, size: Size) -> Any:
    if spec.slots:
        return new_slots(spec.cell, size.room.slots[spec.name], size.room.rows)
    shape = spec.shape(size) if spec.shape else size.room.rows
    if isinstance(shape, int):
        return new_table(spec.cell, shape)
    return new_slots(spec.cell, *shape) if shape else new_row(spec.cell)


def _empty_grid(bounds: tuple[float, float, float, float], members: int, catalog: Catalog) -> Grid:
    left, top, right, bottom = bounds
    cells = make_cell_grid(
        bounds, max(MIN_CELL_SIZE, max(right - left, bottom - top) / MAX_CELLS_A_SIDE)
    )
    return Grid(
        cells=cells,
        starts=new_table(Int32, cell_count(cells) + 1),
        marks=new_table(int, cell_count(cells)),
        members=new_table(Neighbour, members),
        unsorted=new_table(Unsorted, members),
        gathered=new_table(int, MAX_GATHERINGS * members),
        height=new_row(Tally),
        occupants=new_table(int, len(catalog.squad_slots)),
        census=new_table(int, len(catalog.kinds)),
        shares=new_table(Int32, members + 2),
    )
