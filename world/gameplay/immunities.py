"""Immunities, which a body gets from its kind, its effects and its equipment."""

from world.content.specs.effects import ABILITY_TAGS
from world.core.constants import NONE
from world.entities.handles import client_id, extras_of
from world.events.outbox import EventDetails, OutboundType, emit_detailed_event
from world.gameplay.inventory import item_def
from world.gameplay.item_instances import first_instance, next_instance
from world.gameplay.stats import effect_def
from world.jit import compiled, kernel
from world.state.zone import Zone

KNOCKBACK_TAG, INTERRUPT_TAG, TAUNT_TAG = (1 << bit for bit in range(len(ABILITY_TAGS)))


@compiled
def is_immune(zone: Zone, row: int, tags: int) -> bool:
    """Return whether the body is immune to any tag in the mask."""
    return zone.catalog.settings.has_immunities and _immunities(zone, row) & tags != 0


@compiled
def resists(zone: Zone, row: int, tags: int, by: int, cause: int) -> bool:
    """Like `is_immune`, but also tell clients that the ability or effect `cause` did not work."""
    if not is_immune(zone, row, tags):
        return False
    details = EventDetails(True, 0.0, 0.0, 0.0)
    emit_detailed_event(zone, OutboundType.MISSED, row, client_id(zone, by), cause, 0.0, details)
    return True


@kernel
def _immunities(zone: Zone, row: int) -> int:
    tags, instance = extras_of(zone, row).immunities, first_instance(zone, row)
    for slot in range(zone.fighters[row].effect_count):
        tags |= effect_def(zone, row, slot).immunities
    while instance != NONE:
        if zone.item_instances[instance].worn_in:
            tags |= item_def(zone, zone.item_instances[instance].name).immunities
        instance = next_instance(zone, instance)
    return tags
