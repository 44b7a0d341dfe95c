import heapq
import math
import random
from itertools import pairwise, product

import numpy as np
import pytest
import shapely

from teem import Navigator
from tests.support.maps import oracle
from tests.support.maps.oracle import SIDE, polygon_of, write_map


def random_terrain(rng, shape):
    costs = {"road": 0.4, "scrub": 1.5, "swamp": 6}
    return {
        name: {"cost": cost, "areas": [shape(rng, 9) for _ in "12"]} for name, cost in costs.items()
    }


def cost_at(terrain, x, y):
    costs = np.ones(np.shape(x))
    for each in terrain.values():
        costs[shapely.contains_xy(shapely.union_all([*map(polygon_of, each["areas"])]), x, y)] = (
            each["cost"]
        )
    return costs


def dijkstra(costs, start):
    """Run Dijkstra over `costs`. A step lies half in each of its two cells, and cuts no corner."""
    found, open_list = {}, [(0, start)]
    while open_list:
        cost, (x, y) = heapq.heappop(open_list)
        if (x, y) not in found:
            found[x, y] = cost
            for dx, dy in product((-1, 0, 1), repeat=2):
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= costs.keys():
                    step = math.hypot(dx, dy) * (costs[x, y] + costs[x + dx, y + dy]) / 2
                    heapq.heappush(open_list, (cost + step, (x + dx, y + dy)))
    return found


@pytest.mark.parametrize("seed", range(6))
def test_weighted_grid_astar_is_as_cheap_as_dijkstra(tmp_path, seed):
    rng = random.Random(seed)
    obstacles = [oracle.tiles(rng, 3) for _ in range(15)]
    terrain = random_terrain(rng, oracle.tiles)
    file = write_map(tmp_path, [SIDE, SIDE], *obstacles, terrain=terrain)
    centres = np.array(list(product(range(SIDE), repeat=2))) + 0.5
    centres = centres[
        ~shapely.contains_xy(shapely.union_all([*map(polygon_of, obstacles)]), centres)
    ]
    costs = dict(zip(map(tuple, centres.tolist()), cost_at(terrain, *centres.T), strict=True))
    start = rng.choice(list(costs))
    cheapest = dijkstra(costs, start)
    assert len(cheapest) > 100
    octile, grid = (Navigator.load(file, method=each) for each in ("octile", "grid"))
    ends = [start] * len(cheapest), list(cheapest)
    found = [octile.cost(route) for route in octile.paths(*ends)]
    assert found == pytest.approx(list(cheapest.values()), abs=0.005)
    smoothed = np.array([grid.cost(route) for route in grid.paths(*ends)])
    assert (smoothed <= np.array(found) + 0.005).all()
    assert smoothed.sum() < sum(found)


@pytest.mark.parametrize("radius", [0, 0.4])
@pytest.mark.parametrize("seed", range(6))
def test_auto_never_costs_more_than_the_shortest_route(tmp_path, seed, radius):
    rng = random.Random(seed)
    spec, terrain = oracle.random_map(rng, "polygons"), random_terrain(rng, oracle.star)
    spec["doors"]["door0"]["open"] = False
    file = write_map(
        tmp_path, spec["size"], *spec["obstacles"], doors=spec["doors"], terrain=terrain
    )
    ground = oracle.free_ground(spec, ["door0"], radius)
    points = oracle.free_points(rng, ground, 60)
    auto, astar = (Navigator.load(file, radius, method=each) for each in ("auto", "astar"))
    cheap, short = (list(each.paths(points[:-1], points[1:])) for each in (auto, astar))
    assert oracle.strays(cheap, ground) == []
    savings = [auto.cost(b) - auto.cost(a) for a, b in zip(cheap, short, strict=True) if a or b]
    assert min(savings) > -1e-4
    assert max(savings) > 1
    for route in [each for each in cheap if each][:4]:
        sampled = sum(
            math.dist(a, b) * cost_at(terrain, *np.linspace(a, b, 5000).T).mean()
            for a, b in pairwise(route.points)
        )
        assert auto.cost(route) == pytest.approx(sampled, rel=0.005)
