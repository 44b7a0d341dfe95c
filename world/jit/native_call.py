"""Calling a kernel's machine code from Python, through ctypes.

In numba's convention a function takes a pointer for its result, a pointer for an exception, and
then its arguments, with tuples and tables spread out. It returns a positive status if it raised.
"""

import ctypes
import pickle
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache, partial
from typing import Any, cast, get_origin

import numpy as np

from world.jit.functions import Function
from world.jit.hints import DIMENSIONS, is_a, members_of
from world.jit.rows import Row, dtype_of
from world.jit.tables import Tables, describer

Spread = Callable[[Any], Iterable[Any]]  # turns one argument into the words that are passed


class _Exception(ctypes.Structure):
    """The start of numba's record of an exception, which is a constant in the machine code."""

    _fields_ = [("pickled", ctypes.c_void_p), ("size", ctypes.c_int32)]


class NativeFunction:
    """A kernel's machine code, whose arguments are checked against its annotations."""

    def __init__(self, kernel: Function, address: int, holds_gil: bool) -> None:
        passed = [_passed_as(hint) for hint in kernel.parameters]
        words = [word for _, each in passed for word in each]
        prototype = ctypes.PYFUNCTYPE if holds_gil else ctypes.CFUNCTYPE
        self.symbol, self.spreads = kernel.symbol, [each for each, _ in passed]
        self.native = prototype(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *words)(address)
        self.outputs, self.read_result = _outputs(kernel.result), _reader(kernel.result)
        self.exception_at: int = self.outputs.exception.offset


class NativeCall:
    """A function with its first arguments, which are checked and spread only once."""

    __slots__ = ("_function", "_kept_alive", "_spreads", "_words")

    def __init__(self, function: NativeFunction, first: tuple[Any, ...] = ()) -> None:
        self._function, self._kept_alive = function, first
        self._words = _spread_tuple(function.spreads[: len(first)], first)
        self._spreads = function.spreads[len(first) :]

    def __call__(self, *arguments: Any) -> Any:
        function, words = self._function, self._words
        if len(arguments) != len(self._spreads):
            raise TypeError(f"{function.symbol} takes {len(function.spreads)} arguments")
        if arguments:
            words = words.copy()
            for place, spread in enumerate(self._spreads):
                words += spread(arguments[place])
        out = function.outputs()
        at = ctypes.addressof(out)
        if function.native(at, at + function.exception_at, *words) > 0:
            raised = out.exception.contents
            cls, details, _ = pickle.loads(ctypes.string_at(raised.pickled, raised.size))
            raise cls(*details)
        return function.read_result(out.result)


@cache
def _passed_as(hint: Any) -> tuple[Spread, list[Any]]:
    """Return how to spread an argument, and the C type of each word."""
    if is_a(hint, Tables):
        return describer("the argument", hint), [ctypes.c_void_p]
    if get_origin(hint) in DIMENSIONS or is_a(hint, Row):
        count = 1 + DIMENSIONS.get(get_origin(hint), 0)
        return describer("the argument", hint), [ctypes.c_int64] * count
    if (members := members_of(hint)) is not None:
        passed = list(map(_passed_as, members))
        spreads, words = [each for each, _ in passed], [word for _, each in passed for word in each]
        return partial(_spread_tuple, spreads), words
    word = _c_type(hint)
    if convert := {ctypes.c_double: float, ctypes.c_float: float, ctypes.c_bool: bool}.get(word):
        return lambda value: (convert(value),), [word]
    limits = np.iinfo(word)
    return partial(_spread_integer, limits.min, limits.max), [word]


def _spread_integer(least: int, most: int, value: Any) -> tuple[int]:
    number = int(value)
    if number != value or not least <= number <= most:
        raise TypeError(f"{value!r} is not an integer from {least} to {most}")
    return (number,)


def _spread_tuple(spreads: list[Spread], value: Any) -> list[Any]:
    return [word for spread, each in zip(spreads, value, strict=True) for word in spread(each)]


@cache
def _c_type(hint: Any) -> Any:
    if hint is None:
        return ctypes.c_void_p
    if get_origin(hint) in DIMENSIONS or is_a(hint, Row | Tables):
        raise TypeError(f"a kernel cannot return {hint} to Python")
    if (members := members_of(hint)) is not None:
        return _structure([(f"m{place}", _c_type(each)) for place, each in enumerate(members)])
    return np.ctypeslib.as_ctypes_type(dtype_of(int if is_a(hint, IntEnum) else hint))


@cache
def _outputs(result: Any) -> Any:
    return _structure([("result", _c_type(result)), ("exception", ctypes.POINTER(_Exception))])


def _structure(fields: list[tuple[str, Any]]) -> Any:
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})


def _reader(hint: Any) -> Callable[[Any], Any]:
    """Return a function that turns a C result into the annotated type."""
    if (members := members_of(hint)) is not None:
        fields = [(f"m{place}", _reader(each)) for place, each in enumerate(members)]
        make = getattr(hint, "_make", tuple)
        return lambda result: make([read(getattr(result, name)) for name, read in fields])
    if is_a(hint, IntEnum):
        return cast("Callable[[Any], Any]", hint)
    return (lambda _: None) if hint is None else lambda result: result
