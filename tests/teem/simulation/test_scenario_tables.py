"""A scenario runs on the tables that a server would have, and those that its own steps need."""

import pytest

from server.sim.template import zone_template
from server.sim.template.zone_template import bake_world, bake_zone, check_world
from teem import ExpectationError, Simulation
from tests.support.sandbox import alone, write

TURNING = """
rules:
  - {when: 'faces(point(0, 10))', do: 'say("Turned")'}
  - {do: 'face(point(0, 10))'}
"""
SCENARIOS = """
mobs: {ogre: {radius: 3}}
scenarios:
  plain:
    actors: {grey: {mob: wolf, at: [10, 10]}}
    steps: [{expect: grey.said("Turned"), within: 1}]
  wordy:
    actors: {grey: {mob: wolf, at: [10, 10]}}
    steps:
      - {as: grey, do: 'start_timer(nap, 9); seek(point(30, 10))'}
      - {do: 'spawn(ogre, at=point(50, 20))'}
      - {expect: 'grey.x > 20 and count(mobs, it.kind == ogre) == 1', within: 5}
  fight:
    actors: {grey: {mob: wolf, at: [10, 10]}, hero: {player: true, at: [8, 10]}}
    steps: [{as: grey, do: attack(hero)}, {expect: hero.health < 200, within: 2}]
"""


def shapes(template):
    return template.capacity, list(template.nav_data.by_needs)


def test_a_scenario_has_the_tables_and_nav_data_of_its_served_zone(tmp_path):
    compiler = check_world(write(tmp_path, more=SCENARIOS))
    (served,) = bake_world(compiler)
    plain, wordy = (bake_zone(compiler, compiler.world.scenarios[n]) for n in ("plain", "wordy"))
    assert shapes(plain) == shapes(served)
    enlarged = {
        name for name, slots in wordy.capacity.slots.items() if slots != served.capacity.slots[name]
    }
    assert enlarged == {"steering_states", "timers"}
    Simulation.play(tmp_path, "wordy")


def test_a_table_that_a_server_would_lack_fails_the_scenario(tmp_path, monkeypatch):
    def forgetful(*args):
        needs = needs_of(*args)
        return needs._replace(uses=lambda words: "faces" not in words and needs.uses(words))

    write(tmp_path, TURNING, SCENARIOS)
    Simulation.play(tmp_path, "plain")
    needs_of = zone_template.required_tables
    monkeypatch.setattr(zone_template, "required_tables", forgetful)
    with pytest.raises(ExpectationError):
        Simulation.play(tmp_path, "plain")


def test_a_simulation_gets_a_table_when_a_command_first_needs_it():
    simulation, grey = alone()
    assert [
        simulation._runner.zone.capacity.slots[name] for name in ("steering_states", "timers")
    ] == [
        0,
        0,
    ]
    grey.start_timer("nap", 9)
    grey.do("seek(point(30, 10))")
    simulation.expect("grey.x > 20", within=5)
    assert "nap" in grey.explain().timers


def test_a_played_scenario_can_be_asked_what_its_steps_did_not(tmp_path):
    simulation = Simulation.play(write(tmp_path, more=SCENARIOS), "fight")
    assert simulation.value("grey.faces(hero) and not grey.faces(point(20, 10))")


def test_a_scenario_has_room_for_all_its_players(tmp_path):
    write(tmp_path, more="zones: {cell: {map: {size: [9, 9]}, max_players: 1}}")
    actors = {name: {"player": True} for name in ("ann", "bob")}
    assert Simulation(tmp_path, zone="cell", actors=actors).value("count(players)") == 2
