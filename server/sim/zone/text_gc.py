"""Garbage collection of the strings that were created during play, such as chat."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.scripting.value_codec import ValueCodec
from world.core.values import FIRST_ID
from world.state.fields import Holds
from world.state.table_specs import TableSpec
from world.state.zone import TABLES, Zone

MIN_TEXTS = 4096  # fewer are not worth a sweep of every row
MIN_CHARS = 2_000_000  # the same for a few long ones, as collections are
TEXT_FIELDS = {
    name: fields
    for name, spec in TABLES.items()
    if (fields := [field for field, mark in spec.marks if mark is Holds.TEXT])
}


def collect_unused_texts(values: ValueCodec) -> int:
    """Free the texts that no table refers to. Return the count at which to collect again."""
    in_use = {
        number
        for name in TEXT_FIELDS
        for cells in _cells_in_use(values.zone, TABLES[name])
        for number in text_ids_in(name, cells)
    }
    for number in values.runtime_texts.keys() - in_use:
        del values.runtime_texts[number]
    values.new_chars = -sum(map(len, values.runtime_texts.values()))  # so they may double first
    return max(MIN_TEXTS, 2 * len(values.runtime_texts))


def text_ids_in(table: str, cells: NDArray[Any]) -> set[int]:
    """Return the ids of the texts and names in `cells`, which may be any part of `table`."""
    found = set[int]()
    for field in TEXT_FIELDS.get(table, ()) if cells.size else ():
        column = cells[field] if field else cells
        ids = column[(column >= FIRST_ID) & (column < 2 * FIRST_ID)]
        found.update(ids.astype(np.int64).tolist())
    return found


def _cells_in_use(zone: Zone, spec: TableSpec) -> Iterator[NDArray[Any]]:
    table = spec.ever_used(zone)
    counts = spec.column(zone)
    if counts is None or not (spec.is_by_row and table.size):
        yield table
        return
    counts = counts[: table.shape[-1]]
    for slot in range(min(counts.max(), len(table))):
        yield table[slot, counts > slot]
