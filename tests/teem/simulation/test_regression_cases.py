"""Small worlds that reproduce bugs from other games' bug reports, with the right outcomes."""

import pytest

from teem import Simulation
from tests.support.paths import CASES

pytestmark = pytest.mark.slow

SCENARIOS = [
    pytest.param(file.parent, title, id=f"{file.parent.name}: {title}")
    for file in sorted(CASES.glob("*/world.yaml"))
    if file.parent.name not in ("missing-stat", "class-var")  # these fail to load
    for title in Simulation.scenarios(file.parent)
]


@pytest.mark.parametrize(("folder", "title"), SCENARIOS)
def test_the_scenario_passes(folder, title):
    assert Simulation.play(folder, title).script_errors == []
