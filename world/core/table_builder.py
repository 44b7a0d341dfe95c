"""Helpers that fill tables from plain Python data."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, TypeVar

from world.jit import Table, new_table

Cell = TypeVar("Cell")
Fields = dict[str, float]  # one row's values, by field name


def index_by_name(names: Iterable[Cell]) -> dict[Cell, int]:
    return {name: index for index, name in enumerate(names)}


def build_table(
    cell: type[Cell], rows: Iterable[Mapping[str, float]], spare: int = 0
) -> Table[Cell]:
    """Return a table of the given rows, followed by `spare` zeroed rows."""
    rows = list(rows)
    table = new_table(cell, len(rows) + spare)
    for field in rows[0] if rows else ():
        table[field][: len(rows)] = [row[field] for row in rows]
    return table


def set_ranges(table: Table[Any], name: str, counts: list[int], start: int = 0) -> None:
    """Set each row's `first_NAME` and `NAME_count`, which locate its entries in another table."""
    table[f"first_{name}"] = [*accumulate(counts, initial=start)][:-1]
    table[f"{name}_count"] = counts
