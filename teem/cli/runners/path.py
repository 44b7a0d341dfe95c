"""Runs `teem path`. Each `show_` function returns whether it found an answer."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from teem.common.compile_progress import compile_progress_bar
from teem.tools.path.comparison import MethodComparison, compare, format_table
from teem.tools.path.navigator import Point
from teem.tools.path.picture import draw_picture
from teem.tools.path.queries import read_queries
from teem.tools.path.setup import NavigatorConfig
from world.jit import load_kernels
from world.jit.build import BuildError

MAX_LINES_NAMED = 5


def show_route(
    setup: NavigatorConfig, method: str, ends: Sequence[Point], picture: Path | None, as_json: bool
) -> bool:
    _prepare_kernels()
    navigator, route, problem = setup.navigator(method), None, "the two ends are not connected"
    try:
        route = navigator.path(*ends)
    except ValueError as error:
        problem = str(error)
    facts = {
        "method": route and route.method,
        "radius": setup.radius,
        "length": route and route.length,
        "cost": navigator.cost(route) if route and setup.map.features.terrain else None,
    }
    texts = {name: _as_text(value) for name, value in facts.items() if value is not None}
    if picture:  # first, since the reader of the output may not wait for its end
        caption = "    ".join(map(" ".join, texts.items())) if route else f"no route: {problem}"
        try:
            draw_picture(setup, navigator, ends, route, caption).save(picture, "PNG")
        except OSError as error:
            sys.exit(f"cannot write {picture}: {error.strerror}")
    if as_json:
        points = route and route.points
        print(json.dumps({**facts, "points": points, "problem": None if route else problem}))
    elif route:
        fallback = f", in place of {method}" if method not in ("auto", route.method) else ""
        texts["method"] += fallback
        lines = {
            **texts,
            "points": "\n        ".join(",".join(map(_as_text, p)) for p in route.points),
        }
        print("\n".join(f"{name:<8}{text}" for name, text in lines.items()))
    else:
        print(f"no route: {problem}", file=sys.stderr)
    return route is not None


def show_comparison(
    setup: NavigatorConfig, methods: Sequence[str], file: Path, cell: float | None, as_json: bool
) -> bool:
    queries = read_queries(file, cell)
    _prepare_kernels()
    result = compare(setup, list(dict.fromkeys(methods)), queries)
    if as_json:
        print(json.dumps({"radius": setup.radius, **asdict(result)}))
    else:
        print(_summary(result, setup.radius))
        print(f"\n{format_table(result.methods)}\n" if result.queries else "", end="")
    return result.queries > 0


def _summary(result: MethodComparison, radius: float) -> str:
    between = " between the centres of cells" if result.are_cells else ""
    noun = "query" if result.queries == 1 else "queries"
    lines = [f"{result.queries:,} {noun}{between}, for radius {radius:g}"]
    if result.off_ground:
        lines.append(f"left out, with an end off the ground: {_some_lines(result.off_ground)}")
    if result.no_route:
        lines.append(f"with no route: {result.no_route:,}")
    if result.optimal_differs:
        lines.append(f"not as long as the file says: {_some_lines(result.optimal_differs)}")
    elif result.optimal_given:
        lines.append(f"as long as the file says: all {result.optimal_given:,}")
    return "\n".join(lines)


def _some_lines(lines: list[int]) -> str:
    named = ", ".join(map(str, lines[:MAX_LINES_NAMED])) + ", ..." * (len(lines) > MAX_LINES_NAMED)
    return f"{len(lines):,} (line{'s' * (len(lines) > 1)} {named})"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else f"{value:z.4f}".rstrip("0").rstrip(".")


def _prepare_kernels() -> None:
    """Load the kernels imported so far, so that no timing includes compilation."""
    try:
        with compile_progress_bar() as report:
            load_kernels(report)
    except BuildError as error:
        sys.exit(str(error))
