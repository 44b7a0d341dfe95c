"""Inventories: a few stacks for each entity. A stack whose count is 0 is a free slot.

Items move only by `transfer`. Whatever else comes or goes is entered in the zone's ledgers, so that
a checker can hold that none is copied or lost.
"""

from world.catalog import NONE, Item, find_named
from world.chance import draw
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.journal import What, tell_player
from world.zone import Zone


@compiled
def item_named(zone: Zone, name: int) -> Item:
    """Of an item that something holds."""
    return zone.catalog.items[find_named(zone.catalog.items, name)]


@compiled
def count_of(zone: Zone, row: int, item: int) -> int:
    slot = _slot_for(zone, row, item)
    return 0 if slot == NONE else zone.stacks[slot, row].count


@compiled
def can_hold(zone: Zone, row: int, item: int) -> bool:
    return _slot_for(zone, row, item) != NONE


@compiled
def transfer(zone: Zone, giver: int, taker: int, item: int, count: int) -> None:
    """The giver has that many, and the taker can hold them."""
    _add(zone, giver, item, -count)
    _add(zone, taker, item, count)


@kernel
def make_items(zone: Zone, row: int, item: int, count: int) -> None:
    """None is made for one who cannot hold it."""
    if can_hold(zone, row, item):
        zone.ledgers[find_named(zone.catalog.items, item)].made += count
        _add(zone, row, item, count)


@kernel
def destroy_items(zone: Zone, row: int, item: int, count: int) -> None:
    zone.ledgers[find_named(zone.catalog.items, item)].gone += count
    _add(zone, row, item, -count)


@compiled
def give_belongings(zone: Zone, row: int) -> None:
    """What its kind starts with."""
    kind = kind_of(zone, row)
    for index in range(kind.first_item, kind.first_item + kind.item_count):
        stack = zone.catalog.belongings[index]
        make_items(zone, row, stack.name, stack.count)


@compiled
def destroy_belongings(zone: Zone, row: int) -> None:
    for slot in range(len(zone.stacks)):
        stack = zone.stacks[slot, row]
        if stack.count:
            destroy_items(zone, row, stack.name, stack.count)


@compiled
def give_loot(zone: Zone, victim: int, killer: int) -> None:
    kind = kind_of(zone, victim)
    for index in range(kind.first_drop, kind.first_drop + kind.drop_count):
        drop = zone.catalog.drops[index]
        if draw(zone, victim) < drop.chance:
            make_items(zone, killer, drop.name, 1)


@compiled
def _add(zone: Zone, row: int, item: int, count: int) -> None:
    stack = zone.stacks[_slot_for(zone, row, item), row]
    stack.name = item
    stack.count += count
    if zone.entities[row].id:  # a newcomer is told with its first view
        tell_player(zone, What.ITEMS_CHANGED, row, 0, 0)


@compiled
def _slot_for(zone: Zone, row: int, item: int) -> int:
    """The item's stack, or else a free slot, or else NONE."""
    free = NONE
    for slot in range(len(zone.stacks) - 1, -1, -1):
        if zone.stacks[slot, row].count == 0:
            free = slot
        elif zone.stacks[slot, row].name == item:
            return slot
    return free
