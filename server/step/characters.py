"""What a player keeps from one visit to the next, as plain data that goes by names."""

from collections.abc import Mapping
from typing import Any

from ai.scripts.belongings import inventory_of, singles_of
from ai.scripts.values import Values
from ai.zone import ThinkingZone
from server.step.inputs import Character
from server.step.naming import GONE, item_meant
from world.compiled import kernel
from world.content.powers import Item
from world.content.roster import Entry
from world.items import NOWHERE, destroy_belongings, transfer
from world.singles import INDEX_BITS, newest_of, room_for_singles
from world.stats import refresh_stats
from world.values import FIRST_ID, Type, id_of
from world.variables import store, stored


def take_character(values: Values, items: Mapping[str, Item], entry: Entry, row: int) -> Character:
    variables: dict[str, Any] = {}
    for slot, (name, variable) in enumerate(entry.variables.items()):
        number, of_type = float(stored(values.zone, row, slot)), variable.value_type
        if variable.saved and of_type is not Type.ENTITY:
            variables[name] = values.plain(number, of_type)
        if name in variables and of_type is Type.ITEM and variables[name]:
            variables[name] = variables[name], int(number) >> INDEX_BITS if number < FIRST_ID else 0
    stacks = {n: count for n, count in inventory_of(values, row).items() if not items[n].is_single}
    return Character(
        variables, stacks, [each.for_clients() for each in singles_of(values, items, row)]
    )


def check_fits(zone: ThinkingZone, items: Mapping[str, Item], character: Character) -> None:
    """Raises `ValueError` if bringing it in would lose an item."""
    held = [
        *((name, False) for name in character.items),
        *((s["item"], True) for s in character.singles),
    ]
    if lost := [
        name for name, single in held if name not in items or items[name].is_single != single
    ]:
        raise ValueError(f"the world no longer has the item {lost[0]!r} as the character does")
    if len(character.singles) > room_for_singles(zone):
        raise ValueError("the zone has no room for the character's single items")


def restore_character(
    values: Values, items: Mapping[str, Item], entry: Entry, row: int, character: Character
) -> None:
    """In place of what a newcomer starts with."""
    zone, tidings = values.zone, int(values.zone.clock.tiding_count)
    destroy_belongings(zone, row)
    for name, count in character.items.items():
        transfer(zone, NOWHERE, row, id_of(name), count)
    for single in character.singles:
        item = items[single["item"]]
        worn_in = id_of(item.slot) if item.slot and item.slot == single["slot"] else 0
        index = _remake_single(zone, row, id_of(single["item"]), single["id"], worn_in)
        for slot, (name, of_type) in enumerate(item.property_types.items()):
            if name in single["properties"]:
                zone.properties[slot, index] = values.encode(
                    single["properties"][name], of_type, row
                )
    for slot, (name, variable) in enumerate(entry.variables.items()):
        if variable.saved and name in character.variables:
            value = character.variables[name]
            store(zone, row, slot, _number_for(values, row, value, variable.value_type))
    refresh_stats(zone, row)
    zone.entities[row].health = zone.entities[row].max_health
    zone.clock.tiding_count = tidings  # it has not got these anew


def _number_for(values: Values, row: int, value: Any, of_type: Type) -> float:
    """A variable that held another's single item comes back holding its name."""
    if value is None:
        return 0
    if of_type is Type.ITEM:
        own = item_meant(values.zone, row, value[1])
        return values.number_for(value[0]) if own == GONE else own
    return values.encode(value, of_type, row)


@kernel
def _remake_single(zone: ThinkingZone, row: int, name: int, serial: int, worn_in: int) -> int:
    transfer(zone, NOWHERE, row, name, 1)
    single = zone.singles[newest_of(zone, row)]
    single.serial, single.worn_in = serial, worn_in
    zone.clock.singles_made = max(zone.clock.singles_made, serial)
    return newest_of(zone, row)
