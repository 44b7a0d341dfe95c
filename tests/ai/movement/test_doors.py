import math
import random

import pytest

from protocol.prediction import Prediction
from protocol.wall_collision import WallCollider
from teem import Bot, WorldError
from tests.support.offline_zone import OfflineZone, baked
from tests.support.sandbox import simulate
from tests.support.servers import serving

# A wall down the middle, with a door in it and a gap far to the south.
MAP = {
    "size": [40, 40],
    "obstacles": [{"rect": [20, 0, 1, 8]}, {"rect": [20, 12, 1, 24]}],
    "doors": {"gate": {"rect": [20, 8, 1, 4]}},
}
SEALED = MAP | {"obstacles": [{"rect": [20, 0, 1, 8]}, {"rect": [20, 12, 1, 28]}]}
WORLD = f"""
zones: {{field: {{map: {MAP}, entry: [5, 5]}}}}
commands:
  pull: {{args: {{which: door}}, do: open_door(which)}}
  push: {{args: {{which: door}}, do: close_door(which)}}
"""
HUNTS = "rules: [{event: enemy_spotted, do: attack(target)}]"


def scene(brain="", more="", map=MAP, script=None, **actors):
    simulation = simulate(brain, WORLD + more, script, map=map, actors=actors)
    return simulation, *simulation.actors.values()


def test_a_wolf_sees_and_comes_through_a_door_as_soon_as_it_opens():
    wolf, hero = {"mob": "wolf", "at": [16, 10]}, {"player": True, "at": [25, 10]}
    simulation, grey, hero = scene(HUNTS, grey=wolf, hero=hero)
    simulation.expect("not grey.in_combat", throughout=2)
    simulation.zone.do("open_door(gate)")
    assert grey.sees(hero)
    simulation.expect("hero.health < 200", within=2)


def test_a_door_that_shuts_stops_a_chase_and_sends_it_round():
    wolf, hero = {"mob": "wolf", "at": [14, 10]}, {"player": True, "at": [25, 10]}
    simulation, grey, hero = scene(HUNTS, grey=wolf, hero=hero)
    simulation.zone.do("open_door(gate)")
    simulation.expect("grey.x > 18", within=2)
    simulation.zone.do("close_door(gate)")
    simulation.expect("grey.y > 35", within=6)
    simulation.expect("hero.health < 200", within=6)


def test_a_hunter_that_waits_at_a_closed_door_goes_on_when_it_opens():
    wolf, hero = {"mob": "wolf", "at": [14, 10], "patience": 60}, {"player": True, "at": [25, 10]}
    simulation, grey, hero = scene(HUNTS, map=SEALED, grey=wolf, hero=hero)
    simulation.zone.do("open_door(gate)")
    simulation.expect("grey.moving", within=1)
    simulation.zone.do("close_door(gate)")
    simulation.expect("grey.x > 19.5 and not grey.moving", within=2)
    simulation.run(1)
    simulation.zone.do("open_door(gate)")
    simulation.expect("hero.health < 200", within=1.5)


def test_a_walk_that_fell_short_goes_on_when_the_door_opens():
    simulation, hero = scene(map=SEALED, hero={"player": True, "at": [2, 30]})
    hero.do("move_to(38, 30)")
    simulation.run(1)
    simulation.zone.do("open_door(gate)")
    simulation.expect("hero.x == 38", within=12)


@pytest.mark.parametrize(("x", "then"), [(20.2, 19.6), (20.8, 21.4)])
def test_a_body_in_the_doorway_is_pushed_out_on_the_nearer_side(x, then):
    simulation, hero = scene(hero={"player": True, "at": [5, 5]})
    simulation.zone.do(f"open_door(gate); teleport(hero, {x}, 10); close_door(gate)")
    assert hero.position == pytest.approx((then, 10), abs=1e-3)


def test_a_mob_whose_home_is_under_a_closed_door_comes_to_rest_beside_it():
    opened = MAP | {"doors": {"gate": {"rect": [20, 8, 1, 4], "open": True}}}
    simulation, grey = scene(map=opened, grey={"mob": "wolf", "at": [20.4, 10]})
    simulation.zone.do("teleport(grey, 5, 10); close_door(gate)")
    grey.do("go_home()")
    simulation.run(4)
    assert grey.position == pytest.approx((19.6, 10), abs=1e-3)


def test_no_body_ever_passes_a_closed_door_while_it_waits_for_a_route():
    walkers = {f"w{n}": {"mob": "dummy", "at": [17 + n / 7, 10]} for n in range(8)}
    simulation, *walkers = scene(more="route_budget: 1", map=SEALED, **walkers)
    simulation.zone.do("open_door(gate)")
    for each in walkers:
        each.do("move_to(30, 10)")
    simulation.expect("w7.moving", within=1)
    assert all(each.moving and each.x < 19.5 for each in walkers)
    simulation.zone.do("close_door(gate)")  # only one of them gets a new route in each tick
    simulation.expect("not any(mobs, it.x > 19.6)", throughout=2)


def test_a_door_is_heard_nearby_and_by_every_trigger_and_only_when_it_moves():
    brain = "rules: [{event: door_opened(gate), do: 'say(\"by {source}\")'}]"
    more = "scenes: {bell: {triggers: {bell: {event: door_closed, do: cue(clang)}}}}"
    actors = {"near": {"mob": "wolf", "at": [25, 10]}, "far": {"mob": "wolf", "at": [38, 30]}}
    simulation = simulate(brain, WORLD + more, actors=actors)
    hero = simulation.add_player("hero", (5, 5))
    hero.command("push", which="gate")
    simulation.expect("not cued(clang)", throughout=0.2)
    assert hero.command("pull", which="gate") is None
    simulation.run(0.2)
    hero.command("push", which="gate")
    simulation.expect("cued(clang)", within=0.2)
    assert (simulation.actors["near"].said, simulation.actors["far"].said) == (["by hero"], [])
    assert hero.command("pull", which="hatch") == "bad_arguments"


def test_a_script_works_doors_and_takes_one_as_a_place():
    script = """
    from teem import action

    @action
    def knock(me):
        if me.distance("gate") < 6 and not me.is_open("gate"):
            me.open_door("gate")
    """
    brain = "rules: [{when: idle, do: 'knock(); approach(gate, 3)'}]"
    simulation, _ = scene(brain, script=script, grey={"mob": "wolf", "at": [5, 10]})
    simulation.expect("is_open(gate) and grey.x > 14", within=5)
    assert simulation.script_errors == []


def test_clients_get_every_door_as_they_join_and_then_each_change():
    table = OfflineZone(WORLD)
    ada = table.join("ada", 5, 5)
    assert ada.private_state["map"]["doors"]["gate"]["area"][0][0][0] in ([21, 8], [20, 8])
    assert ada.private_state.pop("doors") == {"gate": False}
    table.run(1)
    assert "doors" not in ada.private_state
    ada.command("pull", which="gate")
    assert (
        ada.private_state["doors"]
        == table.join("bob", 5, 5).private_state["doors"]
        == {"gate": True}
    )


def test_two_instances_of_one_zone_template_have_their_own_doors():
    template = baked(WORLD)[0]
    ada, bob = (OfflineZone(template=template).join("ada", 18, 10) for _ in range(2))
    ada.command("pull", which="gate")
    for each in (ada, bob):
        each.do("move_to", x=23, y=10)
        each.table.run(1)
    assert (ada.at, bob.at[1] > 14) == ((23, 10), True)


def test_a_reload_keeps_a_door_as_it_stands_unless_its_start_was_edited():
    table = OfflineZone(WORLD)
    ada = table.join("ada", 18, 10)
    ada.command("pull", which="gate")
    table.reload(WORLD.replace("'doors': {", "'doors': {'hatch': {'rect': [2, 30, 2, 2]}, "))
    assert ada.private_state["doors"] == {"hatch": False, "gate": True}
    ada.do("move_to", x=23, y=10)
    table.run(1)
    assert ada.at == (23, 10)
    ada.command("push", which="gate")
    table.reload(WORLD.replace("[20, 8, 1, 4]", "[20, 8, 1, 4], 'open': true"))
    assert ada.private_state["doors"] == {"gate": True}


@pytest.mark.parametrize("seed", range(3))
def test_a_prediction_slides_along_a_closed_door_and_passes_an_open_one(seed):
    table, rng = OfflineZone(WORLD), random.Random(seed)
    ada, errors, ends = table.join("ada", 5, 5), [], set()
    walls = WallCollider(table.host.zone_info.walls, ada.private_state["map"])
    for round in range(20):
        ada.command("pull" if round % 2 else "push", which="gate")
        ada.put(rng.uniform(18.5, 19.5), rng.uniform(7, 13))
        walls.doors, prediction = ada.private_state["doors"], Prediction(walls, 20, 0.5)
        prediction.speed, angle = 5, rng.uniform(-1.2, 1.2)
        prediction.observe(table.zone.tick, ada.at)
        prediction.send(table.zone.tick + 1, math.cos(angle), math.sin(angle))
        ada.do("steer", dx=math.cos(angle), dy=math.sin(angle))
        table.run(0.6)
        errors.append(math.dist(ada.at, prediction.position_at(table.zone.tick)))
        ends.add((round % 2, ada.at[0] > 19.7))
    assert max(errors) < 0.01
    assert (1, True) in ends and (0, True) not in ends


async def test_a_bot_knows_the_doors():
    async with (
        serving(baked(WORLD)) as server,
        Bot.connect(f"ws://127.0.0.1:{server.port}/ws", "ada") as bot,
    ):
        assert bot.doors == {"gate": False}
        await bot.command("pull", which="gate")
        assert bot.doors == {"gate": True}


@pytest.mark.parametrize(
    ("brain", "more", "message"),
    [
        ("rules: [{do: open_door(gat)}]", "", "unknown door 'gat'; did you mean 'gate'"),
        ("", "scenes: {s: {regions: {gate: {rect: [0, 0, 1, 1]}}}}", "the name of a door too"),
    ],
)
def test_mistakes_are_reported(brain, more, message):
    with pytest.raises(WorldError, match=message):
        baked(WORLD + more, brain)


def test_a_body_pushed_out_of_a_door_stays_on_its_side_of_a_thin_wall():
    walls = [{"rect": [10, y, 20, 0.1]} for y in (8.9, 10)]
    corridor = {"size": [40, 20], "obstacles": walls, "doors": {"gate": {"rect": [18, 9, 1.5, 1]}}}
    simulation, mob = scene(map=corridor, w={"mob": "dummy", "at": [5, 5]})
    simulation.zone.do("open_door(gate); teleport(w, 18.7, 9.45); close_door(gate)")
    assert mob.position == pytest.approx((17.6, 9.45), abs=1e-3)


def test_a_door_does_not_shut_on_one_who_has_no_room_on_its_own_side():
    cell = {"size": [30, 6], "doors": {"gate": {"rect": [3.5, 0, 0.5, 6], "open": True}}}
    simulation, ogre = scene(map=cell, w={"mob": "dummy", "at": [2.2, 3], "radius": 2})
    assert simulation.zone.do("close_door(gate)") == "not_allowed"
    assert (simulation.value("is_open(gate)"), ogre.position) == (True, (2.2, 3))


@pytest.mark.parametrize("x", [12, 29])
def test_a_closed_door_is_approached_from_ones_own_side(x):
    simulation, mob = scene(w={"mob": "dummy", "at": [x, 15]})
    mob.do("approach(gate)")
    simulation.expect("w.distance(gate) < 1", within=3)


def test_a_door_that_opens_far_away_sends_nobody_for_a_new_route():
    table = OfflineZone(WORLD.replace("[40, 40]", "[400, 40]") + "influence: {fear: {}}")
    ada = table.join("ada", 300, 5)
    ada.do("move_to", x=330, y=30)
    routes = int(table.zone.tables.counters.routes)
    ada.command("pull", which="gate")
    assert table.zone.tables.counters.routes == routes


def test_a_door_across_a_hall_makes_two_rooms_and_the_entrance_is_clear_of_it():
    hall = {"size": [40, 10], "doors": {"gate": {"rect": [18, 0, 4, 10]}}}
    simulation, mob = scene(map=hall, w={"mob": "dummy", "at": [5, 5]})
    assert simulation.value("not w.same_room(point(35, 5)) and not exists(w.nearest_exit)")
    assert simulation.value("distance(w.entrance(w), point(17, 5))") < 0.7
