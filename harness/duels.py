"""Seeded duels between the gallery's fighters."""

from dataclasses import replace
from functools import cache

from ai.lint.linter import check_added_scenario
from server.sim.template.zone_template import bake_zone, check_world
from teem.common.engine import find_world, prepare_kernels
from teem.simulation.runner import ScenarioRunner
from world.content.loader import with_scenario
from world.content.specs.scenarios import ScenarioSpec
from world.parsing.findings import Findings

SECONDS = 90  # a duel that lasts longer is not a win


@cache
def gallery():
    prepare_kernels()
    return check_world(find_world("gallery"))


def count_wins(kind, seeds):
    """Return how many duels `kind` wins against a brawler with the same stats, one for each seed.

    The first actor acts first, so `kind` is first in half of the duels.
    """
    return _wins(kind, seeds[::2], 1) + _wins(kind, seeds[1::2], -1)


def _wins(kind, seeds, order):
    sides = [("one", kind, "red", "blue", 8), ("other", "brawler", "blue", "red", 12)][::order]
    actors = {
        name: {"mob": mob, "at": [x, 10], "faction": own, "enemies": [enemy], "regen": 0}
        for name, mob, own, enemy, x in sides
    }
    world = gallery().world
    scenario = ScenarioSpec.model_validate({"map": {"size": [20, 20]}, "actors": actors})
    world = with_scenario(replace(world, findings=Findings(world.sources, [], [])), "", scenario)
    template, wins = bake_zone(check_added_scenario(gallery(), world, ""), world.scenarios[""]), 0
    for seed in seeds:
        runner = ScenarioRunner(template, seed, watching=False)
        while runner.time < SECONDS and runner.value("one.alive and other.alive")[0]:
            runner.run(0.5)
        wins += int(runner.value("one.alive and not other.alive")[0])
    return wins
