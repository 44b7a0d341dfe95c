"""Abilities' cooldowns. `slot` is an ability's place among its user's abilities."""

from world.jit import compiled
from world.state.zone import Zone


@compiled
def is_off_cooldown(zone: Zone, row: int, slot: int) -> bool:
    return zone.ready_at[slot, row] <= zone.clock.tick


@compiled
def start_cooldown(zone: Zone, row: int, slot: int, ticks: int) -> None:
    zone.ready_at[slot, row] = zone.clock.tick + ticks
