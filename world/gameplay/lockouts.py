"""Lockouts, which keep a player out of new copies of an instanced zone.

A lockout runs in real time, so it also runs while the player is offline.
"""

from world.entities.real_time import real_time
from world.jit import kernel
from world.state.zone import Zone


@kernel
def lockout_seconds(zone: Zone, row: int, name: int) -> float:
    """Return the seconds left of a player's lockout from the named zone, or 0."""
    for slot in range(len(zone.lockouts)):
        if zone.lockouts[slot, row].zone == name:
            return max(zone.lockouts[slot, row].until - real_time(zone), 0.0)
    return 0.0


@kernel
def set_lockout(zone: Zone, row: int, name: int, until: float) -> None:
    """Set a lockout, in the zone's own slot or else in the one that ends first."""
    chosen = 0
    for slot in range(len(zone.lockouts)):
        if zone.lockouts[slot, row].zone == name:
            chosen = slot
            break
        if zone.lockouts[slot, row].until < zone.lockouts[chosen, row].until:
            chosen = slot
    zone.lockouts[chosen, row].zone, zone.lockouts[chosen, row].until = name, until
