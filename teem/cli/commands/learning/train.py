"""`teem train`."""

from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import (
    AsJson,
    ExamplesArgument,
    LearningSeed,
    WorldArgument,
    print_output,
)


def train(
    world: WorldArgument,
    network: Annotated[str, typer.Argument(help="The network's name, or BRAIN.NAME.")],
    examples: ExamplesArgument,
    out: Annotated[
        Path | None, typer.Option(help="The file to write. By default, the network's `weights`.")
    ] = None,
    passes: Annotated[
        int, typer.Option(min=1, max=10_000, help="The most passes over the examples.")
    ] = 300,
    seed: LearningSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Train a network on recorded decisions, and write its weights."""
    from teem.cli.runners.train import train_network

    print_output(lambda: train_network(world, network, examples, out, passes, seed), as_json)
