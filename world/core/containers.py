"""Containers, which hold items apart from any bag: a bank, a vault, a parcel or a chest.

A container is a value that never changes, as those of `world.core.collections` are. It refers to
items by name, so it keeps even those that the world has stopped defining. Those are set aside:
rules and clients get the `visible` rest.
"""

import json
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from world.core.collections import CollectionValue, DataType, to_json
from world.core.values import ValueType

MAX_CONTAINER_SLOTS = 1000

StoredInstance = Mapping[str, Any]  # `id`, `item`, `properties`, and `marked` if it is


class Goods(NamedTuple):
    """Some of one item, on their way into or out of a container."""

    item: str
    stacked: int = 0
    marked: int = 0  # of those that are stacked; see `world.gameplay.item_binding`
    singles: Sequence[StoredInstance] = ()

    @property
    def total(self) -> int:
        return self.stacked + len(self.singles)

    @property
    def has_marks(self) -> bool:
        return self.marked > 0 or any(each.get("marked") for each in self.singles)


@dataclass(frozen=True)
class ItemContainer:
    items: Mapping[str, int] = field(default_factory=dict)  # the stacks
    marked: Mapping[str, int] = field(default_factory=dict)
    singles: Sequence[StoredInstance] = ()  # oldest first

    def __len__(self) -> int:
        """Return the slots in use. Each stack takes one, and so does each item instance."""
        return len(self.items) + len(self.singles)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.items) + Counter(each["item"] for each in self.singles)

    @property
    def members(self) -> list[str]:
        return sorted(self.counts)

    @property
    def stored(self) -> dict[str, Any]:
        items, marked = (dict(sorted(each.items())) for each in (self.items, self.marked))
        return {"container": {"items": items, "marked": marked, "singles": list(self.singles)}}

    @cached_property
    def text(self) -> str:
        return to_json(self.stored)

    @property
    def plain(self) -> dict[str, Any]:
        """The container as a client gets it, in the forms of a player's own inventory."""
        singles = [
            {key: each[key] for key in ("id", "item", "properties")}
            | ({"bound": True} if each.get("marked") else {})
            for each in self.singles
        ]
        return {"items": dict(self.counts), "bound": dict(self.marked), "singles": singles}

    def only(self, items: Container[str]) -> "ItemContainer":
        """Return the container without whatever is not among those items."""
        if all(each in items for each in self.counts):
            return self
        stacks, marked = (
            {k: v for k, v in e.items() if k in items} for e in (self.items, self.marked)
        )
        return ItemContainer(stacks, marked, [e for e in self.singles if e["item"] in items])

    def with_goods(self, goods: Goods) -> "ItemContainer":
        """Return the container with more in it. An instance keeps its id, if that is free."""
        singles = list(self.singles)
        for each in goods.singles:
            ids = [0, *(other["id"] for other in singles)]
            singles.append({**each, "id": max(ids) + 1} if each["id"] in ids else each)
        return ItemContainer(
            Counter(self.items) + Counter({goods.item: goods.stacked}),
            Counter(self.marked) + Counter({goods.item: goods.marked}),
            singles,
        )

    def without(
        self, item: str, count: int, single: int = 0
    ) -> "tuple[ItemContainer, Goods] | None":
        """Take items out, or return None if there are too few. `single` is one instance's id.

        Unmarked items go first, and then the newest.
        """
        fitting = [e for e in self.singles[::-1] if e["item"] == item and single in (0, e["id"])]
        singles = sorted(fitting, key=lambda each: bool(each.get("marked")))[:count]
        held, stacked = 0 if single else self.items.get(item, 0), count - len(singles)
        if stacked > held:
            return None
        marked = max(stacked - (held - self.marked.get(item, 0)), 0) if stacked else 0
        rest = ItemContainer(
            Counter(self.items) - Counter({item: stacked}),
            Counter(self.marked) - Counter({item: marked}),
            [each for each in self.singles if each not in singles],
        )
        return rest, Goods(item, stacked, marked, singles[::-1])

    def merged_with(self, other: "ItemContainer") -> "ItemContainer":
        stacks = ItemContainer(
            Counter(self.items) + Counter(other.items),
            Counter(self.marked) + Counter(other.marked),
            self.singles,
        )
        return stacks.with_goods(Goods("", singles=other.singles))


def from_stored(stored: Mapping[str, Any]) -> CollectionValue | ItemContainer:
    if "container" in stored:
        return ItemContainer(**stored["container"])
    return CollectionValue.from_stored(stored)


@lru_cache(maxsize=1024)
def from_text(text: str) -> CollectionValue | ItemContainer:
    return from_stored(json.loads(text))


def visible(value: Any, items: Container[str]) -> Any:
    """Return a value without the items that the world has stopped defining."""
    return value.only(items) if isinstance(value, ItemContainer) else value


def stored_type(stored: Mapping[str, Any]) -> DataType:
    """Return the type of a saved collection, container or character."""
    if "character" in stored or "container" in stored:
        return DataType(ValueType[next(iter(stored)).upper()])
    return CollectionValue.from_stored(stored).type
