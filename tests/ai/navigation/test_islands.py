import shapely

from ai.navigation.bake import islands
from ai.navigation.mesh.inflation import walkable_area


def test_a_large_maps_islands_come_from_the_cache_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_CACHE_DIR", str(tmp_path))
    rooms = [shapely.Point(x, 0).buffer(5, quad_segs=40) for x in (0, 20)]
    ground = shapely.union_all([*rooms, shapely.box(0, -0.5, 20, 0.5)])
    expected = {radius: walkable_area(ground, radius) for radius in (0.2, 1, 9)}
    assert [len(each) for each in expected.values()] == [1, 2, 0]
    for _ in "baked", "loaded":
        assert {
            each: islands.find_islands(ground, each, "octagon") for each in expected
        } == expected
        monkeypatch.setattr(islands, "walkable_area", None)
