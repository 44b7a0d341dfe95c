"""Writing what a command has made."""

from pathlib import Path


def write_atomically(file: Path, data: bytes) -> None:
    """An interruption leaves the old file or the new one, and never part of either."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.new")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
