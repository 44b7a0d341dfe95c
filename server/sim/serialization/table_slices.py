"""Copies the parts of a zone's lasting tables that belong to chosen rows, or to the zone itself."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.sim.serialization.arrays import pack_dtype, unpack_array
from world.jit import raw
from world.state.table_specs import MAX_SLOTS, Persistence, TableSpec
from world.state.zone import TABLES, Zone

_CHECKPOINTED = [spec for spec in TABLES.values() if spec.saved >= Persistence.CHECKPOINTED]

_SLOTS = np.arange(MAX_SLOTS)[:, None]

Indexes = NDArray[np.int64]


class TableSlice(NamedTuple):
    """A copy of `table[..., *places]`."""

    raw_cells: NDArray[np.void]
    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # of the table
    places: tuple[Indexes, ...] | None  # None means the chosen rows, and () the whole table

    @property
    def cells(self) -> NDArray[Any]:
        return self.raw_cells.view(self.dtype)


class _SliceSource(NamedTuple):
    spec: TableSpec
    cells: NDArray[np.void]  # the table, viewed as raw bytes
    dtype: np.dtype[Any]
    column: NDArray[Any] | None  # the table's `count` or `owner` column
    used: str | None  # the clock field that holds the table's high-water mark


class SliceCopier:
    """Copies slices of one zone's tables. It caches its views of them, since making the views costs
    more than a small copy."""

    def __init__(self, zone: Zone) -> None:
        self._clock = np.asarray(zone.clock)
        self._sources = [
            _SliceSource(spec, raw(table), table.dtype, spec.column(zone), spec.used_field)
            for spec in _CHECKPOINTED
            if (table := spec.of(zone)).size
        ]

    def copy(self, rows: Indexes) -> dict[str, TableSlice]:
        """Return a slice of each table for these rows, by name. Empty slices are left out."""
        clock = dict(zip(self._clock.dtype.names or (), self._clock.item(), strict=True))
        is_saved = np.zeros(clock["rows_used"] + 1, bool)  # the extra entry is for NONE
        is_saved[rows] = True
        slices = {}
        for spec, table, dtype, column, used in self._sources:
            shape = (*table.shape[:-1], clock[used]) if used else table.shape
            places: tuple[Indexes, ...] | None = None
            if column is None:
                cells = table.take(rows, -1) if spec.is_by_row else table.copy()
                places = None if spec.is_by_row else ()
            elif spec.is_by_row:
                counts = column[rows]
                slots, owners = (_SLOTS[: min(counts.max(), len(table))] < counts).nonzero()
                places = slots, rows[owners]
                cells = table[places]
            else:
                kept = (
                    is_saved[column[: shape[-1]]].nonzero()[0]
                    if spec.owner
                    else np.arange(int(column))
                )
                cells, places = table.take(kept, -1), (kept,)
            if cells.size:
                slices[spec.name] = TableSlice(cells, dtype, shape, places)
        return slices


def pack_slices(slices: dict[str, TableSlice]) -> dict[str, list[Any]]:
    """Pack slices under their tables' stored names."""
    return {
        TABLES[name].stored_as: [
            [pack_dtype(TABLES[name].stored_dtype), cells.shape, cells.tobytes()],
            shape,
            places and [[each.dtype.str, each.shape, each.tobytes()] for each in places],
        ]
        for name, (cells, _, shape, places) in slices.items()
    }


def whole_table(packed: list[Any], rows: Indexes) -> NDArray[Any]:
    """Expand a packed slice to a whole table, with zeros outside the slice."""
    cells, shape, places = unpack_array(packed[0]), *packed[1:]
    table = np.zeros(shape, cells.dtype)
    raw(table)[..., *((rows,) if places is None else map(unpack_array, places))] = raw(cells)
    return table
