"""The files of compiled code: those that a wheel ships, and those in the user's cache.

A file's name is its key. It begins with a SHA-256 of its name and contents, so that what a power
cut or a bad disk has left is never run. Any file may be deleted at any time, so none has a version.
"""

import hashlib
import logging
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from world.cache_dir import cache_root

DIGEST_BYTES = 32
MAX_BYTES = 200_000_000  # about ten whole builds; past this, the least recently used files go
SHIPPED = Path(__file__).parent / "machine_code"  # only a wheel has this folder

log = logging.getLogger("teem")


def cache_folder() -> Path:
    return cache_root() / "kernels"


def read(name: str) -> bytes | None:
    """Return a file's contents, or None if it is missing or damaged."""
    if contents := _verified(SHIPPED / name):
        return contents
    if contents := _verified(file := cache_folder() / name):
        with suppress(OSError):  # the cache may be read-only
            os.utime(file)
    return contents


def write(name: str, contents: bytes, folder: Path) -> None:
    """Write to a temporary file and rename it, since other processes may be writing too."""
    folder.mkdir(parents=True, exist_ok=True)
    temporary = folder / uuid.uuid4().hex
    try:
        temporary.write_bytes(_digest(name, contents) + contents)
        temporary.replace(folder / name)
    finally:
        temporary.unlink(missing_ok=True)


def prune() -> None:
    """Keep the cache within `MAX_BYTES`, and delete anything in it that is not a file."""
    total = 0
    with suppress(FileNotFoundError):  # another process is pruning too
        for entry in sorted(os.scandir(cache_folder()), key=lambda each: -each.stat().st_mtime):
            total += entry.stat().st_size
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            elif total > MAX_BYTES:
                Path(entry).unlink()


def _verified(file: Path) -> bytes | None:
    try:
        data = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except OSError:  # such as from a bad sector
        data = b""
    if data[:DIGEST_BYTES] == _digest(file.name, contents := data[DIGEST_BYTES:]):
        return contents
    details = {"event": "cache_damaged", "file": str(file)}
    log.warning("%s is damaged, and will be compiled again", file, extra=details)
    with suppress(OSError):
        file.unlink()
    return None


def _digest(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(name.encode() + contents).digest()
