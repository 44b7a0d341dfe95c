"""What a body holds, as Python's values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ai.scripts.values import Values
from world.content.powers import Item
from world.singles import INDEX_BITS


class Held(NamedTuple):
    """A single item."""

    handle: int
    item: str
    slot: str | None  # in which it is worn
    properties: dict[str, Any]

    @property
    def id(self) -> int:
        return self.handle >> INDEX_BITS

    def for_clients(self) -> dict[str, Any]:
        return {"id": self.id, "item": self.item, "slot": self.slot, "properties": self.properties}


def inventory_of(values: Values, row: int) -> dict[str, int]:
    held = np.asarray(values.zone.stacks)[:, row].tolist()
    return {values.text(name): count for name, count in held if count}


def singles_of(values: Values, items: Mapping[str, Item], row: int) -> list[Held]:
    """The oldest first."""
    found, link = [], int(values.zone.ties[row].newest_single) if len(values.zone.singles) else 0
    while link:
        found.append(single_in(values, items, link - 1))
        link = int(values.zone.singles["older"][link - 1])
    return found[::-1]


def single_in(values: Values, items: Mapping[str, Item], index: int) -> Held:
    serial, name, _, _, slot = values.zone.singles[index : index + 1].tolist()[0]
    types = items[values.text(name)].property_types
    numbers = np.asarray(values.zone.properties)[:, index].tolist()
    properties = {n: values.plain(v, t) for (n, t), v in zip(types.items(), numbers, strict=False)}
    return Held(
        serial << INDEX_BITS | index, values.text(name), values.text(slot) or None, properties
    )
