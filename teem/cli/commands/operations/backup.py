"""`teem backup`."""

from pathlib import Path
from typing import Annotated

import typer


def backup(
    database: Annotated[Path, typer.Argument(help="A SQLite file, such as teem-data/meadow.db.")],
    copy: Annotated[Path, typer.Argument(help="The file to write. It must not exist yet.")],
) -> None:
    """Copy a SQLite database safely, even while a server uses it."""
    from teem.cli.support.databases import back_up

    back_up(database, copy)
    print(f"Wrote {copy}")
