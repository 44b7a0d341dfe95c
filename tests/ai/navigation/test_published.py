"""Each pathfinding method on real games' maps, against the published path lengths."""

import numpy as np
import pytest
import shapely

from teem import Navigator
from tests.support.maps.oracle import EXACT, lengths_of
from tests.support.paths import ROOT
from world.maps import load_map

pytestmark = pytest.mark.slow

SMALL = ["arena", "den312d", "den520d", "lak303d"]
GRIDS = [*SMALL, "brc202d", "Aftershock", "AcrosstheCape"]
MAPS = [*GRIDS, "iron-harvest"]


def published(shared, name, column=-1, offset=0.5):
    table = np.loadtxt(shared / "routes" / f"{name}.tsv", skiprows=1)
    ends = table[:, :4] + (offset if name in GRIDS else 0)
    file = shared / "routes" / (f"{name}.map" if name in GRIDS else f"{name}.geojson")
    return file, ends[:, :2], ends[:, 2:], table[:, column]


def lines_of(routes):
    return [shapely.LineString(route.points) for route in routes]


def are_pinched(file, corners):
    """Of free cells' top-left corners: the two cells beside block, and the far one does not."""
    rows = file.read_text().splitlines()[4:]
    is_free = np.pad(np.isin([list(row) for row in rows], list(".GS")), 1)
    x, y = corners.astype(int).T
    return is_free[y, x] & ~is_free[y + 1, x] & ~is_free[y, x + 1]


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize("name", MAPS)
def test_every_published_length_is_matched(shared, name, method):
    file, starts, goals, lengths = published(shared, name)
    navigator = Navigator.load(file, method=method)
    routes = list(navigator.paths(starts, goals))
    assert np.abs(lengths_of(routes) - lengths).max() < 0.001
    assert method == "auto" or {route.method for route in routes} == {method}
    if name in GRIDS:
        _, starts, goals, lengths = published(shared, name, column=-2, offset=0)
        kept = ~(are_pinched(file, starts) | are_pinched(file, goals))
        assert kept.mean() > 0.95
        routes = navigator.paths(starts[kept], goals[kept])
        assert np.abs(lengths_of(routes) - lengths[kept]).max() < 0.001


@pytest.mark.parametrize("name", GRIDS)
def test_octile_matches_the_grids_own_optimum(shared, name):
    """`benchmarks/routes.py --all` checks every query of the large maps too."""
    file, *columns = published(shared, name, column=4)
    starts, goals, lengths = (each[:: 1 if name in SMALL else 50] for each in columns)
    routes = list(Navigator.load(file, method="octile").paths(starts, goals))
    assert {route.method for route in routes} == {"octile"}
    assert np.abs(lengths_of(routes) - lengths).max() < 0.0051


def test_idastar_answers_short_queries_and_gives_way_past_its_limit(shared):
    file, starts, goals, lengths = published(shared, "brc202d")
    kept = (lengths < 50) | (np.arange(len(lengths)) % 25 == 0)
    routes = list(Navigator.load(file, method="idastar").paths(starts[kept], goals[kept]))
    assert np.abs(lengths_of(routes) - lengths[kept]).max() < 0.001
    assert {route.method for route in routes if route.length < 50} == {"idastar"}
    assert "astar" in {route.method for route in routes}


@pytest.mark.parametrize(
    ("method", "mean", "worst"),
    [("tiered", 0.01, 0.25), ("navmesh", 0.01, 0.15), ("grid", 0.04, 0.2)],
)
@pytest.mark.parametrize(("name", "radius"), [("den312d", 0), ("lak303d", 0), ("lak303d", 0.4)])
def test_an_inexact_route_is_walkable_and_little_longer(shared, name, radius, method, mean, worst):
    file, *columns = published(shared, name)
    starts, goals, _ = (each[::3] for each in columns)
    shortest = lengths_of(Navigator.load(file, radius).paths(starts, goals))
    routes = list(Navigator.load(file, radius, method=method).paths(starts, goals))
    assert np.mean([route.method == method for route in routes]) > 0.99
    excess = lengths_of(routes)[shortest > 0] / shortest[shortest > 0] - 1
    assert -1e-6 < excess.min() <= excess.max() < worst
    assert excess.mean() < mean
    room = load_map(file).ground.buffer(1e-6 - 0.999 * radius)
    shapely.prepare(room)
    assert shapely.covers(room, lines_of(routes)).all()


@pytest.mark.parametrize("name", MAPS)
def test_no_route_of_a_body_comes_nearer_to_a_wall_than_its_radius(shared, name):
    file, *columns = published(shared, name)
    starts, goals, lengths = (each[:: 1 if name in SMALL else 6] for each in columns)
    walls = load_map(file).ground.boundary
    shapely.prepare(walls)
    roomy = ~shapely.dwithin(walls, shapely.points(starts), 0.44)
    roomy &= ~shapely.dwithin(walls, shapely.points(goals), 0.44)
    routes = Navigator.load(file, radius=0.4).paths(starts[roomy], goals[roomy])
    found = [(route, least) for route, least in zip(routes, lengths[roomy], strict=True) if route]
    assert len(found) > len(starts) / 3
    assert all(route.length >= least - 1e-6 for route, least in found)
    assert not shapely.dwithin(walls, lines_of(route for route, _ in found), 0.4 - 1e-9).any()


def test_the_largest_map_bakes_into_under_60_mb(shared):
    nav = Navigator.load(shared / "routes" / "AcrosstheCape.map")._nav_data
    assert len(nav.labels.entries) > len(nav.graph.corners) > 5000
    tables = nav.mesh, nav.graph, nav.labels
    assert sum(array.nbytes for each in tables for array in each.arrays().values()) < 60e6


def test_auto_bakes_labels_for_a_dungeon_and_not_for_open_country(shared):
    def methods(file, start, goal):
        return Navigator.load(file).path(start, goal).method

    meadow = ROOT / "maps" / "meadow" / "meadow.yaml"
    ends = np.loadtxt(shared / "routes" / "lak303d.tsv", skiprows=1)[-1, :4] + 0.5
    assert methods(shared / "routes" / "lak303d.map", ends[:2], ends[2:]) == "hubs"
    assert methods(meadow, (20, 20), (150, 95)) == "astar"
