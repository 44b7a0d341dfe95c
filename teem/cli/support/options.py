"""Options that several commands share, and helpers that print results as text or JSON."""

import json
import sys
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

WorldArgument = Annotated[
    str, typer.Argument(envvar="TEEM_WORLD", help="A world's folder, or a shipped world's name.")
]
AsJson = Annotated[
    bool, typer.Option("--json", envvar="TEEM_JSON", help="Print one JSON object and nothing else.")
]
ServeOption = Annotated[
    bool, typer.Option("--serve", help="Open it in the inspector, in a browser.")
]
ViewerHost = Annotated[str, typer.Option("--host", help="The address that --serve listens on.")]
ViewerPort = Annotated[
    int,
    typer.Option("--port", min=0, max=65535, help="The port for --serve. 0 takes any free port."),
]
Seed = Annotated[int, typer.Option(envvar="TEEM_SEED", help="The same seed plays the same way.")]
LearningSeed = Annotated[
    int, typer.Option(min=0, max=2**31, help="The same seed gives the same result.")
]
ExamplesArgument = Annotated[
    Path, typer.Argument(help="A CSV file, such as `teem collect` writes.")
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=256, help="Processes to use. By default, one for each core."),
]
CommandOutput = tuple[dict[str, Any], list[str]]  # a command's result, as JSON data and as lines


def env_option(name: str, help: str, *flags: str, **more: Any) -> Any:
    """Declare an option that can also be set by the environment variable TEEM_<NAME>."""
    return typer.Option(*flags, envvar=f"TEEM_{name.upper()}", help=help, **more)


def redirect_script_output() -> AbstractContextManager[object]:
    """Send what a world's scripts print to standard error, so that `--json` output stays valid."""
    return redirect_stdout(sys.stderr)


def print_figures(figures: dict[str, Any], as_json: bool, unlisted: Collection[str] = ()) -> None:
    """Print figures as a table or as JSON. Names in `unlisted` appear only in the JSON."""
    listed = {name: value for name, value in figures.items() if name not in unlisted}
    width = max(map(len, listed))
    lines = (f"{name:<{width}}  {_as_text(value)}" for name, value in listed.items())
    print(json.dumps(figures) if as_json else "\n".join(lines))


def print_output(work: Callable[[], CommandOutput], as_json: bool) -> None:
    try:
        with redirect_script_output():
            data, lines = work()
    except OSError as error:
        sys.exit(f"{error.filename}: cannot be written: {error.strerror}")
    print(json.dumps(data) if as_json else "\n".join(lines))


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({count})" for name, count in value.items()) or "none"
    return "unknown" if value is None else str(value)
