"""The `teem` command, gathered from the modules that declare its parts."""

from importlib.metadata import version
from typing import Annotated

import typer

from teem.cli import admin, load, operating, path, teaching, workshop
from teem.cli.options import AsJson, World, print_figures, scripts_aside

app = typer.Typer(
    help="An authoritative MMO server whose NPCs think on the server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(operating.app)
app.add_typer(load.app)
app.add_typer(admin.app, name="admin")
app.add_typer(workshop.app)
app.add_typer(path.app)
app.add_typer(teaching.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"teem {version('teem')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def simulate(
    world: World,
    ticks: Annotated[int, typer.Option(envvar="TEEM_TICKS", min=0, help="How many ticks to run.")],
    seed: Annotated[
        int, typer.Option(envvar="TEEM_SEED", help="The same seed gives the same hash.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Run a world without players, at full speed."""
    from teem.cli.simulating import simulate_world

    with scripts_aside():
        result = simulate_world(world, ticks, seed)
    print_figures(result, as_json)


@app.command("compile")
def compile_kernels() -> None:
    """Compile the engine now, so that no later start has to."""
    import server.app  # noqa: F401 (its kernels register as they are imported)
    import teem.navigator
    import teem.simulation  # noqa: F401
    from teem.cli.worlds import ready_kernels

    ready_kernels()
