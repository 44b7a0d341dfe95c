"""A designer's commands."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from teem.cli.options import AsJson, Serve, ViewerHost, ViewerPort, World, scripts_aside
from world.faults import Fault, WorldError

app = typer.Typer()

Seed = Annotated[int, typer.Option(envvar="TEEM_SEED", help="The same seed plays the same way.")]


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(help="It must be empty, or not yet exist.")],
) -> None:
    """Write a small world, with a scenario and a JSON Schema for editors."""
    from teem.workshop.starter import write_starter

    try:
        write_starter(folder)
    except OSError as error:
        sys.exit(f"cannot write a world in {folder}: {error.strerror}")
    print(f"Wrote a world in {folder}. Next:")
    for command in ("check", "test", "serve --watch"):
        print(f"  teem {command} {shlex.quote(str(folder))}")


@app.command()
def check(world: World, as_json: AsJson = False) -> None:
    """Load a world as `serve` would, and report all its faults."""
    from teem.cli.worlds import check_files

    with scripts_aside():
        name, faults, warnings = check_files(world)
    if as_json:
        print(
            json.dumps(
                {
                    "faults": list(map(_as_object, faults)),
                    "warnings": list(map(_as_object, warnings)),
                }
            )
        )
    elif faults:
        print(WorldError(*faults, *warnings), file=sys.stderr)
    else:
        for warning in warnings:
            print(warning, file=sys.stderr)
        print(f"{name}: no faults")
    raise typer.Exit(1 if faults else 0)


@app.command()
def test(
    world: World,
    seed: Seed = 0,
    seeds: Annotated[
        int,
        typer.Option(
            envvar="TEEM_SEEDS", min=1, max=100_000, help="Play each with this many seeds."
        ),
    ] = 1,
    only: Annotated[
        str,
        typer.Option("--only", "-k", envvar="TEEM_ONLY", help="Those whose title contains this."),
    ] = "",
    as_json: AsJson = False,
    serve: Serve = False,
    host: ViewerHost = "127.0.0.1",
    port: ViewerPort = 0,
) -> None:
    """Play a world's scenarios in simulated time. --serve opens the first that fails."""
    from teem.cli.testing import test_world

    if serve and as_json:
        raise typer.BadParameter("give --serve or --json, not both")
    serve_at = (host, port) if serve else None
    has_passed = test_world(world, range(seed, seed + seeds), only, as_json, serve_at)
    raise typer.Exit(0 if has_passed else 1)


@app.command()
def explain(
    world: World,
    mob: Annotated[str, typer.Argument(help="A kind of mob, a trigger, or `zone`.")],
    seconds: Annotated[
        float, typer.Option(envvar="TEEM_SECONDS", min=0, max=86_400, help="How long to run first.")
    ] = 10,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Run a world without players, and say why the first mob of a kind does what it does."""
    from teem.cli.explaining import explain_mob

    with scripts_aside():
        explanation = explain_mob(world, mob, seconds, seed)
    print(json.dumps(explanation.as_dict()) if as_json else explanation)


@app.command()
def schema() -> None:
    """Print the JSON Schema of a world's files."""
    from teem.workshop.json_schema import world_schema

    print(json.dumps(world_schema(), indent=1))


@app.command()
def reference() -> None:
    """Print the reference page: every key, event, action and term."""
    from teem.workshop.reference import reference_page

    print(reference_page(), end="")


def _as_object(fault: Fault) -> dict[str, object]:
    return {
        "file": str(fault.file),
        "line": fault.line,
        "message": fault.message.removeprefix("warning: "),
    }
