"""`teem simulate`."""

from typing import Annotated

import typer

from teem.cli.support.options import AsJson, WorldArgument, print_figures, redirect_script_output


def simulate(
    world: WorldArgument,
    ticks: Annotated[int, typer.Option(envvar="TEEM_TICKS", min=0, help="How many ticks to run.")],
    seed: Annotated[
        int, typer.Option(envvar="TEEM_SEED", help="The same seed gives the same hash.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Run a world without players, at full speed."""
    from teem.cli.runners.simulate import simulate_world

    with redirect_script_output():
        result = simulate_world(world, ticks, seed)
    print_figures(result, as_json)
