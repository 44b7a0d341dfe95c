"""Measures `Navigator.paths` on benchmark maps.

    python -m benchmarks.routes FOLDER [--all] [--peer PYTHON] [--only NAME]...

FOLDER holds NAME.map or NAME.geojson, each with a NAME.tsv of queries and their optimal lengths.
Times are CPU time, the best of several runs. The exit status is 1 if a length of Teem's is wrong.

--all compares every method, and checks `octile` against the column of that name.

--peer runs extremitypathfinder on den312d. It wants an older numpy than Teem does, so give it an
environment of its own:

    python -m venv peer && peer/bin/pip install 'extremitypathfinder[numba]'
    python -m benchmarks.routes FOLDER --peer peer/bin/python
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike

from teem import Navigator, Route
from teem.tools.path.comparison import LENGTH_TOLERANCE, compare, format_table
from teem.tools.path.queries import Queries, read_queries
from teem.tools.path.setup import NavigatorConfig
from world.jit import load_kernels
from world.maps import load_map

RUNS = 5
OCTILE_ROUNDING = 0.0051
PEER_MAP = "den312d"
HEADING = f"""\
{"":23}{"µs a query":^18}{"":7}{"with Route.points":^25}
{"map":15}{"queries":>8}{"auto":>9}{"astar":>9}{"ratio":>7}{"auto":>9}{"astar":>9}{"ratio":>7}\
{"bake s":>8}{"MB":>7}{"load s":>8}{"worst error":>13}"""


def seconds(work: Callable[[], object], runs: int = RUNS) -> float:
    best = math.inf
    for _ in range(runs):
        began = time.process_time()
        work()
        best = min(best, time.process_time() - began)
    return best


def microseconds(navigator: Navigator, queries: Queries) -> tuple[float, float]:
    """Return the µs per query: for the call alone, and with `Route.points` built too."""

    def call() -> Sequence[Route | None]:
        return navigator.paths(queries.starts, queries.goals)

    each = 1e6 / len(queries.starts)
    return each * seconds(call), each * seconds(lambda: [r and r.points for r in call()])


def worst_error(navigator: Navigator, queries: Queries, optimal: ArrayLike) -> float:
    routes = navigator.paths(queries.starts, queries.goals)
    return float(np.abs(np.subtract([r.length if r else math.inf for r in routes], optimal)).max())


def load_queries(file: Path) -> Queries:
    return read_queries(file.with_suffix(".tsv"), 1 if file.suffix == ".map" else None)


def compare_with_astar(file: Path) -> bool:
    """Print a row that compares `auto` with A*, and return whether all lengths are optimal.

    The times to bake and to load both include reading the map.
    """
    queries, bake = load_queries(file), seconds(lambda: Navigator.load(file), runs=1)
    load = seconds(lambda: Navigator.load(file))
    auto, astar = Navigator.load(file), Navigator.load(file, method="astar")
    baked = auto._nav_data.mesh, auto._nav_data.graph, auto._nav_data.labels
    size = sum(array.nbytes for each in baked for array in each.arrays().values())
    error = max(worst_error(each, queries, queries.optimal) for each in (auto, astar))
    pairs = zip(microseconds(auto, queries), microseconds(astar, queries), strict=True)
    print(
        f"{file.stem:15}{len(queries.starts):8}"
        + "".join(f"{ours:9.1f}{plain:9.1f}{plain / ours:7.1f}" for ours, plain in pairs)
        + f"{bake:8.2f}{size / 1e6:7.1f}{load:8.2f}{error:13.0e}",
        flush=True,
    )
    return error < LENGTH_TOLERANCE


def compare_methods(file: Path, queries: Queries) -> None:
    setup = NavigatorConfig(load_map(file))
    result = compare(setup, setup.methods, queries)
    print(f"\n{file.stem}, {result.queries} queries\n{format_table(result.methods)}", flush=True)


def octile_matches(file: Path) -> bool:
    published = np.genfromtxt(file.with_suffix(".tsv"), names=True)["octile"]
    error = worst_error(Navigator.load(file, method="octile"), load_queries(file), published)
    print(f"octile is within {error:.4f} of the published lengths", flush=True)
    return error < OCTILE_ROUNDING


def write_town(folder: Path) -> tuple[Path, Queries]:
    """Write a town of 8 x 8 blocks, with a waypoint at each junction.

    Return its file, and random queries in its streets.
    """
    streets = range(2, 116, 14)
    blocks = [{"rect": [x + 2, y + 2, 10, 10]} for x in streets[:-1] for y in streets[:-1]]
    lines = [[[x, y][::turn] for x in streets] for y in streets for turn in (1, -1)]
    file = folder / "town.yaml"
    file.write_text(json.dumps({"size": [116, 116], "obstacles": blocks, "waypoints": lines}))
    points = np.random.default_rng(0).uniform(0, 116, (8000, 2))
    starts, goals = np.split(points[shapely.contains_xy(load_map(file).ground, points)][:2000], 2)
    return file, Queries(np.arange(len(starts)), starts, goals, np.full(len(starts), np.nan), False)


def compare_with_peer(file: Path, python: str) -> None:
    queries, parts = load_queries(file), shapely.get_parts(load_map(file).ground)
    ground = shapely.orient_polygons(max(parts, key=lambda part: part.area))
    task = {
        "rings": [ring.coords[:-1] for ring in shapely.get_rings(ground)],
        "ends": np.stack([queries.starts, queries.goals], axis=1).tolist(),
    }
    command = [python, "-I", str(Path(__file__).with_name("routes_peer.py"))]
    peer = json.loads(subprocess.check_output(command, input=json.dumps(task), text=True))
    theirs = 1e6 * peer["seconds"] / len(queries.starts)
    right = int(
        (np.abs(np.array(peer["lengths"], float) - queries.optimal) < LENGTH_TOLERANCE).sum()
    )
    print(f"\n{file.stem} beside extremitypathfinder {peer['version']}")
    print(
        f"{'the peer':20}{theirs:10.1f} µs a query; {right} of {len(queries.starts)} lengths match"
    )
    ours = microseconds(Navigator.load(file), queries)
    for name, each in zip(("auto", "with Route.points"), ours, strict=True):
        print(f"{name:20}{each:10.1f} µs a query; {theirs / each:,.0f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--only", metavar="NAME", action="append")
    options = parser.parse_args()
    files = [
        file
        for file in sorted([*options.folder.glob("*.map"), *options.folder.glob("*.geojson")])
        if file.with_suffix(".tsv").exists() and file.stem in (options.only or [file.stem])
    ]
    if not files:
        parser.error(f"{options.folder} has no such map with a .tsv file beside it")
    load_kernels()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEEM_CACHE_DIR"] = folder  # empty; the machine code has been loaded already
        print(HEADING)
        checks = [compare_with_astar(file) for file in files]
        if options.all:
            for file in files:
                compare_methods(file, load_queries(file))
                checks.append(file.suffix != ".map" or octile_matches(file))
            compare_methods(*write_town(Path(folder)))
        if options.peer:
            compare_with_peer(options.folder / f"{PEER_MAP}.map", options.peer)
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
