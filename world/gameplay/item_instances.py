"""Item instances: non-stackable items with their own ids and properties (`single` in YAML).

They are also counted in their holders' stacks; see `world.gameplay.inventory`.

A holder's instances form a linked list, or *chain*, newest first. A *link* is an index plus 1, or 0
at the end. A *handle* combines an index with the item's serial number, so a stale handle finds
nothing.
"""

from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS
from world.jit import compiled
from world.state.zone import Zone


@compiled
def instance_index(zone: Zone, item: int) -> int:
    """Return the index for a handle, or NONE for a name or a destroyed instance."""
    index = item & ((1 << INSTANCE_INDEX_BITS) - 1)
    if not 0 < item < FIRST_ID or index >= len(zone.item_instances):
        return NONE
    return index if zone.item_instances[index].serial == item >> INSTANCE_INDEX_BITS != 0 else NONE


@compiled
def instance_handle(zone: Zone, index: int) -> int:
    return 0 if index == NONE else zone.item_instances[index].serial << INSTANCE_INDEX_BITS | index


@compiled
def item_name(zone: Zone, item: int) -> int:
    """Return the name of an item that is given by name or by handle, or 0 if there is none."""
    index = instance_index(zone, item)
    return zone.item_instances[index].name if index != NONE else item if item >= FIRST_ID else 0


@compiled
def first_instance(zone: Zone, row: int) -> int:
    return zone.relations[row].newest_instance - 1


@compiled
def next_instance(zone: Zone, index: int) -> int:
    return zone.item_instances[index].older - 1


@compiled
def count_instances(zone: Zone, row: int) -> int:
    count, index = 0, first_instance(zone, row)
    while index != NONE:
        count, index = count + 1, next_instance(zone, index)
    return count


@compiled
def find_newest_instance(zone: Zone, row: int, name: int) -> int:
    index = first_instance(zone, row)
    while index != NONE and zone.item_instances[index].name != name:
        index = next_instance(zone, index)
    return index


@compiled
def pick_instance(zone: Zone, row: int, item: int) -> int:
    """Return the index of the instance that a handle or a name refers to.

    A name picks the holder's newest unworn instance, preferring unmarked ones. If all are worn, it
    picks the newest.
    """
    if item < FIRST_ID:
        return instance_index(zone, item)
    index, marked = first_instance(zone, row), NONE
    while index != NONE:
        instance = zone.item_instances[index]
        if instance.name == item and not instance.worn_in:
            if not instance.marked:
                return index
            marked = index if marked == NONE else marked
        index = next_instance(zone, index)
    return find_newest_instance(zone, row, item) if marked == NONE else marked


@compiled
def equipped_in(zone: Zone, row: int, slot: int) -> int:
    index = first_instance(zone, row)
    while index != NONE and zone.item_instances[index].worn_in != slot:
        index = next_instance(zone, index)
    return index


@compiled
def room_for_instances(zone: Zone) -> int:
    return zone.catalog.settings.max_singles - zone.clock.instances_held


@compiled
def spare_instances(zone: Zone) -> int:
    """Return how many more instances fit, including the reserve beyond `max_singles`.

    The reserve is for items that cannot be refused: loot, rewards and starting items.
    """
    return len(zone.item_instances) - zone.clock.instances_held


@compiled
def new_instance(zone: Zone, name: int) -> int:
    """Create an instance with default properties and no holder. The caller has checked for room."""
    clock, item = zone.clock, zone.catalog.items[find_by_name(zone.catalog.items, name)]
    if clock.first_free_instance:
        index = clock.first_free_instance - 1
        clock.first_free_instance = zone.item_instances[index].older
    else:
        index = clock.instances_used
        clock.instances_used += 1
    clock.instances_made += 1
    clock.instances_held += 1
    zone.item_instances[index].serial, zone.item_instances[index].name = clock.instances_made, name
    zone.item_instances[index].marked = False
    for slot in range(item.property_count):
        zone.properties[slot, index] = zone.catalog.properties[item.first_property + slot].default
    return index


@compiled
def free_instance(zone: Zone, index: int) -> None:
    """Free an instance that has no holder."""
    instance, clock = zone.item_instances[index], zone.clock
    instance.serial, instance.name, instance.older = 0, 0, clock.first_free_instance
    clock.first_free_instance = index + 1
    clock.instances_held -= 1


@compiled
def link_instance(zone: Zone, row: int, index: int) -> None:
    zone.item_instances[index].holder = row
    zone.item_instances[index].older = zone.relations[row].newest_instance
    zone.relations[row].newest_instance = index + 1


@compiled
def unlink_instance(zone: Zone, index: int) -> None:
    instance = zone.item_instances[index]
    newer = first_instance(zone, instance.holder)
    if newer == index:
        zone.relations[instance.holder].newest_instance = instance.older
    else:
        while next_instance(zone, newer) != index:
            newer = next_instance(zone, newer)
        zone.item_instances[newer].older = instance.older
    instance.holder, instance.older, instance.worn_in = NONE, 0, 0


@compiled
def property_slot(zone: Zone, item: int, name: int) -> int:
    """Return the slot of a named property among those of the item's type, or NONE."""
    kind = find_by_name(zone.catalog.items, item_name(zone, item))
    for slot in range(0 if kind == NONE else zone.catalog.items[kind].property_count):
        if zone.catalog.properties[zone.catalog.items[kind].first_property + slot].name == name:
            return slot
    return NONE
