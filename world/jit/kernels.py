"""The decorators that compile functions, and the keys under which their machine code is cached."""

import hashlib
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, get_args, get_type_hints

import numba
from numba.core import config
from numba.extending import register_jitable

from world.cache_dir import cache_root
from world.jit.code_cache import CacheFile, KernelCache
from world.jit.linker import KernelLink
from world.jit.parallel_build import run_in_processes
from world.jit.tables import numba_type

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Reference counting is off because nothing allocates. fastmath is off for determinism.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from|import) ([\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_kernels: list["Kernel[..., Any]"] = []


def compiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let compiled code call this function. Called from Python, it runs as plain Python."""
    register_jitable(**OPTIONS, no_cpython_wrapper=True)(function)
    return function


def inlined(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Like `compiled`, but always inlined. Use it on a hot path that LLVM would judge too large."""
    register_jitable(**OPTIONS, no_cpython_wrapper=True, forceinline=True)(function)
    return function


class Kernel(Generic[Parameters, Result]):
    """A function that is compiled once, on first use, for the types in its annotations."""

    def __init__(self, function: Callable[Parameters, Result], nogil: bool = False) -> None:
        self._function, self._nogil = function, nogil
        _kernels.append(self)
        self._link = KernelLink(f"{function.__module__}.{function.__name__}")

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return self.machine_code(*args, **kwargs)

    @cached_property
    def cache_folder(self) -> Path:
        """The kernel's cache folder, named by a hash of its sources, versions and flags.

        numba's own key misses an edit to a callee in another file, and the bounds-check flag.
        """
        module = self._function.__module__
        flags = [vars(config)[name] for name in ("BOUNDSCHECK", "CPU_NAME")]
        key = hashlib.sha256(f"{numba.__version__} {sys.version} {flags}".encode())
        key.update(source_digest(module) + source_digest(__name__))
        name = f"{module}.{self._function.__name__}-{key.hexdigest()[:16]}"
        return cache_root() / "kernels" / name

    @cached_property
    def machine_code(self) -> Callable[Parameters, Result]:
        """The compiled function. Every kernel that it might call is built first."""
        module = self._function.__module__
        for each in _kernels:
            other = each._function.__module__
            if other == module or not _source_files(module).isdisjoint(_module_files(other)):
                each.build()
        return self._built

    def build(self) -> None:
        _ = self._built

    @cached_property
    def _numba_type_(self) -> Any:
        return self._link.callable_as(self._signature)

    @cached_property
    def _signature(self) -> Any:
        hints = get_type_hints(self._function, include_extras=True)
        result = hints.pop("return")
        return _result_type(result)(*map(numba_type, hints.values()))

    @cached_property
    def _built(self) -> Callable[Parameters, Result]:
        # Fail if the folder is not writable: numba would silently use another, maybe stale.
        self.cache_folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self.cache_folder).close()
        dispatcher: Any = numba.njit(**OPTIONS, nogil=self._nogil)(self._function)
        settings = vars(config)
        previous_folder, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(self.cache_folder)
        try:
            dispatcher._cache = KernelCache(self._function, CacheFile(self.cache_folder))
        finally:
            settings["CACHE_DIR"] = previous_folder
        dispatcher.compile(self._signature)
        dispatcher.disable_compile()
        self._link.point_at(dispatcher)
        return dispatcher  # type: ignore[no-any-return]


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Let Python and compiled code call this function as machine code.

    Unlike a `compiled` function, a kernel is never copied into its callers. It can therefore call
    itself, and a large function with many callers compiles much faster as a kernel.
    """
    return Kernel(function)


def long_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Like `kernel`, but releases the GIL, so that baking during a reload delays no tick."""
    return Kernel(function, nogil=True)


def load_kernels(before_compiling: Callable[[], None]) -> None:
    """Load or compile every imported kernel, so that no tick waits for the compiler."""
    missing = [each for each in _kernels if not CacheFile(each.cache_folder).read()]
    if missing:
        before_compiling()
        run_in_processes([each.build for each in missing])
    for each in _kernels:
        each.build()


@cache
def source_digest(module: str) -> bytes:
    """Return a hash of the module's source and of everything that it imports from Teem."""
    return hashlib.sha256(b"".join(map(_file_digest, sorted(_source_files(module))))).digest()


def _result_type(hint: Any) -> Any:
    if members := get_args(hint):
        return numba.types.Tuple([numba_type(each) for each in members])
    return numba.types.none if hint is type(None) else numba_type(hint)


@cache
def _source_files(module: str) -> set[Path]:
    """Return the module's file, and every Teem file that it imports, directly or indirectly."""
    found: set[Path] = set()
    pending = list(_module_files(module))
    while pending:
        source = pending.pop()
        if source not in found:
            found.add(source)
            pending += _imported_by(source)
    return found


@cache
def _file_digest(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()


@cache
def _module_files(module: str) -> list[Path]:
    stem = _SOURCE_ROOT.joinpath(*module.split("."))
    ours = module.partition(".")[0] in ("protocol", "world", "ai", "server")
    return [f for f in (stem.with_suffix(".py"), stem / "__init__.py") if ours and f.is_file()]


@cache
def _imported_by(source: Path) -> list[Path]:
    modules = []
    for module, names in _IMPORT.findall(source.read_bytes()):
        modules += [module, *(module + b"." + name for name in re.findall(rb"\w+", names))]
    return [file for module in modules for file in _module_files(module.decode())]
