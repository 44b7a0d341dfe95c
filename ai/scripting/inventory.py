"""Reading a body's items as Python values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.zone import AiZone
from ai.scripting.value_codec import ValueCodec
from world.content.specs.items import ItemSpec
from world.core.constants import NONE
from world.core.values import INSTANCE_INDEX_BITS, MAX_INSTANCES_HELD
from world.gameplay.inventory import count_bound
from world.gameplay.item_instances import first_instance, next_instance
from world.jit import Table, kernel, new_table


class HeldItem(NamedTuple):
    """An item instance that a body holds."""

    handle: int
    item: str
    slot: str | None  # the slot in which it is worn
    properties: dict[str, Any]
    is_bound: bool

    @property
    def id(self) -> int:
        return self.handle >> INSTANCE_INDEX_BITS

    def to_wire(self) -> dict[str, Any]:
        data = {"id": self.id, "item": self.item, "slot": self.slot, "properties": self.properties}
        return data | {"bound": True} if self.is_bound else data


def read_inventory(values: ValueCodec, row: int) -> dict[str, int]:
    held = np.asarray(values.zone.stacks)[:, row].tolist()
    return {values.text(name): count for name, count in held if count}


def read_bound_items(values: ValueCodec, row: int) -> dict[str, int]:
    """Return how many of each item in the inventory are bound, omitting items with none."""
    names = [name for name, count in np.asarray(values.zone.stacks)[:, row].tolist() if count]
    return {values.text(n): count for n in names if (count := _count_bound(values.zone, row, n))}


def read_item_instances(
    values: ValueCodec, items: Mapping[str, ItemSpec], row: int
) -> list[HeldItem]:
    """Return the body's item instances, oldest first."""
    indexes = new_table(int, MAX_INSTANCES_HELD)
    count = _list_instances(values.zone, row, indexes) if len(values.zone.item_instances) else 0
    return _read_instances(values, items, indexes[:count][::-1])


def read_item_instance(values: ValueCodec, items: Mapping[str, ItemSpec], index: int) -> HeldItem:
    return _read_instances(values, items, np.array([index]))[0]


def _read_instances(
    values: ValueCodec, items: Mapping[str, ItemSpec], indexes: NDArray[np.int64]
) -> list[HeldItem]:
    rows = np.asarray(values.zone.item_instances)[indexes].tolist()
    numbers, found = np.asarray(values.zone.properties)[:, indexes].T.tolist(), []
    for index, instance, own in zip(indexes.tolist(), rows, numbers, strict=True):
        serial, name, _, _, slot, is_marked = instance
        item = items[values.text(name)]
        types = item.property_types.items()
        properties = {n: values.plain(v, t) for (n, t), v in zip(types, own, strict=False)}
        found.append(
            HeldItem(
                serial << INSTANCE_INDEX_BITS | index,
                values.text(name),
                values.text(slot) or None,
                properties,
                item.bound or (is_marked and bool(values.zone.catalog.settings.binds_items)),
            )
        )
    return found


@kernel
def _count_bound(zone: AiZone, row: int, name: int) -> int:
    return count_bound(zone, row, name)


@kernel
def _list_instances(zone: AiZone, row: int, indexes: Table[int]) -> int:
    count, index = 0, first_instance(zone, row)
    while index != NONE and count < len(indexes):
        indexes[count] = index
        count, index = count + 1, next_instance(zone, index)
    return count
