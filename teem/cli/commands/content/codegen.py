"""`teem codegen`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.options import WorldArgument, redirect_script_output


class Language(StrEnum):
    typescript = "typescript"
    gdscript = "gdscript"
    python = "python"


_SUFFIXES = {".ts": Language.typescript, ".gd": Language.gdscript, ".py": Language.python}


def codegen(
    world: WorldArgument,
    language: Annotated[
        Language | None,
        typer.Option("--language", "--lang", help="By default, that of --out, or TypeScript."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The file to write, instead of printing.")
    ] = None,
) -> None:
    """Write types for a world's commands, variables, messages and items, for its clients."""
    from teem.cli.support.worlds import read_compiler
    from teem.tools.client_types import gdscript, python, typescript
    from teem.tools.client_types.interface import read_interface

    if (
        language := language or (_SUFFIXES.get(out.suffix) if out else Language.typescript)
    ) is None:
        raise typer.BadParameter("should end in .ts, .gd or .py", param_hint="--out")
    with redirect_script_output():
        interface = read_interface(read_compiler(world))
    text = {
        Language.typescript: typescript.write_typescript,
        Language.gdscript: gdscript.write_gdscript,
        Language.python: python.write_python,
    }[language](interface)
    if out is None:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        if out.exists() and b"`teem codegen` writes" not in out.read_bytes()[:1000]:
            sys.exit(f"{out} was not written by teem codegen; remove it, or name another file")
        out.write_text(text, "utf-8")
    except OSError as error:
        sys.exit(f"cannot write {out}: {error.strerror}")
