"""Local avoidance, and attackers spreading round their victim."""

import numpy as np
import pytest

from tests.support.ai.movement import (
    clearance,
    gaps,
    on_map,
    places,
    reversals,
    track_positions,
    with_wolf,
)

pytestmark = pytest.mark.slow

POLITE = with_wolf(gives_way=True, speed=4)
FIGHTER = "rules: [{when: exists(nearest_enemy), do: attack(nearest_enemy)}]"


def crossing(starts, goals, seconds, **setting):
    simulation = on_map("vars: {gx: 0, gy: 0}\nenter: move_to(gx, gy)", POLITE, actors={
        f"m{n}": {"mob": "wolf", "at": [a.real, a.imag], "vars": {"gx": b.real, "gy": b.imag}}
        for n, (a, b) in enumerate(zip(map(complex, starts), map(complex, goals), strict=True))
    }, **setting)  # fmt: skip
    frames = track_positions(simulation, seconds)
    assert np.abs(frames[-1] - goals).max() < 0.1
    return frames


def least_gap(frames):
    return min(gaps(frame).min() for frame in frames)


@pytest.mark.parametrize("degrees", [0, 45, 90, 180, 270])
def test_two_who_meet_head_on_pass_each_other(degrees):
    ends = 50 + 20j + 10 * np.exp(1j * np.radians(degrees)) * np.array([1, -1])
    frames = crossing(ends, ends[::-1], 6)
    assert least_gap(frames) >= 0.8 and not reversals(frames).any()


def test_one_goes_round_another_who_stands_in_its_way():
    assert least_gap(crossing([40 + 20j, 50 + 20j], [60 + 20j, 50 + 20j], 6)) >= 0.8


def test_a_ring_of_twelve_changes_sides():
    ring = 12 * np.exp(2j * np.pi * np.arange(12) / 12)
    assert least_gap(crossing(50 + 20j + ring, 50 + 20j - ring, 14)) >= 0.5


def test_two_who_meet_in_a_passage_too_narrow_for_both_do_not_jam():
    walls = [(30, 0, 40, 19.5), (30, 20.5, 40, 19.5)]
    crossing([25 + 20j, 75 + 20j], [75 + 20j, 25 + 20j], 20, obstacles=walls)


@pytest.mark.parametrize("seed", range(2))
def test_200_mobs_clear_a_doorway_with_no_jam_and_no_jitter(seed):
    walls = [(49, 0, 2, 18.5), (49, 21.5, 2, 18.5)]
    spawns = [{"mob": "wolf", "at": [28, 20], "count": 200, "spread": 18}]
    brain = "enter: move_to(random(70, 95), random(3, 37))"
    frames = track_positions(on_map(brain, POLITE, walls, spawns=spawns, seed=seed), 40)
    through = (frames.real > 51).sum(axis=1)
    began, cleared = np.argmax(through > 0), np.argmax(through == 200)
    in_the_throng = [gaps(each)[np.abs(each - 50 - 20j) < 6] for each in frames[began:cleared:10]]
    assert through[-1] == 200
    assert np.diff(through[began:cleared:20]).min() > 0  # some pass in every second
    assert min(clearance(frames, wall) for wall in walls) >= 0.4 - 1e-6
    assert (np.concatenate(in_the_throng) < 0.6).mean() < 0.05
    assert reversals(frames).mean() < 0.5


def test_two_crowds_that_meet_in_a_doorway_both_get_through():
    walls = [(49, 0, 2, 18.5), (49, 21.5, 2, 18.5)]
    spawns = [{"mob": "wolf", "at": [x, 20], "count": 30, "spread": 7} for x in (35, 65)]
    frames = track_positions(on_map("enter: move_to(100 - x, y)", POLITE, walls, spawns=spawns), 18)
    assert (frames[-1, :30].real > 56).all() and (frames[-1, 30:].real < 44).all()
    assert reversals(frames).mean() < 0.5


def test_many_mobs_heading_for_one_point_stop_round_it():
    spawns = [{"mob": "wolf", "at": [20, 20], "count": 30, "spread": 10}]
    frames = track_positions(on_map("enter: move_to(60, 20)", POLITE, spawns=spawns), 25)
    assert (frames[-1] == frames[-20]).all() and np.abs(frames[-1] - 60 - 20j).max() < 8
    assert np.median(gaps(frames[-1])) > 0.75


@pytest.mark.parametrize("count", [2, 5, 9])
def test_attackers_spread_round_their_victim_with_no_setting(count):
    actors = {f"m{n}": {"mob": "wolf", "at": [40, 20]} for n in range(count)}
    simulation = on_map(FIGHTER, actors=actors)
    hero = simulation.add_player("hero", at=(50, 20), health=10_000)
    simulation.run(5)
    health, frames = hero.health, track_positions(simulation, 3)
    assert (frames == frames[0]).all() and gaps(frames[0]).min() >= 0.72
    assert hero.health == health - 3 * 8 * count


def test_attackers_with_no_room_to_spread_still_strike_and_stand_still():
    actors = {f"m{n}": {"mob": "wolf", "at": [8, 0.5]} for n in range(6)}
    simulation = on_map(FIGHTER, obstacles=[(0, 1, 20, 1)], actors=actors)
    hero = simulation.add_player("hero", at=(0.5, 0.5), health=10_000)
    simulation.run(4)
    health, before = hero.health, places(simulation)
    simulation.run(3)
    assert hero.health == health - 3 * 8 * 6 and (places(simulation) == before).all()
