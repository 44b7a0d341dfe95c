"""The whole character goes along when it leaves a zone."""

import json

import numpy as np
import pytest

from server.sim.characters.capture import capture_entity
from server.sim.characters.table_reader import WITH_CHARACTER, TableReader
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave
from tests.support.melee import MeleeGame
from tests.support.sandbox import simulate
from world.entities.role_lists import SUMMONS
from world.events.event_queue import queue_event
from world.events.event_types import TIMER

WORLD = """
player:
  regen: 5
  respawn: 10
  items: {melon: 3}
  stats: {might: 5}
  vars: {pet: nobody, revivals: 0, deaths: 0, alarms: 0, rung: 0}
  rules:
    - {event: revived, do: revivals += 1}
    - {event: died, do: deaths += 1}
    - {event: health_below(50), do: alarms += 1}
    - {event: timer(egg), do: rung += 1}
commands:
  call: {do: "summon(imp, seconds=30); pet = nearest(summons)"}
  boil: {do: "start_timer(egg, 5); assert(sworn)"}
items: {melon: {heals: 1, cooldown: 20}, ring: {single: true, properties: {age: 1}}}
effects:
  venom: {duration: 6, damage: 1, every: 1}
  vigour: {duration: 60, adds: {max_health: 100, might: 2}}
mobs:
  imp: {health: 50, regen: 0, brain: imp}
  mote: {health: 5}
brains:
  imp:
    vars: {births: 0, grown: 0}
    rules: [{event: spawn, do: "births += 1; summon(mote)"}]
    states:
      young: {enter: wait(4); grown += 1; goto(old)}
      old: {}
"""
IMP = "nearest(mobs, it.kind == imp)"


@pytest.fixture
def game():
    simulation = simulate(more=WORLD, actors={"hero": {"player": True, "at": [10, 10]}})
    return simulation, simulation.actors["hero"]


def stay_away(simulation, hero, seconds=50):
    hero.leave_game()
    simulation.run(seconds)
    hero.rejoin()


def test_an_effect_has_its_time_left_and_the_rest_of_its_pulses(game):
    simulation, hero = game
    simulation.zone.do("apply(venom, hero)")
    simulation.run(2.5)
    stay_away(simulation, hero)
    simulation.run(3)
    assert simulation.value("hero.has_effect(venom)")
    simulation.run(0.6)
    assert not simulation.value("hero.has_effect(venom)")


def test_what_an_effect_adds_is_there_before_health_is_held_to_its_bound(game):
    simulation, hero = game
    simulation.zone.do("apply(vigour, hero); heal(100, hero)")
    stay_away(simulation, hero)
    assert [simulation.value(f"hero.{each}") for each in ("health", "might")] == [300, 7]
    simulation.run(61)
    assert [simulation.value(f"hero.{each}") for each in ("health", "might")] == [200, 5]


def test_a_player_who_leaves_dead_waits_out_the_respawn_time_and_revives_once(game):
    simulation, hero = game
    simulation.zone.do("hurt(999, hero)")
    simulation.run(4)
    stay_away(simulation, hero)
    simulation.run(5.5)
    assert [simulation.value(f"hero.{each}") for each in ("health", "x", "revivals")] == [0, 10, 0]
    simulation.run(1)
    assert [simulation.value(f"hero.{each}") for each in ("health", "revivals", "deaths")] == [
        200,
        1,
        1,
    ]


def test_timers_facts_and_thresholds_go_on_as_they_were(game):
    simulation, hero = game
    simulation.zone.do("hurt(190, hero)")
    hero.do("boil()")
    simulation.run(2)
    stay_away(simulation, hero)
    simulation.run(2.5)
    assert simulation.value("hero.sworn and hero.rung == 0 and hero.alarms == 1")
    simulation.run(1)
    assert simulation.value("hero.rung") == 1


def test_summons_go_along_with_their_health_items_state_and_time(game):
    simulation, hero = game
    hero.do("call()")
    simulation.zone.do(
        f"hurt(20, {IMP}); exchange(create(ring, to={IMP}), create(pelt, 2, to={IMP}))"
    )
    simulation.run(3)
    place = simulation.value("hero.pet.x"), simulation.value("hero.pet.y")
    hero.leave_game()
    assert simulation.value("count(mobs)") == 0
    simulation.run(50)
    hero.rejoin()
    assert (simulation.value("hero.pet.x"), simulation.value("hero.pet.y")) == place
    assert simulation.value("hero.pet.summoner == hero and hero.pet.health == 30")
    assert simulation.value("hero.pet.held(pelt) == 2 and hero.pet.has(ring)")
    assert simulation.value("hero.pet.state == young")
    simulation.run(1.2)
    assert simulation.value(
        "hero.pet.state == old and hero.pet.births == 1 and hero.pet.grown == 1"
    )
    assert simulation.value("count(mobs, it.kind == mote and it.summoner == hero.pet)") == 1
    simulation.run(25)
    assert simulation.value("count(mobs)") == 2
    simulation.run(1.5)
    assert simulation.value("count(mobs)") == 0


def as_stored(character):
    return Character(**json.loads(json.dumps(vars(character))))


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value


def test_any_character_of_random_play_comes_back_as_it_left():
    game, seen = MeleeGame(4), set()
    for _ in range(15):
        for _ in range(25):  # with no checker, which follows summons by ids that change here
            game.stir()
            report = game.host.tick()
        zone = game.host.zone
        for character, (_, name) in list(zone.players.items()):
            zone.apply(Leave(character, saving=True, is_transfer=True), report)
            left = as_stored(report.departed[character])
            zone.apply(Join(character, name, saved=left, is_transfer=True), report)
            back = as_stored(zone.characters.take(zone.players[character].row))
            for key in ("favourite", "heirloom"):  # one that is another's is known only by its name
                item = left.variables[key]
                if item and all(each["id"] != item[1] for each in left.singles):
                    item[1] = 0
            assert rounded(vars(back)) == rounded(vars(left))
            seen |= {key for key, value in vars(left).items() if value}
        game.host.replace_zone(zone)
        zone.complete_report(report)
    assert seen >= {"effects", "eats_in", "calms_in", "revives_in", "timers", "summons"}


def test_every_table_that_is_declared_as_carried_is_read(game):
    class Noting(dict):
        def __getitem__(self, name):
            read.add(name)
            return super().__getitem__(name)

    simulation, hero = game
    hero.do("call()")
    simulation.zone.do("exchange(create(ring, to=hero))")
    zone, read = simulation._runner.zone, set()
    reader = TableReader(zone.characters._tables, zone.characters._name_table, zone.tick)
    reader.tables = Noting(reader.tables)
    (player,) = zone.players.values()
    queue_event(zone.tables, player.row, TIMER, 1, 0, 0.0)
    capture_entity(reader, player.row, np.array(zone.list_rows(SUMMONS)))
    assert read == set(WITH_CHARACTER)
