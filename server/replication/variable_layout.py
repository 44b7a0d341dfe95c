"""Which variables and named fields clients see, and under what numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from protocol.wire import FIELD_PREFIX
from server.replication.fields import ReplicatedField
from server.replication.tables import KindVariables, VisibleVariable, WireType
from world.content.resolved.kinds import KindEntry
from world.core.table_builder import Fields, build_table, index_by_name
from world.core.values import MAX_TEXT_CHARS, ValueType
from world.jit import Table

_WIRE_TYPES = {
    ValueType.NUMBER: WireType.NUMBER,
    ValueType.TRUTH: WireType.TRUTH,
    ValueType.ENTITY: WireType.ID,
    ValueType.PLACE: WireType.PLACE,
}
MAX_VISIBLE = 64  # for one kind, since each takes a bit in a 64-bit mask
_VALUE_BYTES = 32  # an upper bound on a variable's number plus any value but a text


class VariableLayout(NamedTuple):
    names: list[str]  # by their numbers on the wire
    kind_variables: Table[KindVariables]  # by kind
    visibles: Table[VisibleVariable]
    max_bytes: int  # the most that one entity's variables can take


class _VisibleValue(NamedTuple):
    name: str  # on the wire
    slot: int
    value_type: ValueType
    seen_by: str
    is_field: bool


def build_variable_layout(
    roster: list[KindEntry], fields: Sequence[ReplicatedField]
) -> VariableLayout:
    visible_by_kind = [_list_visible(entry, fields) for entry in roster]
    numbers = index_by_name(dict.fromkeys(each.name for specs in visible_by_kind for each in specs))
    kind_variables, visibles, max_bytes = list[Fields](), list[Fields](), 0
    for specs in visible_by_kind:
        public = sum(1 << index for index, each in enumerate(specs) if each.seen_by == "everyone")
        kind_variables.append(
            {
                "first": len(visibles),
                "count": len(specs),
                "public_bits": _to_signed(public),
                "owner_bits": _to_signed((1 << len(specs)) - 1),
            }
        )
        wire_types = [_WIRE_TYPES.get(each.value_type, WireType.TEXT) for each in specs]
        visibles += [
            {
                "number": numbers[each.name],
                "slot": each.slot,
                "wire_type": wire_type,
                "is_item": each.value_type is ValueType.ITEM,
                "is_field": each.is_field,
            }
            for each, wire_type in zip(specs, wire_types, strict=True)
        ]
        size = _VALUE_BYTES * len(specs) + 4 * MAX_TEXT_CHARS * wire_types.count(WireType.TEXT)
        max_bytes = max(max_bytes, size + _VALUE_BYTES * bool(specs))
    return VariableLayout(
        list(numbers),
        build_table(KindVariables, kind_variables),
        build_table(VisibleVariable, visibles),
        max_bytes,
    )


def _list_visible(entry: KindEntry, fields: Sequence[ReplicatedField]) -> list[_VisibleValue]:
    visible = [
        _VisibleValue(name, slot, each.value_type, each.seen_by, False)
        for slot, (name, each) in enumerate(entry.variables.items())
        if each.seen_by != "nobody" and not each.value_type.is_collection  # see `collections`
    ]
    visible += [
        _VisibleValue(FIELD_PREFIX + each.name, slot, each.value_type, each.seen_by, True)
        for slot, each in enumerate(fields)
        if entry.role in each.roles and not (each.is_used_in and len(visible) >= MAX_VISIBLE)
    ]
    if len(visible) > MAX_VISIBLE:
        raise ValueError(
            f"clients would see {len(visible)} variables and fields of {entry.name!r}, "
            f"and the limit is {MAX_VISIBLE}"
        )
    return visible


def _to_signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)
