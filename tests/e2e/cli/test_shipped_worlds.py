"""Every shipped world passes the checker and its own scenarios."""

import json

import pytest

from harness.processes import teem
from teem import Simulation
from tests.support.paths import ROOT

SHIPPED = sorted(path.parent for path in (ROOT / "maps").glob("*/world.yaml"))
each_world = pytest.mark.parametrize("world", SHIPPED, ids=lambda world: world.name)


def test_the_shipped_worlds_are_found():
    assert {"gallery", "meadow", "valley"} <= {world.name for world in SHIPPED}


@each_world
def test_the_checker_finds_nothing(world):
    result = teem("check", world, "--json")
    report = json.loads(result.stdout)
    assert (report["faults"], report["warnings"], result.returncode) == ([], [], 0)


@each_world
def test_it_has_scenarios_and_all_pass(world):
    titles = Simulation.scenarios(world)
    assert titles
    result = teem("test", world, "--seeds", 3, "--json")
    report = json.loads(result.stdout)
    assert [scenario for scenario in report["scenarios"] if not scenario["passed"]] == []
    assert (report["passed"], report["failed"], result.returncode) == (len(titles), 0, 0)
