"""Squads that a rule spawns. They fill spawn slots that the zone has reserved for their kind."""

from ai.core.zone import AiZone
from ai.movement.placement import place_near
from ai.squads.leadership import init_squad
from world.core.constants import NONE
from world.entities.handles import extras_of
from world.entities.squad_membership import next_squad_member
from world.gameplay.lifecycle import create_entity, expire_at
from world.jit import compiled, kernel


@kernel
def find_free_squad(zone: AiZone, name: int) -> int:
    """Return the spawn slot of a free squad of that kind, or NONE."""
    for each in zone.catalog.squad_spawns:
        if _is_free(zone, each.spawn_slot, name):
            return each.spawn_slot
    return NONE


@compiled
def count_free_squads(zone: AiZone, name: int) -> int:
    count = 0
    for each in zone.catalog.squad_spawns:
        count += _is_free(zone, each.spawn_slot, name)
    return count


@kernel
def spawn_squad(zone: AiZone, slot: int, x: float, y: float, spread: float, until: int) -> None:
    """Fill a free squad's slots. Its members vanish at the tick `until`."""
    squad = _fill(zone, slot)
    place_near(zone, squad, x, y, spread)
    init_squad(zone, squad)
    slot, base = zone.catalog.squad_slots[slot].following, zone.squad_states[0, squad]
    while slot != NONE:
        member = _fill(zone, slot)
        place_near(zone, member, base.base_x, base.base_y, extras_of(zone, squad).spacing)
        expire_at(zone, member, until)
        slot = zone.catalog.squad_slots[slot].following


@compiled
def is_spent(zone: AiZone, squad: int) -> bool:
    """Return whether a squad was spawned by a rule, and has no member left."""
    spawn = zone.catalog.spawns[zone.spawn_slots[zone.entities[squad].spawn_slot].spawn]
    return spawn.is_reserved and next_squad_member(zone, squad) == NONE


@compiled
def _fill(zone: AiZone, slot: int) -> int:
    row = create_entity(zone, zone.catalog.spawns[zone.spawn_slots[slot].spawn].kind, slot)
    zone.grid.occupants[slot] = row
    return row


@compiled
def _is_free(zone: AiZone, slot: int, name: int) -> bool:
    """Return whether the slot is reserved for that kind, and is empty along with its members'."""
    spawn = zone.catalog.spawns[zone.spawn_slots[slot].spawn]
    if not spawn.is_reserved or zone.catalog.kinds[spawn.kind].name != name:
        return False
    while slot != NONE and zone.spawn_slots[slot].is_empty:
        slot = zone.catalog.squad_slots[slot].following
    return slot == NONE
