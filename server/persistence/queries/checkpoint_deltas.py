"""Encoding a checkpoint as a base, which is seldom written, and a delta, which every save writes.

A delta holds only what differs from the base. A table is stored as its XOR with the base's table
(see `server.sim.serialization.table_deltas`), which is mostly zeros. Any other value, such as the
players' sessions, is compressed with the base's value as the dictionary. So unchanged data costs
almost nothing, even if it has moved.
"""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import msgpack
import numpy as np
from zstandard import (
    DICT_TYPE_RAWCONTENT,
    ZstdCompressionDict,
    ZstdCompressionParameters,
    ZstdCompressor,
    ZstdDecompressor,
)

from server.sim.saves.checkpoints import Checkpoint
from server.sim.serialization.arrays import pack_array, unpack_array
from server.sim.serialization.table_deltas import (
    NO_KEYS,
    KeyedSlice,
    KeyMatch,
    SliceLayout,
    from_keyed,
    read_cells,
    symmetric_difference,
    to_keyed,
)
from server.sim.serialization.table_slices import Indexes

MIN_DICTIONARY_BYTES = 1024  # a smaller value is not worth the memory of its own compressor


class EncodedCheckpoint(NamedTuple):
    base: bytes | None  # None if the stored base still applies
    delta: bytes


class _Split(NamedTuple):
    """A checkpoint split into its rows, its tables and its other values."""

    rows: Indexes
    tables: dict[str, KeyedSlice]
    values: dict[str, bytes]  # the rest, each as msgpack

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> "_Split":
        rest, pack = dict(checkpoint), msgpack.Packer().pack
        rows = unpack_array(rest.pop("rows")) if "rows" in rest else NO_KEYS
        tables = {name: to_keyed(each, rows) for name, each in rest.pop("tables", {}).items()}
        return cls(rows, tables, {name: pack(each) for name, each in rest.items()})


Compressors = tuple[Callable[[Any], bytes], Callable[[Any], bytes]]


def new_compressors() -> Compressors:
    """Return a general compressor, and a faster one for zeros, which skips entropy coding."""
    return ZstdCompressor(1, write_checksum=True).compress, ZstdCompressor(-1).compress


class CheckpointEncoder:
    """Encodes one zone's checkpoints. Discard it if a result may not have been stored."""

    def __init__(self, compressors: Compressors | None = None) -> None:
        """Encoders that are used in one thread can share `compressors`, which are large."""
        self._base: _Split | None = None
        self._compress, self._squeeze_zeros = compressors or new_compressors()
        # By the value's name. Each is created when its value first differs from the base's.
        self._compressors: dict[str, ZstdCompressor] = {}
        self._checksum = 0
        self._written_bytes = self._saves = 0  # since the base, and including it

    def encode(self, checkpoint: Checkpoint) -> EncodedCheckpoint:
        """Return a delta, with a new base if one is due.

        Deltas grow. Once one is larger than the mean size of the saves since the base (the base
        included), that mean can only rise, so the next save writes a new base.
        """
        new, base = _Split.of(checkpoint), None
        if self._base is None:
            base = self._compress(msgpack.packb(checkpoint))
            self._base, self._compressors, self._checksum = new, {}, zlib.crc32(base)
            self._written_bytes, self._saves = len(base), 0
        delta = self._compress(msgpack.packb([self._checksum, *self._changes(self._base, new)]))
        self._written_bytes, self._saves = self._written_bytes + len(delta), self._saves + 1
        if len(delta) * self._saves > self._written_bytes:
            self._base = None
        return EncodedCheckpoint(base, delta)

    def _changes(self, old: _Split, new: _Split) -> list[Any]:
        """Return the rows added or removed, the changed tables, and the other changed values.

        None marks a table or a value that has been removed.
        """
        by_row = KeyMatch(old.rows, new.rows)
        tables: dict[str, Any] = dict.fromkeys(old.tables.keys() - new.tables.keys())
        for name, table in new.tables.items() if new is not old else ():
            before = old.tables.get(name)
            match = _match_for(before, table.layout, table.keys, by_row)
            cells = match.xor(before, table.cells)
            if not (before and before.layout == table.layout and match.is_same) or cells.max():
                is_same_form = before and before.layout.form == table.layout.form
                layout = table.layout._replace(form=None) if is_same_form else table.layout
                flipped = NO_KEYS if match is by_row else match.flipped
                tables[name] = layout, _pack_keys(flipped), self._squeeze_zeros(cells.data)
        values: dict[str, Any] = dict.fromkeys(old.values.keys() - new.values.keys())
        for name, value in new.values.items():
            if value == old.values.get(name):
                continue
            if len(value) < MIN_DICTIONARY_BYTES:
                values[name] = self._squeeze_zeros(value)
            else:
                values[name] = self._compressor_for(name, old.values.get(name, b"")).compress(value)
        return [_pack_keys(by_row.flipped), tables, values]

    def _compressor_for(self, name: str, old: bytes) -> ZstdCompressor:
        """Return a compressor with `old` as its dictionary.

        The hash table is sized here, because zstd's default is too small to find matches in a large
        dictionary.
        """
        if name not in self._compressors:
            bits = max(len(old).bit_length(), 12)
            parameters = ZstdCompressionParameters.from_level(
                1, window_log=bits + 1, hash_log=bits - 3
            )
            dictionary = ZstdCompressionDict(old, DICT_TYPE_RAWCONTENT)
            dictionary.precompute_compress(compression_params=parameters)
            self._compressors[name] = ZstdCompressor(
                dict_data=dictionary, compression_params=parameters
            )
        return self._compressors[name]


def decode(base: bytes, delta: bytes) -> Checkpoint:
    """Rebuild a checkpoint. Raise `ValueError` or `ZstdError` if the base or delta is damaged."""
    decompress = ZstdDecompressor().decompress
    checksum, flipped, changed_tables, changed_values = msgpack.unpackb(decompress(delta))
    if checksum != zlib.crc32(base):
        raise ValueError("its delta is not from its base")
    old = _Split.of(msgpack.unpackb(decompress(base)))
    rows = symmetric_difference(old.rows, _unpack_keys(flipped))
    tables, values, by_row = dict(old.tables), dict(old.values), KeyMatch(old.rows, rows)
    for name, change in changed_tables.items():
        before = tables.pop(name, None)
        if change:
            layout = SliceLayout(*change[0])
            layout = layout._replace(form=layout.form or (before and before.layout.form))
            earlier = before.keys if before else NO_KEYS
            keys = (
                rows
                if layout.places is None
                else symmetric_difference(earlier, _unpack_keys(change[1]))
            )
            cells = read_cells(decompress(change[2]), layout, keys)
            cells = _match_for(before, layout, keys, by_row).xor(before, cells)
            tables[name] = KeyedSlice(layout, keys, cells)
    for name, change in changed_values.items():
        dictionary = ZstdCompressionDict(values.pop(name, b""), DICT_TYPE_RAWCONTENT)
        if change:
            values[name] = ZstdDecompressor(dictionary).decompress(change)
    return {name: msgpack.unpackb(each) for name, each in values.items()} | {
        "rows": pack_array(rows),
        "tables": {name: from_keyed(each) for name, each in tables.items()},
    }


def _match_for(
    before: KeyedSlice | None, layout: SliceLayout, keys: Indexes, by_row: KeyMatch
) -> KeyMatch:
    return by_row if layout.places is None else KeyMatch(before.keys if before else NO_KEYS, keys)


def _pack_keys(keys: Indexes) -> bytes:
    """Pack keys as the differences between neighbours, which compress better."""
    steps = keys.astype("<i8")
    steps[1:] -= keys[:-1]
    return steps.tobytes()


def _unpack_keys(packed: bytes) -> Indexes:
    return np.frombuffer(packed, "<i8").cumsum()
