"""Every AI technique keeps its state in the zone's snapshot, and tracing changes none of it."""

from functools import cache

import numpy as np
import pytest

from ai.explain.explainer import explain
from ai.lint.linter import check_added_scenario
from server.sim.hot_reload.migration import migrate_zone
from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from server.sim.template.zone_template import bake_zone, check_world
from teem.common.engine import find_world
from teem.simulation.runner import ScenarioRunner
from world.content.loader import with_scenario
from world.content.specs.scenarios import ScenarioSpec

pytestmark = pytest.mark.slow

ACTORS = {
    "host": {"find": "innkeeper"},
    "guest": {"player": True, "at": [46, 24]},
    "foe": {"player": True, "at": [20, 20], "health": 5000},
    "stalker": {"player": True, "at": [15, 52]},
}


@cache
def academy():
    compiler = check_world(find_world("gallery"))
    scenario = ScenarioSpec.model_validate({"zone": "academy", "actors": ACTORS})
    world = with_scenario(compiler.world, "all", scenario)
    return bake_zone(check_added_scenario(compiler, world, "all"), world.scenarios["all"])


def begun():
    play = ScenarioRunner(academy(), 3, watching=False)
    play.run(1)
    for words in ("play", "1"):
        play.command(["guest"], f'say("{words}")')
    play.run(0.2)
    return play


def living(zone):
    return zone.tables.entities["handle"][np.flatnonzero(zone.tables.entities["handle"])].tolist()


def test_a_zone_that_is_saved_restored_and_explained_runs_as_one_that_is_not():
    plain, busy, titles = begun().zone, begun().zone, set()
    for number in range(40):
        busy = restore_snapshot(academy(), take_snapshot(busy))
        for handle in living(busy):
            busy.tracer.watch(busy.values.row(handle))
        for _ in range(3 if number < 10 else 9):
            plain.step()
            busy.step()
        for handle in living(busy):
            titles |= {*explain(busy.tracer, academy().roster, handle).thoughts}
        assert state_hash(plain) == state_hash(busy)
    assert titles >= {"pondering", "looked ahead", "plan for firewood", "duty", "mood fear"}
    assert titles >= {"spells against clay_butt", "network tactics"}


def test_every_ai_technique_runs_to_completion_across_reloads():
    play = begun()
    for _ in range(6):
        play.zone, losses = migrate_zone(play.zone, academy())
        assert losses == []
        play.run(1.3)
    play.expect('said("I take 5") and said("Let there be light")', 15, None)
    play.expect('said("see me through")', 10, None)
