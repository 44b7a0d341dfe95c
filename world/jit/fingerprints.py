"""What each function's code depends on, and the cache keys that follow from that.

A key is a hash of values, never of files: the function's bytecode, the constants that it names, its
callees' signatures, and the layout of the tables that it reads. So it misses no edit, wherever the
edited code lives, and an edit to a comment or to an unrelated function changes no key.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any, get_origin

import numpy as np

from world.jit.functions import Function, as_function
from world.jit.hints import DIMENSIONS, cell_of, fields_of, is_a, is_concrete, members_of
from world.jit.intrinsics import Intrinsic, RowZeroer, Switch
from world.jit.rows import dtype_of
from world.jit.tables import Tables
from world.jit.target import CHECKS_BOUNDS, target


class Fingerprint:
    """One function's dependencies. Those of a generic callee count as the caller's own."""

    def __init__(self, function: Function) -> None:
        self.callees: dict[Function, None] = {}
        self.cases: dict[Function, None] = {}  # the kernels that it calls through a `Switch`
        self._names: set[str] = set()  # of globals and of attributes
        self._tables: set[Any] = set()
        facts = _toolchain(), self._function(function), self._layouts()
        self.key = hashlib.sha256(repr(facts).encode()).hexdigest()

    def _function(self, function: Function) -> Any:
        python = function.python
        code, scope = python.__code__, python.__globals__
        self._names.update(code.co_names)
        named = [(name, scope[name]) for name in code.co_names if name in scope]
        return (
            self._declaration(function),
            function.is_inlined,
            (code.co_code, code.co_names),
            [None if each is python.__doc__ else _constant(each) for each in code.co_consts],
            [(name, self._value(value, code.co_names)) for name, value in named],
            [self._value(cell.cell_contents, code.co_names) for cell in python.__closure__ or ()],
        )

    def _declaration(self, function: Function) -> str:
        text, tables = _declaration(function)
        self._tables.update(tables)
        return text

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        if function := as_function(value):
            if function.is_generic:
                return self._function(function)
            self.callees[function] = None
            return self._declaration(function)
        if isinstance(value, Switch):
            self.cases.update(dict.fromkeys(value.cases))
            return list(map(self._declaration, value.cases))
        if isinstance(value, RowZeroer):
            self._names.update(value.tables)
        if isinstance(value, ModuleType) or is_a(value, Enum):
            members = vars(value) if isinstance(value, ModuleType) else value.__members__
            return value.__name__, [
                (name, self._value(members[name], tuple(n for n in names if n != name)))
                for name in names
                if name in members
            ]
        return _constant(value)

    def _layouts(self) -> Any:
        """Describe the fields that the function can reach and has a name for."""
        found, pending = {}, list(self._tables)
        while pending:
            tables = pending.pop()
            hints, offsets = fields_of(tables), tables.block_layout()
            for name in self._names.intersection(hints):
                if (field := (_name(tables), name)) not in found:
                    found[field] = offsets[name], _type(hints[name])
                    pending += _tables_in(hints[name])
        return sorted(found.items())


fingerprint: Callable[[Function], Fingerprint] = cache(Fingerprint)


@cache
def parts_of(kernel: Function) -> list[Function]:
    """Return the kernel, and then the helpers that are copied into its machine code."""
    parts, seen = [kernel], {kernel}
    for part in parts:
        for callee in fingerprint(part).callees:
            if not callee.is_kernel and callee not in seen:
                seen.add(callee)
                parts.append(callee)
    return parts


def reachable_from(kernels: Iterable[Function], skips_cases: bool = False) -> list[Function]:
    """Return the kernels and all those that they can call, perhaps except through a `Switch`."""
    found = dict.fromkeys(kernels)
    pending = list(found)
    while pending:
        for part in map(fingerprint, parts_of(pending.pop())):
            for callee in part.callees if skips_cases else part.callees | part.cases:
                if callee.is_kernel and callee not in found:
                    found[callee] = None
                    pending.append(callee)
    return list(found)


def bitcode_name(function: Function) -> str:
    return f"{fingerprint(function).key[:32]}.bc"


@cache
def machine_code_name(kernel: Function) -> str:
    facts = target(), [fingerprint(each).key for each in parts_of(kernel)]
    return f"{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}.o"


@cache
def _toolchain() -> str:
    """Return a hash of the compiler: Python, numba, LLVM, this package and their settings."""
    versions = sys.implementation.cache_tag, version("numba"), version("llvmlite")
    digest = hashlib.sha256(repr((versions, target().triple, CHECKS_BOUNDS)).encode())
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


@cache
def _declaration(function: Function) -> tuple[str, list[type[Tables]]]:
    """Return what a caller knows of the function, and the `Tables` in its signature."""
    hints = [*function.parameters, function.result]
    types = [_type(each) if is_concrete(each) else "" for each in hints]
    tables = [each for hint in hints for each in _tables_in(hint)]
    return f"{function.symbol} {function.is_kernel} {types}", tables


@cache
def _tables_in(hint: Any) -> list[type[Tables]]:
    if is_a(hint, Tables):
        return [hint]
    return [each for member in members_of(hint) or () for each in _tables_in(member)]


@cache
def _type(hint: Any) -> str:
    """Describe an annotation. A `Tables` is only named, since `_layouts` has its fields."""
    if hint is None or hint is ...:
        return repr(hint)
    if is_a(hint, Tables | Enum):
        return _name(hint)
    if (members := members_of(hint)) is not None:
        return repr((getattr(hint, "_fields", ()), list(map(_type, members))))
    layout = DIMENSIONS.get(get_origin(hint)), dtype_of(cell_of(hint)).descr
    return hashlib.sha256(repr(layout).encode()).hexdigest()[:32]


def _constant(value: Any) -> Any:
    """Describe a value that numba would build into the code."""
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), list(map(_constant, value))
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.descr, value.shape, value.tobytes()
    if value is None or isinstance(value, int | float | complex | str | bytes | Enum | Intrinsic):
        return repr(value)
    if is_a(value, tuple):
        return _type(value)
    # What is left is a library's function, or a global that only shares an attribute's name.
    return type(value).__name__, getattr(value, "__module__", ""), getattr(value, "__name__", "")


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
