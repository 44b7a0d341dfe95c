"""The difference between a packed table slice and an earlier one. See `table_slices`.

Each cell's key is its position in the table. A delta is the XOR of the two sets of keys, and the
XOR of each cell's bytes with those of the earlier cell that had the same key. So an unchanged cell
gives zeros even if its neighbours have come or gone, and applying a delta twice undoes it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.sim.serialization.arrays import pack_array, unpack_array
from server.sim.serialization.table_slices import Indexes

SLOT_SHIFT = 32  # in the key of a cell that has a slot and a row
NO_KEYS: Indexes = np.zeros(0, np.int64)

Bytes = NDArray[np.uint8]


class SliceLayout(NamedTuple):
    """Everything about a packed slice except its keys and its bytes."""

    form: Any
    shape: list[int]
    table_shape: list[int]
    places: int | None  # how many index arrays the slice has


class KeyedSlice(NamedTuple):
    layout: SliceLayout
    keys: Indexes  # ascending
    cells: Bytes  # [slot, key, byte]


class KeyMatch:
    """Aligns earlier keys with later ones. All the tables that are indexed by row share one."""

    def __init__(self, old: Indexes, new: Indexes) -> None:
        self.is_same = np.array_equal(old, new)
        self.flipped = NO_KEYS if self.is_same else symmetric_difference(old, new)
        if len(old) and not self.is_same:
            self._sources = np.minimum(np.searchsorted(old, new), len(old) - 1)
            self._added = np.flatnonzero(old[self._sources] != new)

    def xor(self, old: KeyedSlice | None, cells: Bytes) -> Bytes:
        """XOR `cells` with the earlier cells that had their keys. If the size of a cell has
        changed, return `cells` as they are."""
        if old is None or old.cells.shape[::2] != cells.shape[::2]:
            return cells
        if self.is_same:
            return old.cells ^ cells
        aligned = old.cells.take(self._sources, 1)
        aligned[:, self._added] = 0
        aligned ^= cells
        return aligned


def symmetric_difference(keys: Indexes, others: Indexes) -> Indexes:
    """Return the keys that are in exactly one of the two arrays."""
    return np.setxor1d(keys, others, assume_unique=True)


def to_keyed(packed: list[Any], rows: Indexes) -> KeyedSlice:
    """Convert a packed slice to a `KeyedSlice`, without copying its cells."""
    (form, shape, data), table_shape, places = packed
    layout = SliceLayout(
        form, list(shape), list(table_shape), None if places is None else len(places)
    )
    if places is None:
        keys = rows
    elif len(places) == 2:
        keys = unpack_array(places[0]) << SLOT_SHIFT | unpack_array(places[1])
    else:
        keys = unpack_array(places[0]) if places else np.zeros(1, np.int64)
    return KeyedSlice(layout, keys, read_cells(data, layout, keys))


def read_cells(data: bytes, layout: SliceLayout, keys: Indexes) -> Bytes:
    """View bytes as [slot, key, byte]. A table that is saved whole counts as one cell."""
    slots = 1 if layout.places == 0 else math.prod(layout.shape[:-1])
    return np.frombuffer(data, np.uint8).reshape(slots, len(keys), -1)


def from_keyed(part: KeyedSlice) -> list[Any]:
    (form, shape, table_shape, count), keys = part.layout, part.keys
    places = np.divmod(keys, 1 << SLOT_SHIFT) if count == 2 else [keys] * (count or 0)
    cells = [form, shape, part.cells.tobytes()]
    return [cells, table_shape, None if count is None else [*map(pack_array, places)]]
