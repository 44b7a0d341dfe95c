"""The facts that an entity knows. Each is a name's string id, and may be about another entity."""

from world.core.constants import NONE
from world.entities.dirty_flags import mark_dirty, mark_maybe_dirty
from world.entities.handles import NOBODY, row_even_if_dead, row_of
from world.jit import compiled, kernel
from world.state.zone import Zone


@compiled
def fact_slot(zone: Zone, row: int, name: int, about: int) -> int:
    for slot in range(zone.memories[row].fact_count):
        if zone.facts[slot, row].name == name and zone.facts[slot, row].about == about:
            return slot
    return NONE


@kernel
def add_fact(zone: Zone, row: int, name: int, about: int) -> bool:
    """Add a fact, and return False if there was no room for it.

    A full table first forgets its facts about entities that are gone.
    """
    memory = zone.memories[row]
    if fact_slot(zone, row, name, about) != NONE or not len(zone.facts):
        return True
    for slot in range(
        memory.fact_count - 1 if memory.fact_count == len(zone.facts) else -1, -1, -1
    ):
        other = zone.facts[slot, row].about
        if other != NOBODY and row_even_if_dead(zone, other) == NONE:
            remove_fact(zone, row, slot)
    if memory.fact_count == len(zone.facts):
        zone.counters.facts_dropped += 1
        return False
    fact = zone.facts[memory.fact_count, row]
    fact.name, fact.about = name, about
    memory.fact_count += 1
    mark_maybe_dirty(zone, row)
    mark_dirty(zone, row_of(zone, about))
    return True


@compiled
def remove_fact(zone: Zone, row: int, slot: int) -> None:
    zone.memories[row].fact_count -= 1
    for later in range(slot, zone.memories[row].fact_count):
        zone.facts[later, row] = zone.facts[later + 1, row]
