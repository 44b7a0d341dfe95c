"""Dirty flags, which tell a checkpoint which entities to save.

A spawned mob with no lasting changes is left out of the checkpoint, and is respawned after a crash.
A crowd that only roams and fights therefore adds nothing to a checkpoint.
"""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import kind_of
from world.jit import compiled
from world.state.zone import Zone

# It may differ from a fresh spawn for now; see `server.sim.zone.checkpoint_selection`.
MAYBE_DIRTY = 1
DIRTY = 2  # it is saved for the rest of its life
WOUNDED = 4  # if this is the only flag set, only its health differs from a fresh spawn's


@compiled
def mark_dirty(zone: Zone, row: int) -> None:
    """Have the entity saved for the rest of its life. Do nothing if `row` is NONE."""
    if row != NONE:
        zone.dirty[row] |= DIRTY


@compiled
def mark_maybe_dirty(zone: Zone, row: int) -> None:
    zone.dirty[row] |= MAYBE_DIRTY


@compiled
def mark_dirty_by_kind(zone: Zone, row: int) -> None:
    """Set the flags that the entity's kind requires, when it is created or its content reloads."""
    if _is_always_saved(zone, row):
        mark_dirty(zone, row)
    elif kind_of(zone, row).variable_count:  # variables can change by themselves
        mark_maybe_dirty(zone, row)


@compiled
def _is_always_saved(zone: Zone, row: int) -> bool:
    """Return whether respawning could not restore the entity.

    That is so if it has no spawn slot, is a squad or a squad member, or has an age.
    """
    entity, squad_slots = zone.entities[row], zone.catalog.squad_slots
    if entity.spawn_slot == NONE or entity.role == Role.SQUAD:
        return True
    is_member = len(squad_slots) > 0 and squad_slots[entity.spawn_slot].squad != NONE
    return is_member or zone.catalog.species[entity.kind].has_life
