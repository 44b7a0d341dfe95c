"""Reading a world's files: from the disk, or from a copy of them that was kept."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from world.parsing.diagnostics import Diagnostic, WorldError

MAX_FILE_BYTES = 16_000_000


class _ReadContext(NamedTuple):
    read: dict[str, bytes]
    kept: Mapping[str, bytes] | None


_read_context: ContextVar[_ReadContext | None] = ContextVar("reading", default=None)


@contextmanager
def track_reads(kept: Mapping[str, bytes] | None = None) -> Iterator[dict[str, bytes]]:
    """Gives all that is read within, by absolute path. With `kept`, the disk is never read."""
    token = _read_context.set(now := _ReadContext({}, kept))
    try:
        yield now.read
    finally:
        _read_context.reset(token)


def is_file(file: Path) -> bool:
    now = _read_context.get()
    return file.is_file() if now is None or now.kept is None else _key(file) in now.kept


def is_stored_copy() -> bool:
    """Whether a copy is being read. It passed the checks of the version that kept it."""
    now = _read_context.get()
    return now is not None and now.kept is not None


def files_in(folder: Path, suffix: str) -> list[Path]:
    now = _read_context.get()
    if now is None or now.kept is None:
        return sorted(each for each in folder.glob(f"*{suffix}") if each.is_file())
    kept = (Path(each) for each in now.kept if each.endswith(suffix))
    return sorted(each for each in kept if str(each.parent) == _key(folder))


def read_file(file: Path) -> bytes:
    now = _read_context.get() or _ReadContext({}, None)
    data = _from_disk(file) if now.kept is None else now.kept.get(_key(file))
    if data is None:
        raise WorldError(Diagnostic(file, None, "is not among the files that were kept"))
    if len(data) > MAX_FILE_BYTES:
        raise WorldError(Diagnostic(file, None, f"is larger than {MAX_FILE_BYTES:,} bytes"))
    now.read[_key(file)] = data
    return data


def read_json(file: Path) -> Any:
    data = read_file(file)
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise WorldError(Diagnostic(file, error.lineno, f"is not JSON: {error.msg}")) from None
    except (ValueError, RecursionError) as error:
        raise WorldError(Diagnostic(file, None, f"is not JSON: {error}")) from None


def _from_disk(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WorldError(Diagnostic(file, None, f"cannot be read: {error.strerror}")) from None


def _key(file: Path) -> str:
    """Links are not followed, since they may have changed by the time that a copy is read."""
    return os.path.normpath(file.absolute())
