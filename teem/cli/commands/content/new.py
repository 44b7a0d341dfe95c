"""`teem new`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer


def new(
    folder: Annotated[Path, typer.Argument(help="The folder to write. It must be empty or new.")],
    art: Annotated[
        bool, typer.Option("--art", help="Start from a world with tiles, sprites and sounds.")
    ] = False,
) -> None:
    """Write a small world, with a scenario and a JSON Schema for editors."""
    from teem.tools.scaffold.starter import write_starter

    try:
        write_starter(folder, art)
    except OSError as error:
        sys.exit(f"cannot write a world in {folder}: {error.strerror}")
    print(f"Wrote a world in {folder}. Next:")
    for command in ("check", "test", "serve --watch"):
        print(f"  teem {command} {shlex.quote(str(folder))}")
