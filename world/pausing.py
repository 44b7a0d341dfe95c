"""The clocks by which a body gives up stand still while it is stunned or rooted.

Each is a tick at which something began or falls due, so to stop one is to move that on by a tick.
"""

from world.compiled import kernel
from world.zone import Zone


@kernel
def pause_combat_timers(zone: Zone, row: int) -> None:
    """For this one tick: its `leash_time`, `memory` and `patience`, and its way round a flank."""
    mind, fighter, tick = zone.brain_states[row], zone.fighters[row], zone.clock.tick
    if mind.engaged_at:
        mind.engaged_at = min(max(mind.engaged_at, zone.entities[row].last_combat_tick) + 1, tick)
    for slot in range(mind.threat_count):
        zone.threats[slot, row].paused_ticks += 1
    if fighter.unreachable_at:
        fighter.unreachable_at += 1
        fighter.unreachable_since += 1
    if len(zone.member_states) and zone.member_states[0, row].flank_until >= tick:
        zone.member_states[0, row].flank_until += 1
