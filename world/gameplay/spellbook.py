"""Which of its kind's abilities a body has: by its level, or because a rule has taught it."""

import math

from world.agents.variables import variable_slot
from world.content.specs.creatures import LEVEL
from world.core.constants import NONE
from world.core.values import string_id
from world.entities.handles import kind_of
from world.entities.role_lists import PLAYERS
from world.events.outbox import PrivateChange, mark_changed
from world.jit import compiled, kernel
from world.state.zone import Zone

LEVEL_ID = string_id(LEVEL)


@compiled
def abilities_can_change(zone: Zone) -> bool:
    return zone.catalog.settings.has_ability_levels or len(zone.ability_changes) > 0


@compiled
def knows_ability(zone: Zone, row: int, slot: int) -> bool:
    return not abilities_can_change(zone) or _is_known(zone, row, slot)


@kernel
def known_abilities(zone: Zone, row: int) -> int:
    """Return a bit for the slot of each ability that the body has."""
    known = 0
    for slot in range(kind_of(zone, row).ability_count):
        known |= int(knows_ability(zone, row, slot)) << slot
    return known


@compiled
def known_weapons(zone: Zone, row: int) -> int:
    """Return a bit for each ability that the body has, and uses on enemies."""
    weapons = kind_of(zone, row).weapons
    return weapons & known_abilities(zone, row) if abilities_can_change(zone) else weapons


@kernel
def set_ability_known(zone: Zone, row: int, name: int, is_known: bool) -> bool:
    """Teach an ability or take it away, at any level. Return False if there is no room."""
    fighter, slot = zone.fighters[row], _change_slot(zone, row, name)
    if slot == NONE:
        if fighter.ability_change_count == len(zone.ability_changes):
            return False
        slot = fighter.ability_change_count
        fighter.ability_change_count += 1
    zone.ability_changes[slot, row].name, zone.ability_changes[slot, row].is_known = name, is_known
    return True


@kernel
def report_ability_changes(zone: Zone) -> None:
    """Flag the players who have gained or lost an ability, so that their clients are told."""
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        known = known_abilities(zone, row)
        if known != zone.fighters[row].known_abilities:
            zone.fighters[row].known_abilities = known
            mark_changed(zone, row, PrivateChange.ABILITIES)


@kernel
def _is_known(zone: Zone, row: int, slot: int) -> bool:
    ability = zone.catalog.abilities[kind_of(zone, row).first_ability + slot]
    change = _change_slot(zone, row, ability.name)
    if change != NONE:
        return zone.ability_changes[change, row].is_known
    if math.isinf(ability.level):
        return ability.level < 0
    return zone.variables[variable_slot(zone, row, LEVEL_ID), row] >= ability.level


@compiled
def _change_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(zone.fighters[row].ability_change_count):
        if zone.ability_changes[slot, row].name == name:
            return slot
    return NONE
