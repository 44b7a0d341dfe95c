"""Lag compensation: where each body was in the last few ticks.

A client draws others slightly in the past. So a player's aimed shot is judged against positions
that are a *rewind* of some ticks old. The rewind comes with the command, and so is recorded.
"""

import math

from world.jit import compiled, kernel
from world.movement.legs import position_at
from world.state.zone import Zone


@kernel
def record_positions(zone: Zone) -> None:
    """Remember every position at the end of a step, in a ring buffer."""
    slot = zone.clock.tick % len(zone.past_positions)
    for row in range(zone.clock.rows_used):
        past, body = zone.past_positions[slot, row], zone.bodies[row]
        past.tick, past.handle = zone.clock.tick, zone.entities[row].handle
        past.x, past.y = body.x, body.y


@compiled
def rewind_reach(zone: Zone, rewind: float) -> float:
    """Return how far a body can have walked during a rewind."""
    return math.ceil(rewind) * zone.catalog.settings.max_step_distance


@compiled
def position_seen(zone: Zone, row: int, rewind: float) -> tuple[float, float]:
    """Return where the body was that many ticks before the start of this step."""
    if not (rewind and len(zone.past_positions)):
        return zone.bodies[row].x, zone.bodies[row].y
    return _past_position(zone, row, zone.clock.tick - 1 - rewind)


@kernel
def _past_position(zone: Zone, row: int, time: float) -> tuple[float, float]:
    if time >= zone.clock.tick - 1:
        return position_at(zone.bodies[row], time)
    tick = math.floor(time)
    (x, y), (to_x, to_y) = _recorded(zone, row, tick), _recorded(zone, row, tick + 1)
    return x + (to_x - x) * (time - tick), y + (to_y - y) * (time - tick)


@compiled
def _recorded(zone: Zone, row: int, tick: int) -> tuple[float, float]:
    """Return the position at a tick. A body that did not exist then is where it is now."""
    past = zone.past_positions[tick % len(zone.past_positions), row]
    if past.tick == tick and past.handle == zone.entities[row].handle:
        return past.x, past.y
    return zone.bodies[row].x, zone.bodies[row].y
