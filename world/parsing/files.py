"""Reading a world's files, from disk or from a stored copy of them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from world.parsing.diagnostics import Diagnostic, WorldError

MAX_FILE_BYTES = 16_000_000
MODULES_FOLDER = Path(__file__).resolve().parent.parent / "modules"


class _ReadContext(NamedTuple):
    read: dict[str, bytes]
    stored: Mapping[str, bytes] | None


_read_context: ContextVar[_ReadContext | None] = ContextVar("reading", default=None)


@contextmanager
def track_reads(stored: Mapping[str, bytes] | None = None) -> Iterator[dict[str, bytes]]:
    """Yield a dict that collects every file read in the block, by absolute path.

    If `stored` is given, files are read from it and never from disk.
    """
    token = _read_context.set(context := _ReadContext({}, stored))
    try:
        yield context.read
    finally:
        _read_context.reset(token)


def is_file(file: Path) -> bool:
    context = _read_context.get()
    return (
        file.is_file()
        if context is None or context.stored is None
        else _key(file) in context.stored
    )


def is_stored_copy() -> bool:
    """Return whether a stored copy is being read. It passed the checks of the Teem that stored
    it.
    """
    context = _read_context.get()
    return context is not None and context.stored is not None


def files_in(folder: Path, suffix: str) -> list[Path]:
    context = _read_context.get()
    if context is None or context.stored is None:
        return sorted(each for each in folder.glob(f"*{suffix}") if each.is_file())
    stored = (Path(each) for each in context.stored if each.endswith(suffix))
    return sorted(each for each in stored if str(each.parent) == _key(folder))


def shipped_modules() -> dict[str, Path]:
    return {each.stem: each for each in sorted(MODULES_FOLDER.glob("*.yaml"))}


def read_file(file: Path) -> bytes:
    context = _read_context.get() or _ReadContext({}, None)
    data = _from_disk(file) if context.stored is None else context.stored.get(_key(file))
    if data is None:
        raise WorldError(Diagnostic(file, None, "is not among the files that were kept"))
    if len(data) > MAX_FILE_BYTES:
        raise WorldError(Diagnostic(file, None, f"is larger than {MAX_FILE_BYTES:,} bytes"))
    context.read[_key(file)] = data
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
    """Return the absolute path. Symlinks are not followed: they may change before a copy is
    read.

    A shipped module goes by its name alone, since Teem may be installed elsewhere by then.
    """
    is_module = file.parent == MODULES_FOLDER
    return f"module {file.name}" if is_module else os.path.normpath(file.absolute())
