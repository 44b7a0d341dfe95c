import json
import math

import pytest
import shapely

from world.maps import load_map
from world.parsing.diagnostics import WorldError

GRID = "type octile\nheight 3\nwidth 4\nmap\n..@.\nG.T.\nS...\n"
GROUND = shapely.box(0, 0, 4, 3) - shapely.box(2, 0, 3, 2)


def feature(shape, **properties):
    return {
        "type": "Feature",
        "properties": properties or None,
        "geometry": shape.__geo_interface__,
    }


def collection(*features, **more):
    return json.dumps({"type": "FeatureCollection", "features": features, **more})


WALL, FLOOR = feature(shapely.box(2, 0, 3, 2)), feature(shapely.box(0, 0, 4, 3), walkable=True)
TALL_WALL = feature(shapely.force_3d(shapely.MultiPolygon([shapely.box(2, 0, 3, 2)]), 5))
NOTHING = {"type": "Feature", "properties": {}, "geometry": None}


def loaded(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return load_map(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.map", GRID),
        ("A.MAP", "\ufeff" + GRID.replace("\n", " \r\n") + "\r\n"),
        ("a.yaml", "size: [4, 3]\nobstacles:\n  - rect: [2, 0, 1, 2]"),
        ("a.yml", "size: [4, 3]\nobstacles: [polygon: [[2, -1], [3, -1], [3, 2], [2, 2]]]"),
        ("a.geojson", collection(WALL, FLOOR, feature(shapely.Point(1, 1)), NOTHING)),
        ("a.geojson", "\ufeff" + collection(WALL, bbox=[0, 0, 4, 3])),
        ("a.json", collection(TALL_WALL, bbox=[0, 0, 0, 4, 3, 9])),
        ("a.geojson", json.dumps(feature(GROUND, walkable=True))),
    ],
    ids=lambda value: value[:9],
)
def test_every_format_gives_the_same_ground(tmp_path, name, text):
    found = loaded(tmp_path, name, text)
    assert found.ground.equals(GROUND)
    assert found.bounds == (0, 0, 4, 3)


@pytest.mark.parametrize("depth", range(5))
def test_geojson_has_its_polygons_however_deep_its_collections(tmp_path, depth):
    def nested(*boxes):
        shape = shapely.MultiPolygon([shapely.box(*each) for each in boxes])
        for _ in range(depth):
            shape = shapely.GeometryCollection([shapely.Point(0, 0), shape])
        return shape

    floor = feature(nested((0, 0, 4, 1), (0, 1, 4, 3)), Walkable=True)
    text = collection(floor, feature(nested((2, 0, 3, 2), (8, 8, 9, 9))))
    assert loaded(tmp_path, "a.geojson", text).ground.equals(GROUND)


def test_a_geojson_line_blocks_only_if_it_says_so(tmp_path):
    fence, road = (shapely.LineString([(x, 0), (x, 3)]) for x in (1, 3))
    text = collection(feature(fence, walkable=False), feature(road), bbox=[0, 0, 4, 3])
    blocked = shapely.box(0, 0, 4, 3) - loaded(tmp_path, "a.geojson", text).ground
    assert blocked.bounds == pytest.approx((0.95, 0, 1.05, 3))


def test_a_circle_blocks_all_of_itself_and_little_more(tmp_path):
    ground = loaded(tmp_path, "a.yaml", "size: [40, 40]\nobstacles: [circle: [20, 20, 10]]").ground
    assert ground.distance(shapely.Point(20, 20)) == pytest.approx(10)
    assert 1600 - ground.area < 1.02 * math.pi * 100


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.map", "....\n", "a.map:1: a grid starts with"),
        ("a.map", GRID.replace("G.T.", "G.T"), "a.map:6: this row has 3 cells, not 4"),
        ("a.map", GRID.replace("@", "#"), "a.map:5: unknown cell '#'"),
        ("a.map", GRID + "....", "the height is 3, but 4 rows follow"),
        ("a.map", GRID.replace("3", "99999"), "at most 4096 cells a side"),
        ("a.yaml", "size: [4, 3]\nobstacles: [rect: [0, 0, 4, 3]]", "no walkable ground"),
        ("a.yaml", "", "size: \\[width, height\\]"),
        ("a.yaml", "a.yaml", "size: \\[width, height\\]"),
        ("a.geojson", '{\n"features": [,]}', "a.geojson:2: is not JSON"),
        ("a.geojson", "[" * 100_000, "is not JSON"),
        ("a.geojson", collection(WALL), "nothing is walkable"),
        ("a.geojson", collection(FLOOR, {"geometry": {}}), "feature 2: should have"),
        ("a.geojson", collection(feature(GROUND, walkable="true")), "with no quotes"),
        ("a.geojson", collection(feature(shapely.box(0, 0, 1e9, 1))), "should lie within"),
        (
            "a.geojson",
            collection(feature(shapely.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)]))),
            "crossing",
        ),
        ("a.txt", "", "a map's name ends in one of"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_map_is_refused_with_the_cause(tmp_path, name, text, message):
    with pytest.raises(WorldError, match=message):
        loaded(tmp_path, name, text)


def test_a_missing_map_is_named(tmp_path):
    with pytest.raises(WorldError, match=r"gone\.map: cannot be read: No such file"):
        load_map(tmp_path / "gone.map")
