"""Finding the bodies nearest to a body.

Considering only a few neighbours keeps the cost of a crowd linear in its size.
"""

from ai.core.zone import AiZone
from world.core.cell_grid import window_around
from world.core.constants import NONE
from world.core.vectors import normalized
from world.entities.handles import is_creature
from world.jit import compiled, kernel
from world.movement.legs import velocity_of

MAX_NEIGHBOURS = 12
MAX_PER_CELL = 256  # a fuller cell is only sampled


@kernel
def cache_headings(zone: AiZone) -> None:
    """Fill `Scratch.headings`. Call this once a tick, before any task runs."""
    for row in range(zone.clock.rows_used):
        heading, (vx, vy) = zone.scratch.headings[row], velocity_of(zone, row)
        heading.kind = zone.entities[row].kind if is_creature(zone, row) else NONE
        heading.dx, heading.dy = normalized(vx, vy)


@kernel
def find_neighbours(zone: AiZone, row: int, radius: float, most: int) -> int:
    """Fill `Scratch.nearest` with up to `most` living bodies, nearest first. Returns their
    count."""
    grid, body, nearest = zone.grid, zone.bodies[row], zone.scratch.nearest
    window, count, limit = window_around(grid.cells, body.x, body.y, radius), 0, radius * radius
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            first, stop = grid.starts[cell], grid.starts[cell + 1]
            stride = 1 + (stop - first) // MAX_PER_CELL
            for index in range(first + (row + zone.clock.tick) % stride, stop, stride):
                member = grid.members[index]
                dx, dy = member.x - body.x, member.y - body.y
                square = dx * dx + dy * dy
                if square >= limit or member.row == row or not _is_alive(zone, member.row):
                    continue
                count = min(count + 1, most)
                position = count - 1
                while position and nearest[position - 1].square > square:
                    nearest[position] = nearest[position - 1]
                    position -= 1
                near = nearest[position]
                near.row, near.dx, near.dy, near.square = member.row, dx, dy, square
                limit = nearest[most - 1].square if count == most else limit
    return count


@compiled
def _is_alive(zone: AiZone, row: int) -> bool:
    headings = zone.scratch.headings
    return headings[row].kind != NONE if len(headings) else is_creature(zone, row)
