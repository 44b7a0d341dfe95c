"""From a WORLD on the command line to blueprints, or to a message and an exit."""

import sys
from pathlib import Path

import typer

from server.step.blueprint import Blueprint, bake_world, check_world
from teem.shadowing import INSTALL_ROOT
from world.compiled import load_kernels
from world.content.loading import MAIN_FILE
from world.faults import WorldError

SHIPPED = INSTALL_ROOT / "maps"


def find_world(name: str) -> Path:
    given = Path(name)
    shipped = sorted(file.parent.name for file in SHIPPED.glob(f"*/{MAIN_FILE}"))
    if given.name == MAIN_FILE and given.is_file():
        return given.parent
    if (given / MAIN_FILE).is_file():
        return given
    if name in shipped:
        return SHIPPED / name
    problem = f"has no {MAIN_FILE}" if given.is_dir() else "is not a folder"
    raise typer.BadParameter(
        f"{name!r} {problem}, and the shipped worlds are: {', '.join(shipped)}", param_hint="WORLD"
    )


def load_world(name: str, for_running: bool = True) -> list[Blueprint]:
    """Faults are reported before anything is compiled."""
    try:
        checked = check_world(find_world(name))
        if for_running:
            ready_kernels()
        return bake_world(*checked)
    except WorldError as error:
        sys.exit(str(error))


def ready_kernels() -> None:
    notice = "Compiling the engine. This takes about a minute, and is needed only once."
    try:
        load_kernels(lambda: print(notice, file=sys.stderr, flush=True))
    except OSError as error:
        sys.exit(f"cannot keep compiled code: {error}. Set TEEM_CACHE_DIR to a writable folder.")
