import json
import math
import random

import numpy as np
import pytest
import shapely

from teem import Navigator
from tests.support.maps.oracle import EXACT, write_map
from tests.support.paths import WORLDS
from world.maps import load_map

pytestmark = pytest.mark.slow

AWKWARD = [json.loads(line) for line in (WORLDS / "awkward.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case["name"])
@pytest.mark.parametrize("method", [*EXACT, "idastar"])
def test_routes_are_right_in_awkward_geometry(tmp_path, case, method):
    file = write_map(tmp_path, case["map"]["size"], *case["map"]["obstacles"])
    navigator = Navigator.load(file, method=method)
    for ends in ((case["start"], case["goal"]), (case["goal"], case["start"])):
        route = navigator.path(*ends)
        assert (route and route.length) == pytest.approx(case["length"], abs=0.001)


def test_a_route_lists_its_ends_and_only_real_bends(tmp_path):
    navigator = Navigator.load(write_map(tmp_path, [20, 20], {"rect": [8, 0, 4, 12]}))
    assert navigator.path((2, 2), (18, 2)).points == [(2, 2), (8, 12), (12, 12), (18, 2)]
    assert navigator.path((2, 12), (18, 12)).points == [(2, 12), (18, 12)]


def test_a_gap_admits_only_the_body_that_fits(tmp_path):
    file = write_map(tmp_path, [20, 21], {"rect": [9, 0, 2, 10]}, {"rect": [9, 11, 2, 10]})
    assert Navigator.load(file, radius=0.49).path((2, 2), (18, 2))
    assert Navigator.load(file, radius=0.51).path((2, 2), (18, 2)) is None


def test_a_body_may_start_touching_a_wall(tmp_path):
    route = Navigator.load(write_map(tmp_path, [9, 9]), radius=0.5).path((0.5, 0.5), (8.5, 0.5))
    assert route.length == 8


def test_paths_is_a_sequence_with_none_where_there_is_no_route(tmp_path):
    navigator = Navigator.load(write_map(tmp_path, [20, 20], {"rect": [9, 0, 2, 20]}))
    routes = navigator.paths([(1, 1), (1, 1), (12, 1)], np.array([(4, 5), (15, 1), (12, 3)]))
    assert [route and route.length for route in routes] == [5, None, 2]
    assert routes[-1] == routes[1:][1] == navigator.path((12, 1), (12, 3))
    assert list(routes) == routes[:]
    assert list(navigator.paths([], [])) == []


def test_a_batch_of_routes_with_many_bends_comes_back_whole(tmp_path):
    baffles = [{"rect": [2 + 2 * i, 2 * (i % 2), 1, 8]} for i in range(40)]
    navigator = Navigator.load(write_map(tmp_path, [84, 10], *baffles))
    routes = navigator.paths([(1, 5)] * 9, [(83, 5)] * 9)
    assert [len(route.points) for route in routes] == [82] * 9


@pytest.mark.parametrize(
    ("start", "goal", "message"),
    [
        ((10, 10), (1, 1), r"start \(10, 10\) is off the map or inside an obstacle"),
        ((1, 1), (-3, 1e30), "goal .* is off the map"),
        ((1, math.nan), (1, 1), "two finite numbers"),
        ((1, 2, 3), (1, 1), "two finite numbers"),
    ],
)
def test_a_bad_end_raises(tmp_path, start, goal, message):
    navigator = Navigator.load(write_map(tmp_path, [20, 20], {"circle": [10, 10, 3]}))
    with pytest.raises(ValueError, match=message):
        navigator.path(start, goal)


def test_a_body_too_large_for_the_map_has_nowhere_to_stand(tmp_path):
    with pytest.raises(ValueError, match="too near one for radius 6"):
        Navigator.load(write_map(tmp_path, [10, 10]), radius=6).path((5, 5), (5, 5))


@pytest.mark.parametrize("seed", range(12))
def test_on_a_large_map_with_corners_in_line_a_route_is_as_long_as_its_reverse(tmp_path, seed):
    rng = random.Random(seed)
    rects = [
        [50 * rng.randrange(*span) for span in ((20,), (20,), (1, 3), (1, 3))] for _ in range(40)
    ]
    file = write_map(tmp_path, [1000, 1000], *({"rect": rect} for rect in rects))
    ground = load_map(file).ground.buffer(-1)
    points = np.random.default_rng(seed).uniform(0, 1000, (4000, 2))
    points = points[shapely.contains_xy(ground, points)]
    navigator = Navigator.load(file, 0.4)
    there, back = navigator.paths(points[:-1], points[1:]), navigator.paths(points[1:], points[:-1])
    assert [r and r.length for r in there] == pytest.approx(
        [r and r.length for r in back], abs=0.001
    )


def wall_with_a_gap(tmp_path, width, **keys):
    walls = {"rect": [9, 0, 2, 9]}, {"rect": [9, 9 + width, 2, 11]}
    return write_map(tmp_path, [20, 20], *walls, **keys)


def test_a_shape_counts_as_the_circle_that_it_sweeps(tmp_path):
    cart = [(-1.2, -0.5), (1.2, -0.5), (1.2, 0.5), (-1.2, 0.5)]
    for width, fits in ((2.55, False), (2.65, True)):
        navigator = Navigator.load(wall_with_a_gap(tmp_path, width), shape=cart)
        assert navigator.radius == pytest.approx(1.3)
        assert (navigator.path((3, 3), (17, 3)) is not None) == fits


@pytest.mark.parametrize(("radius", "routed_as"), [(0.1, 0.4), (0.4, 0.4), (0.41, 1.5)])
def test_a_body_is_routed_as_the_least_size_that_holds_it(tmp_path, radius, routed_as):
    navigator = Navigator.load(wall_with_a_gap(tmp_path, 1), radius, sizes=[1.5, 0.4])
    assert navigator.radius == routed_as
    assert (navigator.path((3, 3), (17, 3)) is not None) == (routed_as < 0.5)


def test_a_door_blocks_while_it_is_shut(tmp_path):
    navigator = Navigator.load(wall_with_a_gap(tmp_path, 2, doors={"gate": {"rect": [9, 9, 2, 2]}}))
    assert navigator.doors == {"gate": False}
    assert navigator.path((2, 10), (18, 10)) is None
    with pytest.raises(ValueError, match="a shut door is one"):
        navigator.path((10, 10), (18, 10))
    for _ in range(2):  # the second changes nothing
        navigator.open_door("gate")
    assert navigator.path((2, 10), (18, 10)).length == 16
    navigator.shut_door("gate")
    assert navigator.path((2, 10), (18, 10)) is None
    with pytest.raises(ValueError, match="did you mean 'gate'"):
        navigator.open_door("gat")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "a_star"}, "did you mean 'astar'"),
        ({"method": "waypoints"}, "needs a map with `waypoints`"),
        ({"outline": "square"}, "there are: octagon, hexagon"),
        ({"cell": 0}, "cell should be from"),
        ({"radius": math.nan}, "radius should be from"),
        ({"radius": 2, "sizes": [1]}, "above the largest of `sizes`"),
        ({"radius": 1, "shape": [(1, 1)]}, "not both"),
        ({"shape": [1, 1]}, "two finite numbers"),
    ],
)
def test_a_bad_option_raises(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        Navigator.load(write_map(tmp_path, [9, 9]), **options)
