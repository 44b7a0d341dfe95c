"""Turns the MAP argument into a `NavigatorConfig`, or exits with an error message."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from teem.tools.path.navigator import MAX_RADIUS
from teem.tools.path.setup import NavigatorConfig
from world.content.loader import MAIN_FILE, read_world
from world.content.specs.routing import RoutingSpec
from world.core.routing_methods import ROUTING_METHODS
from world.core.size_classes import size_class_for
from world.maps import Map, MapSpec, load_map
from world.maps.loader import SUFFIXES
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name
from world.parsing.schema import Spec
from world.parsing.validation import validate


def open_map(
    name: str,
    zone: str | None,
    radius: float,
    reading: dict[str, object],
    routing: dict[str, object],
    doors: dict[str, bool],
    methods: Sequence[str],
) -> tuple[NavigatorConfig, str]:
    """Return the navigator settings for a map, and the map's default pathfinding method.

    `reading` has keys of `MapSpec`, and `routing` has keys of `RoutingSpec`.
    """
    if not 0 <= radius <= MAX_RADIUS:
        raise typer.BadParameter(f"should be from 0 to {MAX_RADIUS}", param_hint="--radius")
    for method in methods:
        if method not in ROUTING_METHODS:
            raise typer.BadParameter(
                unknown_name("method", method, ROUTING_METHODS), param_hint="--method"
            )
    _check_options(MapSpec, {"file": "any", **reading})
    _check_options(RoutingSpec, routing)

    found, usual = _find(name, zone, reading)
    for warning in found.warnings:
        print(warning, file=sys.stderr)
    chosen = usual.model_copy(update=routing)
    try:
        radius = size_class_for(radius, chosen.sizes)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--radius") from None
    for door, is_open in doors.items():
        if door not in found.features.doors:
            problem = unknown_name("door", door, found.features.doors)
            raise typer.BadParameter(problem, param_hint="--open" if is_open else "--shut")
    if "waypoints" in (methods or [chosen.method]) and not found.features.lines:
        raise typer.BadParameter("this map has no `waypoints`", param_hint="--method")
    return NavigatorConfig(found, radius, chosen.outline, chosen.cell, doors), chosen.method


@contextmanager
def exit_on_map_errors(as_json: bool) -> Iterator[None]:
    try:
        yield
    except WorldError as error:
        if as_json:
            print(json.dumps({"faults": str(error).splitlines()}))
        sys.exit(str(error))


def _check_options(model: type[Spec], options: dict[str, object]) -> None:
    try:
        validate(model, options, lambda _, text: Diagnostic(Path(), None, text))
    except WorldError as error:
        raise typer.BadParameter("; ".join(each.message for each in error.faults)) from None


def _find(name: str, zone: str | None, reading: dict[str, object]) -> tuple[Map, RoutingSpec]:
    file = Path(name)
    if file.name != MAIN_FILE and file.is_file():
        if zone is not None:
            raise typer.BadParameter("a map file has no zones", param_hint="--zone")
        return load_map(file, **reading), RoutingSpec()
    if file.suffix.lower() in SUFFIXES and not file.exists():
        raise typer.BadParameter(f"there is no file {name!r}", param_hint="MAP")
    return _zone_of(name, zone, reading)


def _zone_of(name: str, zone: str | None, reading: dict[str, object]) -> tuple[Map, RoutingSpec]:
    # Imported late because it loads the whole engine, which a map file does not need.
    from teem.common.engine import find_world

    try:
        folder = find_world(name)
    except FileNotFoundError as error:
        raise typer.BadParameter(str(error), param_hint="MAP") from None
    if reading:
        problem = "is for a map file; a world sets it under `map:`"
        raise typer.BadParameter(problem, param_hint=f"--{next(iter(reading))}")
    world = read_world(folder)
    world.findings.raise_any()
    if zone is not None and zone not in world.zones:
        raise typer.BadParameter(unknown_name("zone", zone, world.zones), param_hint="--zone")
    zone_def = world.zones[zone or next(iter(world.zones))]
    return zone_def.map, zone_def.routing_in(world.spec)
