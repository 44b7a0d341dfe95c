"""The default database path, and SQLite backups."""

import hashlib
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import platformdirs

DATA_FOLDER = "teem-data"


def default_database(world: Path) -> Path:
    """Return a world's database path, outside its folder, which is copied, shared and watched."""
    world, folder = world.resolve(), Path(DATA_FOLDER).resolve()
    if not folder.is_relative_to(world):
        return folder / f"{world.name}.db"
    mark = hashlib.sha256(bytes(world)).hexdigest()[:8]
    return platformdirs.user_data_path("teem") / f"{world.name}-{mark}.db"


def back_up(source: Path, target: Path) -> None:
    """Write a consistent copy of a database, even while a server is using it."""
    try:
        target.touch(0o600, exist_ok=False)
    except OSError as error:
        sys.exit(f"cannot write {target}: {error.strerror}")
    try:
        with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as database:
            database.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error as error:
        target.unlink()
        sys.exit(f"cannot back up {source}: {error}")
