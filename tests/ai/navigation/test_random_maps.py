"""Every pathfinding method on seeded random maps, against brute force, as doors open and close."""

import json
import random

import numpy as np
import pytest
import shapely

from teem import Navigator
from tests.support.maps import oracle
from tests.support.maps.oracle import ERROR, EXACT, INEXACT, lengths_of, strays
from world.maps import Map, MapSpec, map_from_spec

BODIES = [(0, "octagon"), (0.4, "octagon"), (0.7, "hexagon")]


@pytest.mark.parametrize(("radius", "outline"), BODIES)
@pytest.mark.parametrize("kind", ["polygons", "tiles"])
@pytest.mark.parametrize("seed", range(4))
def test_routes_agree_with_brute_force_as_doors_open_and_shut(
    tmp_path, seed, kind, radius, outline
):
    rng = random.Random(f"{seed} {kind} {radius}")
    spec, shut = oracle.random_map(rng, kind), set()
    found = map_from_spec(MapSpec.model_validate(spec), tmp_path)
    navigators = [
        Navigator._on(found, radius, m, outline, 1) for m in (*EXACT, "idastar", *INEXACT)
    ]
    for _ in range(4):
        ground = oracle.free_ground(spec, sorted(shut), radius, outline)
        ends = oracle.free_points(rng, ground, 8)
        assert len(ends) == 8
        shortest = oracle.brute_force(ground, ends).ravel()
        for navigator in navigators:
            routes = list(navigator.paths(np.repeat(ends, 8, axis=0), np.tile(ends, (8, 1))))
            lengths, state = lengths_of(routes), json.dumps([navigator.method, sorted(shut)])
            assert strays(routes, ground) == [], state
            assert (np.isinf(lengths) == np.isinf(shortest)).all(), state
            assert (lengths >= shortest - ERROR).all(), state
            assert navigator.method in INEXACT or (lengths <= shortest + ERROR).all(), state
        for door in rng.choices(list(spec["doors"]), k=4):
            shut ^= {door}
            for navigator in navigators:
                (navigator.shut_door if door in shut else navigator.open_door)(door)


@pytest.mark.parametrize(("angle", "shift"), [(45, 0), (30, 0), (45, 5000)])
@pytest.mark.parametrize("seed", [0, 22, 109])
def test_turning_a_map_changes_no_route_from_a_point_on_a_wall(tmp_path, seed, angle, shift):
    """Rounding bends a slanted wall at each vertex along it, which leaves slivers of triangles."""

    def turned(shape):
        return shapely.affinity.translate(
            shapely.affinity.rotate(shape, angle, (0, 0)), shift, shift
        )

    def lengths(ground, ends):
        navigator = Navigator._on(Map(ground.bounds, ground, tmp_path), 0, "hubs", "octagon", 1)
        points = shapely.get_coordinates(ends)
        return lengths_of(navigator.paths(points, np.roll(points, 7, axis=0)))

    x, y = np.nonzero(np.random.default_rng(seed).random((14, 14)) < 0.2)
    ground = shapely.box(0, 0, 14, 14) - shapely.union_all(shapely.box(x, y, x + 1, y + 1))
    points = shapely.get_coordinates(ground.segmentize(0.5))
    ends = shapely.multipoints(points[(points % 1).any(axis=1)])  # so never on a pinch point
    assert lengths(turned(ground), turned(ends)) == pytest.approx(lengths(ground, ends), abs=0.001)


@pytest.mark.parametrize(("seed", "angle"), [(257, 0), (18, 45)])
def test_tiles_that_touch_at_many_corners_can_be_routed_among(tmp_path, seed, angle):
    """GEOS 3.14 cannot triangulate these two in one piece."""
    x, y = np.nonzero(np.random.default_rng(seed).random((24, 24)) < 0.3)
    ground = shapely.box(0, 0, 24, 24) - shapely.union_all(shapely.box(x, y, x + 1, y + 1))
    ground = shapely.affinity.rotate(ground, angle, (0, 0))
    navigator = Navigator._on(Map(ground.bounds, ground, tmp_path), 0, "auto", "octagon", 1)
    assert navigator._nav_data.mesh.area.whole == pytest.approx(ground.area)
    ground = ground.buffer(-oracle.HAIR, join_style="mitre")
    ends = oracle.free_points(random.Random(seed), ground, 10)
    routes = navigator.paths(np.repeat(ends, 10, axis=0), np.tile(ends, (10, 1)))
    assert lengths_of(routes) == pytest.approx(oracle.brute_force(ground, ends).ravel(), abs=ERROR)
