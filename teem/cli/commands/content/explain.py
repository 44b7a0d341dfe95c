"""`teem explain`."""

import json
from typing import Annotated

import typer

from teem.cli.support.options import AsJson, Seed, WorldArgument, redirect_script_output


def explain(
    world: WorldArgument,
    mob: Annotated[str, typer.Argument(help="A kind of mob, a trigger, or `zone`.")],
    seconds: Annotated[
        float, typer.Option(envvar="TEEM_SECONDS", min=0, max=86_400, help="How long to run first.")
    ] = 10,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Run a world without players, and say why the first mob of a kind does what it does."""
    from teem.cli.runners.explain import explain_mob

    with redirect_script_output():
        explanation = explain_mob(world, mob, seconds, seed)
    print(json.dumps(explanation.as_dict()) if as_json else explanation)
