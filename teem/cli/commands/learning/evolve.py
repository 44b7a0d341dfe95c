"""`teem evolve`."""

from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import AsJson, Jobs, LearningSeed, WorldArgument, print_output


def evolve(
    world: WorldArgument,
    brain: Annotated[str, typer.Argument(help="The brain to start from.")],
    scenario: Annotated[
        str, typer.Option(help="Part of the title of a scenario with a `fitness`.")
    ] = "",
    rules: Annotated[
        bool, typer.Option("--rules", help="Change its rules and states too.")
    ] = False,
    generations: Annotated[int, typer.Option(min=1, max=10_000, help="Total generations.")] = 20,
    population: Annotated[int, typer.Option(min=4, max=1000, help="Brains per generation.")] = 24,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Seeds to score each brain on.")] = 6,
    unseen: Annotated[
        int, typer.Option(min=2, max=10_000, help="New seeds for the final score.")
    ] = 100,
    seed: LearningSeed = 0,
    out: Annotated[Path, typer.Option(help="The folder for the winner and the run.")] = Path(
        "evolved"
    ),
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Start over instead of resuming.")
    ] = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Breed a better brain for a scenario's `fitness`."""
    from teem.cli.runners.evolve import EvolveOptions, evolve_brain

    options = EvolveOptions(brain, scenario, rules, population, seeds, seed)
    print_output(
        lambda: evolve_brain(world, options, generations, unseen, out, afresh, jobs), as_json
    )
