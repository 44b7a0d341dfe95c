"""`teem check`."""

import json
import sys

import typer

from teem.cli.support.options import AsJson, WorldArgument, redirect_script_output
from world.parsing.diagnostics import Diagnostic, WorldError


def check(world: WorldArgument, as_json: AsJson = False) -> None:
    """Load a world as `serve` would, and report all its faults."""
    from teem.cli.support.worlds import check_files

    with redirect_script_output():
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


def _as_object(fault: Diagnostic) -> dict[str, object]:
    return {
        "file": str(fault.file),
        "line": fault.line,
        "message": fault.message.removeprefix("warning: "),
    }
