"""The typer application, where every `teem` command is registered."""

from importlib.metadata import version
from typing import Annotated

import typer

from teem.cli.commands.content.check import check
from teem.cli.commands.content.codegen import codegen
from teem.cli.commands.content.explain import explain
from teem.cli.commands.content.module import module
from teem.cli.commands.content.new import new
from teem.cli.commands.content.path import path
from teem.cli.commands.content.reference import reference
from teem.cli.commands.content.schema import schema
from teem.cli.commands.content.simulate import simulate
from teem.cli.commands.content.test import test
from teem.cli.commands.learning.census import census
from teem.cli.commands.learning.collect import collect
from teem.cli.commands.learning.evolve import evolve
from teem.cli.commands.learning.fit import fit
from teem.cli.commands.learning.train import train
from teem.cli.commands.operations.admin import app as admin_app
from teem.cli.commands.operations.backup import backup
from teem.cli.commands.operations.compile import compile_kernels
from teem.cli.commands.operations.load import load
from teem.cli.commands.operations.replay import replay
from teem.cli.commands.operations.serve import serve

app = typer.Typer(
    help="An authoritative MMO server whose NPCs think on the server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(simulate)
app.command("compile")(compile_kernels)
app.command()(serve)
app.command()(replay)
app.command()(backup)
app.command()(load)
app.command()(new)
app.command()(module)
app.command()(check)
app.command()(test)
app.command()(explain)
app.command()(codegen)
app.command()(schema)
app.command()(reference)
app.command()(path)
app.command()(collect)
app.command()(train)
app.command()(fit)
app.command()(evolve)
app.command()(census)
app.add_typer(admin_app, name="admin")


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
