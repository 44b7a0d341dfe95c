"""Spawns, routes, regions and the entry, drawn on a map and used by a real world."""

import json
import math

import pytest

from server.step.blueprint import check_world
from teem import Simulation
from tests.arena import world_data
from tests.world.drawing import level, objects, properties, save, thing
from world.content.loading import read_world
from world.faults import WorldError

WALLS = objects("walls", thing(10, 0, 2, 12))
BEAT = thing(2, 2, type="route", name="beat", polyline=[(0, 0), (16, 0)])
DEN = thing(14, 14, 4, 4, type="region", name="den")
ENTRY = thing(1, 19, type="entry", point=True)


def wolf(*place, **values):
    return thing(*place, type="spawn", name="wolf", properties=properties(**values))


def write(folder, *things, name="a.tmx", brain=None, **zone):
    save(folder / name, level(WALLS, objects("things", *things), width=20, height=20))
    data = world_data(brain=brain or {}) | {"zones": {"field": {"map": name, **zone}}}
    (folder / "world.yaml").write_text(json.dumps(data))
    return folder


def stage(folder):
    world = read_world(folder)
    world.findings.raise_any()
    return world.zones["field"]


@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
def test_a_drawn_wolf_patrols_its_drawn_route_and_a_drawn_region_has_its_trigger(tmp_path, name):
    triggers = {
        "shrine": {
            "when": "any(players, within=den)",
            "do": "hurt(7, each(players))",
            "once": True,
        }
    }
    brain = {"rules": [{"do": "patrol()"}]}
    write(
        tmp_path,
        BEAT,
        DEN,
        ENTRY,
        wolf(2, 2, route="beat"),
        name=name,
        brain=brain,
        triggers=triggers,
    )
    simulation = Simulation(tmp_path)
    hero = simulation.add_player("hero")
    assert hero.position == (1, 19)
    grey, trail = simulation.find("grey", "wolf"), []
    for _ in range(200):
        simulation.step()
        trail.append(grey.position)
    assert min(math.dist(each, (18, 2)) for each in trail) < 0.5
    assert max(y for _, y in trail) > 12  # round the wall
    assert hero.health == 200
    hero.move_to(16, 16)
    simulation.run(5)
    assert hero.health == 193


def test_a_drawn_spawn_has_its_properties_and_an_area_spreads_it(tmp_path):
    melons = thing(3, 3, type="spawn", name="melon")
    pack = thing(
        5, 5, type="spawn", name="pack", properties=properties(mob="wolf", respawn="never")
    )
    write(tmp_path, wolf(12, 14, 6, 4, count=3, respawn=2.5), melons, pack, wolf(9, 2, 3, 2))
    spawns = [each.value for each, _ in stage(tmp_path).spawns()]
    assert [(s.mob, s.item, s.at, s.count, s.spread, s.respawn) for s in spawns] == [
        ("wolf", None, (15, 16), 3, 2, 2.5),
        (None, "melon", (3, 3), 1, 0, None),
        ("wolf", None, (5, 5), 1, 0, None),
        ("wolf", None, (10, 3), 1, 1, None),  # its middle is in the wall
    ]


def test_what_is_drawn_is_scaled_and_a_written_entry_wins(tmp_path):
    eight = thing(1, 1, type="route", name="eight", polygon=[(0, 0), (2, 2), (2, 0), (0, 2)])
    found = stage(write(tmp_path, eight, DEN, ENTRY, map={"file": "a.tmx", "scale": 2}))
    assert found.routes["eight"].value == [(2, 2), (6, 6), (6, 2), (2, 6)]
    assert (found.regions["den"].shape().bounds, found.entry) == ((28, 28, 36, 36), (2, 38))
    assert stage(write(tmp_path, ENTRY, entry=[5, 5])).entry == (5, 5)


def test_spawns_of_an_unknown_mob_are_left_out_with_one_warning(tmp_path):
    stranger = wolf(2, 2) | {"name": "wulf"}
    (warning,) = read_world(write(tmp_path, stranger, stranger)).findings.warnings
    assert warning.file.name == "a.tmx"
    assert warning.message.endswith("left out: unknown mob 'wulf'; did you mean 'wolf'?")
    assert stage(tmp_path).spawns() == []


@pytest.mark.parametrize(
    ("things", "message"),
    [
        ([wolf(11, 2)], "object 1 ('wolf'): [11, 2] is inside an obstacle"),
        ([wolf(10, 2, 1, 1)], "object 1 ('wolf'): all of it is inside obstacles"),
        ([wolf(2, 2, count="many")], "object 1 ('wolf'): count: should be a number"),
        ([BEAT, wolf(2, 2, route="beet")], "object 2 ('wolf'): unknown route 'beet'; did you mean"),
        ([wolf(2, 2, count=300_000)] * 2, "object 2 ('wolf'): a world has at most 500,000 mobs"),
        ([BEAT | {"name": ""}], "object 1: a route needs a name"),
        ([DEN | {"type": "route"}], "object 1 ('den'): a route is a polyline or a polygon"),
        ([BEAT | {"type": "region"}], "object 1 ('beat'): a region is a shape with an area"),
        ([DEN, DEN], "object 2 ('den'): 'den' is already defined at"),
        ([ENTRY, ENTRY], "object 2: a map has only one entry"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_a_fault_names_the_map_and_the_object(tmp_path, things, message):
    with pytest.raises(WorldError) as caught:
        check_world(write(tmp_path, *things))
    assert f"a.tmx: {message}" in str(caught.value)
