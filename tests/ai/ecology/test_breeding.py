import json

import numpy as np
import pytest
from PIL import Image

from harness.processes import teem
from teem import Simulation
from tests.support.ai.decisions import faults
from tests.support.persistence.crashes import crashed, salvaged
from tests.support.sandbox import simulate
from world.core.roles import Role
from world.state.zone import TABLES

pytestmark = pytest.mark.slow

MORE = """
    mobs:
      wolf:
        vars: {nerve: 10}
        traits: {nerve: {min: 0, max: 100, mutation: 0.02}, max_health: [100, 200]}
        max_population: 202
    zones: {field: {max_summons: 300}}
"""


def test_the_young_take_each_trait_from_a_parent_with_a_mutation():
    actors = {"she": {"mob": "wolf", "at": [9, 9]}, "he": {"mob": "wolf", "at": [9, 10]}}
    simulation = simulate("", MORE, actors=actors)
    simulation.actors["he"].do("nerve = 90")
    simulation.actors["she"].do("breed(he, 500)")
    young = [each for each in simulation.zone.mobs if each.generation == 1]
    nerves = np.array([each.vars["nerve"] for each in young])
    assert len(young) == 200 and 75 < (nerves < 50).sum() < 125
    assert 1.6 < (nerves - np.where(nerves < 50, 10, 90)).std() < 2.4
    healths = [each.max_health for each in young]
    assert min(healths) == 100 < max(healths) and healths == [each.health for each in young]
    simulation.zone.do("despawn(each(mobs, it.generation == 0))")
    assert abs(simulation.value("average(wolf, nerve)") - nerves.mean()) < 1e-9
    young[0].do("go_home()")
    assert (young[0].vars["nerve"], young[0].max_health) == (nerves[0], healths[0])


@pytest.mark.slow
def test_the_valley_lives_and_its_census_is_plotted(tmp_path):
    result = teem("census", "valley", "--seconds", 240, "--plot", tmp_path / "v.png", "--json")
    (census,) = json.loads(result.stdout)["seeds"]
    assert census["extinct"] == [] and census["generations"]["deer"] >= 3
    assert census["traits"]["deer speed"]["last"] != census["traits"]["deer speed"]["first"] == 4
    assert Image.open(tmp_path / "v.png").size[0] == 900


def test_after_a_crash_bred_mobs_live_on_or_else_the_spawns_start_again():
    simulation = Simulation("valley")
    simulation.run(45)
    simulation.zone.do("despawn(each(mobs, it.generation == 0 and it.kind == deer))")
    zone = simulation._runner.zone
    assert simulation.value("population(deer)") > 20
    after = crashed(zone)
    for table in ("entities", "lives", "variables"):
        before, now = (TABLES[table].ever_used(each.tables) for each in (zone, after))
        mobs = np.flatnonzero(zone.tables.entities["role"][: before.shape[-1]] == Role.MOB)
        mobs = mobs[zone.tables.entities["handle"][mobs] != 0]
        assert before[..., mobs].tolist() == now[..., mobs].tolist()
    assert salvaged(zone)[0].tables.counters.mobs == 88


def test_a_dormant_mob_neither_hungers_nor_ages():
    more = "mobs: {wolf: {needs: {hunger: 20}, lifespan: 9}}"
    actors = {"grey": {"mob": "wolf", "at": [9, 9]}}
    simulation = simulate("", more, actors=actors, far_mobs={"sleep": True})
    simulation.expect("grey.hunger < 50 and grey.age < 3", throughout=12)


def test_mistakes_are_reported():
    assert "did you mean 'speed'" in faults("", "mobs: {wolf: {traits: {sped: [1, 2]}}}")
    assert "only a trigger" in faults("rules: [{when: 'average(wolf, speed) > 1', do: wait(1)}]")
