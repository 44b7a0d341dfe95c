"""What the brain language can do with a collection. A change returns a new collection."""

import math
from typing import Any, NamedTuple

from ai.data.runtime import DataRuntime, check_fits, known
from ai.expressions.interpreter import evaluate
from world.core.collections import CollectionValue, DataType, Member, empty_member
from world.core.constants import NONE
from world.core.containers import ItemContainer
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import ValueType

MAX_LOOP_WORK = 20_000  # members that one comprehension visits, with those nested in it


def look_up(collection: CollectionValue, key: Any) -> Member | None:
    """Return a map's value or a list's member. Past the end of a list, there is None."""
    if collection.type.type is ValueType.MAP:
        return collection.pairs.get(key, empty_member(collection.type.of))
    if _is_index(collection, key):
        return collection.members[key]
    return None if collection.type.of is ValueType.NUMBER else empty_member(collection.type.of)


def part(collection: CollectionValue, start: float, stop: float) -> CollectionValue:
    first, last = (int(known(each)) for each in (start, stop))
    return CollectionValue.of(collection.type, tuple(collection.members)[first:last])


def total(collection: CollectionValue) -> float:
    members = values(collection) if collection.type.type is ValueType.MAP else collection
    return math.fsum(map(float, members.members))


def values(collection: CollectionValue) -> CollectionValue:
    return CollectionValue.of(
        DataType(ValueType.LIST, collection.type.of), collection.pairs.values()
    )


def in_order(collection: CollectionValue | ItemContainer) -> CollectionValue:
    of = collection.type.member.type if isinstance(collection, CollectionValue) else ValueType.ITEM
    return CollectionValue.of(DataType(ValueType.LIST, of), sorted(collection.members))


def add(collection: CollectionValue, member: Member) -> CollectionValue:
    return CollectionValue.of(collection.type, (*collection.members, known(member)))


def remove(collection: CollectionValue, member: Member) -> CollectionValue:
    """Remove a member or a key, if it is there. A list loses only the first of several."""
    members = list(collection.members)
    if member in members:
        members.remove(member)
    if collection.type.type is ValueType.MAP:
        return CollectionValue.of(collection.type, ((e, collection.pairs[e]) for e in members))
    return CollectionValue.of(collection.type, members)


def clear(collection: CollectionValue) -> CollectionValue:
    return CollectionValue.of(collection.type)


def put(collection: CollectionValue, key: Any, value: Member) -> CollectionValue:
    if collection.type.type is ValueType.MAP:
        return CollectionValue.of(
            collection.type, (*collection.pairs.items(), (known(key), known(value)))
        )
    if not _is_index(collection, key):
        raise ActionFailed(Outcome.NO_SUCH_INDEX)
    members = list(collection.members)
    members[key] = known(value)
    return CollectionValue.of(collection.type, members)


def within_limit(name: str, runtime: DataRuntime, row: int, subject: float, number: float) -> float:
    """Return a collection that is about to be assigned, or fail if the variable cannot hold it."""
    holder = runtime.row_of(row, subject)
    variable = runtime.declaration(holder, name)
    check_fits(
        runtime.decode(number, variable.data_type), runtime.get(holder, name), variable.limit
    )
    return number


def as_character(runtime: DataRuntime, row: int, subject: float) -> float:
    return subject and runtime.values.number_for(runtime.character(runtime.row_of(row, subject)))


class Comprehension(NamedTuple):
    """A compiled `[value for name in source if condition]`, or its form for a set or a map."""

    name: str
    source: DataType
    result: DataType
    condition: int  # these three are addresses
    key: int
    value: int

    def run(self, runtime: DataRuntime, row: int, number: float) -> float:
        members, context = runtime.read(number, self.source).members, runtime.zone.scratch.context
        runtime.loop_work = len(members) + (runtime.loop_work if runtime.loop_values else 0)
        if runtime.loop_work > MAX_LOOP_WORK:
            raise ActionFailed(Outcome.TOO_MUCH_WORK)
        tracing, context.tracing, found = context.tracing, False, []
        try:
            for member in members:
                runtime.loop_values[self.name] = runtime.encode(member, self.source.member)
                if self.condition == NONE or evaluate(runtime.zone, row, self.condition):
                    found.append(self._entry(runtime, row))
                if runtime.loop_work > MAX_LOOP_WORK:
                    break
        finally:
            context.tracing = tracing
            runtime.loop_values.pop(self.name, None)
        return runtime.encode(CollectionValue.of(self.result, found), self.result)

    def _entry(self, runtime: DataRuntime, row: int) -> object:
        def read(address: int, of_type: ValueType) -> object:
            return known(runtime.decode(evaluate(runtime.zone, row, address), DataType(of_type)))

        value = read(self.value, self.result.of)
        return value if self.key == NONE else (read(self.key, self.result.key), value)


def _is_index(collection: CollectionValue, index: float) -> bool:
    return isinstance(index, int) and -len(collection) <= index < len(collection)
