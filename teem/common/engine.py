"""The setup that the command line and `Simulation` share: finding a world and loading kernels."""

import os
from pathlib import Path

import server.replication.replicator  # noqa: F401 (kernels register on import; these two complete the set)
from teem.common.compile_progress import compile_progress_bar
from teem.shadowing import INSTALL_ROOT
from world.content.loader import MAIN_FILE
from world.jit import load_kernels

SHIPPED = INSTALL_ROOT / "maps"


def find_world(name: str | os.PathLike[str]) -> Path:
    """Return a world's folder, given the folder, its `world.yaml` or a shipped world's name."""
    path = Path(name)
    shipped = sorted(file.parent.name for file in SHIPPED.glob(f"*/{MAIN_FILE}"))
    if path.name == MAIN_FILE and path.is_file():
        return path.parent
    if (path / MAIN_FILE).is_file():
        return path
    if name in shipped:
        return SHIPPED / name
    problem = f"has no {MAIN_FILE}" if path.is_dir() else "is not a folder"
    raise FileNotFoundError(
        f"{str(name)!r} {problem}, and the shipped worlds are: {', '.join(shipped)}"
    )


def prepare_kernels() -> None:
    """Load the compiled kernels, and show progress if they have to be compiled first."""
    with compile_progress_bar() as report:
        load_kernels(report)
