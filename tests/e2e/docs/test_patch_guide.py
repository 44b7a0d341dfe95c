"""The examples in the guide to patching a live world work."""

from contextlib import chdir

from teem import Simulation
from tests.support.docs import examples
from tests.support.yaml_worlds import simulate

PAGE = "docs/how-to/patch-a-live-world.md"
FIRST, _, MIGRATIONS = examples(PAGE, "yaml")[:3]


def test_the_first_world_passes_its_scenario_and_the_python_test(tmp_path):
    (world := tmp_path / "town").mkdir()
    (world / "world.yaml").write_text(FIRST)
    Simulation.play(world, *Simulation.scenarios(world))
    exec(examples(PAGE, "python")[0], names := {})
    with chdir(tmp_path):
        names["test_copper_becomes_silver"]()


def test_the_migrations_do_what_their_help_says():
    world = """
player: {vars: {silver: 0, rank: {default: private, one_of: [private, major]}}}
items: {rug: {}}
zones: {town: {map: {size: [9, 9]}}}
"""
    simulation = simulate(world + MIGRATIONS)
    simulation.add_player("ann", saved={"vars": {"rank": "captain"}, "items": {"pelt": 5}})
    simulation.expect('ann.held(rug) == 2 and ann.silver == 3 and ann.rank == "major"')
