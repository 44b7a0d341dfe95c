"""Inventories: a few item stacks for each entity. A stack whose count is 0 is a free slot.

An *item* here is a name's string id, or the handle of an item instance; see
`world.gameplay.item_instances`. Items leave a holder only through `remove_items`, and reach one
only through `add_items`. Every item that is created or destroyed is recorded in the zone's ledgers,
so that a checker can verify that none is duplicated or lost.
"""

from world.catalog.defs.items import ItemDef
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.values import FIRST_ID, MAX_INSTANCES_HELD, MAX_NUMBER
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import kind_of
from world.events.event_types import EQUIPPED, GOT_ITEM
from world.events.outbox import PrivateChange, mark_changed
from world.events.player_events import add_player_event
from world.gameplay.item_binding import add_marks, count_marked, is_bound_by_kind, marked_among
from world.gameplay.item_instances import (
    count_instances,
    equipped_in,
    first_instance,
    free_instance,
    instance_handle,
    instance_index,
    item_name,
    link_instance,
    new_instance,
    next_instance,
    pick_instance,
    spare_instances,
    unlink_instance,
)
from world.gameplay.stats import refresh_stats
from world.jit import compiled, kernel
from world.state.zone import Zone

NOWHERE = NONE  # in place of a holder's row: the items are created or destroyed


@compiled
def item_def(zone: Zone, item: int) -> ItemDef:
    """Return the definition of an item, which must exist."""
    return zone.catalog.items[find_by_name(zone.catalog.items, item_name(zone, item))]


@kernel
def count_items(zone: Zone, row: int, item: int) -> int:
    if item < FIRST_ID:
        return (
            instance_index(zone, item) != NONE
            and zone.item_instances[instance_index(zone, item)].holder == row
        )
    slot = _slot_for(zone, row, item)
    return 0 if slot == NONE else zone.stacks[slot, row].count


@compiled
def count_bound(zone: Zone, row: int, item: int) -> int:
    is_all = is_bound_by_kind(zone, row, item)
    return count_items(zone, row, item) if is_all else count_marked(zone, row, item)


@compiled
def resolve_instance(zone: Zone, row: int, item: int) -> int:
    """Return the handle of the held instance that a name refers to, or else `item` unchanged."""
    if count_items(zone, row, item) and item_def(zone, item).single:
        return instance_handle(zone, pick_instance(zone, row, item))
    return item


@kernel
def inventory_space(zone: Zone, row: int, item: int) -> int:
    """Return how many more of the item the entity can hold."""
    slot = _slot_for(zone, row, item_name(zone, item))
    if slot == NONE:
        return 0
    if item_def(zone, item).single:
        return MAX_INSTANCES_HELD - count_instances(zone, row)
    return int(MAX_NUMBER) - zone.stacks[slot, row].count


@compiled
def can_hold(zone: Zone, row: int, item: int, count: int) -> bool:
    return count <= inventory_space(zone, row, item)


@kernel
def transfer_items(zone: Zone, giver: int, taker: int, item: int, count: int) -> None:
    """Move items, with their marks. The giver must have them, and the taker must have room."""
    name, marked = item_name(zone, item), marked_among(zone, giver, item, count)
    chain = remove_items(zone, giver, item, count, marked)
    add_items(zone, taker, name, count, chain, 0 if chain else marked)


@compiled
def create_items(zone: Zone, row: int, name: int, count: int, marked: int) -> None:
    """Create items for a holder that should have room, and mark `marked` of them.

    If they do not fit, or even the zone's reserve is too small, count them in `items_not_made`.
    """
    fits = not item_def(zone, name).single or count <= spare_instances(zone)
    if fits and can_hold(zone, row, name, count):
        add_items(zone, row, name, count, remove_items(zone, NOWHERE, name, count, 0), marked)
    else:
        zone.counters.items_not_made += count


@compiled
def destroy_items(zone: Zone, row: int, item: int, count: int) -> None:
    """Destroy items that the entity holds. A stack loses its marked items first."""
    name = item_name(zone, item)
    add_items(zone, NOWHERE, name, count, remove_items(zone, row, item, count, count), 0)


@kernel
def remove_items(zone: Zone, giver: int, item: int, count: int, marked: int) -> int:
    """Take items from the giver, including up to `marked` of a stack's marked ones.

    Returns a link to a chain of the item instances that were taken, or 0 if there are none.
    """
    name, chain, was_worn = item_name(zone, item), 0, False
    for _ in range(count if item_def(zone, name).single else 0):
        index = new_instance(zone, name) if giver == NOWHERE else pick_instance(zone, giver, item)
        if giver != NOWHERE:
            was_worn |= zone.item_instances[index].worn_in != 0
            unlink_instance(zone, index)
        zone.item_instances[index].older, chain = chain, index + 1
    if giver == NOWHERE:
        zone.item_ledgers[find_by_name(zone.catalog.items, name)].made += count
    elif count:
        _add_to_stack(zone, giver, name, -count, -marked)
    if was_worn:
        refresh_stats(zone, giver)
    return chain


@kernel
def add_items(zone: Zone, taker: int, name: int, count: int, chain: int, marked: int) -> None:
    """Give the taker items that `remove_items` took. Mark `marked` of them, if marks are in use."""
    marked = min(marked, count) * zone.catalog.settings.binds_items
    for _ in range(count if chain else 0):
        index, chain = chain - 1, zone.item_instances[chain - 1].older
        if marked:
            zone.item_instances[index].marked, marked = True, marked - 1
        if taker == NOWHERE:
            free_instance(zone, index)
        else:
            link_instance(zone, taker, index)
    if taker == NOWHERE:
        zone.item_ledgers[find_by_name(zone.catalog.items, name)].gone += count
    elif count:
        _add_to_stack(zone, taker, name, count, marked)
        if zone.entities[taker].id:
            add_player_event(zone, taker, GOT_ITEM, name, float(count))


@kernel
def set_equipped(zone: Zone, row: int, index: int, is_on: bool) -> None:
    """Equip a held item instance, replacing what is in its slot, or unequip it."""
    slot = item_def(zone, zone.item_instances[index].name).slot
    if is_on and equipped_in(zone, row, slot) != NONE:
        zone.item_instances[equipped_in(zone, row, slot)].worn_in = 0
    zone.item_instances[index].worn_in = slot if is_on else 0
    refresh_stats(zone, row)
    mark_changed(zone, row, PrivateChange.ITEM_INSTANCES)
    if is_on:
        add_player_event(zone, row, EQUIPPED, zone.item_instances[index].name, 0.0)


@compiled
def give_starting_items(zone: Zone, row: int) -> None:
    """Give the entity the items and equipment that its kind starts with."""
    kind = kind_of(zone, row)
    for index in range(kind.first_item, kind.first_item + kind.item_count):
        starting, newest = zone.catalog.starting_items[index], first_instance(zone, row)
        create_items(zone, row, starting.name, starting.count, starting.count * kind.binds_items)
        if starting.worn and first_instance(zone, row) != newest:
            zone.item_instances[first_instance(zone, row)].worn_in = item_def(
                zone, starting.name
            ).slot


@kernel
def destroy_inventory(zone: Zone, row: int) -> None:
    index = first_instance(zone, row)
    while index != NONE:  # unequip first, so that no stats are recomputed for a departing body
        zone.item_instances[index].worn_in, index = 0, next_instance(zone, index)
    for slot in range(len(zone.stacks)):
        stack = zone.stacks[slot, row]
        if stack.count:
            destroy_items(zone, row, stack.name, stack.count)


@compiled
def _add_to_stack(zone: Zone, row: int, name: int, count: int, marked: int) -> None:
    stack = zone.stacks[_slot_for(zone, row, name), row]
    stack.name = name
    stack.count += count
    if len(zone.marked_counts):
        add_marks(zone, row, name, marked)
    if zone.entities[row].id:  # it has no id while it is still being created
        mark_dirty(zone, row)
    mark_changed(zone, row, PrivateChange.ITEMS)
    if len(zone.item_instances) and item_def(zone, name).single:
        mark_changed(zone, row, PrivateChange.ITEM_INSTANCES)


@compiled
def _slot_for(zone: Zone, row: int, name: int) -> int:
    """Return the slot of the item's stack, or else a free slot, or else NONE."""
    free = NONE
    for slot in range(len(zone.stacks) - 1, -1, -1):
        if zone.stacks[slot, row].count == 0:
            free = slot
        elif zone.stacks[slot, row].name == name:
            return slot
    return free
