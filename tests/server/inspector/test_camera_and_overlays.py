"""The inspector's camera, its view of a mob's brain, and its overlays."""

import math

import pytest
import shapely

from server.inspector import viewport
from server.inspector.overlays import OVERLAYS, DebugDraw
from server.inspector.requests.state_diagram import state_diagram
from server.inspector.viewport import Viewport
from server.sim.realm import Realm
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.arena import Arena, bake, world_data, write_world
from tests.support.net.clients import TOKEN, serving
from tests.support.net.inspector import EVERYWHERE, RequestFailed, inspecting, places, rows, shipped

WALL = [14, 5, 1, 10]


def drawn_by(arena, name, row=None, box=EVERYWHERE):
    seen = Viewport(arena.zone, box, row)
    OVERLAYS[name].draw(seen, sketch := DebugDraw(seen))
    return sketch


async def test_a_picked_wolf_shows_its_state_its_rules_and_their_values():
    world = bake(world_data(zone={"entry": [14, 10]}))
    async with (
        serving(world=world, admin_token=TOKEN) as server,
        inspecting(server.port) as inspector,
    ):
        wolf = await inspector.find("wolf")
        assert (await inspector.look(wolf))["brain_state"]["state"] == "roam"
        async with Bot.connect(server.url, "ada") as ada:
            frame = await inspector.look_until(lambda frame: frame["news"], wolf)
    brain = frame["brain_state"]
    assert frame["news"] == [["hit", ada.me.id, wolf, "bite", 8]]
    assert (brain["state"], brain["tasks"], list(brain["threat"])) == (
        "fight",
        ["attack(ada)"],
        ["ada"],
    )
    assert [each["holds"] for each in brain["rules"]] == [False, True]
    assert brain["rules"][0]["values"]["target"] == "ada"
    assert "about ada" in brain["transitions"][-1]["reason"]
    assert "goto(fight)" in brain["decisions"][0]["text"]
    assert not server.realm.zones[0].tables.scratch.watched[:].any()


@pytest.mark.parametrize("world", ["meadow", "gallery"])
async def test_looking_at_everything_changes_no_state(world, monkeypatch):
    # Lockouts would bring the time of day into the state.
    monkeypatch.setattr("server.zones.host.ZoneHost.set_clock", lambda *_: None)
    async with (
        serving(world=shipped(world), admin_token=TOKEN, is_dev_mode=True) as server,
        inspecting(server.port) as inspector,
    ):
        await inspector.ask("pace", paused=True, speed=16)
        for zone in (template.name for template in shipped(world)):
            content, frame = await inspector.ask("zone", zone=zone), await inspector.look(zone=zone)
            one_of_each = dict(zip(frame["bodies"]["kind"], frame["bodies"]["id"], strict=True))
            for key in [None, *one_of_each.values(), *(key for key, _ in content["controllers"])]:
                await inspector.ask("step", ticks=5)
                box = [0, 0, 60, 60] if key else EVERYWHERE
                frame = await inspector.look(key, " ".join(OVERLAYS), box, zone)
                assert (frame["brain_state"] is None) == (key is None)
        unwatched = Realm(shipped(world), 1)
        for _ in range(server.realm.tick):
            for zone in unwatched.zones:
                if not zone.template.is_private:  # only its copies run
                    zone.step()
        assert server.realm.state_hash() == unwatched.state_hash()


async def test_a_crowd_is_a_density_until_the_camera_comes_close():
    crowd = bake(world_data(spawn={"at": "anywhere", "count": 2 * viewport.MAX_BODIES}))
    async with (
        serving(world=crowd, admin_token=TOKEN) as server,
        inspecting(server.port) as inspector,
    ):
        wolf = await inspector.find("wolf")
        far, near = await inspector.look(wolf, "sight"), await inspector.look(box=[0, 0, 20, 20])
    bodies, grid = server.realm.zones[0].tables.bodies[: 2 * viewport.MAX_BODIES], far["density"]
    assert list(places(far)) == [wolf] and sum(grid["values"]) == 2 * viewport.MAX_BODIES
    is_first = (bodies["x"] < grid["left"] + grid["side"]) & (
        bodies["y"] < grid["top"] + grid["side"]
    )
    assert grid["values"][0] == is_first.sum()
    assert near["density"] is None
    assert len(places(near)) == ((bodies["x"] <= 20) & (bodies["y"] <= 20)).sum()


async def test_finding_a_kind_again_gives_the_next_and_a_reload_changes_the_edition():
    world = bake(world_data(wolves=[(10, 10), (30, 10)]))
    async with (
        serving(world=world, admin_token=TOKEN) as server,
        inspecting(server.port) as inspector,
    ):
        keys = [None]
        for _ in range(3):
            keys.append((await inspector.ask("find", zone="", who="wolf", after=keys[-1]))["key"])
        assert keys[1] == keys[3] != keys[2] == await inspector.find(f"wolf#{keys[2]}")
        before = await inspector.look(keys[1], "graph")
        assert "graph" not in (await inspector.look(keys[1], "graph"))["drawings"]
        server.reload(bake(world_data(wolves=[(10, 10)], walls=[WALL])))
        after, gone = await inspector.look(keys[1], "graph"), await inspector.look(keys[2])
    assert after["edition"] != before["edition"] and after["drawings"] != before["drawings"]
    assert (
        after["brain_state"]["state"] == "roam"
        and "not in the zone" in gone["brain_state"]["summary"]
    )


async def test_a_failed_find_says_what_is_not_there():
    complaints = {
        "wolf#5": "nothing has the id 5 at this moment",
        "ada": "no mob or player called 'ada' is here at this moment",
        "wulf": "no mob or player called 'wulf' is here at this moment; did you mean 'wolf'?",
        "x" * 100: f"no mob or player called '{'x' * 40}…' is here at this moment",
    }
    async with serving(admin_token=TOKEN) as server, inspecting(server.port) as inspector:
        for who, complaint in complaints.items():
            with pytest.raises(RequestFailed) as failure:
                await inspector.find(who)
            assert str(failure.value) == complaint


async def test_the_errors_of_a_bad_edit_are_shown_until_a_good_one(tmp_path):
    world = bake_world(check_world(write_world(tmp_path, world_data())))
    async with (
        serving(world=world, admin_token=TOKEN) as server,
        inspecting(server.port) as inspector,
    ):
        write_world(tmp_path, world_data(brain={"enter": "atack(target)"}))
        with pytest.raises(ValueError, match="atack"):
            await server.tick_loop.reload_from_files()
        assert "unknown action 'atack'" in (await inspector.look())["failure"]
        write_world(tmp_path, world_data())
        await server.tick_loop.reload_from_files()
        assert (await inspector.look())["failure"] is None


async def test_the_costs_have_each_ticks_phases_and_each_brains_work():
    async with serving(admin_token=TOKEN) as server, inspecting(server.port) as inspector:
        await inspector.look_until(lambda frame: frame["tick"] > 30)
        costs = await inspector.ask("costs", since=10)
    assert [tick for tick, _ in costs["ticks"]] == list(range(11, costs["tick"] + 1))
    assert {"perception", "brains", "tasks", "views", "saving"} <= costs["ticks"][0][1].keys()
    assert (
        costs["thoughts"]["brain"]
        == server.realm.zones[0].tables.scratch.brain_costs[1].thoughts
        > 0
    )


def test_a_diagram_has_each_transition_with_its_cause():
    zone = Realm(shipped("gallery"), 1).zones[0]
    kind = [each.name for each in zone.template.roster].index("red_ghost")
    diagram = state_diagram(zone, kind)
    assert [(each["from"], each["to"], each["cause"]) for each in diagram["transitions"]] == [
        ("main", "frightened", "signal(pill)"),
        ("haunting", "hunting", "exists(prey)"),
        ("hunting", "haunting", "not exists(prey)"),
        ("frightened", "previous", "timer(courage)"),
    ]
    assert [each["isStart"] for each in diagram["root"]["states"]] == [True, False, False]


def test_a_route_goes_round_the_wall_and_the_graph_has_its_corners():
    arena = Arena(brain={"rules": [{"do": "move_to(20, 9)"}]}, walls=[WALL])
    for _ in range(12):
        arena.step()
    lines, goal = drawn_by(arena, "route", arena.wolf.row).shapes
    walk, wall = (
        shapely.MultiLineString([[e[:2], e[2:]] for e in rows(lines, 4)]),
        shapely.box(14, 5, 15, 15),
    )
    assert rows(goal, 3) == [(20, 9, 0)] and walk.distance(wall) == pytest.approx(0.4, abs=0.02)
    corners = {each[:2] for each in rows(drawn_by(arena, "graph").shapes[-1], 3)}
    assert len(corners) == 8 and {each[2:] for each in rows(lines, 4)[:-1]} <= corners
    inflated = rows(drawn_by(arena, "inflated", box=[10, 2, 20, 20]).shapes[0], 4)
    assert {each[:2] for each in inflated} == corners


def test_the_sight_overlay_agrees_with_plain_geometry():
    arena = Arena(walls=[WALL, [3, 3, 2, 2]])
    seen = shapely.Polygon(drawn_by(arena, "sight", arena.wolf.row).shapes[0]["polygons"][0][0])
    walls = shapely.box(14, 5, 15, 15) | shapely.box(3, 3, 5, 5)
    points = [(x + 0.37, y + 0.11) for x in range(24) for y in range(24)]
    for point in (each for each in points if seen.exterior.distance(shapely.Point(each)) > 0.05):
        is_clear = not shapely.LineString([(10, 10), point]).intersects(walls)
        assert seen.contains(shapely.Point(point)) == (is_clear and math.dist(point, (10, 10)) < 12)


def test_a_leash_comes_from_the_key_or_from_a_rule():
    arena = Arena(wolf={"leash": 25})
    rings = rows(drawn_by(arena, "leash", arena.wolf.row).shapes[-1], 3)
    assert sorted(rings) == [(10, 10, 0), (10, 10, 25), (10, 10, 40)]


def test_regions_triggers_rooms_and_influence_are_drawn_where_they_are():
    arena = Arena(
        brain={"enter": "mark(fear, 9)"},
        walls=[[99, 0, 2, 18], [99, 22, 2, 18]],
        influence={"fear": {}},
        zone={
            "regions": {"den": {"rect": [30, 10, 4, 6]}},
            "triggers": {"alarm": {"event": "entered(den)", "do": "say('Who goes?')"}},
        },
    )
    arena.step()
    assert drawn_by(arena, "regions").shapes[-1]["labels"] == [(32, 13, "den")]
    assert drawn_by(arena, "triggers").shapes[-1]["labels"] == [(32, 13, "alarm")]
    exits = rows(drawn_by(arena, "rooms").shapes[-1], 3)
    assert exits and all(math.dist(each[:2], (100, 20)) < 2 for each in exits)
    heat = drawn_by(arena, "influence").shapes[0]
    line, column = divmod(heat["values"].index(99), heat["columns"])
    assert math.dist((column * heat["side"], line * heat["side"]), (10, 10)) < 2 * heat["side"]
