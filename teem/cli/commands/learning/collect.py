"""`teem collect`."""

from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import AsJson, LearningSeed, print_output


def collect(
    source: Annotated[str, typer.Argument(help="A world, or a recording's file.")],
    name: Annotated[str, typer.Argument(help="The name of the `note` or the taught network.")],
    out: Annotated[Path, typer.Argument(help="The CSV file to write.")],
    only: Annotated[str, typer.Option(help="Only scenarios whose titles contain this.")] = "",
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help="Runs of each scenario.")] = 20,
    seed: LearningSeed = 0,
    scripts: Annotated[
        str | None, typer.Option(help="For a recording: a world whose scripts may be run.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Gather what `note` and `teach` record, from a world's scenarios or from a recording."""
    from teem.cli.runners.collect import collect_from_recording, collect_from_world

    if out.suffix.lower() != ".csv":
        raise typer.BadParameter("should end in .csv", param_hint="OUT")
    if Path(source).is_file() and Path(source).suffix != ".yaml":
        print_output(lambda: collect_from_recording(Path(source), scripts, name, out), as_json)
    else:
        print_output(
            lambda: collect_from_world(source, only, range(seed, seed + seeds), name, out), as_json
        )
