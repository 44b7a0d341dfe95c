"""Inventories: a few stacks for each entity. A stack whose count is 0 is a free slot."""

from world.catalog import NONE
from world.chance import draw
from world.compiled import compiled
from world.entities import is_player, kind_of
from world.journal import What, record
from world.zone import Zone


@compiled
def count_of(zone: Zone, row: int, item: int) -> int:
    slot = _slot_for(zone, row, item)
    return 0 if slot == NONE else zone.stacks[slot, row].count


@compiled
def use_up(zone: Zone, row: int, item: int) -> None:
    _add(zone, row, item, -1)
    _tell_owner(zone, row)


@compiled
def _tell_owner(zone: Zone, row: int) -> None:
    if is_player(zone, row):
        record(zone, What.ITEMS_CHANGED, row, 0, 0, 0.0)


@compiled
def _add(zone: Zone, row: int, item: int, count: int) -> None:
    """Or remove some that it has, by a negative count. Nothing is added where no slot is free."""
    slot = _slot_for(zone, row, item)
    if slot != NONE:
        zone.stacks[slot, row].item_number = item
        zone.stacks[slot, row].count += count


@compiled
def give_belongings(zone: Zone, row: int) -> None:
    """What its kind starts with, and nothing else."""
    for slot in range(len(zone.stacks)):
        zone.stacks[slot, row].count = 0
    kind = kind_of(zone, row)
    for index in range(kind.first_item, kind.first_item + kind.item_count):
        stack = zone.catalog.belongings[index]
        _add(zone, row, stack.item_number, stack.count)


@compiled
def give_loot(zone: Zone, victim: int, killer: int) -> None:
    kind = kind_of(zone, victim)
    dropped = False
    for index in range(kind.first_drop, kind.first_drop + kind.drop_count):
        drop = zone.catalog.drops[index]
        if draw(zone, victim) < drop.chance:
            _add(zone, killer, drop.item_number, 1)
            dropped = True
    if dropped:
        _tell_owner(zone, killer)


@compiled
def _slot_for(zone: Zone, row: int, item: int) -> int:
    """The item's stack, or else a free slot, or else NONE."""
    free = NONE
    for slot in range(len(zone.stacks) - 1, -1, -1):
        if zone.stacks[slot, row].count == 0:
            free = slot
        elif zone.stacks[slot, row].item_number == item:
            return slot
    return free
