"""Abilities' cooldowns. `slot` is an ability's place among its user's abilities."""

from world.catalog.defs.abilities import AbilityDef
from world.entities.handles import kind_of
from world.jit import compiled
from world.state.zone import Zone


@compiled
def is_off_cooldown(zone: Zone, row: int, slot: int) -> bool:
    return zone.ready_at[slot, row] <= zone.clock.tick


@compiled
def start_cooldown(zone: Zone, row: int, slot: int, ticks: int) -> None:
    """Start a cooldown, unless a longer one is running."""
    zone.ready_at[slot, row] = max(zone.ready_at[slot, row], zone.clock.tick + ticks)


@compiled
def start_shared_cooldowns(zone: Zone, row: int, ability: AbilityDef) -> None:
    for index in range(ability.shared_cooldown_count):
        shared = zone.catalog.shared_cooldowns[ability.first_shared_cooldown + index]
        for slot in range(kind_of(zone, row).ability_count):
            if shared.slots >> slot & 1:
                start_cooldown(zone, row, slot, shared.ticks)
