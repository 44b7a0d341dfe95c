"""Projectiles: flight, aiming, dodging and taking cover."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.queries.ballistics import time_to_intercept
from tests.support.ai.archery import ARCHERY, archery
from tests.support.ai.movement import places, track_positions
from tests.support.sandbox import merged, parsed, simulate
from world.core.roles import Role

pytestmark = pytest.mark.slow


def pair(hero_at=(30, 20), **options):
    simulation = archery(**options)
    hero = simulation.add_player("hero", at=hero_at)
    return simulation, simulation.add_mob("grey", "wolf", at=(10, 20)), hero


def test_a_projectile_takes_its_time_and_can_be_walked_away_from():
    simulation, grey, hero = pair()
    grey.do("cast(shoot, hero)")
    assert simulation.expect("hero.health == 190", within=2) == pytest.approx(0.95, abs=0.06)
    assert not len(places(simulation, Role.PROJECTILE))
    grey.do("cast(shoot, hero)")
    hero.move_to(30, 22)
    simulation.expect("hero.health == 190", throughout=3)
    assert not len(places(simulation, Role.PROJECTILE))


def test_a_projectile_strikes_the_first_enemy_in_its_way_and_passes_allies():
    simulation, grey, hero = pair()
    friend = simulation.add_mob("friend", "dummy", at=(15, 20))
    shield = simulation.add_player("shield", at=(20, 20.3))
    grey.do("cast(shoot, hero)")
    simulation.run(2)
    assert (friend.health, shield.health, hero.health) == (100, 190, 200)


@pytest.mark.parametrize("speed", [3, 47, 400])
def test_a_projectile_of_any_speed_hits_a_small_body_and_is_stopped_by_a_thin_door(speed):
    doors = {"screen": {"rect": [34, 0, 0.02, 40], "open": True}}
    options = {"arrow": {"speed": speed, "radius": 0}, "doors": doors}
    simulation, grey, _ = pair(hero_at=(99, 2), **options)
    gnat = simulation.add_player("gnat", at=(35.3, 21.1), radius=0.05)
    grey.do("cast(shoot, gnat)")
    simulation.expect("gnat.health == 190", within=10)
    grey.do("cast(shoot, gnat)")
    assert len(places(simulation, Role.PROJECTILE)) == 1
    simulation.zone.do("close_door(screen)")
    simulation.run(10)
    assert gnat.health == 190 and not len(places(simulation, Role.PROJECTILE))


def test_no_projectile_of_a_wide_spread_ever_passes_a_thin_wall():
    walls = [(20, 0, 0.02, 19.5), (20, 20.5, 0.02, 19.5)]
    simulation, grey, hero = pair(shoot={"spread": 60}, arrow={"speed": 1000}, obstacles=walls)
    hidden = [simulation.add_player(f"p{y}", at=(20.45, y)) for y in (14, 16, 18, 22, 24, 26)]
    grey.do("attack(hero)")
    simulation.run(20)
    assert {each.health for each in hidden} == {200} and hero.health < 200


coordinates, speeds = st.floats(-50, 50), st.floats(-12, 12)


@given(coordinates, coordinates, speeds, speeds, st.floats(0.5, 15))
def test_the_intercept_is_the_first_time_at_which_a_projectile_can_be_there(x, y, vx, vy, speed):
    seconds = time_to_intercept(x, y, vx, vy, speed)
    earlier = np.linspace(0, min(seconds, 1e4), 500)[:-1]
    assert (np.hypot(x + vx * earlier, y + vy * earlier) >= speed * earlier - 1e-6).all()
    if seconds < 1e6:
        apart = math.hypot(x + vx * seconds, y + vy * seconds)
        assert apart == pytest.approx(speed * seconds, rel=1e-5, abs=1e-5)


def hits_of(trials=60, course=None, **shoot):
    """Fire one projectile at each of several targets that walk at random, constant velocities."""
    rng, hits = random.Random(1), 0
    simulation = archery(shoot=shoot, arrow={"range": 200}, size=(400, 400))
    grey = simulation.add_mob("grey", "wolf", at=(200, 200))
    paces = "slow", "brisk", "fast"
    for name, speed in zip(paces, (3, 6, 10), strict=True):
        simulation.add_player(name, at=(1, 1), speed=speed, health=10_000)
    for _ in range(trials):
        name = rng.choice(paces)
        start = 200 + 200j + rng.uniform(8, 26) * 1j ** rng.uniform(0, 4)
        end, runner = start + 150 * 1j ** rng.uniform(0, 4), simulation.actors[name]
        simulation.zone.do(f"teleport({name}, {start.real}, {start.imag})")
        runner.move_to(end.real, end.imag)
        health = runner.health
        assert grey.do(f"cast(shoot, {name})") is None
        simulation.run(3.5)
        hits += runner.health < health
        simulation.zone.do(f"teleport({name}, 1, 1)")
        runner.move_to(1, 1)
    return hits


def test_exact_aim_hits_all_the_estimate_fewer_and_spread_lowers_both():
    exact, estimate, straight = (hits_of(aim=aim) for aim in ("exact", "estimate", "straight"))
    loose_exact, loose_estimate = (hits_of(aim=aim, spread=6) for aim in ("exact", "estimate"))
    assert 60 == exact > estimate > straight
    assert loose_exact < exact and loose_estimate < estimate


def test_exact_aim_says_when_there_is_no_intercept_and_holds_its_fire():
    simulation, grey, hero = pair(arrow={"speed": 4}, hero_at=(15, 20))
    assert simulation.value("grey.can_intercept(shoot, hero)")
    hero.move_to(99, 20)
    assert not simulation.value("grey.can_intercept(shoot, hero)")
    grey.do("cast(shoot, hero)")
    simulation.expect("grey.refused(no_intercept)", within=0.1)
    grey.do("attack(hero)")
    simulation.expect(lambda: not len(places(simulation, Role.PROJECTILE)), throughout=2)


def test_the_estimate_with_acceleration_does_better_against_one_who_circles():
    def hits(**shoot):
        ring = [50 + 50j + 11 * 1j ** (n / 16) for n in range(64)]
        routes = {"ring": [[each.real, each.imag] for each in ring]}
        more = "brains: {runner: {rules: [{do: patrol()}]}}"
        shoot |= {"aim": "estimate", "cooldown": 0.5}
        simulation = archery("", shoot, more=more, size=(100, 100), routes=routes)
        keys = {"brain": "runner", "route": "ring", "faction": "heroes", "health": 10_000}
        runner = simulation.add_mob("runner", "dummy", at=(61, 50), speed=5, **keys)
        simulation.add_mob("grey", "wolf", at=(50, 69)).do("attack(runner)")
        simulation.run(28)
        return (10_000 - runner.health) / 10

    assert hits(acceleration=True) > 1.3 * hits()


SEEKER = "brains: {seeker: {enter: 'fly(0.2); home_in(target)'}}"


def test_a_projectile_that_homes_in_catches_one_who_steps_aside():
    simulation, grey, hero = pair(arrow={"brain": "seeker", "speed": 10}, more=SEEKER)
    grey.do("cast(shoot, hero)")
    hero.move_to(30, 30)
    simulation.expect("hero.health == 190", within=4)


def test_a_projectiles_brain_can_pierce():
    more = "brains: {lance: {rules: [{event: touched, when: exists(source), do: strike(source)}]}}"
    simulation, grey, hero = pair(arrow={"brain": "lance"}, more=more)
    along = 10.9, 15, 15, 15, 16, 34
    others = [simulation.add_player(f"p{n}", at=(x, 20)) for n, x in enumerate(along)]
    grey.do("cast(shoot, hero)")
    simulation.run(3)
    assert [each.health for each in (hero, *others)] == [190] * 7


def test_a_projectiles_brain_can_explode_near_an_enemy_but_not_through_a_wall():
    more = """
        brains:
          fuse: {think_every: 0.05, rules: [{when: 'any(players, distance(it)<3)', do: explode()}]}
    """
    options = {"shoot": {"area": 5}, "arrow": {"brain": "fuse"}, "obstacles": [(25, 22, 5, 0.2)]}
    simulation, grey, hero = pair(more=more, **options)
    near, walled = (simulation.add_player(f"p{y}", at=(28, y)) for y in (16, 24))
    grey.do("cast(shoot, hero)")
    simulation.run(2)
    assert (hero.health, near.health, walled.health) == (190, 190, 200)


def test_it_in_a_damage_expression_is_the_entity_touched():
    simulation, grey, _ = pair(shoot={"damage": "it.health / 2"})
    simulation.add_player("shield", at=(20, 20), health=50)
    grey.do("cast(shoot, hero)")
    simulation.expect("shield.health == 25", within=1)


def test_a_helpful_burst_heals_its_shooter_and_allies_and_no_enemy():
    salve = "abilities: {salve: {range: 9, heals: 5, area: 4, projectile: arrow}}"
    simulation, grey, hero = pair(more=salve, wolf={"abilities": ["salve"]}, hero_at=(12, 21))
    friend = simulation.add_mob("friend", "dummy", at=(13, 20))
    simulation.zone.do("hurt(50, grey); hurt(50, friend); hurt(50, hero)")
    grey.do("cast(salve, friend)")
    simulation.run(1)
    assert (grey.health, friend.health, hero.health) == (55, 55, 150)


def test_a_projectile_lands_after_its_shooter_has_died():
    simulation, grey, _ = pair()
    grey.do("cast(shoot, hero)")
    simulation.zone.do("hurt(1000, grey)")
    simulation.expect("hero.health == 190", within=2)


def test_past_the_zones_limit_shooters_hold_their_fire():
    own = {"projectiles": {"arrow": {"speed": 1}}, "zones": {"field": {"max_projectiles": 3}}}
    simulation = simulate("", repr(merged(parsed(ARCHERY), own)))
    simulation.add_player("hero", at=(30, 20))
    simulation.add_mob("grey", "wolf", at=(10, 20)).do("attack(hero)")
    simulation.run(1)
    assert len(places(simulation, Role.PROJECTILE)) == 3


def test_a_cast_that_ends_with_no_room_for_its_projectile_waits_for_room():
    own = {
        "projectiles": {"arrow": {"speed": 5}},
        "abilities": {"shoot": {"cast_time": 0.5, "damage": 10}},
        "zones": {"field": {"max_projectiles": 1}},
    }
    simulation = simulate("", repr(merged(parsed(ARCHERY), own)))
    simulation.add_player("hero", at=(20, 20))
    for wolf in [simulation.add_mob(f"wolf{y}", "wolf", at=(10, y)) for y in (19, 21)]:
        wolf.do("cast(shoot, hero)")
    simulation.expect("hero.health == 180", within=6)


@pytest.mark.parametrize("degrees", [0, 60, 180, 250])
def test_a_dodge_is_at_right_angles_to_the_projectile(degrees):
    way = 1j ** (degrees / 90)
    simulation = archery("rules: [{event: incoming, do: dodge()}]", wolf={"speed": 6})
    grey = simulation.add_mob("grey", "wolf", at=(50, 20))
    at = 50 + 20j + 15 * way
    simulation.add_player("hero", at=(at.real, at.imag)).do("cast(shoot, grey)")
    step = (track_positions(simulation, 2)[-1, 0] - 50 - 20j) / way
    assert grey.health == 100 and (step.real, abs(step.imag)) == pytest.approx((0, 2), abs=0.01)


def test_a_mob_does_not_dodge_a_projectile_from_behind_its_back():
    simulation = archery("rules: [{event: incoming, do: dodge()}]", wolf={"speed": 6, "fov": 120})
    simulation.add_mob("grey", "wolf", at=(50, 20))
    simulation.add_player("hero", at=(35, 20)).do("cast(shoot, grey)")
    simulation.expect("grey.health == 90", within=1)


def test_a_mob_takes_the_nearest_cover_or_reports_that_there_is_none():
    rocks = [(14, 24, 2, 2), (10, 9, 2, 2)]
    simulation, grey, _ = pair(wolf={"speed": 6}, obstacles=rocks)
    grey.do("take_cover(hero, 2)")
    simulation.expect("grey.refused(no_cover) and not grey.in_cover(hero)", within=0.2)
    grey.do("take_cover(hero)")
    simulation.run(2)
    assert simulation.value("grey.in_cover(hero)") and grey.y > 24
