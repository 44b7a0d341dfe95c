"""The path that a player has taken since its last test against regions, portals and hazards.

Testing one point per tick would let a fast player tunnel through a thin region.
`world.movement.legs` records the path, and `ai.players.region_crossings` tests and consumes it.
"""

from world.core.constants import NONE
from world.core.roles import Role
from world.jit import compiled, kernel
from world.state.records.movement import SweepPoint
from world.state.zone import Zone


@compiled
def is_swept(zone: Zone, row: int) -> bool:
    return len(zone.sweeps) > 0 and zone.entities[row].role == Role.PLAYER


@compiled
def sweep_point(zone: Zone, row: int, place: int) -> SweepPoint:
    return zone.sweep_points[place, zone.sweeps[0, row].path - 1]


@kernel
def restart_sweep(zone: Zone, row: int) -> None:
    """Start a new path for a player that has just appeared at its position."""
    zone.sweeps[0, row].count, zone.sweeps[0, row].portal = 0, NONE
    extend_sweep(zone, row, zone.bodies[row].x, zone.bodies[row].y, False)
    extend_sweep(zone, row, zone.bodies[row].x, zone.bodies[row].y, True)


@kernel
def extend_sweep(zone: Zone, row: int, x: float, y: float, is_jump: bool) -> None:
    """Add a point to the player's path. Consecutive jumps merge into one.

    If the path is full, its last point is moved instead, which cuts a corner.
    """
    sweep = zone.sweeps[0, row]
    if not sweep.path:
        sweep.path = _claim_path(zone, row) + 1
    if sweep.count > 1:
        last = sweep_point(zone, row, sweep.count - 1)
        if last.x == x and last.y == y:
            return
        if (is_jump and last.is_jump) or sweep.count == len(zone.sweep_points):
            last.x, last.y, last.is_jump = x, y, is_jump or last.is_jump
            return
    point = sweep_point(zone, row, sweep.count)
    point.x, point.y, point.is_jump = x, y, is_jump
    sweep.count += 1


@compiled
def drop_first_segment(zone: Zone, row: int) -> None:
    sweep = zone.sweeps[0, row]
    sweep.count -= 1
    for slot in range(sweep.count):
        zone.sweep_points[slot, sweep.path - 1] = sweep_point(zone, row, slot + 1)


@compiled
def _claim_path(zone: Zone, row: int) -> int:
    """Give the player a free path, and return its index.

    The zone has one path per player slot, so that mobs' rows need no memory for paths.
    """
    index = 0
    while _is_taken(zone, index):
        index += 1
    zone.path_owners[index] = row
    zone.clock.paths_used = max(zone.clock.paths_used, index + 1)
    return index


@compiled
def _is_taken(zone: Zone, index: int) -> bool:
    owner = zone.path_owners[index]
    return zone.entities[owner].id != 0 and zone.sweeps[0, owner].path == index + 1
