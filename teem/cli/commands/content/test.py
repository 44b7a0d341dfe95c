"""`teem test`."""

from typing import Annotated

import typer

from teem.cli.support.options import (
    AsJson,
    Seed,
    ServeOption,
    ViewerHost,
    ViewerPort,
    WorldArgument,
)


def test(
    world: WorldArgument,
    seed: Seed = 0,
    seeds: Annotated[
        int,
        typer.Option(
            envvar="TEEM_SEEDS", min=1, max=100_000, help="Play each scenario with this many seeds."
        ),
    ] = 1,
    only: Annotated[
        str,
        typer.Option("--only", "-k", envvar="TEEM_ONLY", help="Only titles that contain this."),
    ] = "",
    as_json: AsJson = False,
    serve: ServeOption = False,
    host: ViewerHost = "127.0.0.1",
    port: ViewerPort = 0,
) -> None:
    """Play a world's scenarios in simulated time. --serve opens the first that fails."""
    from teem.cli.runners.test import test_world

    if serve and as_json:
        raise typer.BadParameter("give --serve or --json, not both")
    serve_at = (host, port) if serve else None
    has_passed = test_world(world, range(seed, seed + seeds), only, as_json, serve_at)
    raise typer.Exit(0 if has_passed else 1)
