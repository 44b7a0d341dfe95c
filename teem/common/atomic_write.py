"""Atomic writes for the files that commands produce."""

from pathlib import Path


def write_atomically(file: Path, data: bytes) -> None:
    """Write a file so that an interruption leaves the old or the new contents, never a part."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.new")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
