"""Terms for what a body holds and wears, and for the properties of items."""

import math

from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.values import FIRST_ID, ValueType
from world.gameplay.inventory import count_bound, count_items, item_def
from world.gameplay.item_instances import (
    equipped_in,
    instance_handle,
    instance_index,
    item_name,
    property_slot,
)
from world.gameplay.loot import newest_gained
from world.jit import compiled


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, item=ValueType.ITEM)
def has(zone: AiZone, row: int, item: float, _: float) -> float:
    """True if this entity holds at least one of the item."""
    return count_items(zone, row, int(item)) > 0


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY, item=ValueType.ITEM)
def held(zone: AiZone, row: int, item: float, _: float) -> float:
    """How many of the item this entity holds, including any that it wears."""
    return count_items(zone, row, int(item))


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE, item=ValueType.ITEM)
def held_bound(zone: AiZone, row: int, item: float, _: float) -> float:
    """How many of the item this entity holds as [bound](../topics/gameplay.md#bound-items)."""
    return count_bound(zone, row, int(item))


@term(ValueType.ITEM, WordFlag.NEEDS_BODY, slot=ValueType.SLOT)
def worn(zone: AiZone, row: int, slot: float, _: float) -> float:
    """The item that this entity has equipped in that slot: `worn(hand) == sabre`,
    `worn(hand).edge`.
    """
    return instance_handle(zone, equipped_in(zone, row, int(slot)))


@term(ValueType.ITEM, WordFlag.NEEDS_BODY, item=ValueType.ITEM)
def newest(zone: AiZone, row: int, item: float, _: float) -> float:
    """Of this entity's `single` items with that name, the one that it gained most recently."""
    return instance_handle(zone, newest_gained(zone, row, item_name(zone, int(item))))


@term(ValueType.ITEM)
def nothing(zone: AiZone, row: int, _: float, __: float) -> float:
    """The value that means no item."""
    return 0


@term(ValueType.ITEM)
def item_(zone: AiZone, row: int, _: float, __: float) -> float:
    """The item that came with the rule's event, for events that have one."""
    return zone.scratch.context.which


@term(ValueType.ITEM, item=ValueType.ITEM)
def _name_of(zone: AiZone, row: int, item: float, _: float) -> float:
    return item_name(zone, int(item))


@term(ValueType.TRUTH, item=ValueType.ITEM, other=ValueType.ITEM)
def _same_item(zone: AiZone, row: int, item: float, other: float) -> float:
    """Compare two items. An item instance equals its own name, but no other instance."""
    are_instances = 0 < item < FIRST_ID and 0 < other < FIRST_ID
    return (
        item == other
        if are_instances
        else item_name(zone, int(item)) == item_name(zone, int(other))
    )


@compiled
def _property(zone: AiZone, item: int, name: int, otherwise: float) -> float:
    slot, index = property_slot(zone, item, name), instance_index(zone, item)
    if slot == NONE:
        return otherwise
    if index == NONE:
        return zone.catalog.properties[item_def(zone, item).first_property + slot].default
    return zone.properties[slot, index]


@term(ValueType.NUMBER, item=ValueType.ITEM, name=ValueType.VARIABLE)
def _number_property(zone: AiZone, row: int, item: float, name: float) -> float:
    return _property(zone, int(item), int(name), math.nan)


@term(ValueType.NUMBER, item=ValueType.ITEM, name=ValueType.VARIABLE)
def _other_property(zone: AiZone, row: int, item: float, name: float) -> float:
    return _property(zone, int(item), int(name), 0.0)
