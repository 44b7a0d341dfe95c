"""What several commands take."""

import sys
from contextlib import AbstractContextManager, redirect_stdout
from typing import Annotated, Any

import typer

World = Annotated[
    str, typer.Argument(envvar="TEEM_WORLD", help="A world's folder, or a shipped world's name.")
]
AsJson = Annotated[
    bool, typer.Option("--json", envvar="TEEM_JSON", help="Print one JSON object and nothing else.")
]
Serve = Annotated[bool, typer.Option("--serve", help="Open it in the inspector, in a browser.")]
ViewerHost = Annotated[str, typer.Option("--host", help="For --serve.")]
ViewerPort = Annotated[
    int, typer.Option("--port", min=0, max=65535, help="For --serve. 0 takes any free port.")
]
Told = tuple[dict[str, Any], list[str]]  # what a command has to say, as data and as lines


def scripts_aside() -> AbstractContextManager[object]:
    """What a world's scripts print goes to standard error, so that `--json` has the output."""
    return redirect_stdout(sys.stderr)
