"""The two decorators for compiled code, and the cache of its machine code."""

import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

import numba
import platformdirs
from numba.core import config
from numba.extending import register_jitable

from world.compiled.tables import numba_type

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# No reference counts, which nothing needs where nothing allocates. No fastmath, for determinism.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from|import) ([\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_kernels: list["Kernel[..., Any]"] = []


def compiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let compiled code call this function. Called from Python, it runs as plain Python."""
    register_jitable(**OPTIONS, no_cpython_wrapper=True)(function)
    return function


class Kernel(Generic[Parameters, Result]):
    """A way into compiled code, built on first use for the types that it is annotated with."""

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        self._function = function

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return self.machine_code(*args, **kwargs)

    @cached_property
    def cache_folder(self) -> Path:
        """numba's own key misses an edit to a callee in another file, and the bounds-check flag."""
        module = self._function.__module__
        flags = [vars(config)[name] for name in ("BOUNDSCHECK", "CPU_NAME")]
        key = hashlib.sha256(f"{numba.__version__} {sys.version} {_SOURCE_ROOT} {flags}".encode())
        for source in sorted(_sources_behind(module)):
            key.update(source.read_bytes())
        root = os.environ.get("TEEM_CACHE_DIR") or platformdirs.user_cache_dir("teem")
        return Path(root, "kernels", f"{module}.{self._function.__name__}-{key.hexdigest()[:16]}")

    @cached_property
    def machine_code(self) -> Callable[Parameters, Result]:
        hints = get_type_hints(self._function, include_extras=True)
        signature = tuple(numba_type(hint) for name, hint in hints.items() if name != "return")
        # Given a folder that it cannot write, numba would quietly use one that may be stale.
        self.cache_folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self.cache_folder).close()
        settings = vars(config)
        others_folder, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(self.cache_folder)
        try:
            build: Any = numba.njit([signature], cache=True, **OPTIONS)
            return build(self._function)  # type: ignore[no-any-return]
        finally:
            settings["CACHE_DIR"] = others_folder


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Let Python call this function as machine code. Compiled code cannot call a kernel."""
    made = Kernel(function)
    _kernels.append(made)
    return made


def load_kernels(before_compiling: Callable[[], None]) -> None:
    """Make every imported kernel ready, so that no tick waits for the compiler."""
    if not all(any(each.cache_folder.glob("*/*.nbc")) for each in _kernels):
        before_compiling()
    for each in _kernels:
        _ = each.machine_code


def _sources_behind(module: str) -> set[Path]:
    """The module's file, and those of all that it imports from Teem, however indirectly."""
    found: set[Path] = set()
    pending = _files_of(module)
    while pending:
        source = pending.pop()
        if source not in found:
            found.add(source)
            pending += _imported_by(source)
    return found


def _files_of(module: str) -> list[Path]:
    stem = _SOURCE_ROOT.joinpath(*module.split("."))
    ours = module.partition(".")[0] in ("protocol", "world", "ai", "server")
    return [f for f in (stem.with_suffix(".py"), stem / "__init__.py") if ours and f.is_file()]


@cache
def _imported_by(source: Path) -> list[Path]:
    modules = []
    for module, names in _IMPORT.findall(source.read_bytes()):
        modules += [module, *(module + b"." + name for name in re.findall(rb"\w+", names))]
    return [file for module in modules for file in _files_of(module.decode())]
