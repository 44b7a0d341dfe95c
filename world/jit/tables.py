"""`Tables`: named arrays that compiled code receives as one pointer.

numba copies a tuple of arrays, and counts references to each, at every call. So a `Tables` writes
its arrays' addresses and shapes into one block of words, which compiled code reads:

    Table       address, length
    Slots       address, slots, rows
    Row         address
    Tables      address of its block
    tuple of    address of a list of blocks, length

The Python object keeps the arrays alive, and is frozen so that the block cannot go stale.
"""

import ctypes
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, dataclass_transform, get_args, get_origin

import numpy as np

from world.jit.hints import DIMENSIONS, cell_of, fields_of, is_a
from world.jit.rows import dtype_of


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Tables:
    """Annotate fields as `Table`, `Slots`, a `Row`, another `Tables`, or a tuple of `Tables`."""

    def __init_subclass__(cls) -> None:
        if len(cls.__bases__) > 1:  # a base's block must be the start of its subclass's
            raise TypeError(f"{cls.__name__} can have only one base")
        dataclass(cls, frozen=True, kw_only=True, eq=False, repr=False)

    def __post_init__(self) -> None:
        words: list[int] = []
        lists = []
        cls: type = type(self)
        for name, nested, describe in _describers(cls):
            value = getattr(self, name)
            if nested:
                lists.append(np.array([address_of(name, nested, each) for each in value], np.int64))
                words += [lists[-1].ctypes.data, len(value)]
            else:
                words += describe(value)
        vars(self).update(_block=np.array(words, np.int64), _lists=lists)
        vars(self)["_address"] = vars(self)["_block"].ctypes.data

    @property
    def address(self) -> int:
        address: int = self._address  # type: ignore[attr-defined]
        return address

    def __reduce__(self) -> Any:
        raise TypeError("a copy of Tables would point at the original's arrays; take a snapshot")

    @classmethod
    @cache
    def block_layout(cls) -> dict[str, int]:
        """Return where each field starts in the block, in words."""
        offsets, offset = {}, 0
        for name, hint in fields_of(cls).items():
            offsets[name] = offset
            offset += 1 + (1 if get_origin(hint) is tuple else DIMENSIONS.get(get_origin(hint), 0))
        return offsets

    @classmethod
    def layout(cls) -> str:
        """Describe the names and types of the fields that `own_bytes` returns."""
        return repr(
            [
                (name, DIMENSIONS.get(get_origin(hint), 0), dtype_of(cell_of(hint)).descr)
                for name, hint in fields_of(cls).items()
                if not is_a(hint, Tables) and get_origin(hint) is not tuple
            ]
        )

    def arrays(self, prefix: str = "") -> dict[str, Any]:
        """Return every array, including nested ones, by dotted name. Tuples are not supported."""
        found: dict[str, Any] = {}
        for name in fields_of(type(self)):
            value, key = getattr(self, name), prefix + name
            found |= value.arrays(f"{key}.") if isinstance(value, Tables) else {key: value}
        return found

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str = "") -> Self:
        fields = {}
        for name, hint in fields_of(cls).items():
            if not get_args(hint) and issubclass(hint, Tables):
                fields[name] = hint.from_arrays(arrays, f"{prefix}{name}.")
            else:
                array = np.asarray(arrays[prefix + name]).view(
                    dtype_of((get_args(hint) or [hint])[0])
                )
                fields[name] = (array.view(np.recarray) if array.dtype.names else array)[()]
        return cls(**fields)

    def own_bytes(self) -> dict[str, memoryview]:
        """Return a writable view of the memory of each field that is not a nested `Tables`."""
        fields = {name: getattr(self, name) for name in fields_of(type(self))}
        return {
            name: np.asarray(value).reshape(-1).view(np.uint8).data
            for name, value in fields.items()
            if not isinstance(value, Tables | tuple)
        }


def address_of(name: str, hint: type[Tables], value: Any) -> int:
    if not isinstance(value, hint):
        raise TypeError(f"{name} is not a {hint.__name__}")
    return value.address


Describe = Callable[[Any], tuple[int, ...]]


@cache
def _describers(cls: type) -> list[tuple[str, Any, Describe]]:
    """Return each field's name, its members' class if it is a tuple, and its `describer`."""
    return [
        (name, get_args(hint)[0], tuple)
        if get_origin(hint) is tuple
        else (name, None, describer(name, hint))
        for name, hint in fields_of(cls).items()
    ]


def describer(name: str, hint: Any) -> Describe:
    """Return a function that gives the address and shape of a `Tables`, a table or a record, which
    must fit the annotation."""
    if is_a(hint, Tables):
        return lambda value: (address_of(name, hint, value),)
    dimensions, dtype = DIMENSIONS.get(get_origin(hint), 0), dtype_of(cell_of(hint))

    def describe(value: Any) -> tuple[int, ...]:
        array = np.asarray(value)  # for a record, this is a zero-dimensional view
        is_own_memory = isinstance(
            value, (np.ndarray, np.void)
        )  # a list's copy would soon be freed
        flags = array.flags
        if not (
            is_own_memory
            and flags.c_contiguous
            and array.ndim == dimensions
            and array.dtype == dtype
        ):
            raise TypeError(f"{name} is not a contiguous {hint}")
        if flags.writeable and array.size:  # this way takes a third of the time
            return ctypes.addressof(ctypes.c_char.from_buffer(array.data)), *array.shape
        return array.ctypes.data, *array.shape

    return describe
