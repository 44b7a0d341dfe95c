"""Spawns, routes, regions and the entry, drawn on a map and used by a real world."""

import json
import math

import msgpack
import pytest

from server.sim.saves.content_archive import pack_content, unpack_content
from server.sim.template.zone_template import bake_world, check_world
from teem import Simulation
from tests.support.arena import world_data
from tests.support.maps.tiled import Id, level, objects, properties, save, thing
from world.content.loader import read_world
from world.parsing.diagnostics import WorldError

WALLS = objects("walls", thing(10, 0, 2, 12))
ROUTE = thing(2, 2, type="route", name="beat", polyline=[(0, 0), (16, 0)])
DEN = thing(14, 14, 4, 4, type="region", name="den")
ENTRY = thing(1, 19, type="entry", point=True)


def wolf(*place, **values):
    return thing(*place, type="spawn", name="wolf", properties=properties(**values))


def write(folder, *things, name="a.tmx", brain=None, **zone):
    save(folder / name, level(WALLS, objects("things", *things), width=20, height=20))
    data = world_data(brain=brain or {}) | {"zones": {"field": {"map": name, **zone}}}
    (folder / "world.yaml").write_text(json.dumps(data))
    return folder


def zone_def(folder):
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
        ROUTE,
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
    grey, path = simulation.find("grey", "wolf"), []
    for _ in range(200):
        simulation.step()
        path.append(grey.position)
    assert min(math.dist(each, (18, 2)) for each in path) < 0.5
    assert max(y for _, y in path) > 12  # round the wall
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
    spawns = [each.value for each, _ in zone_def(tmp_path).spawns()]
    assert [(s.mob, s.item, s.at, s.count, s.spread, s.respawn) for s in spawns] == [
        ("wolf", None, (15, 16), 3, 2, 2.5),
        (None, "melon", (3, 3), 1, 0, None),
        ("wolf", None, (5, 5), 1, 0, None),
        ("wolf", None, (10, 3), 1, 1, None),  # its middle is in the wall
    ]


def test_what_is_drawn_is_scaled_and_a_written_entry_wins(tmp_path):
    eight = thing(1, 1, type="route", name="eight", polygon=[(0, 0), (2, 2), (2, 0), (0, 2)])
    found = zone_def(write(tmp_path, eight, DEN, ENTRY, map={"file": "a.tmx", "scale": 2}))
    assert found.routes["eight"].value == [(2, 2), (6, 6), (6, 2), (2, 6)]
    assert (found.regions["den"].shape().bounds, found.entry) == ((28, 28, 36, 36), (2, 38))
    assert zone_def(write(tmp_path, ENTRY, entry=[5, 5])).entry == (5, 5)


def two_zones(folder, *layers, name="a.tmx"):
    save(folder / name, level(WALLS, *layers, width=20, height=20))
    zones = {"field": {"map": name}, "cave": {"map": {"size": [9, 9]}}}
    (folder / "world.yaml").write_text(json.dumps(world_data() | {"zones": zones}))
    return folder


def portal(*place, to="cave"):
    return thing(*place, properties=properties(to=to))


@pytest.mark.parametrize(
    ("portals", "entries"),
    [
        ({"name": "Portals"}, {"name": "entries"}),
        ({"name": "portal"}, {"name": "Entry"}),
        ({"class": "portals"}, {"class": "Entries"}),
    ],
)
def test_a_layer_makes_its_objects_portals_or_the_entry(tmp_path, portals, entries):
    layers = objects("a", portal(3, 4)) | portals, objects("b", thing(1, 19)) | entries
    found = zone_def(two_zones(tmp_path, *layers))
    assert [(each.at, each.to) for each, _ in found.portals] == [((3, 4), "cave")]
    assert found.entry == (1, 19)


def test_a_layers_properties_go_to_its_objects_and_a_portal_to_nowhere_is_named(tmp_path):
    shared = objects("portals", thing(3, 4), properties=properties(to="cave"))
    world = read_world(two_zones(tmp_path, shared, objects("portals", thing(5, 5))))
    assert [each.to for each, _ in world.zones["field"].portals] == ["cave"]
    assert "object 1 is not a portal" in str(world.findings.warnings)


def test_a_long_portal_covers_its_strip_and_little_more(tmp_path):
    found = zone_def(two_zones(tmp_path, objects("portals", portal(0, 19, 16, 1))))

    def crosses(*point):
        return any(math.dist(point, each.at) <= each.radius for each, _ in found.portals)

    assert all(crosses(x / 10, y) for x in range(1, 160) for y in (19.01, 19.99))
    assert not any(crosses(x / 10, 18.7) for x in range(160))


@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
@pytest.mark.parametrize("line", [{}, {"name": ""}, {"type": ""}, {"name": "", "type": ""}])
@pytest.mark.parametrize("route_property", [{"route": Id(2)}, {"patrol": {"route": Id(2)}}])
def test_a_spawns_route_may_be_a_reference_to_a_line(tmp_path, name, line, route_property):
    found = zone_def(write(tmp_path, wolf(2, 2, **route_property), ROUTE | line, name=name))
    ((spawn, _),) = found.spawns()
    assert [found.routes[each].value for each in spawn.value.route] == [[(2, 2), (18, 2)]]


@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
def test_a_spawn_reads_its_classes_but_not_its_loot_or_an_empty_reference(tmp_path, name):
    loot = {"item": "pelt", "count": 9}
    drawn = wolf(2, 2, pack={"count": 3, "respawn": 7}, loot=loot, route=Id(0))
    (spawn,) = (each.value for each, _ in zone_def(write(tmp_path, drawn, name=name)).spawns())
    assert (spawn.mob, spawn.count, spawn.respawn, spawn.route) == ("wolf", 3, 7, [])


def test_a_stored_world_has_its_tiled_project(tmp_path):
    pack = {"name": "spawn", "members": properties(count=4)}
    project = save(tmp_path / "a.tiled-project", {"propertyTypes": [pack]})
    content = pack_content(check_world(write(tmp_path, wolf(2, 2)), strict=False))
    project.unlink()
    ((spawn, _),) = unpack_content(content).world.zones["field"].spawns()
    assert spawn.value.count == 4


def test_a_stored_world_opens_though_its_map_has_errors_that_an_earlier_version_missed(tmp_path):
    kept = msgpack.unpackb(pack_content(check_world(two_zones(tmp_path))))
    entries = objects("entries", thing(11, 2), thing(2, 2))
    two_zones(tmp_path, entries, objects("portals", portal(3, 3, to="field"), portal(-9, -9)))
    with pytest.raises(WorldError):
        check_world(tmp_path)
    kept["files"][str(tmp_path / "a.tmx")] = (tmp_path / "a.tmx").read_bytes()
    assert len(bake_world(unpack_content(msgpack.packb(kept)))) == 2


def test_spawns_of_an_unknown_mob_are_left_out_with_one_warning(tmp_path):
    unknown_mob = wolf(2, 2) | {"name": "wulf"}
    (warning,) = read_world(write(tmp_path, unknown_mob, unknown_mob)).findings.warnings
    assert warning.file.name == "a.tmx"
    assert warning.message.endswith("left out: unknown mob 'wulf'; did you mean 'wolf'?")
    assert zone_def(tmp_path).spawns() == []


@pytest.mark.parametrize(
    ("things", "message"),
    [
        ([wolf(11, 2)], "object 1 ('wolf'): [11, 2] is inside an obstacle"),
        ([wolf(10, 2, 1, 1)], "object 1 ('wolf'): all of it is inside obstacles"),
        ([wolf(2, 2, count="many")], "object 1 ('wolf'): count: should be a whole number"),
        (
            [ROUTE, wolf(2, 2, route="beet")],
            "object 2 ('wolf'): unknown route 'beet'; did you mean",
        ),
        ([wolf(2, 2, count=300_000)] * 2, "object 2 ('wolf'): a world has at most 500,000 mobs"),
        ([wolf(2, 2, route=Id(9))], "object 1 ('wolf'): unknown route 'object 9, which the map"),
        ([ROUTE | {"name": ""}], "object 1: a route needs a name"),
        ([DEN | {"type": "route"}], "object 1 ('den'): a route is a polyline or a polygon"),
        ([ROUTE | {"type": "region"}], "object 1 ('beat'): a region is a shape with an area"),
        ([DEN, DEN], "object 2 ('den'): 'den' is already defined at"),
        ([ENTRY, ENTRY], "object 2: a map has only one entry"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_an_error_names_the_map_and_the_object(tmp_path, things, message):
    with pytest.raises(WorldError) as caught:
        check_world(write(tmp_path, *things))
    assert f"a.tmx: {message}" in str(caught.value)
