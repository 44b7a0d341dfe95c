"""What compiled code can call that is not written in Python.

Each is plain data here. `world.jit.compiler.calls` generates its code.
"""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from world.jit.functions import Function

# What `call_python` can call. Its address is `ctypes.cast(function, ctypes.c_void_p).value`.
PythonFunction = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_int64)


class Intrinsic:
    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only compiled code can call {self!r}")


@dataclass(frozen=True)
class Prefetch(Intrinsic):
    """`prefetch(record)` starts to load a record into the CPU's cache, and does not wait.

    Without it, a loop that works on one row in ten would stall on each of that row's tables.
    """


@dataclass(frozen=True)
class CallPython(Intrinsic):
    """`call_python(address, first, second)` calls a `PythonFunction`, which must not raise."""


@dataclass(frozen=True)
class WriteBytes(Intrinsic):
    """`write_bytes(descriptor, address, size)` is the C library's `write`."""


@dataclass(frozen=True)
class RowZeroer(Intrinsic):
    """`zero(tables, row)` zeroes a row of the named tables, and in `Slots` every slot of it."""

    tables: tuple[str, ...]


class Switch(Intrinsic):
    """A jump table: `switch(number, *arguments)` is `cases[number](*arguments)`.

    It dispatches actions and terms without a chain of `if`s that repeats their declarations. The
    cases are kernels with one signature.
    """

    def __init__(self, cases: Sequence[Callable[..., Any]]) -> None:
        given: Sequence[object] = cases
        self.cases = [each for each in given if isinstance(each, Function) and each.is_kernel]
        if len(self.cases) < len(cases):
            raise TypeError("each case of a switch must be a kernel")


prefetch: Callable[[object], None] = Prefetch()
call_python: Callable[[int, int, int], float] = CallPython()
write_bytes: Callable[[int, int, int], int] = WriteBytes()
