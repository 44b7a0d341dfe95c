"""Which entities belong to a squad, and which of them are within its range.

A squad is an entity that no client or mob can see. Its members are the entities in the spawn slots
that follow its own, so membership needs no state.
"""

from world.core.constants import NONE
from world.entities.handles import distance_between, extras_of, row_of
from world.jit import compiled
from world.state.zone import Zone


@compiled
def slot_occupant(zone: Zone, spawn_slot: int) -> int:
    """Return the row of the living entity in a spawn slot, or NONE."""
    row = zone.grid.occupants[spawn_slot]
    return (
        row if zone.entities[row].spawn_slot == spawn_slot and zone.entities[row].handle else NONE
    )


@compiled
def squad_of(zone: Zone, row: int) -> int:
    """Return the row of the entity's squad, or NONE. For a squad, return its own row."""
    spawn_slot = zone.entities[row].spawn_slot
    if (
        not len(zone.catalog.squad_slots)
        or spawn_slot == NONE
        or zone.catalog.squad_slots[spawn_slot].squad == NONE
    ):
        return NONE
    return slot_occupant(zone, zone.catalog.squad_slots[spawn_slot].squad)


@compiled
def next_squad_member(zone: Zone, row: int) -> int:
    """Return the next living member in rank order, or NONE. Pass the squad to get the first."""
    spawn_slot = zone.catalog.squad_slots[zone.entities[row].spawn_slot].following
    while spawn_slot != NONE and slot_occupant(zone, spawn_slot) == NONE:
        spawn_slot = zone.catalog.squad_slots[spawn_slot].following
    return NONE if spawn_slot == NONE else slot_occupant(zone, spawn_slot)


@compiled
def squad_leader(zone: Zone, squad: int) -> int:
    return row_of(zone, zone.squad_states[0, squad].leader)


@compiled
def is_in_squad_range(zone: Zone, squad: int, row: int) -> bool:
    """Return whether the entity is in range of the squad's leader, or of a leaderless squad."""
    leader = squad_leader(zone, squad)
    return (
        distance_between(zone, squad if leader == NONE else leader, row)
        <= extras_of(zone, squad).range
    )


@compiled
def squad_in_range(zone: Zone, row: int) -> int:
    """Return the row of the entity's squad if the entity is within its range, or else NONE."""
    squad = squad_of(zone, row)
    return (
        squad if squad != NONE and (squad == row or is_in_squad_range(zone, squad, row)) else NONE
    )


@compiled
def speaker_for(zone: Zone, row: int) -> int:
    """Return who speaks for the entity: the leader for a squad that has one, or else itself."""
    is_led = squad_of(zone, row) == row and squad_leader(zone, row) != NONE
    return squad_leader(zone, row) if is_led else row
