import random

import pytest
import shapely

from ai.navigation.mesh.point_queries import OFF_MESH, open_island
from harness.crowd_world import obstacle
from tests.support.arena import Arena


@pytest.mark.parametrize("seed", range(3))
def test_a_box_that_the_cells_call_open_lies_wholly_on_the_ground(seed):
    rng = random.Random(seed)
    ground = {"size": [1024, 1024], "obstacles": [obstacle(rng) for _ in range(100)]}
    arena = Arena(wolves=[], zone={"map": ground, "entry": "anywhere"})
    walkable, found = arena.zone.template.map.ground, 0
    shapely.prepare(walkable)
    for _ in range(1500):
        x, y = rng.uniform(-30, 1054), rng.uniform(-30, 1054)
        other = x + rng.uniform(-30, 30), y + rng.uniform(-30, 30)
        if open_island(arena.tables.sight_mesh, x, y, *other) != OFF_MESH:
            assert walkable.contains_properly(shapely.box(x, y, *other))
            found += 1
    assert found > 300
