"""`teem check`."""

import json
import sys

import typer

from teem.cli.support.imports import lasting_imports
from teem.cli.support.options import AsJson, WorldArgument, redirect_script_output
from world.parsing.diagnostics import Diagnostic, WorldError


def check(world: WorldArgument, as_json: AsJson = False) -> None:
    """Load a world as `serve` would, and report all its errors."""
    with lasting_imports():
        from teem.cli.support.worlds import check_files

    with redirect_script_output():
        name, errors, warnings = check_files(world)
    if as_json:
        print(
            json.dumps(
                {
                    "faults": list(map(_as_object, errors)),
                    "warnings": list(map(_as_object, warnings)),
                }
            )
        )
    elif errors:
        print(WorldError(*errors, *warnings), file=sys.stderr)
    else:
        for warning in warnings:
            print(warning, file=sys.stderr)
        print(f"{name}: no faults")
    raise typer.Exit(1 if errors else 0)


def _as_object(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "file": str(diagnostic.file),
        "line": diagnostic.line,
        "message": diagnostic.message.removeprefix("warning: "),
    }
