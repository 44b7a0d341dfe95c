"""Packs an array as [type, shape, bytes]. A record's type is [size, [[name, type, offset]...]]."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from world.jit import raw

PackedArray = list[Any]


def pack_array(array: NDArray[Any]) -> PackedArray:
    copy = raw(array).copy().reshape(-1).view(np.uint8)  # numpy uses huge pages; `bytes` does not
    return [pack_dtype(array.dtype), list(array.shape), copy.data]


@cache
def pack_dtype(dtype: np.dtype[Any]) -> Any:
    fields = [[name, each[0].str, each[1]] for name, each in dict(dtype.fields or {}).items()]
    return [dtype.itemsize, fields] if fields else dtype.str


def unpack_array(packed: PackedArray) -> NDArray[Any]:
    form, shape, data = packed
    return np.frombuffer(data, unpack_dtype(form)).reshape(shape)


def unpack_dtype(form: Any) -> np.dtype[Any]:
    if isinstance(form, str):
        return _number(form)
    names, types, offsets = zip(*form[1], strict=True)
    return np.dtype(
        {"names": names, "formats": [*map(_number, types)], "offsets": offsets, "itemsize": form[0]}
    )


def _number(name: str) -> np.dtype[Any]:
    if not isinstance(name, str) or np.dtype(name).kind not in "biuf":
        raise ValueError(f"a table holds only numbers, not {name!r}")
    return np.dtype(name)
