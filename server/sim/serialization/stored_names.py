"""Converts between a zone's tables and stored tables, which use stable stored names.

A stored table or field that the engine lacks is an error, since skipping it would lose state. A
table or field that was never stored loads as zeros.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.sim.serialization.arrays import PackedArray, pack_array
from server.sim.serialization.upgrades import NewerFormatError
from world.jit import raw
from world.jit.rows import dtype_of
from world.state.table_specs import TableCapacity, TableSpec
from world.state.zone import TABLES

_BY_STORED_NAME = {spec.stored_as: spec for spec in TABLES.values()}


def pack_tables(tables: dict[str, NDArray[Any]]) -> dict[str, PackedArray]:
    """Pack copies of a zone's tables, or of any parts of them, under their stored names."""
    return {
        TABLES[name].stored_as: pack_array(table.view(TABLES[name].stored_dtype))
        for name, table in tables.items()
    }


def read_tables(stored: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Return stored tables under their current names and in their current layouts."""
    return {
        spec_for(name).name: _convert_layout(table, spec_for(name))
        for name, table in stored.items()
    }


def spec_for(stored_name: str) -> TableSpec:
    if stored_name not in _BY_STORED_NAME:
        raise NewerFormatError(f"the zone has a table, {stored_name!r}, that this Teem lacks")
    return _BY_STORED_NAME[stored_name]


def pack_capacity(capacity: TableCapacity) -> TableCapacity:
    return capacity._replace(
        slots={TABLES[name].stored_as: each for name, each in capacity.slots.items()}
    )


def read_capacity(stored: list[Any], least: TableCapacity) -> TableCapacity:
    capacity = TableCapacity(*stored)
    slots = {
        name: max(each, capacity.slots.get(TABLES[name].stored_as, 0))
        for name, each in least.slots.items()
    }
    return capacity._replace(slots=slots)


def fill_table(table: NDArray[Any], source: NDArray[Any]) -> None:
    """Copy `source` into the start of a table that has the same record layout."""
    shared: Any = (*(slice(min(pair)) for pair in zip(source.shape, table.shape, strict=True)), ...)
    raw(table)[shared] = raw(source)[shared]


def _convert_layout(source: NDArray[Any], spec: TableSpec) -> NDArray[Any]:
    table, names = source, spec.stored_dtype.names
    if unknown := set(source.dtype.names or ()) - set(names or ()):
        raise NewerFormatError(
            f"the table {spec.stored_as!r} has a field, {min(unknown)!r}, that this Teem lacks"
        )
    if names and source.dtype != spec.stored_dtype:
        table = np.zeros(source.shape, spec.stored_dtype)
        for field in source.dtype.names or ():
            table[field] = source[field]
    return table.view(dtype_of(spec.cell)) if names else table.astype(spec.stored_dtype, copy=False)
