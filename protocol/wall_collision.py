"""Wall collision and sliding, for client prediction. See docs/reference/protocol.md."""

import math
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from protocol.terrain_speed import TerrainSpeeds

SKIN_WIDTH = 1e-3
TOLERANCE = 1e-4
MIN_SLIDE_COSINE = 0.2
ROUNDING = 0.01  # a position from a frame can be this far inside a wall
CELL = 8.0

# A point or a direction is a complex number. Seen along a wall, a point's real part is how far
# along it is, and its imaginary part how far out on the ground's side.
Wall = tuple[complex, complex]  # its start and its end


class WallCollider:
    def __init__(self, packed: bytes, data: Mapping[str, Any] | None = None) -> None:
        """`packed` holds the walls. `data`, the `map` message, adds doors and terrain."""
        self.doors: Mapping[str, bool] = {}  # whether each is open; the caller keeps it current
        self._terrain = TerrainSpeeds((data or {}).get("terrain", ()))
        door_walls = {name: door["walls"] for name, door in (data or {}).get("doors", {}).items()}
        walls = [
            (door, (complex(a, b), complex(c, d)))
            for door, each in ((None, packed), *door_walls.items())
            for a, b, c, d in struct.iter_unpack("<4d", each)
        ]
        span = max((abs(end - start) for _, (start, end) in walls), default=0)
        self._side = max(CELL, span / 256)
        self._cells: defaultdict[tuple[int, int], list[tuple[str | None, Wall]]] = defaultdict(list)
        for door, wall in walls:
            for cell in self._cells_around(*wall, 0):
                self._cells[cell].append((door, wall))

    def walk(self, point: complex, direction: complex, distance: float) -> complex:
        """Return where a body ends up after walking in `direction`, a unit vector.

        It walks for as long as `distance` would take on plain ground.
        """
        while distance > 1e-9:
            following = self._slide(point, direction, distance * self._terrain.fastest)
            if following == point:
                break
            factor, reach = self._terrain.stretch(point, following)
            run = min(reach, distance * factor)
            point += (following - point) * (run / abs(following - point))
            distance -= run / factor
        return point

    def push_out(self, point: complex) -> complex:
        """Move a point out of any wall that rounding has put it into."""
        for start, end in self._near(point, point, ROUNDING):
            along = (end - start) / abs(end - start)
            local = (point - start) / along
            if -ROUNDING < local.imag < 0 <= local.real <= abs(end - start):
                point = start + along * local.real
        return point

    def _slide(self, point: complex, direction: complex, max_distance: float) -> complex:
        heading, run = direction, max_distance
        for _ in range(3):
            wall, distance = self._first_wall(point, heading, run + 2 * SKIN_WIDTH)
            if wall is None or distance > 2 * SKIN_WIDTH:
                return point + heading * min(run, distance - SKIN_WIDTH)
            start, end = wall if ((wall[1] - wall[0]) / direction).real >= 0 else wall[::-1]
            heading = (end - start) / abs(end - start)
            if (heading / direction).real < MIN_SLIDE_COSINE:
                break
            run = min(max_distance, max(((end - point) / heading).real, 0) + SKIN_WIDTH)
        return point

    def _first_wall(
        self, point: complex, heading: complex, reach: float
    ) -> tuple[Wall | None, float]:
        first, nearest, best = None, reach, reach
        for start, end in self._near(point, point + heading * reach, SKIN_WIDTH):
            along = (end - start) / abs(end - start)
            local, local_heading = (point - start) / along, heading / along
            if local_heading.imag >= -1e-12 or local.imag < -TOLERANCE:
                continue
            distance = max(local.imag, 0) / -local_heading.imag
            score = distance - 1e-7 * local_heading.imag - 1e-8 * local_heading.real
            place = local.real + local_heading.real * distance
            if -TOLERANCE <= place <= abs(end - start) + TOLERANCE and score < best:
                first, nearest, best = (start, end), distance, score
        return first, nearest

    def _near(self, one: complex, other: complex, margin: float) -> Iterator[Wall]:
        for cell in self._cells_around(one, other, margin):
            for door, wall in self._cells.get(cell, ()):
                if door is None or not self.doors.get(door):
                    yield wall

    def _cells_around(
        self, one: complex, other: complex, margin: float
    ) -> Iterator[tuple[int, int]]:
        columns, lines = (
            range(
                math.floor((min(ends) - margin) / self._side),
                math.floor((max(ends) + margin) / self._side) + 1,
            )
            for ends in ((one.real, other.real), (one.imag, other.imag))
        )
        return ((column, line) for column in columns for line in lines)
