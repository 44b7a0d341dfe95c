"""Which of a world's variables clients see, and under what numbers."""

from typing import NamedTuple

from server.views.tables import Form, Run, Visible
from world.catalog import Fields, indexes, table_of
from world.compiled import Table
from world.content.roster import Entry
from world.values import MAX_TEXT_CHARS, Type

_FORMS = {
    Type.NUMBER: Form.NUMBER,
    Type.TRUTH: Form.TRUTH,
    Type.ENTITY: Form.ID,
    Type.PLACE: Form.PLACE,
}
_VALUE_BYTES = 32  # more than a variable's number and any value but a text can take


class Declared(NamedTuple):
    names: list[str]  # by their numbers on the wire
    runs: Table[Run]  # by kind
    visibles: Table[Visible]
    most_bytes: int  # that one entity's can take


def declare_variables(roster: list[Entry]) -> Declared:
    seen = [
        [
            (n, *each)
            for n, each in enumerate(entry.variables.items())
            if each[1].seen_by != "nobody"
        ]
        for entry in roster
    ]
    numbers = indexes(dict.fromkeys(name for each in seen for _, name, _ in each))
    runs, visibles, most_bytes = list[Fields](), list[Fields](), 0
    for own in seen:
        public = sum(1 << place for place, each in enumerate(own) if each[2].seen_by == "everyone")
        runs.append(
            {
                "first": len(visibles),
                "count": len(own),
                "everyones": _signed(public),
                "owners": _signed((1 << len(own)) - 1),
            }
        )
        forms = [_FORMS.get(variable.value_type, Form.TEXT) for _, _, variable in own]
        visibles += [
            {
                "number": numbers[name],
                "slot": slot,
                "form": form,
                "is_item": each.value_type is Type.ITEM,
            }
            for (slot, name, each), form in zip(own, forms, strict=True)
        ]
        size = _VALUE_BYTES * len(own) + 4 * MAX_TEXT_CHARS * forms.count(Form.TEXT)
        most_bytes = max(most_bytes, size + _VALUE_BYTES * bool(own))
    return Declared(list(numbers), table_of(Run, runs), table_of(Visible, visibles), most_bytes)


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)
