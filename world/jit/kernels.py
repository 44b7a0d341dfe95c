"""Kernels, which are the functions that have machine code of their own, and their loading."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Generic

from world.jit import code_cache
from world.jit.build import BuildError, CompileProgress, build
from world.jit.fingerprints import machine_code_name, reachable_from
from world.jit.functions import Function, Parameters, Result
from world.jit.linker import Linker
from world.jit.native_call import NativeCall, NativeFunction

_kernels: list[Function] = []
_linking = threading.RLock()
_MISFIT = "this install's machine code is for another Python, numba or CPU, so it is not used"

log = logging.getLogger("teem")


class Kernel(Function, Generic[Parameters, Result]):
    """A function that runs as machine code. Its first call loads it, if nothing else has."""

    is_kernel = True

    def __init__(
        self, python: Callable[Parameters, Result], holds_gil: bool = True, result: Any = None
    ) -> None:
        """`result` replaces the annotated result, so that the cases of a `Switch` can agree."""
        super().__init__(python)
        self._holds_gil = holds_gil
        if result:
            self.result = result
        if self.is_generic:
            raise TypeError(f"each annotation of the kernel {self.symbol} must be one exact type")
        _kernels.append(self)

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return self._call(*args, **kwargs)

    def bind(self, *first: Any) -> Callable[..., Result]:
        """Like `functools.partial`, for a call that is made in every tick. It saves the time to
        check those arguments again."""
        return NativeCall(self._native, first)

    @cached_property
    def _call(self) -> Callable[..., Result]:
        return NativeCall(self._native)

    @cached_property
    def _native(self) -> NativeFunction:
        if not _is_loaded(self):
            _load(reachable_from([self]))
        return NativeFunction(self, _linker().address_of(self), self._holds_gil)


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Let Python and compiled code call this function as machine code.

    Unlike a `compiled` function, a kernel is never copied into its callers. It can therefore call
    itself, and an edit to its body recompiles nothing else.
    """
    return Kernel(function)


def long_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Like `kernel`, but releases the GIL, so that baking during a reload delays no tick."""
    return Kernel(function, holds_gil=False)


def _unreported(share: float) -> None:
    pass


def load_kernels(report: CompileProgress = _unreported, unused: Collection[Any] = ()) -> bool:
    """Load every imported kernel, so that no tick waits for the compiler. Return if all are loaded.

    `unused` lists cases of a `Switch` that are not expected to run. If they have to be compiled,
    they and the kernels that only they call are left out, until something does call them.
    """
    if all(_is_loaded(each) or code_cache.read(machine_code_name(each)) for each in unused):
        _load(_kernels, report)
        return True
    # A kernel that an unused case calls is left out too, unless a needed kernel also calls it.
    optional = set(reachable_from(unused, skips_cases=True))
    needed = [each for each in _kernels if each not in optional]
    _load(reachable_from(needed, skips_cases=True), report)
    return False


def export_machine_code(folder: Path) -> None:
    """Copy the machine code of every imported kernel to a folder, for a wheel to ship."""
    for each, code in _machine_code(_kernels, _unreported).items():
        code_cache.write(machine_code_name(each), code, folder)


@cache
def _linker() -> Linker:
    return Linker(_load_late)


def _is_loaded(kernel: Function) -> bool:
    with _linking:
        return _linker().address_of(kernel) != 0


def _load(kernels: Iterable[Function], report: CompileProgress = _unreported) -> None:
    """Load the kernels. Other threads can call those that are loaded, while this one compiles."""
    found = _machine_code([each for each in kernels if not _is_loaded(each)], report)
    with _linking:
        for each in _kernels:
            _linker().declare(each)
        if wanted := {each: code for each, code in found.items() if not _is_loaded(each)}:
            _linker().load(wanted)


def _machine_code(kernels: list[Function], report: CompileProgress) -> dict[Function, bytes]:
    """Return each kernel's object file. Those that are not cached are compiled."""
    found = _read_cached(kernels)
    if missing := [each for each in kernels if each not in found]:
        if code_cache.SHIPPED.is_dir() and not found:
            log.warning(_MISFIT, extra={"event": "machine_code_unused"})
        build(missing, report)
        found |= _read_cached(missing)
    if len(found) < len(kernels):
        raise BuildError("compiled code went from the cache as soon as it was written")
    return found


def _read_cached(kernels: list[Function]) -> dict[Function, bytes]:
    return {each: code for each in kernels if (code := code_cache.read(machine_code_name(each)))}


def _load_late(case: Function) -> None:
    """Load a case that machine code is about to call. If that fails, the caller raises."""
    try:
        _load(reachable_from([case], skips_cases=True), partial(_log_wait, case))
    except Exception as error:  # nothing can be raised through machine code
        log.error("cannot load %s: %s", case.symbol, error, extra={"event": "failed"})


def _log_wait(case: Function, share: float) -> None:
    if not share:
        log.info("waiting for %s to compile", case.symbol, extra={"event": "compiling_late"})
