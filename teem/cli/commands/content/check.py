"""`teem check`."""

import json
import sys
from typing import Annotated

import typer

from teem.cli.support.imports import lasting_imports
from teem.cli.support.options import AsJson, WorldArgument, redirect_script_output
from world.parsing.diagnostics import Diagnostic, WorldError

Against = Annotated[
    str | None,
    typer.Option(
        metavar="DATABASE",
        help="Also report what this world would do to the saves in a SQLite file, or at a "
        "PostgreSQL URL. Nothing is changed, and a server may be using the database.",
    ),
]


def check(world: WorldArgument, against: Against = None, as_json: AsJson = False) -> None:
    """Load a world as `serve` would, and report all its errors."""
    with lasting_imports():
        from teem.cli.support.worlds import check_files

    with redirect_script_output():
        name, errors, warnings = check_files(world)
        patch = None
        if against is not None and not errors:
            with lasting_imports():
                from teem.cli.runners.check import check_against
            patch = check_against(world, against)
    if as_json:
        found = {"faults": [*map(_as_object, errors)], "warnings": [*map(_as_object, warnings)]}
        print(json.dumps(found | ({"patch": patch.as_data()} if patch else {})))
    elif errors:
        print(WorldError(*errors, *warnings), file=sys.stderr)
    else:
        for warning in warnings:
            print(warning, file=sys.stderr)
        print(f"{name}: no faults", *(patch.lines() if patch else ()), sep="\n")
    raise typer.Exit(1 if errors or (patch and patch.has_failures) else 0)


def _as_object(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "file": str(diagnostic.file),
        "line": diagnostic.line,
        "message": diagnostic.message.removeprefix("warning: "),
    }
