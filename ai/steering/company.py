"""The bodies nearest to one. Heeding only a few keeps the cost of a crowd in step with its size."""

from ai.zone import ThinkingZone
from world.cells import window_round
from world.compiled import kernel
from world.entities import is_creature

MAX_NEAREST = 12
MAX_OF_A_CELL = 256  # of a fuller one, only a sample is looked at


@kernel
def find_nearest(zone: ThinkingZone, row: int, radius: float, most: int) -> int:
    """Fill `space.nearest` with the living, the nearest first. Returns how many."""
    grid, body, nearest = zone.grid, zone.bodies[row], zone.space.nearest
    window, count, limit = window_round(grid.cells, body.x, body.y, radius), 0, radius * radius
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            first, stop = grid.starts[cell], grid.starts[cell + 1]
            stride = 1 + (stop - first) // MAX_OF_A_CELL
            for index in range(first + (row + zone.clock.tick) % stride, stop, stride):
                member = grid.members[index]
                dx, dy = member.x - body.x, member.y - body.y
                square = dx * dx + dy * dy
                if square >= limit or member.row == row or not is_creature(zone, member.row):
                    continue
                count = min(count + 1, most)
                place = count - 1
                while place and nearest[place - 1].square > square:
                    nearest[place] = nearest[place - 1]
                    place -= 1
                near = nearest[place]
                near.row, near.dx, near.dy, near.square = member.row, dx, dy, square
                limit = nearest[most - 1].square if count == most else limit
    return count
