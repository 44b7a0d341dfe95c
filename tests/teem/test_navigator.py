import heapq
import json
import math
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import shapely

from teem import Navigator
from world.maps import load_map

AWKWARD = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "worlds" / "awkward.jsonl").read_text().splitlines()
]
GRIDS = ["arena", "den312d", "den520d", "lak303d", "brc202d", "Aftershock", "AcrosstheCape"]


def map_file(tmp_path, size, *obstacles):
    file = tmp_path / "map.yaml"
    file.write_text(json.dumps({"size": size, "obstacles": obstacles}))
    return file


def published(shared, name):
    table = np.loadtxt(shared / "routes" / f"{name}.tsv", skiprows=1)
    ends = table[:, :4] + (0.5 if name in GRIDS else 0)
    file = shared / "routes" / (f"{name}.map" if name in GRIDS else f"{name}.geojson")
    return file, ends[:, :2], ends[:, 2:], table[:, -1]


@pytest.mark.parametrize("name", [*GRIDS, "iron-harvest"])
def test_every_published_length_is_matched(shared, name):
    file, starts, goals, lengths = published(shared, name)
    routes = Navigator.load(file).paths(starts, goals)
    assert [route.length for route in routes] == pytest.approx(lengths, abs=0.001)


@pytest.mark.parametrize("name", [*GRIDS, "iron-harvest"])
def test_no_route_of_a_body_comes_nearer_to_a_wall_than_its_radius(shared, name):
    file, starts, goals, lengths = published(shared, name)
    walls = load_map(file).ground.boundary
    shapely.prepare(walls)
    roomy = ~shapely.dwithin(walls, shapely.points(starts), 0.44)
    roomy &= ~shapely.dwithin(walls, shapely.points(goals), 0.44)
    routes = Navigator.load(file, radius=0.4).paths(starts[roomy], goals[roomy])
    found = [(route, least) for route, least in zip(routes, lengths[roomy], strict=True) if route]
    assert len(found) > len(starts) / 3
    assert all(route.length >= least - 1e-6 for route, least in found)
    lines = [shapely.LineString(route.points) for route, _ in found]
    assert not shapely.dwithin(walls, lines, 0.4 - 1e-9).any()


@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case["name"])
def test_awkward_geometry(tmp_path, case):
    navigator = Navigator.load(map_file(tmp_path, case["map"]["size"], *case["map"]["obstacles"]))
    for ends in ((case["start"], case["goal"]), (case["goal"], case["start"])):
        route = navigator.path(*ends)
        assert (route and route.length) == pytest.approx(case["length"], abs=0.001)


def random_obstacles(chance):
    obstacles = []
    for _ in range(chance.randint(3, 9)):
        x, y, sides = chance.uniform(0, 30), chance.uniform(0, 30), chance.randint(4, 7)
        corners = [
            ((i + chance.random() * 0.8) * math.tau / sides, chance.uniform(1, 7))
            for i in range(sides)
        ]
        obstacles.append(
            {"polygon": [[x + r * math.cos(a), y + r * math.sin(a)] for a, r in corners]}
        )
    return obstacles


def brute_force(ground, start, goal):
    """Dijkstra over every pair of vertices whose segment lies on the ground."""
    points = [start, goal, *set(map(tuple, shapely.get_coordinates(ground).tolist()))]
    pairs = list(combinations(range(len(points)), 2))
    roomy = ground.buffer(1e-7, join_style="mitre")
    shapely.prepare(roomy)
    clear = shapely.covers(roomy, shapely.linestrings([(points[a], points[b]) for a, b in pairs]))
    links = {index: [] for index in range(len(points))}
    for (a, b), is_clear in zip(pairs, clear, strict=True):
        if is_clear:
            links[a].append(b)
            links[b].append(a)
    frontier, done = [(0.0, 0)], set()
    while frontier:
        cost, at = heapq.heappop(frontier)
        if at == 1:
            return cost
        if at not in done:
            done.add(at)
            for onward in links[at]:
                heapq.heappush(frontier, (cost + math.dist(points[at], points[onward]), onward))
    return None


@pytest.mark.parametrize("radius", [0, 0.7])
@pytest.mark.parametrize("seed", range(12))
def test_routes_among_overlapping_concave_obstacles_agree_with_brute_force(tmp_path, seed, radius):
    chance = random.Random(seed)
    obstacles = random_obstacles(chance)
    file = map_file(tmp_path, [30, 30], *obstacles)
    # Grown independently of the engine: by sweeping the octagon along each side.
    reach = radius / math.cos(math.pi / 8)
    octagon = [(reach * math.cos(a), reach * math.sin(a)) for a in np.arange(0.5, 8) * math.pi / 4]
    ground = shapely.box(radius, radius, 30 - radius, 30 - radius)
    for ring in (each["polygon"] for each in obstacles):
        ground -= shapely.Polygon(ring)
        for side in zip(ring, ring[1:] + ring[:1], strict=True) if radius else ():
            ground -= shapely.MultiPoint(
                [(x + dx, y + dy) for x, y in side for dx, dy in octagon]
            ).convex_hull
    tries = [(chance.uniform(0, 30), chance.uniform(0, 30)) for _ in range(60)]
    free = [point for point in tries if ground.contains(shapely.Point(point))]
    navigator = Navigator.load(file, radius)
    for start, goal in zip(free[:4], free[4:8], strict=True):
        route = navigator.path(start, goal)
        assert (route and route.length) == pytest.approx(
            brute_force(ground, start, goal), abs=0.001
        )


def test_a_route_lists_its_ends_and_only_real_bends(tmp_path):
    navigator = Navigator.load(map_file(tmp_path, [20, 20], {"rect": [8, 0, 4, 12]}))
    assert navigator.path((2, 2), (18, 2)).points == [(2, 2), (8, 12), (12, 12), (18, 2)]
    assert navigator.path((2, 12), (18, 12)).points == [(2, 12), (18, 12)]


def test_a_gap_admits_only_the_body_that_fits(tmp_path):
    file = map_file(tmp_path, [20, 21], {"rect": [9, 0, 2, 10]}, {"rect": [9, 11, 2, 10]})
    assert Navigator.load(file, radius=0.49).path((2, 2), (18, 2))
    assert Navigator.load(file, radius=0.51).path((2, 2), (18, 2)) is None


def test_a_body_may_start_touching_a_wall(tmp_path):
    route = Navigator.load(map_file(tmp_path, [9, 9]), radius=0.5).path((0.5, 0.5), (8.5, 0.5))
    assert route.length == 8


def test_paths_is_a_sequence_with_none_where_there_is_no_route(tmp_path):
    navigator = Navigator.load(map_file(tmp_path, [20, 20], {"rect": [9, 0, 2, 20]}))
    routes = navigator.paths([(1, 1), (1, 1), (12, 1)], np.array([(4, 5), (15, 1), (12, 3)]))
    assert [route and route.length for route in routes] == [5, None, 2]
    assert routes[-1] == routes[1:][1] == navigator.path((12, 1), (12, 3))
    assert len(navigator.paths([], [])) == 0


def test_a_batch_of_routes_with_many_bends_comes_back_whole(tmp_path):
    baffles = [{"rect": [2 + 2 * i, 2 * (i % 2), 1, 8]} for i in range(40)]
    navigator = Navigator.load(map_file(tmp_path, [84, 10], *baffles))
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
    navigator = Navigator.load(map_file(tmp_path, [20, 20], {"circle": [10, 10, 3]}))
    with pytest.raises(ValueError, match=message):
        navigator.path(start, goal)


def test_a_body_too_large_for_the_map_has_nowhere_to_stand(tmp_path):
    with pytest.raises(ValueError, match="too near one for radius 6"):
        Navigator.load(map_file(tmp_path, [10, 10]), radius=6).path((5, 5), (5, 5))


@pytest.mark.parametrize("seed", range(12))
def test_on_a_large_map_with_corners_in_line_a_route_is_as_long_as_its_reverse(tmp_path, seed):
    chance = random.Random(seed)
    rects = [
        [50 * chance.randrange(*span) for span in ((20,), (20,), (1, 3), (1, 3))] for _ in range(40)
    ]
    file = map_file(tmp_path, [1000, 1000], *({"rect": rect} for rect in rects))
    ground = load_map(file).ground.buffer(-1)
    points = np.random.default_rng(seed).uniform(0, 1000, (4000, 2))
    points = points[shapely.contains_xy(ground, points)]
    navigator = Navigator.load(file, 0.4)
    there, back = navigator.paths(points[:-1], points[1:]), navigator.paths(points[1:], points[:-1])
    assert [r and r.length for r in there] == pytest.approx(
        [r and r.length for r in back], abs=0.001
    )
