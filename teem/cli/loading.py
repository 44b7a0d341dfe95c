"""`teem load`: the run, with its progress on standard error."""

import math
import sys

import typer
import uvloop
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from teem.cli.process import allow_many_connections
from teem.load.run import LoadRun

LOG_EVERY = 5  # updates, where standard error is not a terminal


def load_server(
    url: str, players: int, seconds: float, steer: bool, reconnect: bool
) -> dict[str, object]:
    try:
        parse_uri(url)
    except (InvalidURI, ValueError):
        raise typer.BadParameter(
            "should be like ws://127.0.0.1:8765/ws", param_hint="URL"
        ) from None
    if math.isnan(seconds):
        raise typer.BadParameter("should be a number", param_hint="--seconds")
    allow_many_connections()
    console, updates = Console(stderr=True), 0
    columns = BarColumn(20), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("joining", total=1)

        def show(share: float, line: str) -> None:
            nonlocal updates
            bar.update(task, completed=share, description=line)
            if not console.is_terminal and updates % LOG_EVERY == 0:
                print(line, file=sys.stderr, flush=True)
            updates += 1

        return uvloop.run(LoadRun(url, players, seconds, steer, reconnect).run(show))
