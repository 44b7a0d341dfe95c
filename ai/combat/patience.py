"""Patience: how long a mob keeps trying to attack a target that it cannot reach."""

from ai.core.zone import AiZone
from ai.queries.reach import can_reach
from world.core.constants import NONE
from world.entities.handles import kind_of, row_of
from world.gameplay.threat import choose_target, threat_slot
from world.jit import compiled


@compiled
def tick_patience(zone: AiZone, row: int) -> bool:
    """Record that the target is unreachable now, and return whether patience has run out.

    The timer belongs to the mob rather than the task, so it survives an interruption.
    """
    fighter, tick = zone.fighters[row], zone.clock.tick
    patience = kind_of(zone, row).patience_ticks
    if fighter.unreachable_at == 0 or tick - fighter.unreachable_at > max(patience, 1):
        fighter.unreachable_since = tick
    is_out_of_patience = tick - fighter.unreachable_since >= patience
    fighter.unreachable_at = 0 if is_out_of_patience else tick
    return is_out_of_patience


@compiled
def switch_to_reachable_target(zone: AiZone, row: int, victim: int) -> bool:
    """Mark the enemies that are unreachable, and return whether any other is worth staying for."""
    choose_target(zone, row)  # this also drops dead enemies
    given_up = threat_slot(zone, row, zone.entities[victim].handle)
    if given_up != NONE and zone.threats[given_up, row].unreachable:
        return False  # its brain has sent it back to the same unreachable enemy
    stays = False
    for slot in range(zone.brain_states[row].threat_count):
        threat = zone.threats[slot, row]
        threat.unreachable = slot == given_up or not can_reach(
            zone, row, row_of(zone, threat.handle)
        )
        stays |= not threat.unreachable
    choose_target(zone, row)
    return stays
