"""Records and tables of them: numpy arrays at run time, typed classes to mypy."""

import math
import mmap
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_type_hints, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Int32 = Annotated[int, np.int32]
Byte = Annotated[int, np.uint8]
Float32 = Annotated[float, np.float32]

HUGE_PAGE_BYTES = 2 * 1024 * 1024
ARENA_BYTES = 1024 * 1024
CACHE_LINE_BYTES = 64

Cell = TypeVar("Cell")

_arena = ContextVar["_Arena | None"]("arena", default=None)


class Row:
    """A record's layout. Annotate its fields as float, int, bool, `Int32`, `Byte` or `Float32`."""


class Table(Protocol[Cell]):
    """A one-dimensional array. Python code may also take a slice, or a whole column by name."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Cell]: ...
    @overload
    def __getitem__(self, index: int, /) -> Cell: ...
    @overload
    def __getitem__(self, index: str | slice, /) -> NDArray[Any]: ...
    @overload
    def __setitem__(self, index: int, value: Cell, /) -> None: ...
    @overload
    def __setitem__(self, index: str | slice, value: object, /) -> None: ...


class Slots(Protocol[Cell]):
    """A short list for each row of another table, indexed `[slot, row]`; `len` counts the slots.

    The slot comes first so that the lists' heads lie together in memory, and the deep slots that
    few rows use are never paged in.
    """

    def __len__(self) -> int: ...
    def __getitem__(self, index: tuple[int, int], /) -> Cell: ...
    def __setitem__(self, index: tuple[int, int], value: Cell, /) -> None: ...


@cache
def dtype_of(cell: Any) -> np.dtype[Any]:
    """Return the numpy dtype of a `Row` class or of a scalar annotation."""
    if not get_args(cell) and issubclass(cell, Row):
        fields = get_type_hints(cell, include_extras=True)
        if hidden := [name for name in fields if hasattr(np.record, name)]:
            raise TypeError(f"in Python, numpy's own attributes would hide the fields {hidden}")
        return np.dtype([(name, dtype_of(hint)) for name, hint in fields.items()], align=True)
    scalars: list[type | np.dtype[Any]] = [
        each for each in get_args(cell) or [cell] if isinstance(each, type | np.dtype)
    ]
    return np.dtype(scalars[-1])


class _Arena:
    """Hands out zeroed memory from anonymous mappings, whose pages cost nothing until written."""

    def __init__(self) -> None:
        self._block, self._used = self._map(ARENA_BYTES), 0

    def array(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
        size = dtype.itemsize * math.prod(shape)
        if size > ARENA_BYTES // 2:
            return np.ndarray(shape, dtype, self._map(size))
        if self._used + size > ARENA_BYTES:
            self._block, self._used = self._map(ARENA_BYTES), 0
        start, self._used = self._used, self._used + size + -size % CACHE_LINE_BYTES
        return np.ndarray(shape, dtype, self._block, start)

    @staticmethod
    def _map(size: int) -> mmap.mmap:
        block = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        if sys.platform == "linux":
            with suppress(OSError):  # the kernel has no huge pages
                block.madvise(mmap.MADV_NOHUGEPAGE)
        return block


@contextmanager
def sparse_tables() -> Iterator[None]:
    """Make the tables created in this context use memory only for the small pages they touch.

    This suits a zone that is small or nearly empty.
    """
    token = _arena.set(_arena.get() or _Arena())
    try:
        yield
    finally:
        _arena.reset(token)


def _zeros(cell: Any, shape: tuple[int, ...]) -> Any:
    """Allocate a zeroed array, aligning a large one to a huge page.

    numpy asks the system for huge pages for any block of 4 MB or more. They avoid most TLB misses
    in loops over a crowd, and the alignment keeps records within cache lines.
    """
    dtype = dtype_of(cell)
    size = dtype.itemsize * math.prod(shape)
    if arena := _arena.get():
        array = arena.array(shape, dtype)
    elif size < HUGE_PAGE_BYTES // 2:
        array = np.zeros(shape, dtype)
    else:
        block = np.zeros(size + 2 * HUGE_PAGE_BYTES, np.uint8)
        array = np.ndarray(shape, dtype, block, -block.ctypes.data % HUGE_PAGE_BYTES)
    return array.view(np.recarray) if array.dtype.names else array


def new_table(cell: type[Cell], length: int) -> Table[Cell]:
    return cast("Table[Cell]", _zeros(cell, (length,)))


def table_from(cell: type[Cell], values: ArrayLike) -> Table[Cell]:
    """Return a table with a copy of the values, which are numbers or records of type `cell`."""
    table = new_table(cell, np.size(values))
    table[:] = values
    return table


def run_starts(owners: NDArray[Any], count: int) -> Table[Int32]:
    """For a table sorted by owner, return where each owner's rows begin, and where the last end."""
    return table_from(Int32, np.append(0, np.cumsum(np.bincount(owners, minlength=count))))


def new_slots(cell: type[Cell], slots: int, rows: int) -> Slots[Cell]:
    return cast("Slots[Cell]", _zeros(cell, (slots, rows)))


def new_row(cell: type[Cell], **values: float) -> Cell:
    row = new_table(cell, 1)[0]
    for name, value in values.items():
        setattr(row, name, value)
    return row


def int_field(record: object, name: str) -> "memoryview[int]":
    """Return a live view of an integer field, to index with 0. Python code that reads the field in
    every tick uses this, which is thirty times as fast as numpy's attribute."""
    return np.asarray(record)[name].reshape(1).data


def raw(table: object) -> NDArray[np.void]:
    """View a table as opaque records, so that a copy is fast and includes the fields' padding."""
    array = np.asarray(table)
    return array.view((np.void, array.dtype.itemsize))
