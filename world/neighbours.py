"""Who is near a point: a uniform grid, sorted afresh at the end of each step.

During the next step a member may have died or left, so look at its entity before trusting it.
"""

from typing import NamedTuple

from world.catalog import NONE
from world.compiled import compiled
from world.entities import kind_of
from world.zone import Grid, Zone


class Window(NamedTuple):
    """Cells `line + first` up to `line + stop`, for each line in range(top, bottom, stride)."""

    top: int
    bottom: int
    stride: int
    first: int
    stop: int


@compiled
def window_round(grid: Grid, x: float, y: float, radius: float) -> Window:
    columns = grid.layout.columns
    return Window(
        _line_at(grid, y - radius),
        _line_at(grid, y + radius) + columns,
        columns,
        _column_at(grid, x - radius),
        _column_at(grid, x + radius) + 1,
    )


@compiled
def index_neighbours(zone: Zone) -> None:
    """A counting sort by cell, which keeps each cell's members in order of row."""
    grid = zone.grid
    for cell in range(len(grid.factions)):
        grid.starts[cell] = grid.factions[cell] = 0
    for row in range(zone.clock.rows_used):
        cell = NONE
        if zone.entities[row].id:
            cell = _line_at(grid, zone.bodies[row].y) + _column_at(grid, zone.bodies[row].x)
            grid.starts[cell] += 1
        grid.cell_of[row] = cell
    total = 0
    for cell in range(len(grid.factions)):
        total += grid.starts[cell]
        grid.starts[cell] = total
    grid.starts[len(grid.factions)] = total
    for row in range(zone.clock.rows_used - 1, -1, -1):
        cell = grid.cell_of[row]
        if cell != NONE:
            grid.starts[cell] -= 1
            member, body = grid.members[grid.starts[cell]], zone.bodies[row]
            member.x, member.y, member.row = body.x, body.y, row
            member.faction = kind_of(zone, row).faction
            grid.factions[cell] |= member.faction


@compiled
def _column_at(grid: Grid, x: float) -> int:
    layout = grid.layout
    return int(min(max((x - layout.left) / layout.cell_size, 0.0), layout.columns - 1.0))


@compiled
def _line_at(grid: Grid, y: float) -> int:
    layout = grid.layout
    return (
        int(min(max((y - layout.top) / layout.cell_size, 0.0), layout.rows - 1.0)) * layout.columns
    )
