"""Zeroing one row of many tables, whose names are fixed at import time."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from numba.core import cgutils, types
from numba.extending import intrinsic

from world.jit.tables import WORD, load_field


def row_zeroer(names: Sequence[str]) -> Callable[[Any, int], None]:
    """Return `zero(tables, row)`, which compiled code calls to zero a row of the named tables.

    In a `Slots` table, it zeroes every slot of the row.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (tables, row_type), (block, row) = signature.args, arguments
        row = context.cast(builder, row, row_type, types.intp)
        for name in names:
            of_type = dict(tables.fields)[name]
            value = load_field(context, builder, tables, block, name)
            array = context.make_array(of_type)(context, builder, value)
            *slots, rows = cgutils.unpack_tuple(builder, array.shape)
            with cgutils.for_range(builder, slots[0] if slots else WORD(1)) as loop:
                cell = builder.gep(array.data, [builder.add(builder.mul(loop.index, rows), row)])
                cgutils.memset(builder, cell, array.itemsize, 0)
        return context.get_dummy_value()

    def zero_row(_: Any, tables: Any, row: Any) -> Any:
        return types.none(tables, row), generate

    return cast("Callable[[Any, int], None]", intrinsic(zero_row))
