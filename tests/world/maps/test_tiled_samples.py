"""Maps that other projects saved from Tiled, against figures found without Teem's reader."""

import base64
import math
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from tests.support.maps.tiled import warnings
from world.maps import load_map
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow

PYTILED = "pytiled_parser/tests/test_data"
DOTTILED = "dottiled/src/DotTiled.Tests/TestData/Maps/map-with-many-layers/map-with-many-layers"


@pytest.fixture
def samples(shared):
    return shared / "tiled"


def csv_layer(file, name):
    text = ElementTree.parse(file).find(f"layer[@name='{name}']/data").text
    return np.array([row.strip(",").split(",") for row in text.split()], int)


def free_squares(found, side=1):
    _, _, width, height = found.bounds
    middles = np.meshgrid(np.arange(side / 2, width, side), np.arange(side / 2, height, side))
    return shapely.contains_xy(found.ground, *middles)


def blocked(found):
    return shapely.box(*found.bounds) - found.ground


def test_the_mana_worlds_town_blocks_by_its_collision_layer(samples):
    found = load_map(file := samples / "manaworld/maps/001-1.tmx")
    assert (found.bounds, found.ground.area, warnings(found)) == ((0, 0, 140, 140), 4736, [])
    assert np.array_equal(free_squares(found), csv_layer(file, "Collision") == 0)
    assert len(found.objects) == file.read_text().count('type="spawn"')


def test_tuxemons_route_blocks_by_its_objects(samples):
    file, free = samples / "tuxemon/mods/tuxemon/maps/route3.tmx", np.ones((40, 40), bool)
    walls = ElementTree.parse(file).findall(".//object[@type='collision']")
    assert len(walls) == 38
    free[:2, :33] = False  # the first, which is a polygon
    for wall in walls[1:]:
        x, y, width, height = (int(wall.get(key)) // 16 for key in ("x", "y", "width", "height"))
        free[y : y + height, x : x + width] = False
    found = load_map(file)
    assert np.array_equal(free_squares(found), free)
    assert (found.ground.area, warnings(found)) == (free.sum(), [])


def test_turned_templates_in_a_tileset_block_the_corners_that_its_wang_set_calls_walls(samples):
    folder, quarters = samples / "rs-tiled/assets/templates", np.zeros((19, 2, 2), bool)
    for tile in ElementTree.parse(folder / "grass_walls.tsx").iter("wangtile"):
        top_right, bottom_right, bottom_left, top_left = tile.get("wangid").split(",")[1::2]
        corners = np.array([[top_left, top_right], [bottom_left, bottom_right]])
        quarters[int(tile.get("tileid")) + 1] = corners == "2"
    gids = csv_layer(folder / "example.tmx", "Tile Layer 1")
    free = quarters[gids].transpose(0, 2, 1, 3).reshape(200, 200)
    found = load_map(folder / "example.tmx")
    assert np.array_equal(free_squares(found, 0.5), free)
    assert found.ground.area == free.sum() / 4
    assert [(each.type, each.name) for each in found.objects] == [("spawn", "simple_figure")] * 4


def test_tileds_own_example_blocks_by_the_classes_that_are_named(samples):
    file = samples / "tiled/examples/orthogonal-outside.tmx"
    assert "nothing blocks" in warnings(load_map(file))[0]
    circle = blocked(load_map(file, blocking="Trigger", scale=16))
    assert circle.bounds == pytest.approx((201, 200, 328, 327))
    assert 1 < circle.area / (math.pi * 63.5**2) < 1.02
    points = ElementTree.parse(file).find(".//polygon").get("points").split()
    x, y = np.array([each.split(",") for each in points], float).T
    by_shoelace = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert blocked(load_map(file, blocking="Fixture", scale=16)).area == pytest.approx(by_shoelace)
    lines = blocked(load_map(file, blocking="NPC", scale=16))
    assert lines.covers(shapely.LineString([(109, 452), (176, 457), (203, 377)]))


def test_an_infinite_map_reaches_into_its_negative_chunks(samples):
    file = samples / "rs-tiled/assets/tiled_base64_zlib_infinite.tmx"
    places = {}
    for layer in ElementTree.parse(file).iter("layer"):
        for chunk in layer.iter("chunk"):
            gids = np.frombuffer(zlib.decompress(base64.b64decode(chunk.text)), "<u4")
            corner = np.array([chunk.get("x"), chunk.get("y")], int)
            used = np.argwhere(gids.reshape(32, 32).T) + corner
            places.setdefault(layer.get("name"), []).extend(used)
    everything = np.vstack([each for used in places.values() for each in used])
    found = load_map(file, blocking="Ground")
    assert found.bounds == (*everything.min(0), *everything.max(0) + 1)
    assert found.bounds[0] < 0
    assert blocked(found).area == len(places["Ground"])
    assert shapely.contains_xy(blocked(found), np.array(places["Ground"]) + 0.5).all()


@pytest.mark.parametrize(
    ("name", "suffixes", "blocking", "area"),
    [
        (f"{PYTILED}/layer_tests/all_layer_types/map", ".tmx .json", "Group 1", 69.3333 * 52.6667),
        (f"{PYTILED}/layer_tests/all_layer_types/map", ".tmx .json", "Tile Layer 1", 255 * 189),
        (DOTTILED, ".tmx .tmj", "Object 1", 31.3333**2),
        (DOTTILED, ".tmx .tmj", "Poly", (104 * 32.3333 - 20 * 35.6667) / 2),
        (DOTTILED, ".tmx .tmj", "TileObj", (64 - 35) * 110.333),
    ],
)
def test_both_forms_of_a_map_block_the_same_pixels(samples, name, suffixes, blocking, area):
    for suffix in suffixes.split():
        found = load_map(samples / f"{name}{suffix}", blocking=blocking, scale=32)
        assert blocked(found).area == pytest.approx(area, rel=1e-4)


@pytest.mark.parametrize("suffix", [".tmx", ".json"])
def test_an_infinite_map_moves_with_its_layers_offset(samples, suffix):
    found = load_map(samples / f"{PYTILED}/layer_tests/infinite_map_b64/map{suffix}", scale=32)
    assert found.bounds == (1, 3, 1 + 8 * 32, 3 + 6 * 32)
    assert "nothing blocks" in warnings(found)[0]


@pytest.mark.parametrize("suffix", [".tmx", ".json"])
def test_a_tileset_in_another_folder_gives_its_shapes(samples, suffix):
    """One tile has a rectangle and an ellipse, with no class."""
    file = samples / f"{PYTILED}/map_tests/external_tileset_dif_dir/map{suffix}"
    exact = 14.4766 * 13.7197 + math.pi / 4 * 14.2874 * 11.0704
    assert exact < blocked(load_map(file, scale=32)).area < 1.01 * exact


def test_an_isometric_map_is_refused(samples):
    with pytest.raises(WorldError, match="this map is isometric, and Teem reads only orthogonal"):
        load_map(samples / "flame/packages/flame_tiled/test/assets/test_shifted.tmx")
