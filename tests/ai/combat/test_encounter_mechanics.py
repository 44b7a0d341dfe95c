"""Shapes, forced movement, chances, effects and requirements, against independent answers."""

import math
import random

import pytest

from protocol.areas import Area
from teem import WorldError
from tests.support.yaml_worlds import simulate


def arena(ability, more="", seed=0):
    """Return a simulation and its hero, who has the ability `stunt` and stands at (20, 20)."""
    game = simulate(
        f"""
player: {{abilities: [stunt, jab], faction: heroes, vars: {{level: 1}}, regen: 0}}
abilities: {{stunt: {ability}, jab: {{range: 30, damage: 10, cooldown: 0}}}}
mobs: {{dummy: {{health: 10000, regen: 0}}}}
zones:
  yard:
    map:
      size: [60, 40]
      obstacles: [{{rect: [40, 0, 1, 18]}}]
      doors: {{gate: {{rect: [40, 18, 1, 22]}}}}
{more}
""",
        seed,
    )
    return game, game.add_player("hero", (20, 20))


@pytest.mark.parametrize(
    "shape", [{"cone": 90}, {"cone": 250}, {"line": 3}, {"ring": 4}, {"cone": 60, "ring": 3}]
)
def test_an_area_hits_exactly_those_whom_a_client_would_draw_inside_it(shape):
    game, hero = arena({"area": 8, "around": "self", "damage": 1, "ground_target": True} | shape)
    rng = random.Random(1)
    points = [(rng.uniform(11, 29), rng.uniform(11, 29)) for _ in range(60)]
    for x, y in points:
        game.zone.do(f"spawn(dummy, at=point({x}, {y}), spread=0)")
    hero.do("cast(stunt, point(23, 24))")
    drawn = Area("stunt", 1, 0, True, True, 20, 20, math.degrees(math.atan2(4, 3)), 8, **shape)
    hit = {each.position: each.health < 10000 for each in game.zone.mobs}
    assert hit == {at: drawn.contains(*at) for at in hit}
    assert len(hit) == 60 and 0 < sum(hit.values()) < 60


@pytest.mark.parametrize(
    ("y", "is_open", "x"), [(10, True, 39.5), (30, False, 39.5), (30, True, 47)]
)
def test_a_knockback_stops_at_a_wall_and_at_a_shut_door(y, is_open, x):
    game, hero = arena({"range": 3, "knockback": 10})
    dummy = game.add_mob("victim", "dummy", (37, y))
    game.zone.do(f"teleport(hero, 35, {y}); {'open' if is_open else 'close'}_door(gate)")
    hero.do("cast(stunt, victim)")
    game.run(1)
    assert dummy.position == pytest.approx((x, y), abs=0.11)


def test_a_thrown_body_cannot_act_until_it_lands():
    game, hero = arena({"range": 3, "knockback": 10})
    dummy = game.add_mob("victim", "dummy", (22, 20))
    hero.do("cast(stunt, victim)")
    dummy.do("move_to(22, 30)")
    game.expect("victim.y < 20.01", throughout=0.35)
    game.expect("victim.x > 31.9", within=0.2)
    game.expect("victim.y > 29.9", within=6)


def test_a_pull_and_a_charge_stop_at_contact():
    for ability, hero_x, dummy_x in ({"pull": 20}, 20, 21), ({"charge": True}, 29, 30):
        game, hero = arena({"range": 15} | ability)
        dummy = game.add_mob("victim", "dummy", (30, 20))
        hero.do("cast(stunt, victim)")
        game.run(1)
        assert (hero.x, dummy.x) == pytest.approx((hero_x, dummy_x), abs=0.15)


def test_crits_and_misses_come_at_their_rates():
    chances = {"crit_chance": 0.25, "crit_multiplier": 3, "miss_chance": 0.2}
    game, hero = arena({"range": 5, "damage": 1, "cooldown": 0} | chances)
    dummy, dealt = game.add_mob("victim", "dummy", (22, 20)), []
    for _ in range(600):
        before = dummy.health
        hero.do("cast(stunt, victim)")
        dealt.append(before - dummy.health)
    shares = [dealt.count(each) / len(dealt) for each in (0, 1, 3)]
    assert shares == pytest.approx([0.2, 0.6, 0.2], abs=0.06)


def test_stacks_multiply_an_effect_up_to_their_limit_and_a_dispel_ends_them_all():
    effects = """effects:
      venom: {duration: 30, damage: 2, max_stacks: 3, tags: poison}
      glow: {duration: 30}"""
    game, hero = arena({"range": 5, "dispels": "poison"}, effects)
    dummy = game.add_mob("victim", "dummy", (22, 20))
    game.zone.do("apply(glow, victim)" + "; apply(venom, victim)" * 5)
    game.run(1)
    assert (dummy.stacks("venom"), dummy.health) == (3, 10000 - 6)
    hero.do("cast(stunt, victim)")
    assert (dummy.stacks("venom"), dummy.has_effect("glow")) == (0, True)


def test_a_shield_takes_damage_until_it_is_used_up():
    game, hero = arena({"damage": 1}, "effects: {ward: {duration: 30, absorbs: 25}}")
    dummy, seen = game.add_mob("victim", "dummy", (22, 20)), []
    game.zone.do("apply(ward, victim)")
    for _ in range(3):
        hero.do("cast(jab, victim)")
        game.step()
        seen.append((dummy.absorption, 10000 - dummy.health, dummy.has_effect("ward")))
    assert seen == [(15, 0, True), (5, 0, True), (0, 5, False)]


def test_an_immunity_stops_its_own_part_of_an_ability_and_not_the_damage():
    effects = "effects: {dazed: {duration: 5, stun: true}}"
    game, hero = arena({"range": 5, "damage": 7, "effect": "dazed", "knockback": 5}, effects)
    dummy = game.add_mob("victim", "dummy", (22, 20), immune=["stun", "knockback"])
    hero.do("cast(stunt, victim)")
    game.run(0.5)
    assert (dummy.health, dummy.stunned, dummy.x) == (9993, False, 22)


def test_a_channel_hits_once_a_period_until_its_user_walks_off():
    game, hero = arena({"range": 5, "damage": 1, "channel": 5, "every": 0.5})
    dummy = game.add_mob("victim", "dummy", (22, 20))
    hero.do("cast(stunt, victim)")
    game.run(1.6)
    hero.move_to(10, 10)
    game.run(3)
    assert dummy.health == 10000 - 3


def test_an_area_on_the_ground_outlives_its_caster_and_still_earns_the_kill():
    game, hero = arena(
        {"range": 15, "area": 3, "duration": 9, "damage": 4000, "ground_target": True}
    )
    dummy = game.add_mob("victim", "dummy", (30, 20), loot={})
    hero.do("cast(stunt, point(30, 20))")
    game.zone.do("hurt(1000, hero)")
    game.expect(lambda: not dummy.alive, within=2.1)
    assert game.value("kills(dummy)") == 1


def test_a_rewind_is_limited_by_the_world():
    for limit, is_hit in (1, True), (0.1, False):
        game, _ = arena(
            {"range": 30, "area": 1, "damage": 1, "ground_target": True}, f"max_rewind: {limit}"
        )
        sniper, dummy = (
            game.add_player("sniper", (20, 10), lag=0.5),
            game.add_mob("runner", "dummy", (10, 15), speed=8),
        )
        dummy.move_to(38, 15)
        game.expect("runner.x >= 24", within=3)
        sniper.do("cast(stunt, point(20, 15))")
        assert (dummy.health < 10000) == is_hit


def test_a_requirement_is_checked_before_the_hit_and_its_refusal_says_what_is_lacking():
    game, hero = arena({"range": 5, "damage": 1000, "requires": "health > 0 and level >= 60"})
    dummy = game.add_mob("victim", "dummy", (22, 20))
    assert hero.do("cast(stunt, victim)") == "unmet_requirement"
    assert game.refusals[-1].text == "stunt requires level >= 60"
    hero.do("attack(victim)")
    assert dummy.health == 10000 - 10


@pytest.mark.parametrize(
    ("ability", "message"),
    [
        ({"damage": 1, "cone": 90}, "`cone` needs an `area`"),
        ({"damage": 1, "area": 3, "ring": 3}, "less than `area`"),
        ({"damage": 1, "crit_chance": 25}, "chance from 0 to 1"),
        ({"knockback": 1, "pull": 1}, "not both"),
        ({"damage": 1, "channel": 0.5}, "before its first hit"),
        ({"dispels": "posion"}, "posion"),
        ({"damage": 1, "requires": "levl > 1"}, "levl"),
    ],
)
def test_an_ability_that_cannot_work_is_a_load_error(ability, message):
    with pytest.raises(WorldError, match=message):
        arena(ability)
