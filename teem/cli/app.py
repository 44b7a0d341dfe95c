"""The commands and their options, with `workshop`, `path`, `teaching`, `operating` and `admin`."""

import json
from importlib.metadata import version
from typing import Annotated

import typer

from teem.cli import admin, operating, path, teaching, workshop
from teem.cli.options import AsJson, World, scripts_aside

app = typer.Typer(
    help="An authoritative MMO server whose NPCs think on the server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(operating.app)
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
    print(json.dumps(result) if as_json else _as_lines(result))


@app.command()
def load(
    url: Annotated[str, typer.Argument(envvar="TEEM_URL", help="Such as ws://127.0.0.1:8765/ws.")],
    players: Annotated[
        int, typer.Option(envvar="TEEM_PLAYERS", min=1, max=10_000, help="How many join.")
    ] = 100,
    seconds: Annotated[
        float,
        typer.Option(
            envvar="TEEM_SECONDS",
            min=0.5,
            max=86_400,
            help="How long to measure, once all have joined.",
        ),
    ] = 30,
    steer: Annotated[
        bool,
        typer.Option(
            "--steer",
            envvar="TEEM_STEER",
            help="Steer ten times a second, in place of walking and fighting.",
        ),
    ] = False,
    reconnect: Annotated[
        bool,
        typer.Option(
            "--reconnect", envvar="TEEM_RECONNECT", help="Come back after a lost connection."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Load a server with simulated players, and report how it served them."""
    from teem.cli.loading import load_server

    result = load_server(url, players, seconds, steer, reconnect)
    print(json.dumps(result) if as_json else _as_lines(result))
    raise typer.Exit(1 if result["errors"] or result["desyncs"] else 0)


@app.command("compile")
def compile_kernels() -> None:
    """Compile the engine now, so that no later start has to."""
    import server.app  # noqa: F401 (its kernels register as they are imported)
    import teem.navigator
    import teem.simulation  # noqa: F401
    from teem.cli.worlds import ready_kernels

    ready_kernels()


def _as_lines(result: dict[str, object]) -> str:
    width = max(map(len, result))
    return "\n".join(f"{name:<{width}}  {_as_text(value)}" for name, value in result.items())


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({count})" for name, count in value.items()) or "none"
    return "unknown" if value is None else str(value)
