"""Shields: effects that absorb damage."""

from world.gameplay.stats import effect_def, stack_count
from world.jit import compiled, kernel
from world.state.zone import Zone


@compiled
def shield_left(zone: Zone, row: int, slot: int) -> float:
    """Return how much more the effect in that slot can absorb."""
    capacity = effect_def(zone, row, slot).absorbs * stack_count(zone, row, slot)
    return max(capacity - zone.active_effects[slot, row].absorbed, 0.0)


@kernel
def absorb_damage(zone: Zone, row: int, damage: float) -> float:
    """Spend the body's shields on the damage, the oldest first, and return how much they took.

    A shield that is used up expires when the body's effects next tick.
    """
    absorbed = 0.0
    for slot in range(zone.fighters[row].effect_count):
        active, left = zone.active_effects[slot, row], shield_left(zone, row, slot)
        taken = min(left, damage - absorbed)
        if taken > 0:
            active.absorbed, absorbed = active.absorbed + taken, absorbed + taken
            active.ends_at = zone.clock.tick if taken == left else active.ends_at
    return absorbed
