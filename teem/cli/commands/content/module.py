"""`teem module`."""

import sys
from typing import Annotated

import typer


def module(
    name: Annotated[str | None, typer.Argument(help="The module to print.")] = None,
) -> None:
    """List the modules that ship with Teem, or print one to copy and change."""
    from world.parsing.diagnostics import unknown_name
    from world.parsing.files import shipped_modules

    texts = {each: file.read_text() for each, file in shipped_modules().items()}
    if name is None:
        for each, text in texts.items():
            print(f"{each:14}{text.splitlines()[0].removeprefix('# ')}")
    elif name in texts:
        print(texts[name], end="")
    else:
        sys.exit(unknown_name("module", name, texts))
