"""The commands that teach and evolve brains, and their options."""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from teem.cli.options import AsJson, Told, World, scripts_aside

app = typer.Typer()

Examples = Annotated[Path, typer.Argument(help="A CSV file, such as `teem collect` writes.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=256, help="Processes to use. By default, one for each core."),
]


@app.command()
def collect(
    source: Annotated[str, typer.Argument(help="A world, or a recording's file.")],
    name: Annotated[str, typer.Argument(help="Of the `note`, or of the network that is taught.")],
    out: Annotated[Path, typer.Argument(help="The CSV file to write.")],
    only: Annotated[str, typer.Option(help="Only scenarios whose titles contain this.")] = "",
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help="How often to play each.")] = 20,
    seed: Seed = 0,
    scripts: Annotated[
        str | None, typer.Option(help="For a recording: a world whose scripts may be run.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Gather what `note` and `teach` record, from a world's scenarios or from a recording."""
    from teem.cli.collecting import collect_from_recording, collect_from_world

    if out.suffix.lower() != ".csv":
        raise typer.BadParameter("should end in .csv", param_hint="OUT")
    if Path(source).is_file() and Path(source).suffix != ".yaml":
        _tell(lambda: collect_from_recording(Path(source), scripts, name, out), as_json)
    else:
        _tell(
            lambda: collect_from_world(source, only, range(seed, seed + seeds), name, out), as_json
        )


@app.command()
def train(
    world: World,
    network: Annotated[str, typer.Argument(help="Its name, or BRAIN.NAME.")],
    examples: Examples,
    out: Annotated[Path | None, typer.Option(help="In place of the network's `weights`.")] = None,
    passes: Annotated[
        int, typer.Option(min=1, max=10_000, help="At most, over the examples.")
    ] = 300,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train a network on recorded decisions, and write its weights."""
    from teem.cli.training import train_network

    _tell(lambda: train_network(world, network, examples, out, passes, seed), as_json)


@app.command()
def fit(
    examples: Examples,
    sense: Annotated[str, typer.Argument(help="The column that the threshold is on.")],
    outcome: Annotated[str, typer.Argument(help="The column that it predicts, or COLUMN=TEXT.")],
    level: Annotated[
        float | None, typer.Option(help="Fit a line, and find where the outcome reaches this.")
    ] = None,
    target: Annotated[
        tuple[str, str] | None,
        typer.Option("--set", metavar="WORLD BRAIN.PARAM", help="Write it into that brain's file."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit a threshold to examples, by classification or by regression."""
    from teem.cli.training import fit_threshold

    _tell(lambda: fit_threshold(examples, sense, outcome, level, target), as_json)


@app.command()
def evolve(
    world: World,
    brain: Annotated[str, typer.Argument(help="The brain to start from.")],
    scenario: Annotated[str, typer.Option(help="Part of the title of one with a `fitness`.")] = "",
    rules: Annotated[
        bool, typer.Option("--rules", help="Change its rules and states too.")
    ] = False,
    generations: Annotated[int, typer.Option(min=1, max=10_000, help="In all.")] = 20,
    population: Annotated[int, typer.Option(min=4, max=1000, help="Brains in each.")] = 24,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="That each is played on.")] = 6,
    unseen: Annotated[int, typer.Option(min=2, max=10_000, help="Seeds for the report.")] = 100,
    seed: Seed = 0,
    out: Annotated[Path, typer.Option(help="The folder for the winner and the run.")] = Path(
        "evolved"
    ),
    afresh: Annotated[bool, typer.Option("--afresh", help="Do not resume the run there.")] = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Breed a better brain for a scenario's `fitness`."""
    from teem.cli.evolving import Options, evolve_brain

    options = Options(brain, scenario, rules, population, seeds, seed)
    _tell(lambda: evolve_brain(world, options, generations, unseen, out, afresh, jobs), as_json)


@app.command()
def census(
    world: World,
    seconds: Annotated[float, typer.Option(min=1, max=604_800, help="Of simulated time.")] = 3600,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many runs.")] = 1,
    seed: Seed = 0,
    zone: Annotated[str | None, typer.Option(help="By default, the first.")] = None,
    plot: Annotated[Path | None, typer.Option(help="A PNG file to write.")] = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Run a zone without players, and follow its populations and their traits."""
    from teem.cli.counting import census_of

    if math.isnan(seconds):
        raise typer.BadParameter("should be a number", param_hint="--seconds")
    if plot and plot.suffix.lower() != ".png":
        raise typer.BadParameter("should end in .png", param_hint="--plot")
    _tell(lambda: census_of(world, zone, seconds, range(seed, seed + seeds), plot, jobs), as_json)


def _tell(work: Callable[[], Told], as_json: bool) -> None:
    try:
        with scripts_aside():
            data, lines = work()
    except OSError as error:
        sys.exit(f"{error.filename}: cannot be written: {error.strerror}")
    print(json.dumps(data) if as_json else "\n".join(lines))
