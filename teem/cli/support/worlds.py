"""Turns the WORLD argument into zone templates, or exits with an error message."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from ai.compiler.world_compiler import WorldCompiler
from server.sim.template.zone_template import ZoneTemplate, bake_world, check_world
from teem.common import engine
from teem.common.bake_progress import bake_progress_bar
from world.jit.build import BuildError
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name


def find_world(name: str) -> Path:
    try:
        return engine.find_world(name)
    except FileNotFoundError as error:
        raise typer.BadParameter(str(error), param_hint="WORLD") from None


def check_files(name: str) -> tuple[str, list[Diagnostic], list[Diagnostic]]:
    """Return the world's name, its errors and its warnings."""
    try:
        world = check_world(find_world(name)).world
    except WorldError as error:
        warnings = [each for each in error.faults if each.message.startswith("warning: ")]
        return name, [each for each in error.faults if each not in warnings], warnings
    return world.spec.name, [], WorldError(*world.findings.warnings).faults


def read_compiler(name: str) -> WorldCompiler:
    """Check a world and print its warnings. This needs no kernels."""
    with exit_on_world_errors():
        compiler = check_world(find_world(name))
    for warning in WorldError(*compiler.world.findings.warnings).faults:
        print(warning, file=sys.stderr)
    return compiler


def load_compiler(name: str) -> WorldCompiler:
    """Check a world and then load the kernels, so errors are reported before any compiling."""
    compiler = read_compiler(name)
    prepare_kernels()
    return compiler


def load_world(name: str) -> list[ZoneTemplate]:
    return bake_zones(load_compiler(name))


def bake_zones(compiler: WorldCompiler, zones: Collection[str] = ()) -> list[ZoneTemplate]:
    """Return the baked templates of the named zones, or by default of all zones."""
    for zone in zones:
        require_known("zone", zone, compiler.world.zones, "--zone")
    with exit_on_world_errors(), bake_progress_bar() as report:
        return bake_world(compiler, report=report, only=zones)


def require_known(what: str, name: str, known: Collection[str], option: str) -> str:
    if name not in known:
        raise typer.BadParameter(unknown_name(what, name, known), param_hint=option)
    return name


def prepare_kernels() -> None:
    with exit_on_build_errors():
        engine.prepare_kernels()


@contextmanager
def exit_on_build_errors() -> Iterator[None]:
    try:
        yield
    except BuildError as error:
        sys.exit(str(error))


@contextmanager
def exit_on_world_errors() -> Iterator[None]:
    try:
        yield
    except WorldError as error:
        sys.exit(str(error))
