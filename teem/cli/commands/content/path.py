"""The options of `teem path`, and which of them go together."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from teem.cli.support.options import AsJson, env_option


def _option(name: str, text: str, metavar: str) -> Any:
    return env_option(name, text, f"--{name}", metavar=metavar)


def path(
    name: Annotated[
        str,
        typer.Argument(
            envvar="TEEM_MAP", metavar="MAP", help="A map file, a world's folder or a shipped name."
        ),
    ],
    start: Annotated[str | None, _option("from", "The start.", "X,Y")] = None,
    goal: Annotated[str | None, _option("to", "The goal.", "X,Y")] = None,
    radius: Annotated[float, _option("radius", "The body's radius.", "R")] = 0,
    methods: Annotated[
        list[str] | None, _option("method", "Such as astar. Repeat it with --queries.", "M")
    ] = None,
    picture: Annotated[Path | None, _option("picture", "Draw the route here.", "OUT.png")] = None,
    queries: Annotated[
        Path | None, _option("queries", "Compare methods on lines of `sx sy gx gy`.", "FILE")
    ] = None,
    zone: Annotated[
        str | None, _option("zone", "A world's zone. By default, its first.", "NAME")
    ] = None,
    outline: Annotated[str | None, _option("outline", "octagon or hexagon.", "SHAPE")] = None,
    cell: Annotated[float | None, _option("cell", "The side of a grid's squares.", "SIDE")] = None,
    scale: Annotated[float | None, _option("scale", "Map units per tile or pixel.", "N")] = None,
    simplify: Annotated[
        float | None, _option("simplify", "How far obstacles may grow to lose corners.", "UNITS")
    ] = None,
    blocking: Annotated[
        list[str] | None, _option("blocking", "What blocks in a Tiled map. Repeatable.", "NAME")
    ] = None,
    opened: Annotated[
        list[str] | None, _option("open", "Open this door. Repeatable.", "DOOR")
    ] = None,
    shut: Annotated[
        list[str] | None, _option("shut", "Shut this door. Repeatable.", "DOOR")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find and draw a route on a map, or compare pathfinding methods on many routes."""
    if queries and (start or goal or picture):
        raise typer.BadParameter("--queries does not go with --from, --to or --picture")
    if not queries and (start is None or goal is None):
        raise typer.BadParameter("give both --from X,Y and --to X,Y, or else --queries FILE")
    if not queries and len(methods or ()) > 1:
        raise typer.BadParameter("only --queries takes more than one", param_hint="--method")
    if picture and picture.suffix.lower() != ".png":
        raise typer.BadParameter("its name should end in .png", param_hint="--picture")
    if both := sorted(set(opened or ()) & set(shut or ())):
        raise typer.BadParameter(f"{both[0]!r} is given to both --open and --shut")
    ends = [] if queries else [_point(start, "--from"), _point(goal, "--to")]

    from teem.cli.runners.path import show_comparison, show_route
    from teem.cli.support.maps import exit_on_map_errors, open_map

    with exit_on_map_errors(as_json):
        setup, default_method = open_map(
            name,
            zone,
            radius,
            _without_none(scale=scale, simplify=simplify, blocking=blocking or None),
            _without_none(outline=outline, cell=cell),
            dict.fromkeys(opened or (), True) | dict.fromkeys(shut or (), False),
            methods or [],
        )
        if queries:
            grid = (scale or 1) if name.lower().endswith(".map") else None
            is_done = show_comparison(setup, methods or setup.methods, queries, grid, as_json)
        else:
            is_done = show_route(
                setup, methods[0] if methods else default_method, ends, picture, as_json
            )
    raise typer.Exit(0 if is_done else 1)


def _without_none(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}


def _point(text: str | None, option: str) -> tuple[float, float]:
    try:
        x, y = map(float, str(text).split(","))
    except ValueError:
        x = y = math.nan
    if not (math.isfinite(x) and math.isfinite(y)):
        raise typer.BadParameter(f"{text!r} is not two numbers, as in 3,-4.5", param_hint=option)
    return x, y
