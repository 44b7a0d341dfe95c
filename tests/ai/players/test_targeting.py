"""A player's `target`, and which entity a caster faces."""

import pytest

from tests.support.sandbox import simulate

MORE = """
    player: {abilities: [sword, dart, mend]}
    abilities: {dart: {range: 20, damage: 1}, mend: {range: 10, heals: 5}}
    mobs: {pet: {abilities: [bite], brain: pet}}
    brains:
      pet: {rules: [{when: exists(summoner.target), do: attack(summoner.target)}]}
"""


@pytest.fixture
def sim():
    actors = {
        "hero": {"player": True, "at": [10, 10]},
        "near": {"mob": "dummy", "at": [11, 10]},
        "far": {"mob": "dummy", "at": [22, 10]},
    }
    return simulate(more=MORE, actors=actors)


def test_a_players_target_is_the_entity_it_attacks_for_as_long_as_it_attacks(sim):
    hero = sim.actors["hero"]
    hero.do("attack(far, using=[sword])")
    sim.expect("hero.target == far", throughout=1)
    hero.do("attack(near, using=[sword])")
    sim.expect("hero.target == near", throughout=2)
    hero.do("move_to(5, 5)")
    sim.expect("not exists(hero.target)", within=0.1)


def test_a_players_target_is_cleared_when_either_dies(sim):
    for victim, dying in (("near", "near"), ("far", "hero")):
        sim.actors["hero"].do(f"attack({victim})")
        sim.zone.do(f"hurt(1000, {dying})")
        sim.expect("not exists(hero.target)", within=0.1)


def test_a_cast_sets_the_target_for_some_seconds_unless_it_is_helpful(sim):
    hero = sim.actors["hero"]
    hero.do("cast(mend, near)")
    sim.expect("not exists(hero.target)", throughout=1.5)
    hero.do("cast(dart, far)")
    sim.expect("hero.target == far", throughout=4)
    sim.expect("not exists(hero.target)", within=2)


def test_a_pet_attacks_its_summoners_target():
    more = MORE + "    commands: {call: {rules: [do: summon(pet)]}}"
    actors = {"hero": {"player": True, "at": [10, 10]}, "far": {"mob": "dummy", "at": [22, 10]}}
    sim = simulate(more=more, actors=actors)
    assert sim.actors["hero"].command("call") is None
    sim.actors["hero"].do("cast(dart, far)")
    sim.expect("far.health <= 100 - 1 - 8", within=6)


@pytest.mark.parametrize("cast_time", [0, 1])
@pytest.mark.parametrize("turning", [{}, {"turn_rate": 90}])
def test_a_cast_around_oneself_faces_the_one_that_it_is_at(cast_time, turning):
    more = f"""
        abilities:
          cleave:
            area: 8
            around: self
            cast_time: {cast_time}
            damage: 40 if angle_to(it) < 45 else 0
        mobs: {{wolf: {{abilities: [cleave]}}}}
    """
    actors = {
        "grey": {"mob": "wolf", "at": [20, 10], **turning},
        "west": {"player": True, "at": [17, 10]},
        "east": {"player": True, "at": [23, 10]},
    }
    sim = simulate(more=more, actors=actors)
    sim.actors["grey"].do("cast(cleave, west)")
    sim.expect("west.health == 160", within=4)
    assert sim.value("east.health == 200") and sim.actors["grey"].position == (20, 10)
