"""Flocking, the four steering behaviours, attractors and hazards."""

import math

import numpy as np
import pytest

from tests.support.ai.movement import (
    bodies_of,
    clearance,
    gaps,
    on_map,
    places,
    track_positions,
    with_wolf,
)

pytestmark = pytest.mark.slow

FREE = "rules: [{do: flock(nobody)}]"
LAVA = (40, 10, 20, 20)
MOLTEN = {"lava": {"areas": [{"rect": LAVA}], "hazard": True}}


def flock(count=60, seed=0, brain=FREE, size=(200, 200), at=(100, 100), steering=None, **setting):
    spawns = [{"mob": "wolf", "at": at, "count": count, "spread": math.sqrt(count) * 1.2}]
    more = with_wolf(steering=steering or {})
    return on_map(brain, more, size=size, spawns=spawns, seed=seed, **setting)


def penned(**options):
    """In the open, those who fly apart from one place go the same way as their neighbours."""
    return flock(size=(60, 60), at=(30, 30), **options)


def alignment(simulation):
    """The mean cosine between the headings of two who are near: 0 if random, 1 if all agree."""
    before, after = track_positions(simulation, 0.25)[[0, -1]]
    headings = (after - before) / np.maximum(np.abs(after - before), 1e-9)
    apart = np.abs(after[:, None] - after)
    return (headings[:, None] * headings.conj()).real[(apart > 0) & (apart < 8)].mean()


def later_alignment(simulation):
    simulation.run(10)
    return np.mean([alignment(simulation) for _ in range(40)])


@pytest.mark.parametrize("seed", range(3))
def test_a_flocks_alignment_rises_from_a_random_start(seed):
    simulation = penned(seed=seed)
    assert alignment(simulation) < 0.15
    assert later_alignment(simulation) > 0.75


def test_with_no_alignment_weight_a_flock_does_not_align():
    simulation = penned(steering={"alignment": 0, "cohesion": 0})
    assert later_alignment(simulation) < 0.35


def test_separation_keeps_a_flock_apart_and_cohesion_keeps_it_together():
    def after(**steering):
        simulation = flock(steering=steering)
        simulation.run(10)
        return np.median(gaps(places(simulation)))

    assert after(separation=0) < 0.6 < 1 < after() < after(cohesion=0)


def test_a_weight_can_be_an_expression():
    brain = "vars: {calm: 1}\nrules: [{do: flock(nobody)}, {event: attacked, do: calm = 0}]"
    simulation = penned(brain=brain, steering={"alignment": "calm", "cohesion": "calm"})
    assert later_alignment(simulation) > 0.75


def test_a_flock_keeps_near_its_home():
    frames = track_positions(flock(brain="rules: [{do: 'flock(home, 15)'}]"), 40)
    assert np.abs(frames - (100 + 100j)).max() < 40
    assert np.abs(np.diff(frames[-100:], axis=0)).mean() > 0.25


def test_a_flock_that_is_cut_off_from_its_place_finds_the_way_round():
    brain = "rules: [{do: 'flock(point(70, 8), 8)'}]"
    simulation = flock(10, brain=brain, size=(100, 40), at=(40, 8), obstacles=[(50, 0, 1, 36)])
    simulation.run(20)
    assert (places(simulation).real > 51).all()


def test_a_flock_goes_round_obstacles_and_keeps_moving():
    rocks = [(x, y, 4, 4) for x in range(10, 100, 18) for y in (6, 28)]
    frames = track_positions(flock(40, size=(100, 40), at=(50, 20), obstacles=rocks), 40)
    assert min(clearance(frames, rock) for rock in rocks) >= 0.4 - 1e-6
    assert np.abs(np.diff(frames[-200:], axis=0)).mean(axis=0).min() > 0.2


def test_a_wider_tolerance_sends_fewer_legs():
    def legs_a_second(tolerance):
        simulation, starts = flock(steering={"tolerance": tolerance}), []
        simulation.run(4)
        for _ in range(100):
            simulation.step()
            starts.append(bodies_of(simulation)["start"])
        return (np.diff(starts, axis=0) != 0).sum() / 60 / 5

    assert legs_a_second(1) < legs_a_second(0.25) < 2.5 < 4.5 < legs_a_second(0) < 5.5


def test_seek_keeps_its_speed_and_arrive_slows_to_a_stop():
    def last_strides(action):
        simulation = on_map(f"enter: {action}(point(40, 10)); say('there')")
        simulation.add_mob("grey", "wolf", at=(10, 10))
        frames = track_positions(simulation, 12)[:, 0]
        assert simulation.actors["grey"].said == ["there"] and abs(frames[-1] - 40 - 10j) < 0.6
        strides = np.abs(np.diff(frames))
        assert strides[0] < 0.25  # it has to gather speed
        return strides[strides > 0][-3:-1].mean()

    assert last_strides("arrive") < 0.15 < 0.29 < last_strides("seek")


def test_pursuit_catches_one_who_crosses_sooner_than_seeking_does():
    def seconds(action):
        simulation = on_map("", size=(200, 60))
        grey = simulation.add_mob("grey", "wolf", at=(30, 50), sight=100)
        simulation.add_player("hero", at=(10, 30)).move_to(199, 30)
        grey.do(f"{action}(hero)")
        return simulation.expect("grey.distance(hero) < 1.5", within=30)

    assert seconds("pursue") < 0.8 * seconds("seek")


def test_seek_takes_a_route_while_a_wall_is_in_the_way():
    simulation = on_map("enter: seek(point(40, 10))", obstacles=[(20, 0, 2, 30)])
    simulation.add_mob("grey", "wolf", at=(10, 10))
    simulation.expect("grey.distance(point(40, 10)) < 0.6", within=15)


def test_evade_gets_away_or_says_that_it_is_cornered():
    simulation = on_map("", obstacles=[(0, 3, 20, 1)])
    free, trapped = (
        simulation.add_mob(n, "wolf", at=at) for n, at in [("a", (50, 20)), ("b", (3, 1.5))]
    )
    simulation.add_player("near", at=(47, 20))
    simulation.add_player("blocker", at=(5, 1.5))
    free.do("evade(near, 12)")
    trapped.do("evade(blocker, 12)")
    simulation.expect("a.distance(near) >= 12 and b.refused(cornered)", within=6)


@pytest.mark.parametrize("action", ["flock(home, 30)", "wander(25)"])
def test_an_attractor_pulls_and_a_repulsor_pushes_away(action):
    def share_near(**setting):
        brain = f"rules: [{{when: idle, do: '{action}'}}]"
        frames = track_positions(flock(20, brain=brain, **setting), 60)
        return (np.abs(frames - (112 + 100j)) < 10).mean()

    spot = {"spring": {"at": [112, 100], "radius": 22, "strength": 2}}
    plain = share_near()
    assert share_near(repulsors=spot) < plain / 2 and share_near(attractors=spot) > 2 * plain
    assert share_near(attractors={"spring": spot["spring"] | {"for": "dummy"}}) < 2 * plain


@pytest.mark.parametrize(
    "action",
    ["flock(nobody)", "flee(hero)", "evade(hero, 90)", "wander(40)", "seek(point(50, 20))"],
)
def test_no_mob_enters_a_hazard(action):
    lure = {"lure": {"at": [50, 20], "radius": 40, "strength": 3}}
    spawns = [{"mob": "wolf", "at": [36, 20], "count": 12, "spread": 3}]
    brain = f"rules: [{{when: idle, do: '{action.replace('hero', 'point(30, 20)')}'}}]"
    frames = track_positions(on_map(brain, terrain=MOLTEN, spawns=spawns, attractors=lure), 15)
    assert 0.39 < clearance(frames, LAVA) < 2


def test_a_mob_whose_own_terrain_names_a_hazard_walks_over_it():
    simulation = on_map("enter: move_to(80, 20)", terrain=MOLTEN)
    simulation.add_mob("imp", "wolf", at=(30, 20), terrain={"lava": 1})
    assert np.ptp(track_positions(simulation, 9).imag) == 0
    assert simulation.actors["imp"].x == 80


def test_a_players_route_goes_round_a_hazard_but_one_who_walks_in_is_burnt():
    burning = {"lava": MOLTEN["lava"] | {"hazard": "burn"}}
    simulation = on_map("", "effects: {burn: {duration: 1, damage: 10}}", terrain=burning)
    hero = simulation.add_player("hero", at=(30, 20))
    hero.move_to(70, 20)
    simulation.expect("hero.health == 200", throughout=12)
    assert hero.position == (70, 20)
    hero.move_to(55, 20)
    simulation.expect("hero.health < 190", within=6)
