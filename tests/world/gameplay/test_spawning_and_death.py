"""Spawning, dying, healing, eating and loot."""

import math

import pytest

from server.sim.data.inputs import Join
from tests.support.arena import Arena


def test_a_mob_respawns_once_after_its_delay_with_a_new_id_and_its_starting_items():
    arena = Arena(brain={}, wolf={"health": 15, "items": {"melon": 1}}, spawn={"respawn": 2})
    hero, dead = arena.join(11, 10), arena.wolf
    hero.do("attack", target=dead.id)
    assert arena.until(arena.mobs, 3) == 2
    assert (arena.wolf.row, arena.wolf.health, arena.wolf.items) == (dead.row, 15, {"melon": 1})
    assert hero.do("attack", target=dead.id) == "no_target"
    arena.throughout(lambda: len(arena.mobs()) == arena.counters.mobs == 1, 5)


def test_a_mob_whose_spawn_has_no_respawn_stays_dead():
    arena = Arena(brain={}, wolf={"health": 15})
    arena.join(11, 10).do("attack", target=arena.wolf.id)
    arena.throughout(lambda: not arena.mobs(), 60)


def test_a_spread_scatters_mobs_on_their_own_side_of_a_wall():
    arena = Arena(brain={}, spawn={"count": 200, "spread": 5}, walls=[(12, 0, 1, 40)])
    places = {wolf.at for wolf in arena.mobs()}
    assert len(places) == 200
    assert all(math.dist(at, (10, 10)) <= 5 and at[0] <= 11.6 for at in places)


def test_anywhere_is_even_over_the_ground_but_no_player_starts_walled_in():
    spawns = [{"mob": "wolf", "at": "anywhere", "count": 4000}]
    arena = Arena(brain={}, zone={"spawns": spawns, "entry": "anywhere"}, walls=[(50, 0, 50, 40)])
    xs = [wolf.at[0] for wolf in arena.mobs()]
    assert sum(x < 50 for x in xs) / 4000 == pytest.approx(1 / 3, abs=0.03)
    assert sum(x > 150 for x in xs) / 4000 == pytest.approx(1 / 3, abs=0.03)
    arena.step(*(Join(1 + 2 * number, "p") for number in range(50)))
    assert all(arena.tables.bodies[player.row].x > 100 for player in arena.zone.players.values())


def test_a_dead_player_can_do_nothing_then_revives_at_the_entry_with_its_id_and_items():
    arena = Arena(player={"health": 8, "respawn": 3})
    hero = arena.join(11, 10)
    arena.until(lambda: not hero.alive, 1)
    assert hero.do("move_to", x=5, y=5) == hero.do("use", item="melon") == "dead"
    assert arena.until(lambda: hero.alive, 4) == 2.9
    assert (hero.at, hero.health, hero.items) == ((198, 38), 8, {"melon": 2})


def test_a_mob_does_not_follow_a_player_into_its_next_life():
    arena = Arena(player={"health": 8, "respawn": 0})
    hero = arena.join(11, 10)
    arena.until(lambda: hero.at == (198, 38), 1)
    arena.throughout(lambda: not arena.wolf.targets(hero), 2)


def test_regeneration_begins_five_seconds_after_the_last_hit():
    arena = Arena(brain={}, wolf={"regen": 4})
    hero = arena.join(11, 10)
    hero.do("attack", target=arena.wolf.id)
    hero.do("stop")
    arena.throughout(lambda: arena.wolf.health == 65, 4.9)
    arena.run(2)
    assert arena.wolf.health == 73
    arena.run(9)
    assert arena.wolf.health == 80


def test_eating_heals_up_to_full_health_and_uses_the_item_up():
    arena = Arena(wolves=[], player={"items": {"melon": 2, "pelt": 1}})
    hero = arena.join(11, 10)
    hero.entity.health = 150
    hero.do("use", item="melon")
    assert (hero.health, hero.items) == (190, {"melon": 1, "pelt": 1})
    hero.do("use", item="melon")
    assert (hero.health, hero.items) == (200, {"pelt": 1})
    refusals = [hero.do("use", item=item) for item in ("melon", "cake", "pelt")]
    assert refusals == ["no_item", "no_item", "not_edible"]


def test_eating_takes_its_duration_then_its_cooldown_and_an_abandoned_meal_costs_nothing():
    arena = Arena(wolves=[], items={"melon": {"heals": 40, "duration": 1, "cooldown": 2}})
    hero = arena.join(11, 10)
    hero.do("use", item="melon")
    hero.do("stop")
    arena.throughout(lambda: hero.items == {"melon": 2}, 2)
    hero.do("use", item="melon")
    assert arena.until(lambda: hero.items == {"melon": 1}, 2) == 0.95
    assert [hero.do("use", item="melon") for _ in range(40)] == ["cooldown"] * 39 + [None]


def test_one_melon_ordered_twice_in_a_tick_is_eaten_once():
    arena = Arena(wolves=[], player={"items": {"melon": 1}})
    hero = arena.join(11, 10)
    hero.entity.health = 100
    arena.step(hero.order("use", item="melon"), hero.order("use", item="melon"))
    assert (hero.health, hero.items) == (140, {})


def test_loot_goes_to_the_killer_at_about_its_drop_rate():
    arena = Arena(
        brain={},
        wolf={"health": 1, "loot": {"pelt": 0.3}},
        spawn={"respawn": 0},
        abilities={"sword": {"range": 2, "damage": 1, "cooldown": 0}},
    )
    hero, bystander = arena.join(11, 10), arena.join(11, 10)
    for _ in range(600):
        hero.do("attack", target=arena.wolf.id)
        arena.step()
    assert hero.items["pelt"] / 600 == pytest.approx(0.3, abs=0.06)
    assert "pelt" not in bystander.items
