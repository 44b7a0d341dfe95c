"""What the command line and `Simulation` both do before they can run a world."""

import os
import sys
from pathlib import Path

import server.replication.replicator  # noqa: F401 (kernels register on import; these two complete the set)
from teem.shadowing import INSTALL_ROOT
from world.content.loader import MAIN_FILE
from world.jit import load_kernels

SHIPPED = INSTALL_ROOT / "maps"


def find_world(name: str | os.PathLike[str]) -> Path:
    """A folder, its `world.yaml`, or the name of a shipped world."""
    given = Path(name)
    shipped = sorted(file.parent.name for file in SHIPPED.glob(f"*/{MAIN_FILE}"))
    if given.name == MAIN_FILE and given.is_file():
        return given.parent
    if (given / MAIN_FILE).is_file():
        return given
    if name in shipped:
        return SHIPPED / name
    problem = f"has no {MAIN_FILE}" if given.is_dir() else "is not a folder"
    raise FileNotFoundError(
        f"{str(name)!r} {problem}, and the shipped worlds are: {', '.join(shipped)}"
    )


def prepare_kernels() -> None:
    notice = "Compiling the engine. This takes a minute or two, and is needed only once."
    load_kernels(lambda: print(notice, file=sys.stderr, flush=True))
