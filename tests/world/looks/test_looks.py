"""Looks reach clients whole, change nothing else, and are checked as any key is."""

import re

import pytest
import shapely

from server.replication.zone_info import ZoneInfo, describe_map
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from teem import Simulation
from tests.support.maps.tiled import (
    both,
    group,
    level,
    objects,
    properties,
    thing,
    tiles,
    tileset,
    warnings,
)
from tests.support.paths import ROOT
from tests.support.sandbox import parsed, write
from world.looks import shapes
from world.maps import load_map
from world.parsing.diagnostics import WorldError

PAGE = (ROOT / "docs/topics/looks.md").read_text()
BODIES, MAP, BESIDE_A_FILE = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[:3]
ZONE = "zones: {{field: {{entry: [1, 1], map: {}}}}}"


def baked(folder, more):
    folder.mkdir(exist_ok=True)
    return bake_world(check_world(write(folder, more=more), strict=False))[0]


def welcome(folder, more):
    template = baked(folder, more)
    return ZoneInfo(ZoneInstance(template, 1, 1), []).details(1, template.spec.player.abilities)


def kinds(folder, more):
    return {each.get("item", each["name"]): each["look"] for each in welcome(folder, more)["kinds"]}


def map_message(folder, written):
    """Return the `map` message for a map file."""
    (folder / "map.yaml").write_text(written)
    return describe_map(baked(folder, ZONE.format("map.yaml")))


def areas(patches):
    return {
        each["look"]["shape"]: shapely.union_all(
            [shapely.Polygon(outline, holes) for outline, *holes in each["area"]]
        )
        for each in patches
    }


def test_the_pages_example_is_sent_with_its_colours_normalised(tmp_path):
    sent = kinds(tmp_path, BODIES)
    assert sent["player"] == {"shape": "knight", "colour": "#aab4c0", "trim": "#ffd700"}
    assert sent["alpha"] == sent["wolf"] | {"colour": "#3a3a44", "size": 1.4}
    assert (sent["miller"]["shape"], sent["tonic"]["colour"]) == ("merchant", "#32cd32")


@pytest.mark.parametrize("colour", ["'#F00'", "'#ff0000'", "Red", "'rgb(255, 0, 0)'", "' red'"])
def test_a_colour_may_be_spelt_in_several_ways(tmp_path, colour):
    sent = welcome(tmp_path, f"abilities: {{sword: {{look: {{colour: {colour}}}}}}}")
    assert sent["abilities"]["sword"]["look"]["colour"] == "#ff0000"


def test_a_look_is_inherited_key_by_key_and_an_empty_one_clears_it(tmp_path):
    sent = kinds(
        tmp_path,
        """
        mobs:
          sire: {look: {shape: bear, colour: white, size: 2}}
          cub: {extends: sire, look: {size: 0.5}}
          twin: {extends: cub}
          hen: {extends: sire, look: {}}
        """,
    )
    assert sent["twin"] == sent["cub"] == sent["sire"] | {"size": 0.5}
    assert (sent["hen"]["shape"], "size" in sent["hen"]) == ("hen", False)


def test_with_no_looks_names_pick_shapes_and_kinds_differ(tmp_path):
    more = """
        mobs: {dire_wolf: {}, pup: {extends: wolf}, zork: {}, blip: {}, ann: {faction: heroes}}
        items: {wolf_cloak: {}, coins: {}, widget: {}}
    """
    sent = kinds(tmp_path / "a", more)
    expected = {"player": "hero", "dire_wolf": "wolf", "pup": "wolf", "zork": "critter"}
    expected |= {"ann": "person", "wolf_cloak": "cloak", "coins": "coin", "widget": "bag"}
    assert {name: sent[name]["shape"] for name in expected} == expected
    assert len({each["colour"] for each in sent.values()}) == len(sent)
    assert kinds(tmp_path / "b", "mobs: {blip: {}}")["blip"] == sent["blip"]


def test_the_obstacles_sent_are_exactly_what_blocks(tmp_path):
    sent = map_message(tmp_path, MAP)
    solids, whole = areas(sent["obstacles"]), shapely.box(0, 0, 60, 40)
    blocked = whole - load_map(tmp_path / "map.yaml").ground
    difference = shapely.union_all(list(solids.values())).symmetric_difference(blocked)
    assert difference.buffer(-0.0005).is_empty  # the points are rounded to thousandths
    assert (solids["house"].bounds, solids["water"].area) == ((8, 6, 14, 11), 2 * 4 * 18)
    assert solids["tree"].contains(shapely.Point(45, 10))
    assert list(areas(sent["scenery"])) == ["road", "bridge", "flowers"]
    assert areas(sent["scenery"])["road"].intersection(shapely.box(40, 0, 50, 40)).area == 25
    assert sent["doors"]["toll"]["look"]["shape"] == "bars"
    assert sent["terrain"][0]["look"]["shape"] == "swamp"


def test_a_map_with_no_looks_is_not_sent_twice(tmp_path):
    sent = map_message(tmp_path, "{size: [9, 9], obstacles: [circle: [5, 5, 1]]}")
    assert set(sent) == {"bounds", "ground", "look"}
    assert [each["shape"] for each in sent["look"].values()] == ["grass", "rock", "tree"]


def test_looks_beside_a_file_are_scaled_and_paint_only_what_blocks(tmp_path):
    (tmp_path / "grid.map").write_text("type octile\nheight 2\nwidth 5\nmap\n..@.@\n..@..\n")
    beside = """{file: grid.map, scale: 2, size: null, look: {ground: sand, obstacles: wall},
        scenery: [{rect: [0, 0, 4, 1], look: water}, {rect: [0, 0, 1, 1], look: carpet}]}"""
    sent = describe_map(baked(tmp_path, ZONE.format(beside)))
    solids = areas(sent["obstacles"])
    assert (solids["water"].bounds, solids["wall"].area) == ((4, 0, 6, 2), 8)
    assert areas(sent["scenery"])["carpet"].bounds == (0, 0, 2, 2)
    assert sent["look"]["ground"]["shape"] == "sand"


def test_the_pages_example_beside_a_file_loads():
    settings = parsed(BESIDE_A_FILE)
    found = load_map(ROOT / "maps/gallery" / settings.pop("file"), **settings)
    assert (found.scenery.obstacles.shape, found.warnings) == ("cliff", ())


def test_tiled_objects_have_looks_and_a_strange_one_only_warns(tmp_path):
    hut = thing(1, 1, 2, 2, properties=properties(look="House", color="#ff336699"))
    rug = thing(5, 5, 2, 1, properties=properties(look="carpet"))
    statue = thing(8, 8, 1, 1, properties=properties(look="left"))
    found = both(tmp_path, level(objects("walls", hut), objects("decor", rug, statue)))
    ((look, area),) = found.scenery.solids
    assert (look.shape, look.colour, area.bounds) == ("house", "#336699", (1, 1, 3, 3))
    assert [each.area.bounds for each in found.scenery.surfaces] == [(5, 5, 7, 6)]
    assert found.ground.area == 96
    assert ["unknown shape 'left'" in each for each in warnings(found)] == [True]


def test_a_tiled_layer_gives_its_look_to_all_in_it_that_has_none(tmp_path):
    def looking(look, **more):
        return {"properties": properties(look=look, **more)}

    red = thing(5, 5, 1, 1, properties=properties(colour="red"))
    layers = (
        tiles("walls", [[1, 1, 2]], **looking("water")),
        group("ways", tiles("a", [[0], [1]]), objects("b", red), **looking("road")),
    )
    found = both(tmp_path, level(*layers, tilesets=[tileset({}, looking("tree"))]))
    patches = found.scenery.solids + found.scenery.surfaces
    assert [(look.shape, look.colour, area.bounds) for look, area in patches] == [
        ("water", None, (0, 0, 2, 1)),
        ("tree", None, (2, 0, 3, 1)),
        ("road", None, (0, 1, 1, 2)),
        ("road", "#ff0000", (5, 5, 6, 6)),
    ]
    assert warnings(found) == []


def test_a_tiled_map_its_terrain_and_its_doors_have_looks(tmp_path):
    mire = tiles("mire", [[1]], properties=properties(cost=3, look="reeds"))
    gate = thing(2, 2, 1, 1, name="gate", properties=properties(look="bars"))
    data = level(mire, objects("doors", gate), properties=properties(look="sand"))
    found = both(tmp_path, data).scenery
    looks = found.ground, found.terrain["mire"], found.doors["gate"]
    assert [each.shape for each in looks] == ["sand", "reeds", "bars"]


def test_a_solid_on_open_ground_gets_a_warning(tmp_path):
    (tmp_path / "m.yaml").write_text("{size: [9, 9], scenery: [{circle: [4, 5, 1], look: tree}]}")
    assert warnings(load_map(tmp_path / "m.yaml")) == [
        "the tree at [4, 5] is not drawn; make it an obstacle too"
    ]


def test_looks_change_no_digest_fingerprint_or_state(tmp_path):
    plain = """
        mobs: {wolf: {}}
        brains: {wolf: {rules: [do: wander(20)]}}
        zones: {field: {spawns: [{mob: wolf, at: [5, 5], count: 5}], map: {
            obstacles: [{rect: [9, 2, 2, 9]}], doors: {gate: {rect: [9, 0, 2, 2]}}}}}
    """
    dressed = (
        plain.replace("wolf: {}", "wolf: {look: {shape: bear, size: 3}}")
        .replace("9]}]", "9], look: hedge}], scenery: [{circle: [5, 5, 3], look: swamp}]")
        .replace("2, 2]}}", "2, 2], look: bars}}, look: {ground: snow}")
    )
    found = []
    for name, more in (("plain", plain), ("dressed", dressed)):
        template, simulation = baked(tmp_path / name, more), Simulation(tmp_path / name)
        simulation.run(5)
        found.append((template.map.digest, template.fingerprint, simulation.state_hash))
    assert found[0] == found[1]
    assert describe_map(template)["look"]["ground"]["shape"] == "snow"


MOB = "mobs:\n  wolf:\n    "
DRAWN = "zones:\n  z:\n    map: {size: [9, 9], "


@pytest.mark.parametrize(
    ("written", "line", "message"),
    [
        (MOB + "look: wolff", 4, "unknown shape 'wolff'; did you mean 'wolf'?"),
        (MOB + "look: xyzzy", 4, "the shapes here are: hero, person"),
        (MOB + "look: tower", 4, "'tower' is the shape of another sort of thing"),
        (MOB + "look: red", 4, 'is a colour; write {colour: "red"}'),
        (MOB + "look: #abc", 4, "YAML takes #abc for a comment"),
        (MOB + "look:\n      colour: #abc\n      size: 2", 5, 'put it in quotes, as "#abc"'),
        (MOB + "look:\n      trim: #aabbcc  # pale", 5, "YAML takes #aabbcc for a comment"),
        (MOB + "look: {colour: #abc}\n    speed: 2", 4, "YAML takes #abc for a comment"),
        (MOB + "look: {color: red}", 4, "unknown key 'color'; did you mean 'colour'?"),
        (MOB + "look: {colour: gren}", 4, "unknown colour 'gren'; did you mean 'green'?"),
        (MOB + "look: {colour: 123456}", 4, 'write "#4a90d9"'),
        (MOB + "look: {colour: '#11223344'}", 4, "should be opaque"),
        (MOB + "look: {colour: 'rgb(300, 0, 0)'}", 4, "from 0 to 255"),
        (MOB + "look: {size: 40}", 4, "should be at most 4"),
        (DRAWN + "obstacles: [{rect: [1, 1, 1, 1], look: road}]}", 4, "another sort of thing"),
        (DRAWN + "scenery: [rect: [1, 1, 1, 1]]}", 4, "'look' is missing"),
        (DRAWN + "scenery: [look: road]}", 4, "polygon or line"),
        (DRAWN + "scenery: [{circle: [1, 1, 1], width: 2, look: road}]}", 4, "only a `line`"),
        (DRAWN + f"scenery: [{{look: road, line: {[[0, 0]] * 1001}}}]}}", 4, "the limit is 1,000"),
    ],
    ids=lambda each: str(each)[-30:],
)
def test_a_mistake_is_named_with_its_line(tmp_path, written, line, message):
    zones = "" if "zones" in written else "zones: {z: {map: {size: [9, 9]}}}\n"
    (tmp_path / "world.yaml").write_text(f"format: 1\n{written}\n{zones}")
    with pytest.raises(WorldError) as raised:
        check_world(tmp_path)
    (diagnostic,) = raised.value.faults
    assert message in diagnostic.message
    assert diagnostic.line == line


def test_a_comment_after_a_key_of_a_look_is_no_colour(tmp_path):
    text = "size: [9, 9]\nobstacles: #add more later\n  - rect: [1, 1, 1, 1]\nlook: # bad\n"
    (tmp_path / "map.yaml").write_text(text)
    assert load_map(tmp_path / "map.yaml").ground.area == 80


def test_a_map_has_only_so_many_looks():
    scenery = [
        {"rect": [0, 0, 1, 1], "look": {"shape": "sand", "colour": f"#{number:06x}"}}
        for number in range(257)
    ]
    with pytest.raises(WorldError, match="at most 256 different looks, not 257"):
        load_map(ROOT / "maps/gallery/cave.png", scenery=scenery)


@pytest.mark.parametrize("category", ["Figures", "Icons", "Surfaces", "Solids", "Doors"])
def test_the_page_lists_every_shape(category):
    row = re.search(rf"^\| {category} \|.*", PAGE, re.MULTILINE)[0]
    assert re.findall(r"`(\w+)`", row) == list(getattr(shapes, category.upper()))
