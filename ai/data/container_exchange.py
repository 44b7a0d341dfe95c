"""An `exchange` in which items enter or leave containers.

The containers' new contents are worked out first, and nothing is changed. What remains is an
ordinary exchange among bags, in which a deposit is a `destroy` and a withdrawal is a `create`. Only
if that succeeds are the containers written.

A player's own container keeps bound items as its bag does, and gives them back only to that player.
No other container takes a player's bound items. A *mark* is what binds an item that is not bound by
its type; see `world.gameplay.item_binding`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np

from ai.actions.items.exchange import ABSENT, VOID, resolve_holder
from ai.data.bag_exchange import exchange
from ai.data.runtime import DataRuntime, check_fits
from ai.scripting.inventory import HeldItem, read_item_instances
from world.core.constants import NONE
from world.core.containers import MAX_CONTAINER_SLOTS, Goods, ItemContainer, StoredInstance
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS, MAX_NUMBER, string_id
from world.gameplay.item_binding import add_marks, marked_among
from world.gameplay.item_exchange import MAX_PARTS, NO_PAYER

EVERYTHING = -1  # in place of an item

_INDEX_MASK = (1 << INSTANCE_INDEX_BITS) - 1


class Holder(NamedTuple):
    """A giver or a taker, as a rule has named it."""

    subject: float  # an entity, a record's key, or VOID
    container: str = ""  # the name of a variable or a field; empty for the entity's bag
    record: str = ""  # the record's type


class Part(NamedTuple):
    item: float
    number: float
    giver: Holder
    taker: Holder
    single: float = 0  # the id of one instance in the giver's container

    @classmethod
    def read(cls, item: float, number: float, giver: Any, taker: Any, single: float) -> "Part":
        return cls(item, number, Holder(*giver), Holder(*taker), single)


class ContainerExchange:
    def __init__(self, runtime: DataRuntime, row: int, parts: Iterable[Part]) -> None:
        """Plan the exchange, or raise `ActionFailed`."""
        self._runtime, self._zone, self._row = runtime, runtime.zone, row
        self._items, parts = runtime.spec.items, list(parts)
        self._contents: dict[tuple[int, str], ItemContainer] = {}  # of variables, by row and name
        self._bag_parts: list[tuple[float, float, float, float]] = []
        self._withdrawn: list[tuple[int, Goods]] = []  # each with the row that gets them
        self._picked = set[int]()  # the handles of the instances that are deposited
        if not all(0 <= each.number <= MAX_NUMBER for each in parts):
            raise ActionFailed(Outcome.BAD_COUNT)
        self._given = Counter[tuple[int, int]]()  # from bags, by row and the item's name
        for each in parts:
            if not each.giver.container and each.giver.subject != VOID:
                name = runtime.values.name_of(each.item)
                self._given[self._bag(each.giver), name] += int(each.number)
        self._is_paid_in_marks = self._pays_marks(parts)
        # Everything is taken before anything is put, so that two full containers can swap.
        moves = [(part, goods) for part in parts for goods in self._take(part)]
        for part, goods in moves:
            self._put(part, goods)
        if len(self._bag_parts) > MAX_PARTS:
            raise ActionFailed(Outcome.TOO_MUCH_WORK)

    def commit(self) -> None:
        made, running = int(self._zone.clock.instances_made), self._runtime.running
        is_reward = bool(running and running.is_queued) and all(
            not (goods.has_marks or self._items[goods.item].is_instanced)  # a pile would lose that
            for _, goods in self._withdrawn
            if goods.item in self._items
        )
        exchange(self._runtime, self._row, self._bag_parts, is_reward)
        self._restore_withdrawn(made)
        for (holder, name), contents in self._contents.items():
            self._runtime.set(holder, name, contents)

    def _pays_marks(self, parts: list[Part]) -> bool:
        """Return whether marked items pay for this exchange, and are not just stored by it."""
        payments = (
            (self._bag(each.giver), int(each.item))
            for each in parts
            if not (each.giver.container or each.taker.container or each.giver.subject == VOID)
        )
        return self._zone.scratch.context.payer != NO_PAYER or any(
            marked_among(
                self._zone, row, item, self._given[row, self._runtime.values.name_of(item)]
            )
            for row, item in payments
        )

    def _take(self, part: Part) -> list[Goods]:
        item, number, giver, taker, single = part
        if not (giver.container or taker.container):
            self._bag_parts.append((item, number, giver.subject, taker.subject))
            return []
        if item == EVERYTHING:
            wanted = self._read(giver).only(self._items).counts
        else:
            wanted = Counter(
                {self._runtime.values.text(self._runtime.values.name_of(item)): int(number)}
            )
        if not giver.container:
            return [self._from_bag(part, *each) for each in wanted.items()]
        found = []
        for name, count in wanted.items():
            if (taken := self._read(giver).without(name, count, int(single))) is None:
                raise ActionFailed(Outcome.NO_ITEM)
            self._write(giver, taken[0])
            found.append(taken[1])
        return found

    def _from_bag(self, part: Part, name: str, count: int) -> Goods:
        if (declared := self._items.get(name)) is None:
            raise ActionFailed(Outcome.NO_ITEM)
        if part.giver.subject == VOID:
            fresh = {"id": 0, "item": name, "properties": dict(declared.properties)}
            singles = [fresh] * min(count, MAX_CONTAINER_SLOTS + 1)
            return Goods(name, singles=singles) if declared.is_instanced else Goods(name, count)
        row = self._bag(part.giver)
        if not declared.is_instanced:
            self._bag_parts.append((part.item, count, part.giver.subject, VOID))
            marked = marked_among(self._zone, row, int(part.item), self._given[row, int(part.item)])
            return Goods(name, count, min(marked, count))
        picked = self._pick_instances(row, int(part.item), name, count)
        self._bag_parts += [(each.handle, 1, part.giver.subject, VOID) for each in picked]
        return Goods(name, singles=[*map(self._stored, picked)])

    def _pick_instances(self, row: int, item: int, name: str, count: int) -> list[HeldItem]:
        held = read_item_instances(self._runtime.values, self._items, row)[::-1]
        fitting = [each for each in held if each.item == name and each.handle not in self._picked]
        fitting.sort(key=lambda each: (each.handle != item, each.slot is not None, each.is_bound))
        picked = fitting[:count]  # the one that was named, and then others like it
        if len(picked) < count or (item < FIRST_ID and picked and picked[0].handle != item):
            raise ActionFailed(Outcome.NO_ITEM)
        self._picked.update(each.handle for each in picked)
        return picked

    def _stored(self, instance: HeldItem) -> StoredInstance:
        is_marked = self._zone.item_instances[instance.handle & _INDEX_MASK].marked
        stored = {"id": instance.id, "item": instance.item, "properties": instance.properties}
        return stored | {"marked": True} if is_marked and self._binds_items else stored

    def _put(self, part: Part, goods: Goods) -> None:
        giver, taker, declared = (
            self._owner(part.giver),
            self._owner(part.taker),
            self._items.get(goods.item),
        )
        has_marks = goods.has_marks and self._binds_items
        is_bound = has_marks or bool(declared and declared.bound and part.taker.subject != VOID)
        if goods.total and is_bound and giver != NONE and giver != taker:
            raise ActionFailed(Outcome.ITEM_BOUND)
        if part.taker.container and self._is_paid_in_marks and giver == NONE and goods.total:
            if taker == NONE:
                raise ActionFailed(Outcome.ITEM_BOUND)
            singles = [{**each, "marked": True} for each in goods.singles]
            goods = goods._replace(marked=goods.stacked, singles=singles)
        if part.taker.container:
            self._write(part.taker, self._read(part.taker).with_goods(goods))
        elif part.taker.subject != VOID:
            self._bag_parts.append((string_id(goods.item), goods.total, VOID, part.taker.subject))
            self._withdrawn.append((self._bag(part.taker), goods))

    def _restore_withdrawn(self, made_before: int) -> None:
        """Give the items that were created in bags the marks, ids and properties that they had."""
        values, instances = self._runtime.values, defaultdict[tuple[int, str], list[int]](list)
        for row in {row for row, _ in self._withdrawn}:
            for each in read_item_instances(values, self._items, row):
                if each.id > made_before:
                    instances[row, each.item].append(each.handle & _INDEX_MASK)
        for row, goods in self._withdrawn:
            if not self._items[goods.item].is_instanced:
                marked = goods.marked + sum(bool(each.get("marked")) for each in goods.singles)
                add_marks(self._zone, row, string_id(goods.item), marked)
                continue
            plain: list[StoredInstance] = [
                {"marked": n < goods.marked} for n in range(goods.stacked)
            ]
            for stored in (*goods.singles, *plain):
                self._restore_instance(instances[row, goods.item].pop(0), goods.item, stored)

    def _restore_instance(self, index: int, item: str, stored: Mapping[str, Any]) -> None:
        zone, instance = self._zone, self._zone.item_instances[index]
        instance.marked |= bool(stored.get("marked"))
        serials = np.asarray(zone.item_instances)["serial"][: zone.clock.instances_used]
        if stored.get("id") and stored["id"] not in serials:
            instance.serial = stored["id"]
            zone.clock.instances_made = max(zone.clock.instances_made, stored["id"])
        for slot, (name, of_type) in enumerate(self._items[item].property_types.items()):
            if (value := stored.get("properties", {}).get(name)) is not None:
                with suppress(TypeError):  # the property has changed its type
                    zone.properties[slot, index] = self._runtime.values.encode(value, of_type, NONE)

    @property
    def _binds_items(self) -> bool:
        return bool(self._zone.catalog.settings.binds_items)

    def _bag(self, holder: Holder) -> int:
        if (row := resolve_holder(self._zone, self._row, holder.subject)) == ABSENT:
            raise ActionFailed(Outcome.NO_TARGET)
        return row

    def _owner(self, holder: Holder) -> int:
        """Return the row of the player whose bag or container it is, or NONE."""
        if holder.record or holder.subject == VOID:
            return NONE
        row = self._runtime.row_of(self._row, holder.subject)
        return row if self._runtime.is_player(row) else NONE

    def _read(self, holder: Holder) -> ItemContainer:
        if holder.record:
            key = self._runtime.values.text(holder.subject)
            return cast(
                "ItemContainer", self._runtime.transaction.get(holder.record, key, holder.container)
            )
        place = self._runtime.row_of(self._row, holder.subject), holder.container
        return self._contents[place] if place in self._contents else self._runtime.get(*place)

    def _write(self, holder: Holder, contents: ItemContainer) -> None:
        if max(contents.items.values(), default=0) > MAX_NUMBER:
            raise ActionFailed(Outcome.COLLECTION_FULL)
        if holder.record:
            key, field = self._runtime.values.text(holder.subject), holder.container
            limit = self._runtime.spec.records[holder.record].fields[field].limit
            check_fits(contents.only(self._items), self._read(holder).only(self._items), limit)
            self._runtime.transaction.set(holder.record, key, field, contents)
            return
        place = self._runtime.row_of(self._row, holder.subject), holder.container
        before, limit = self._runtime.get(*place), self._runtime.declaration(*place).limit
        check_fits(contents.only(self._items), before.only(self._items), limit)
        self._contents[place] = contents


def perform_exchange(runtime: DataRuntime, row: int, parts: list[list[Any]]) -> None:
    planned = ContainerExchange(runtime, row, (Part.read(*each) for each in parts))
    if runtime.running and not runtime.running.is_committed:
        runtime.running.exchange = planned.commit
    else:
        planned.commit()
