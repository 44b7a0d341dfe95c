"""Dirty flags, by which a checkpoint finds the entities that it must save.

A spawn's mob that nothing lasting has happened to is left out of it, and is spawned afresh after a
crash. So a crowd that only roams and fights costs a checkpoint nothing.
"""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import kind_of
from world.jit import compiled
from world.state.zone import Zone

MAYBE_DIRTY = 1  # it may differ from a new one for now; see `server.sim.zone.checkpoint_selection`
DIRTY = 2  # for the rest of its life
WOUNDED = 4  # alone, this says that nothing but its health differs


@compiled
def mark_dirty(zone: Zone, row: int) -> None:
    """NONE is passed over."""
    if row != NONE:
        zone.dirty[row] |= DIRTY


@compiled
def mark_maybe_dirty(zone: Zone, row: int) -> None:
    zone.dirty[row] |= MAYBE_DIRTY


@compiled
def mark_dirty_by_kind(zone: Zone, row: int) -> None:
    """Of one that is new, or whose content is."""
    if _is_always_saved(zone, row):
        mark_dirty(zone, row)
    elif kind_of(zone, row).variable_count:  # they can change by themselves
        mark_maybe_dirty(zone, row)


@compiled
def _is_always_saved(zone: Zone, row: int) -> bool:
    """No spawn would bring it back as it was: it has none, or has an age, or is of a squad."""
    entity, squad_slots = zone.entities[row], zone.catalog.squad_slots
    if entity.spawn_slot == NONE or entity.role == Role.SQUAD:
        return True
    is_member = len(squad_slots) > 0 and squad_slots[entity.spawn_slot].squad != NONE
    return is_member or zone.catalog.species[entity.kind].is_alive
