"""Soulbound items, which cannot pass from a player to anyone else.

An item that is declared `bound` is bound whenever a player holds it. Any other item can be bound by
a *mark*. Starting items are marked if `bind_items` is set, and the mark spreads to whatever they
pay for; see `world.gameplay.item_exchange`. An item instance has its own mark, and a stack has a
count of marked items.

Only a player, or a pile that is reserved for one, ever holds a marked item, so a mark needs no
owner.
"""

from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.values import FIRST_ID
from world.entities.handles import is_player
from world.gameplay.item_instances import first_instance, instance_index, item_name, next_instance
from world.jit import compiled, kernel
from world.state.zone import Zone

ATE_MARKED = -1.0  # as the detail of a `used` event


@compiled
def is_bound_by_kind(zone: Zone, row: int, item: int) -> bool:
    index = find_by_name(zone.catalog.items, item_name(zone, item))
    return index != NONE and zone.catalog.items[index].bound and is_player(zone, row)


@kernel
def count_marked(zone: Zone, row: int, item: int) -> int:
    if not zone.catalog.settings.binds_items:
        return 0
    if item < FIRST_ID:
        index = instance_index(zone, item)
        return (
            index != NONE
            and zone.item_instances[index].holder == row
            and zone.item_instances[index].marked
        )
    _, spare, worn = _count_instances(zone, row, item)
    slot = _stack_slot(zone, row, item)
    return spare + worn + (0 if slot == NONE else zone.marked_counts[slot, row])


@kernel
def marked_among(zone: Zone, row: int, item: int, count: int) -> int:
    """Return how many marked items the holder would give up if it gave `count` of the item.

    That is none if it has enough unmarked ones. Otherwise a stack gives its marked items first, and
    instances go in the order of `pick_instance`.
    """
    marked = count_marked(zone, row, item)
    if not marked or item < FIRST_ID:
        return min(marked, count)
    free, spare, worn = _count_instances(zone, row, item)
    if spare + worn:
        return min(max(count - free, 0), spare) + (worn if count > free + spare else 0)
    has_others = count <= zone.stacks[_stack_slot(zone, row, item), row].count - marked
    return 0 if has_others else min(marked, count)


@compiled
def would_give_bound(zone: Zone, row: int, item: int, count: int) -> bool:
    return is_bound_by_kind(zone, row, item) or marked_among(zone, row, item, count) > 0


@kernel
def add_marks(zone: Zone, row: int, name: int, count: int) -> None:
    """Add `count`, which may be negative, to a stack's marks, up to the size of the stack."""
    for slot in range(len(zone.marked_counts)):
        stack, marked = zone.stacks[slot, row], zone.marked_counts[slot, row]
        wanted = min(max(marked + count, 0), stack.count) if stack.name == name else marked
        if wanted != marked:  # a needless write would page the table in
            zone.marked_counts[slot, row] = wanted


@compiled
def _stack_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(len(zone.stacks)):
        if zone.stacks[slot, row].count and zone.stacks[slot, row].name == name:
            return slot
    return NONE


@compiled
def _count_instances(zone: Zone, row: int, name: int) -> tuple[int, int, int]:
    """Count the held instances of an item: (unworn unmarked, unworn marked, worn marked)."""
    free = spare = worn = 0
    index = first_instance(zone, row)
    while index != NONE:
        instance, index = zone.item_instances[index], next_instance(zone, index)
        if instance.name == name:
            free += not (instance.marked or instance.worn_in)
            spare += instance.marked and not instance.worn_in
            worn += instance.marked and instance.worn_in != 0
    return free, spare, worn
