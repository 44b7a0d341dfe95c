"""Bound items, which cannot pass from a player to anyone else.

All of an item that is declared `bound` are so while a player holds them. Any other is bound by a
*mark*, which starting items have under `bind_items`, and which spreads to whatever they pay for;
see `world.gameplay.item_exchange`. A single item has its own, and a stack has a count of marked ones.

Only a player, or a pile that is kept for one, ever holds a marked item. So a mark names no owner.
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
    """Of so many that it would part with: none if it has enough others.

    Otherwise a stack gives its marked ones first. Singles go as `single_meant` has them.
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
    """To a stack, or with a count below 0 from it. It is left with no more than it has items."""
    for slot in range(len(zone.marked_counts)):
        stack, marked = zone.stacks[slot, row], zone.marked_counts[slot, row]
        wanted = min(max(marked + count, 0), stack.count) if stack.name == name else marked
        if wanted != marked:  # to write would be to page the table in
            zone.marked_counts[slot, row] = wanted


@compiled
def _stack_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(len(zone.stacks)):
        if zone.stacks[slot, row].count and zone.stacks[slot, row].name == name:
            return slot
    return NONE


@compiled
def _count_instances(zone: Zone, row: int, name: int) -> tuple[int, int, int]:
    """Those that are neither worn nor marked, those only marked, and those that are both."""
    free = spare = worn = 0
    index = first_instance(zone, row)
    while index != NONE:
        single, index = zone.item_instances[index], next_instance(zone, index)
        if single.name == name:
            free += not (single.marked or single.worn_in)
            spare += single.marked and not single.worn_in
            worn += single.marked and single.worn_in != 0
    return free, spare, worn
