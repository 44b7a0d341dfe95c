"""The disk cache of baked tables. Each file is named by a hash of all its inputs.

A file is a zip of numpy arrays, whose checksums are tested as it is read. A file that is damaged,
or is not what its name says, is baked again. The hash covers the code that bakes, so the files need
no version number, and any of them may be deleted at any time.
"""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from zipfile import ZipFile

import numpy as np
import shapely

from world.cache_dir import cache_root
from world.jit import Tables
from world.source_digest import source_digest

MAX_BYTES = 2_000_000_000  # past this, the least recently used files are deleted
MIN_VERTICES_TO_CACHE = 200  # a smaller map bakes as fast as it would load

Baked = TypeVar("Baked", bound=Tables)


def load_or_bake(table_type: type[Baked], inputs: object, bake: Callable[[], Baked]) -> Baked:
    """Load tables from the cache, or bake and store them.

    `repr(inputs)` must identify them, together with the source that the module of `bake` imports.
    """
    code = source_digest(bake.__module__), shapely.geos_version, np.__version__
    key = hashlib.sha256(repr((table_type.__name__, inputs, code)).encode()).hexdigest()
    file = cache_root() / "charts" / f"{key}.npz"
    with suppress(Exception), ZipFile(file) as archive:  # a damaged file can raise anything
        # Read each array whole: numpy would trust a damaged shape, and never reach the checksum.
        arrays = {Path(n).stem: np.load(BytesIO(archive.read(n))) for n in archive.namelist()}
        if arrays["key"] == key:
            found = table_type.from_arrays(arrays)
            with suppress(OSError):
                file.touch()
            return found
    baked = bake()
    with suppress(OSError):  # with a full or read-only disk, the next start bakes again
        _write(file, key, baked)
        _evict_oldest(file.parent)
    return baked


def _write(file: Path, key: str, baked: Tables) -> None:
    """Write to a temporary file and rename it, since several processes may bake the same data."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        np.savez(Path(folder, file.name), allow_pickle=False, key=key, **baked.arrays())
        Path(folder, file.name).replace(file)


def _evict_oldest(folder: Path) -> None:
    files = sorted(
        ((each.stat(), each) for each in folder.glob("*.npz")), key=lambda each: -each[0].st_mtime
    )
    total = 0
    for status, file in files:
        total += status.st_size
        if total > MAX_BYTES:
            file.unlink()
