"""`teem replay`."""

from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import AsJson, ServeOption, ViewerHost, ViewerPort


def replay(
    file: Annotated[Path, typer.Argument(help="A recording from `teem serve --record`.")],
    tick: Annotated[
        int | None, typer.Option(min=0, help="Go to this tick instead of the last.")
    ] = None,
    explain: Annotated[
        str | None, typer.Option(help="Explain this id, kind of mob or player at that tick.")
    ] = None,
    world: Annotated[
        str | None, typer.Option(help="Show the first decision that this edited world changes.")
    ] = None,
    scripts: Annotated[
        str | None, typer.Option(help="The world whose scripts to run. By default, no scripts run.")
    ] = None,
    as_json: AsJson = False,
    serve: ServeOption = False,
    host: ViewerHost = "127.0.0.1",
    port: ViewerPort = 0,
) -> None:
    """Play a recording again, and check its state hashes; or open it in the inspector."""
    from teem.cli.runners.replay import replay_file, view_file

    if serve and (world or explain or as_json):
        raise typer.BadParameter("--serve goes only with --tick and --scripts")
    if serve:
        view_file(file, tick, scripts, host, port)
        return
    if world and explain:
        raise typer.BadParameter("give --world or --explain, not both")
    raise typer.Exit(0 if replay_file(file, tick, explain, world, scripts, as_json) else 1)
