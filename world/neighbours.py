"""Who is near a point: a uniform grid, sorted afresh at the end of each step.

During the next step a member may have died or left, so look at its entity before trusting it.
"""

from world.catalog import NONE
from world.cells import cell_at
from world.compiled import compiled
from world.entities import kind_of
from world.zone import Zone


@compiled
def index_neighbours(zone: Zone) -> None:
    """A counting sort by cell, which keeps each cell's members in order of row."""
    grid = zone.grid
    for cell in range(len(grid.factions)):
        grid.starts[cell] = grid.factions[cell] = 0
    for row in range(zone.clock.rows_used):
        cell = NONE
        if zone.entities[row].id:
            cell = cell_at(grid.cells, zone.bodies[row].x, zone.bodies[row].y)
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
