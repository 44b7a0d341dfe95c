"""What several commands take, and how they print."""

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
ViewerHost = Annotated[str, typer.Option("--host", help="For --serve.")]
ViewerPort = Annotated[
    int, typer.Option("--port", min=0, max=65535, help="For --serve. 0 takes any free port.")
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
CommandOutput = tuple[dict[str, Any], list[str]]  # what a command has to say, as data and as lines


def env_option(name: str, help: str, *flags: str, **more: Any) -> Any:
    """One that can also come from the variable TEEM_NAME."""
    return typer.Option(*flags, envvar=f"TEEM_{name.upper()}", help=help, **more)


def redirect_script_output() -> AbstractContextManager[object]:
    """What a world's scripts print goes to standard error, so that `--json` has the output."""
    return redirect_stdout(sys.stderr)


def print_figures(figures: dict[str, Any], as_json: bool, unlisted: Collection[str] = ()) -> None:
    """`unlisted` are in the JSON alone."""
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
