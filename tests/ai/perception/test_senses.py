"""Facing, field of view, hearing, last known places, scent, and mobs far from any player."""

import math

import numpy as np
import pytest

from tests.support.ai.movement import on_map, tables_of, track_positions, with_wolf

pytestmark = pytest.mark.slow

ALERT = "rules: [{event: enemy_spotted, do: say('seen')}, {event: noise, do: say('heard')}]"
FIGHTER = "rules: [{when: exists(target), do: attack(target)}]"
HEADINGS = [0, 45, 90, 179, 180, 181, 270, 359]


def round_the_wolf(degrees, distance=6):
    angle = math.radians(degrees)
    return 50 + distance * math.cos(angle), 20 + distance * math.sin(angle)


def wolf_facing(degrees, brain="", **keys):
    simulation = on_map(brain, with_wolf(**keys))
    return simulation, simulation.add_mob(
        "grey", "wolf", at=(50, 20), facing=round_the_wolf(degrees)
    )


@pytest.mark.parametrize("heading", HEADINGS)
def test_side_and_angle_are_alike_at_every_heading(heading):
    simulation, _ = wolf_facing(heading)
    for turn, side in [(0, 0), (30, 1), (170, 1), (-5, -1), (-120, -1), (180, 0)]:
        place = "point({:.9f}, {:.9f})".format(*round_the_wolf(heading + turn))
        assert simulation.value(f"grey.angle_to({place})") == pytest.approx(abs(turn), abs=0.2)
        assert simulation.value(f"grey.faces({place})") == (abs(turn) < 10)
        assert not side or simulation.value(f"grey.side_of({place})") == side


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("turn", [135, -135])
def test_a_mob_turns_the_short_way_and_strikes_only_once_it_faces_its_victim(heading, turn):
    simulation, grey = wolf_facing(heading, FIGHTER, turn_rate=90)
    simulation.add_player("hero", at=round_the_wolf(heading + turn, 1.5))
    grey.do("hate(hero)")
    seconds = simulation.expect("hero.health < 200", within=3)
    assert seconds == pytest.approx(125 / 90, abs=0.2)


def test_turn_and_face_take_their_time():
    brain = "enter: turn(90); say('south'); face(point(0, 20)); say('west')"
    simulation, grey = wolf_facing(0, brain, turn_rate=90)
    assert simulation.expect('grey.said("south")', within=2) == pytest.approx(1, abs=0.11)
    assert simulation.expect('grey.said("west")', within=2) == pytest.approx(1, abs=0.11)
    assert grey.explain().instincts["facing"] == "west"


@pytest.mark.parametrize(("off", "is_seen"), [(0, True), (-44, True), (46, False), (180, False)])
@pytest.mark.parametrize("heading", [0, 180, 270])
def test_a_mob_sees_only_within_its_field_of_view(heading, off, is_seen):
    simulation, grey = wolf_facing(heading, ALERT, fov=90)
    simulation.add_player("hero", at=round_the_wolf(heading + off))
    simulation.run(1)
    assert grey.said == ["seen"] * is_seen


def test_a_mob_faces_the_way_that_it_walks_and_at_home_its_spawn_heading():
    simulation, grey = wolf_facing(270, fov=90)
    grey.move_to(40, 20)
    simulation.expect("grey.faces(point(0, 20))", within=0.2)
    grey.do("go_home()")
    simulation.expect("grey.distance(grey.home) < 0.1 and grey.faces(point(50, 0))", within=2)


def test_a_mob_hears_footsteps_through_a_wall_but_not_a_player_who_stands_or_creeps():
    more = with_wolf("player: {vars: {loud: 1}, noise: loud}", hearing=10)
    simulation = on_map(ALERT, more, obstacles=[(52, 0, 1, 40)])
    grey = simulation.add_mob("grey", "wolf", at=(50, 20))
    hero = simulation.add_player("hero", at=(56, 20))
    simulation.run(1)
    simulation.zone.do("hero.loud = 0.3")
    hero.move_to(56, 24)
    simulation.expect("not grey.hears(hero)", throughout=1)
    simulation.zone.do("hero.loud = 1")
    hero.move_to(56, 16)
    simulation.expect('grey.hears(hero) and grey.said("heard")', within=0.5)
    assert simulation.value("hero.distance(grey.last_known(hero))") < 1.5
    assert not grey.target and grey.explain().instincts["last heard"].startswith("hero at (56.0, ")


def test_a_noise_made_elsewhere_attracts_a_mob_there():
    brain = "rules: [{event: noise, do: approach(last_known(source))}]"
    simulation = on_map(brain, with_wolf(hearing=10))
    simulation.add_mob("grey", "wolf", at=(50, 20))
    simulation.add_mob("thrower", "dummy", at=(10, 10)).do("make_noise(15, point(60, 25))")
    simulation.expect("grey.distance(point(60, 25)) < 0.1", within=3)


def test_a_mob_remembers_where_it_last_saw_an_enemy_and_not_where_the_enemy_is():
    simulation = on_map(ALERT, with_wolf(memory=6), obstacles=[(55, 0, 1, 19)])
    grey = simulation.add_mob("grey", "wolf", at=(50, 20))
    hero = simulation.add_player("hero", at=(58, 22))
    simulation.run(0.5)
    hero.move_to(58, 2)
    simulation.run(4.5)
    x, y = simulation.value("grey.last_known(hero)")
    assert x == 58 and 18 < y < 20 and 3.5 < simulation.value("grey.lost_for(hero)") < 4.2
    assert grey.explain().instincts["last known"].startswith("hero at (58.0, 1")
    simulation.expect("grey.lost_for(hero) > 100", within=3)


MAZE = [(20, 0, 1, 30), (30, 10, 1, 30), (40, 0, 1, 30)]
WAY = [(12, 35), (25, 35), (25, 5), (35, 5), (35, 35), (70, 35)]


def scent_trail(more="", **setting):
    """A hero has walked a winding way from beside a wolf."""
    simulation = on_map("", more, MAZE, **setting)
    grey = simulation.add_mob("grey", "wolf", at=(10, 30), speed=8)
    hero = simulation.add_player("hero", at=(12, 30), speed=10)
    hero.do("; ".join(f"move_to({x}, {y})" for x, y in WAY))
    simulation.expect("hero.x == 70", within=14)
    return simulation, grey


def test_a_tracker_follows_a_trail_round_walls_with_no_route_search():
    simulation, grey = scent_trail()
    routes = tables_of(simulation).counters.routes
    grey.do("track(hero)")
    frames = track_positions(simulation, 18)[:, 0]
    assert simulation.value("grey.distance(hero)") < 2 and not simulation.refusals
    assert tables_of(simulation).counters.routes == routes
    assert all(np.abs(frames - complex(*corner)).min() < 4.5 for corner in WAY)


def test_a_trail_fades():
    simulation, grey = scent_trail()
    fresh = simulation.value("grey.scent_of(hero)")
    simulation.run(4)
    assert simulation.value("grey.scent_of(hero)") == pytest.approx(fresh - 4 / 20) and fresh > 0.3
    simulation.expect("grey.scent_of(hero) == 0", within=5)
    grey.do("track(hero)")
    simulation.expect("grey.refused(no_scent)", within=0.2)


def test_a_trail_ends_at_a_stream():
    stream = {"stream": {"areas": [{"rect": [45, 0, 10, 40]}], "holds_scent": False}}
    simulation, grey = scent_trail(terrain=stream)
    grey.do("track(hero)")
    simulation.expect("grey.refused(no_scent)", within=18)
    assert grey.x == pytest.approx(45, abs=1)


def test_a_mob_retraces_its_own_steps_though_there_is_a_shorter_way():
    corners = [(10, 30), (30, 30), (30, 5), (15, 5)]
    simulation = on_map("")
    grey = simulation.add_mob("grey", "wolf", at=(10, 10))
    grey.do("; ".join(f"move_to({x}, {y})" for x, y in corners))
    simulation.run(14)
    grey.do("retrace()")
    frames = track_positions(simulation, 15)[:, 0]
    passed = [np.abs(frames - complex(*each)) for each in corners[::-1]]
    assert max(each.min() for each in passed) < 0.4 and grey.position == (10, 10)
    assert (np.diff([each.argmin() for each in passed]) > 0).all()


def test_a_way_with_more_corners_than_it_can_keep_still_leads_home():
    simulation = on_map("")
    grey = simulation.add_mob("grey", "wolf", at=(5, 20), speed=30)
    for step in range(150):
        grey.move_to(8 + step / 2, 10 + 20 * (step % 2))
        simulation.run(0.3)
    grey.do("retrace()")
    simulation.expect(lambda: grey.position == (5, 20), within=60)


COUNTER = """
vars: {n: 0}
think_every: 0.25
rules: [{do: n += 1, cooldown: 0.25, continue: true, tasks: keep}, {when: idle, do: wander(5)}]
"""


def far_and_near(brain=COUNTER, **setting):
    simulation = on_map(brain, size=(400, 40), **setting)
    simulation.add_player("hero", at=(5, 20))
    return simulation, *(simulation.add_mob(f"at{x}", "wolf", at=(x, 20)) for x in (390, 25))


def test_by_default_mobs_far_from_players_keep_running():
    simulation, far, near = far_and_near()
    simulation.run(10)
    assert far.vars["n"] == near.vars["n"] >= 39


def test_far_mobs_can_think_less_often():
    simulation, far, near = far_and_near(far_mobs={"beyond": 50, "think_every": 2})
    simulation.run(10)
    assert 4 <= far.vars["n"] <= 8 and near.vars["n"] >= 39


def test_far_mobs_can_sleep_until_a_player_comes_or_they_are_hurt():
    simulation, far, _ = far_and_near(far_mobs={"beyond": 50, "sleep": True})
    simulation.run(1)
    before = far.position, far.vars["n"]
    simulation.run(10)
    assert (far.position, far.vars["n"]) == before
    assert far.explain().instincts["far from players"] == "it sleeps"
    simulation.zone.do("teleport(hero, 360, 20)")
    simulation.expect(lambda: far.position != before[0] and far.vars["n"] > before[1], within=1)
