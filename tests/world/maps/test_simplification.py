import json

import numpy as np
import pytest
import shapely

from world.maps import load_map
from world.maps.geometry.cell_masks import mask_to_polygons
from world.maps.geometry.simplification import simplify_ground
from world.maps.model.specs import ellipse_polygon

pytestmark = pytest.mark.slow

corners = shapely.get_num_coordinates


def cave(random):
    """Ragged, with narrow gaps and pinch points."""
    return mask_to_polygons(random.random((24, 24)) > random.uniform(0.1, 0.5))


def boulders(random):
    rocks = [
        ellipse_polygon(*random.uniform(0, 24, 2), *random.uniform(0.2, 4, 2)) for _ in range(14)
    ]
    shards = [
        shapely.Polygon(random.uniform(0, 18, 2) + random.uniform(0, 6, (3, 2))) for _ in range(8)
    ]
    return shapely.box(0, 0, 24, 24) - shapely.union_all(rocks + shards)


def holes(ground):
    return shapely.get_num_interior_rings(shapely.get_parts(ground)).tolist()


def check(ground, tolerance):
    simpler = simplify_ground(ground, tolerance)
    assert simpler.is_valid
    assert (simpler - ground).area < 1e-9
    assert (ground - simpler - ground.boundary.buffer(tolerance * 1.002, 32)).area < 1e-9
    assert holes(simpler) == holes(ground)
    assert corners(simpler) <= corners(ground)
    return simpler


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("make", [cave, boulders])
def test_obstacles_only_grow_within_the_tolerance_and_no_gap_closes(make, seed):
    random = np.random.default_rng(seed)
    check(make(random), random.choice([0.1, 0.5, 1, 2, 30]))


def test_a_painted_disc_loses_most_of_its_corners():
    y, x = np.mgrid[:100, :100]
    ground = mask_to_polygons(np.hypot(x - 50, y - 50) > 35)
    assert corners(check(ground, 1.5)) < corners(ground) / 4


def test_a_thin_room_and_a_narrow_passage_stay():
    assert check(shapely.box(0, 0, 10, 1), 3).area >= 5
    rooms = shapely.box(0, 0, 5, 5) | shapely.box(5, 2, 6, 2.1) | shapely.box(6, 0, 11, 5)
    assert check(rooms, 1).contains(shapely.MultiPoint([(2, 2.5), (9, 2.5)]))


def test_the_tolerance_is_in_map_units_and_the_worlds_replaces_the_files(tmp_path):
    def count(own, **settings):
        data = {"size": [40, 40], "obstacles": [{"circle": [20, 20, 10]}], **own}
        (tmp_path / "a.yaml").write_text(json.dumps(data))
        return corners(load_map(tmp_path / "a.yaml", **settings).ground)

    assert count({"simplify": 1}) == count({}, simplify=1) < count({})
    assert count({}, simplify=1, scale=10) == count({"simplify": 1}, simplify=0.01) == count({})


def test_the_mana_worlds_town_loses_a_quarter_of_its_corners(shared):
    ground = load_map(shared / "tiled/manaworld/maps/001-1.tmx").ground
    assert corners(check(ground, 1)) < corners(ground) * 3 / 4
