"""A hash of the source that a module depends on, for results that are kept between runs."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGES = "protocol", "world", "ai", "server", "teem"  # a test compares this with the wheel's

_ROOT = Path(__file__).parents[1]
# Parsing each file would take ten times as long.
_IMPORT = re.compile(rb"^ *(?:from|import) ([\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


@cache
def source_digest(module: str) -> bytes:
    """Return a hash of the module's source and of everything that it imports from Teem."""
    sources: dict[Path, bytes] = {}
    pending = list(_files_of(module))
    while pending:
        file = pending.pop()
        if file not in sources:
            sources[file] = file.read_bytes()
            pending += _imported_by(sources[file])
    return hashlib.sha256(b"\0".join(sources[file] for file in sorted(sources))).digest()


@cache
def _files_of(module: str) -> list[Path]:
    if module.partition(".")[0] not in PACKAGES:
        return []
    stem = _ROOT.joinpath(*module.split("."))
    return [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]


def _imported_by(source: bytes) -> list[Path]:
    modules = []
    for module, names in _IMPORT.findall(source):
        modules += [module, *(module + b"." + name for name in re.findall(rb"\w+", names))]
    return [file for module in modules for file in _files_of(module.decode())]
