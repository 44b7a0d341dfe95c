"""The CPU's prefetch instruction, for compiled code."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

LINE_BYTES = 64
_READ, _INTO_ALL_CACHES, _DATA = 0, 3, 1  # the arguments of `llvm.prefetch`


def prefetch(record: object) -> None:
    """Start loading a record into the CPU cache. This changes nothing, and does not wait.

    Without it, a loop that works on one row in ten would stall on each of that row's tables.
    """


def _type_of_prefetch(_: Any) -> Any:
    return lambda record: types.none if isinstance(record, types.Record) else None


def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start, int32 = builder.bitcast(arguments[0], cgutils.voidptr_t), ir.IntType(32)
    form = ir.FunctionType(ir.VoidType(), [start.type, int32, int32, int32])
    fetch = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
    size = signature.args[0].size
    for offset in (*range(0, size - 1, LINE_BYTES), size - 1):
        line = builder.gep(start, [int32(offset)])
        builder.call(fetch, [line, *map(int32, (_READ, _INTO_ALL_CACHES, _DATA))])
    return context.get_dummy_value()


type_callable(prefetch)(_type_of_prefetch)
lower_builtin(prefetch, types.Record)(_prefetch)
