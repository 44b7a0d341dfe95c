"""Proximity queries on a uniform grid, which is rebuilt at the end of each step.

During the next step an entity in the grid may die or leave, so check it before using it.
"""

from world.core.cell_grid import cell_at, window_around
from world.core.constants import NONE
from world.core.roles import Role
from world.core.vectors import length
from world.jit import compiled, kernel, prefetch
from world.movement.legs import position_at
from world.state.zone import PREFETCH_ROWS, Zone

ANY_MARK = 0  # as `marks`: match every entity


@kernel
def update_positions(zone: Zone) -> None:
    """Advance every position to the end of the step, and sort the entities by cell. Idempotent.

    The counting sort keeps each cell's members in row order. One loop both moves and counts,
    because memory bandwidth limits its speed.
    """
    grid, tick = zone.grid, float(zone.clock.tick)
    for cell in range(len(grid.marks)):
        grid.starts[cell] = grid.marks[cell] = 0
    if zone.catalog.settings.counts_population:
        _count_by_kind(zone)
    for row in range(zone.clock.rows_used):
        cell, entity, body, unsorted = (
            NONE,
            zone.entities[row],
            zone.bodies[row],
            grid.unsorted[row],
        )
        if row + PREFETCH_ROWS < zone.clock.rows_used:
            prefetch(zone.entities[row + PREFETCH_ROWS])
            prefetch(zone.bodies[row + PREFETCH_ROWS])
        x, y = position_at(body, tick)
        body.x, body.y = unsorted.x, unsorted.y = x, y
        if len(grid.occupants) and entity.handle and entity.spawn_slot != NONE:
            grid.occupants[entity.spawn_slot] = row
        if entity.id and entity.role != Role.SQUAD:
            cell = cell_at(grid.cells, x, y)
            grid.starts[cell] += 1
        unsorted.cell, unsorted.kind = cell, entity.kind
    total = 0
    for cell in range(len(grid.marks)):
        total += grid.starts[cell]
        grid.starts[cell] = total
    grid.starts[len(grid.marks)] = total
    _sort(zone)


@compiled
def _sort(zone: Zone) -> None:
    grid = zone.grid
    for row in range(zone.clock.rows_used - 1, -1, -1):
        if row >= PREFETCH_ROWS:
            prefetch(grid.members[max(grid.starts[grid.unsorted[row - PREFETCH_ROWS].cell] - 1, 0)])
        unsorted = grid.unsorted[row]
        if unsorted.cell != NONE:
            grid.starts[unsorted.cell] -= 1
            member = grid.members[grid.starts[unsorted.cell]]
            member.x, member.y, member.row = unsorted.x, unsorted.y, row
            member.marks = zone.catalog.kinds[unsorted.kind].marks
            grid.marks[unsorted.cell] |= member.marks


@compiled
def _count_by_kind(zone: Zone) -> None:
    for kind in range(len(zone.grid.census)):
        zone.grid.census[kind] = 0
    for row in range(zone.clock.rows_used):
        zone.grid.census[zone.entities[row].kind] += zone.entities[row].handle != 0


@kernel
def query_radius(zone: Zone, x: float, y: float, radius: float, marks: int) -> int:
    """Push the rows of the living entities within `radius` that have any of the `marks`.

    Returns the index in `grid.gathered` where the results begin. They end at `grid.result_count`.
    The caller pops them with `release_results` when it is done, so queries can be nested.
    """
    grid, first = zone.grid, zone.grid.result_count.count
    window = window_around(grid.cells, x, y, radius)
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            if marks != ANY_MARK and not grid.marks[cell] & marks:
                continue
            for index in range(grid.starts[cell], grid.starts[cell + 1]):
                row = grid.members[index].row
                if marks != ANY_MARK and not grid.members[index].marks & marks:
                    continue
                is_near = length(zone.bodies[row].x - x, zone.bodies[row].y - y) <= radius
                if is_near and zone.entities[row].handle and zone.entities[row].id:
                    push_result(zone, row)
    return first


@compiled
def push_result(zone: Zone, row: int) -> None:
    grid = zone.grid
    if grid.result_count.count < len(grid.gathered):
        grid.gathered[grid.result_count.count] = row
        grid.result_count.count += 1


@compiled
def release_results(zone: Zone, first: int) -> None:
    zone.grid.result_count.count = first
