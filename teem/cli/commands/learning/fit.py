"""`teem fit`."""

from typing import Annotated

import typer

from teem.cli.support.options import AsJson, ExamplesArgument, print_output


def fit(
    examples: ExamplesArgument,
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
    from teem.cli.runners.train import fit_threshold

    print_output(lambda: fit_threshold(examples, sense, outcome, level, target), as_json)
