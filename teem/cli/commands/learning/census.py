"""`teem census`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import AsJson, Jobs, LearningSeed, WorldArgument, print_output


def census(
    world: WorldArgument,
    seconds: Annotated[
        float, typer.Option(min=1, max=604_800, help="Simulated time to run for.")
    ] = 3600,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many runs.")] = 1,
    seed: LearningSeed = 0,
    zone: Annotated[
        str | None, typer.Option(help="The zone to run. By default, the first.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="A PNG file to write.")] = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Run a zone without players, and report its populations and their traits."""
    from teem.cli.runners.census import run_census

    if math.isnan(seconds):
        raise typer.BadParameter("should be a number", param_hint="--seconds")
    if plot and plot.suffix.lower() != ".png":
        raise typer.BadParameter("should end in .png", param_hint="--plot")
    print_output(
        lambda: run_census(world, zone, seconds, range(seed, seed + seeds), plot, jobs), as_json
    )
