"""What blocks in small Tiled maps. Each is read as XML and as JSON."""

import base64
import gzip
import math
import struct
import zlib
from itertools import product

import numpy as np
import pytest
import shapely
import zstandard
from shapely import box

from tests.support.maps.tiled import (
    TILE,
    both,
    cells,
    group,
    level,
    objects,
    properties,
    save,
    shaped,
    thing,
    tiles,
    tileset,
    warnings,
)
from world.maps import load_map
from world.maps.tiled.layers import LIMITS
from world.parsing.diagnostics import WorldError

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
ROWS = [[0, 1, 0], [0, 2 | ACROSS, 1 | 1 << 28]]
ELL = box(1, 0, 2, 2) | box(2, 1, 3, 2)


def blocked(found):
    return box(*found.bounds) - found.ground


def assert_blocks(found, *shapes):
    assert found.ground.is_valid
    assert (blocked(found) ^ shapely.union_all(shapes)).area < 1e-5


def packed(rows, compression):
    gids = [gid for row in rows for gid in row]
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


@pytest.mark.parametrize("compression", PACKERS)
def test_every_packed_encoding_gives_what_csv_does(tmp_path, compression):
    how = {"encoding": "base64", "compression": compression}
    found = both(tmp_path, level(tiles("Collision", ROWS, data=packed(ROWS, compression), **how)))
    assert found.ground.equals(box(0, 0, 10, 10) - ELL)
    assert found.digest == both(tmp_path, level(tiles("Collision", ROWS))).digest
    assert warnings(found) == []


def test_the_oldest_encoding_has_an_element_for_each_tile(tmp_path):
    (tmp_path / "a.tmx").write_text(
        '<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">'
        '<layer name="walls" width="3" height="1"><data><tile/><tile gid="1"/><tile gid="0"/>'
        "</data></layer></map>"
    )
    assert_blocks(load_map(tmp_path / "a.tmx"), box(1, 0, 2, 1))


def test_a_json_file_is_distinguished_from_geojson_by_its_content(tmp_path):
    assert_blocks(load_map(save(tmp_path / "a.json", level(tiles("Walls", ROWS)))), ELL)


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_an_infinite_map_ends_where_its_tiles_do(tmp_path, compression):
    def layer(name, *chunks):
        made = [cells(rows, x=x, y=y) for x, y, rows in chunks]
        how = {"encoding": "base64", "compression": compression} if compression else {}
        if compression:
            made = [each | {"data": packed([each["data"]], compression)} for each in made]
        return {"type": "tilelayer", "name": name, "width": 99, "height": 99, "chunks": made, **how}

    floor = layer("floor", (-4, -2, [[0, 1], [0, 1]]), (20, 0, [[1, 0], [1, 0]]))
    walls = layer("walls", (-2, 0, [[0, 1], [0, 0]]), (0, 0, [[1, 0], [1, 0]]))
    found = both(tmp_path, level(floor, walls, layer("empty"), infinite=True))
    assert found.bounds == (-3, -2, 21, 2)
    assert_blocks(found, box(-1, 0, 1, 1), box(0, 1, 1, 2))


def test_an_infinite_map_with_no_tiles_ends_where_its_objects_do(tmp_path):
    layers = objects("walls", thing(-5, 0, 1, 1)), objects("notes", thing(30, 4, point=True))
    assert both(tmp_path, level(*layers, infinite=True)).bounds == (-5, 0, 30, 4)


def test_groups_pass_on_their_offsets_and_their_marks_even_when_hidden(tmp_path):
    inner = tiles("a", [[1]], offsetx=8), objects("b", thing(2, 2, 1, 1), offsety=-8)
    exempt = tiles("c", [[1, 1, 1]], properties=properties(solid=False))
    outer = group("Walls", group("d", *inner, exempt, offsety=32), offsetx=16, visible=False)
    assert_blocks(both(tmp_path, level(outer)), box(1.5, 2, 2.5, 3), box(3, 3.5, 4, 4.5))


def test_a_tile_is_one_unit_each_way_whatever_its_pixels(tmp_path):
    found = both(tmp_path, level(objects("walls", thing(2, 2, 2, 2)), tilewidth=32, tileheight=8))
    assert_blocks(found, box(1, 4, 2, 8))


@pytest.mark.parametrize(
    ("drawn", "shape"),
    [
        (thing(4, 4, 3, 1), box(4, 4, 7, 5)),
        (thing(4, 4, -3, 1), box(1, 4, 4, 5)),
        (thing(4, 4, 3, 1, rotation=90), box(3, 4, 4, 7)),
        (thing(4, 4, 3, 1, rotation=-90), box(4, 1, 5, 4)),
        (
            thing(4, 4, 2**0.5, 2**0.5, rotation=45),
            shapely.Polygon([(4, 4), (5, 5), (4, 6), (3, 5)]),
        ),
        (
            thing(4, 4, polygon=[(0, 0), (2, 0), (0, 1)], rotation=180),
            shapely.Polygon([(4, 4), (2, 4), (4, 3)]),
        ),
        (
            thing(polygon=[(0, 0), (2, 2), (2, 0), (0, 2)]),
            shapely.Polygon([(0, 0), (1, 1), (0, 2)]) | shapely.Polygon([(2, 0), (1, 1), (2, 2)]),
        ),
        (thing(4, 4, polyline=[(0, 0), (2, 0)]), box(3.95, 3.95, 6.05, 4.05)),
        (thing(4, 4, 2, 0), box(3.95, 3.95, 6.05, 4.05)),
        (thing(4, 4, 2, 3, gid=1), box(4, 1, 6, 4)),
        (thing(4, 4, 2, 3, gid=1, rotation=90), box(4, 4, 7, 6)),
        (thing(4, 4, point=True), shapely.Polygon()),
        (thing(4, 4, 3, 1, text={"wrap": True}), shapely.Polygon()),
        (thing(4, 4, 3, 1, type="region", name="wall"), shapely.Polygon()),
    ],
)
def test_an_object_blocks_where_tiled_draws_it(tmp_path, drawn, shape):
    assert_blocks(both(tmp_path, level(objects("Collisions", drawn))), shape)


@pytest.mark.parametrize(("form", "area"), [("ellipse", 3 * math.pi), ("capsule", 8 + math.pi)])
def test_a_round_object_blocks_all_of_itself_and_little_more(tmp_path, form, area):
    shape = blocked(both(tmp_path, level(objects("walls", thing(2, 2, 6, 2, **{form: True})))))
    assert shape.bounds == pytest.approx((2, 2, 8, 4))
    assert area < shape.area < 1.02 * area


def test_turned_walls_that_were_drawn_to_meet_leave_no_crack(tmp_path):
    halves = thing(5, 0, 5, 1, rotation=90), thing(4, 10, 5, 1, rotation=270)
    assert len(shapely.get_parts(both(tmp_path, level(objects("walls", *halves))).ground)) == 2


@pytest.mark.parametrize(
    "mark",
    [
        {"type": "Wall"},
        {"class": "collision"},
        {"name": " SOLID "},
        {"properties": properties(collides=True)},
    ],
)
def test_an_object_or_a_tile_is_marked_by_class_name_or_property(tmp_path, mark):
    layers = objects("a", thing(5, 5, 1, 1, **mark), thing(7, 7, 1, 1)), tiles("b", [[1, 2]])
    found = both(tmp_path, level(*layers, tilesets=[tileset({}, mark)]))
    assert_blocks(found, box(5, 5, 6, 6), box(1, 0, 2, 1))


def test_an_objects_own_property_wins_over_its_tiles(tmp_path):
    kinds = tileset({"properties": properties(solid=False)}, {"type": "wall"})
    layer = objects(
        "things",
        thing(0, 1, 1, 1, gid=1, properties=properties(solid=True)),
        thing(2, 1, 1, 1, gid=2, properties=properties(solid=False)),
        thing(4, 1, 1, 1, gid=2),
    )
    assert_blocks(both(tmp_path, level(layer, tilesets=[kinds])), box(0, 0, 1, 1), box(4, 0, 5, 1))


NO, YES = ({"properties": properties(collision=each)} for each in (False, True))
RAIL = thing(0, 0, 1, 0.25)
WATER, PLANK, RAILED_PLANK, GRASS, RAILED = range(1, 6)
RIVERSIDE = {"tilesets": [tileset(YES, NO, shaped(RAIL, **NO), {}, shaped(RAIL))]}
BANKS = box(0, 0, 1, 1), box(2, 0, 3, 1)


@pytest.mark.parametrize(
    "river",
    [tiles("a", [[WATER] * 3]), tiles("walls", [[GRASS] * 3]), objects("walls", thing(0, 0, 3, 1))],
)
@pytest.mark.parametrize(
    ("over", "left"),
    [
        (tiles("b", [[0, PLANK]]), []),
        (group("b", tiles("c", [[PLANK | ACROSS]]), offsetx=TILE), []),
        (objects("b", thing(1, 1, 1, 1, gid=PLANK)), []),
        (objects("b", thing(1, 0, 1, 1, **NO)), []),
        (tiles("Bridges", [[0, GRASS]], **NO), []),
        (tiles("Bridges", [[0, RAILED]], **NO), [box(1, 0, 2, 0.25)]),
        (tiles("b", [[0, RAILED_PLANK]]), [box(1, 0, 2, 0.25)]),
        (tiles("b", [[0, GRASS]]), [box(1, 0, 2, 1)]),
        (tiles("roofs", [[0, GRASS]], **NO), [box(1, 0, 2, 1)]),
    ],
)
def test_a_bridge_opens_what_lies_beneath_it_and_nothing_above(tmp_path, river, over, left):
    assert_blocks(both(tmp_path, level(river, over, **RIVERSIDE)), *BANKS, *left)
    assert_blocks(both(tmp_path, level(over, river, **RIVERSIDE)), box(0, 0, 3, 1))


def test_a_bridge_is_one_though_the_world_names_what_blocks(tmp_path):
    layers = tiles("river", [[GRASS] * 3]), tiles("b", [[0, PLANK]])
    assert_blocks(both(tmp_path, level(*layers, **RIVERSIDE), blocking=["river"]), *BANKS)


def test_a_tile_that_does_not_block_as_a_whole_keeps_its_shapes(tmp_path):
    fences = thing(2, 1, 1, 1, gid=RAILED_PLANK), thing(4, 1, 1, 1, gid=RAILED, **NO)
    layers = tiles("a", [[RAILED_PLANK]]), objects("b", *fences), tiles("c", [[0, RAILED]], **NO)
    found = both(tmp_path, level(*layers, **RIVERSIDE))
    assert_blocks(found, box(0, 0, 1, 0.25), box(2, 0, 3, 0.25))


def test_a_parallax_layer_lies_nowhere_on_the_map(tmp_path):
    layers = (
        tiles("hills", [[WATER, RAILED]], parallaxx=0.5),
        group("sky", objects("walls", thing(3, 3, 1, 1)), parallaxy=0),
        group("far", tiles("near", [[0, 0, WATER]], parallaxx=2), parallaxx=0.5),
        tiles("clouds", [[0, 0, PLANK]], parallaxy=1.5),
    )
    found = both(tmp_path, level(*layers, **RIVERSIDE))
    assert_blocks(found, box(2, 0, 3, 1))
    assert [each.partition(":")[0] for each in warnings(found)] == ["layer 'walls' is left out"]
    assert_blocks(both(tmp_path, level(*layers), blocking=["sky"]), box(3, 3, 4, 4))


def test_the_members_of_a_class_count_as_properties(tmp_path):
    solid = {"properties": properties(physics={"body": {"solid": True}})}
    overruled = {"properties": properties(physics={"solid": True}, solid=False)}
    layers = (
        tiles("a", [[1, 2]]),
        objects("b", thing(3, 3, 1, 1, **solid)),
        tiles("mire", [[0], [3]], properties=properties(going={"cost": 4})),
    )
    found = both(tmp_path, level(*layers, tilesets=[tileset(solid, overruled)]))
    assert_blocks(found, box(0, 0, 1, 1), box(3, 3, 4, 4))
    assert found.features.terrain["mire"].cost == 4


@pytest.mark.parametrize(("folder", "owned"), [(".", "art"), ("maps", "."), ("maps/east", "maps")])
def test_a_class_has_the_defaults_that_its_project_gives(tmp_path, folder, owned):
    classes = [{"name": name, "members": properties(solid=True)} for name in ("Rock", "Physics")]
    classes.append({"name": "Wall", "members": properties(solid=False)})
    save(tmp_path / "a.tiled-project", {"folders": [owned], "propertyTypes": classes})
    things = (
        thing(0, 0, 1, 1, type="Rock"),
        thing(2, 0, 1, 1, type="Rock", properties=properties(solid=False)),
        thing(4, 0, 1, 1, properties=properties(physics={})),
        thing(6, 0, 1, 1, type="Wall"),
    )
    found = both(tmp_path / folder, level(objects("a", *things)))
    assert_blocks(found, *(box(x, 0, x + 1, 1) for x in (0, 4, 6)))


def test_a_project_gives_nothing_to_a_map_outside_its_folders(tmp_path):
    rock = {"name": "Rock", "members": properties(solid=True)}
    save(tmp_path / "a.tiled-project", {"folders": ["art"], "propertyTypes": [rock]})
    assert_blocks(both(tmp_path / "maps", level(objects("a", thing(0, 0, 1, 1, type="Rock")))))


def test_blocking_takes_the_place_of_the_usual_names(tmp_path):
    data = level(
        tiles("Walls", [[1]]),
        tiles("Deep Water", [[0, 1]]),
        objects("a", thing(5, 5, 1, 1, type="rock")),
    )
    found = both(tmp_path, data, blocking=["deep water", "Rock"])
    assert_blocks(found, box(1, 0, 2, 1), box(5, 5, 6, 6))
    with pytest.raises(WorldError, match=r"blocking: unknown .* 'rok'; did you mean 'rock'"):
        both(tmp_path, data, blocking="rok")


def test_a_map_in_which_nothing_blocks_says_how_to_mark_it(tmp_path):
    (warning,) = warnings(both(tmp_path, level(tiles("Trees", [[1]]))))
    assert warning.startswith("nothing blocks. In Tiled, give a layer the name `collision`")
    assert warning.endswith("`blocking`. This map has: trees")


@pytest.mark.parametrize(("diagonal", "across", "down"), list(product((0, 1), repeat=3)))
def test_a_tiles_shapes_flip_as_its_picture_does(tmp_path, diagonal, across, down):
    """The tile is two cells wide and three high, and stands on the cell (4, 5)."""
    picture = np.array([[1, 0], [1, 1], [0, 0]])
    shapes = [thing(int(x), int(y), 1, 1) for y, x in np.argwhere(picture)]
    kinds = tileset(shaped(*shapes), tilewidth=2 * TILE, tileheight=3 * TILE)
    gid = 1 + diagonal * DIAGONAL + across * ACROSS + down * DOWN
    found = both(tmp_path, level(tiles("a", [[0] * 5] * 5 + [[0, 0, 0, 0, gid]]), tilesets=[kinds]))
    picture = (picture.T if diagonal else picture)[:: 1 - 2 * down, :: 1 - 2 * across]
    places = np.argwhere(picture) + np.array([6 - len(picture), 4])
    assert_blocks(found, *(box(x, y, x + 1, y + 1) for y, x in places))


@pytest.mark.parametrize(
    ("setting", "drawn", "shape"),
    [
        ({}, {}, box(4, 2, 6, 3)),
        ({}, {"gid": 1 | ACROSS}, box(6, 2, 8, 3)),
        ({}, {"gid": 1 | DOWN, "rotation": 90}, box(4, 4, 5, 6)),
        ({"objectalignment": "center"}, {}, box(2, 3, 4, 4)),
        ({"objectalignment": "topright"}, {}, box(0, 4, 2, 5)),
        ({"tileoffset": {"x": 4, "y": 8}}, {}, box(5, 3, 7, 4)),
        ({"fillmode": "preserve-aspect-fit"}, {}, box(5, 2, 6, 3)),
    ],
)
def test_a_tile_objects_shapes_stretch_flip_and_turn_with_it(tmp_path, setting, drawn, shape):
    kinds = tileset(shaped(thing(0, 0, 0.5, 0.5)), **setting)
    layer = objects("trees", thing(4, 4, 4, 2, gid=1) | drawn)
    assert_blocks(both(tmp_path, level(layer, tilesets=[kinds])), shape)


def test_a_large_tile_may_be_drawn_at_the_size_of_a_cell(tmp_path):
    kinds = tileset(shaped(thing(0, 0, 2, 4)), tilewidth=64, tileheight=64, tilerendersize="grid")
    assert_blocks(both(tmp_path, level(tiles("a", [[0, 1]]), tilesets=[kinds])), box(1, 0, 1.5, 1))


def test_a_tiles_shape_of_another_class_does_not_block(tmp_path):
    tile = shaped(thing(0, 0, 0.5, 1, type="shadow"), thing(0.5, 0, 0.5, 1, type="wall"))
    found = both(tmp_path, level(tiles("a", [[1]]), tilesets=[tileset(tile)]))
    assert_blocks(found, box(0.5, 0, 1, 1))


@pytest.mark.parametrize(("sets", "models"), [(".tsx", ".tx"), (".tsj", ".tj"), (".json", ".tx")])
def test_tilesets_and_templates_are_found_from_the_file_that_names_them(tmp_path, sets, models):
    save(tmp_path / f"art/half{models}", {"object": thing(0, 0, 0.5, 1, type="wall")})
    save(tmp_path / f"art/set{sets}", tileset({}, shaped(thing(template=f"half{models}"))))
    source = {"firstgid": 1, "source": f"../art/set{sets}"}
    save(tmp_path / f"kit/tree{models}", {"tileset": source, "object": thing(0, 0, 2, 2, gid=2)})
    save(
        tmp_path / f"kit/rock{models}",
        {"object": thing(type="wall", polygon=[(0, 0), (1, 0), (0, 1)])},
    )
    layer = objects(
        "a",
        thing(0, 5, template=f"../kit/tree{models}"),
        thing(4, 5, template=f"..\\art\\half{models}", rotation=90),
        thing(6, 6, 2, 2, template=f"../art/half{models}"),
        thing(8, 0, 1, 1, template=f"../art/half{models}", type="rug"),
        thing(1, 8, template=f"../kit/rock{models}", polyline=[(0, 0), (1, 0)]),
    )
    data = level(tiles("b", [[2, 8]]), layer, tilesets=[tileset(), source | {"firstgid": 7}])
    shapes = box(1, 0, 1.5, 1), box(0, 3, 1, 5), box(3, 5, 4, 5.5), box(6, 6, 8, 8)
    assert_blocks(both(tmp_path / "maps", data), *shapes, box(0.95, 7.95, 2.05, 8.05))


def test_a_map_without_its_tileset_still_has_its_collision_layer(tmp_path):
    found = both(tmp_path, level(tiles("walls", ROWS), tilesets=[{"source": "gone.tsx"}]))
    assert_blocks(found, ELL)
    assert warnings(found) == ["there is no tileset 'gone.tsx', so its shapes are left out"]


def base64_layer(data, compression=""):
    return level(tiles("a", [[1, 1]], data=data, encoding="base64", compression=compression))


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (level(orientation="isometric"), "is isometric, and Teem reads only orthogonal"),
        (level(orientation="hexagonal"), "is hexagonal, and Teem reads only orthogonal"),
        (level(tilewidth=0), "is not a map as Tiled saves one: tilewidth"),
        (tileset(), "is not a map as Tiled saves one: orientation"),
        (level(width=0), "no walkable ground"),
        (level(width=200_000), "within ±100,000"),
        (
            level(tiles("a", [[1, 1]], data=[1])),
            "layer 'a': it should have 2 by 1 tiles, and has 1",
        ),
        (level(tiles("a", [[1]], width=5000)), "at most 4,096 tiles a side"),
        (base64_layer("!!"), "layer 'a': its tiles cannot be read as base64"),
        (base64_layer("AAAAAAAA", "zlib"), "cannot be read as base64"),
        (base64_layer("AAAAAAAA", "zstd"), "cannot be read as base64"),
        (base64_layer("AAAAAAAA", "lzma"), "the compressions are zlib, gzip and zstd"),
        (base64_layer(packed([[0] * 100_000], "gzip"), "gzip"), "and has more than that"),
        (base64_layer(packed([[0] * 100_000], "zstd"), "zstd"), "and has more than that"),
        (
            level(objects("a", thing(template="gone.tx"))),
            "object 1: there is no template 'gone.tx'",
        ),
        (level(objects("a", thing(math.nan))), "layers.0.objects.0.x"),
        (level(*[objects("a")] * 1001), "at most 1,000 layers"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_map_is_refused_with_the_cause(tmp_path, suffix, data, message):
    with pytest.raises(WorldError, match=message):
        load_map(save(tmp_path / f"a{suffix}", data))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tmx", "", "a.tmx:1: is not XML"),
        ("a.tmx", "<map>\n<layer>\n</map>", "a.tmx:3: is not XML: mismatched tag"),
        ("a.tmx", '<?xml version="1.0" encoding="Shift_JIS"?><map/>', "cannot be read as XML"),
        ("a.tmx", "<group>" * 5000 + "</group>" * 5000, "cannot be read as XML"),
        ("a.tmj", '{\n"layers": [', "a.tmj:2: is not JSON"),
        ("a.tmj", "[]", "is not a map as Tiled saves one"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(WorldError, match=message):
        load_map(tmp_path / name)


@pytest.mark.parametrize("what", LIMITS)
def test_each_limit_is_kept(tmp_path, monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 1)
    data = level(tiles("walls", ROWS), objects("a", thing(), thing()))
    with pytest.raises(WorldError, match=f"a map has at most 1 {what}"):
        both(tmp_path, data)


def test_an_intricate_tile_used_often_is_refused_before_it_is_copied(tmp_path):
    saw = [(0, 1), *((step / 500, step % 2 / 2) for step in range(500)), (1, 1)]
    data = level(tiles("a", [[1] * 100] * 100), tilesets=[tileset(shaped(thing(polygon=saw)))])
    with pytest.raises(WorldError, match="at most 1,000,000 corners"):
        both(tmp_path, data)
