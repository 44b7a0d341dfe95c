"""`teem evolve`."""

import json
import signal
from random import Random

import pytest
from PIL import Image

from harness.forkserver import ForkedProcess
from harness.processes import teem
from server.sim.template.zone_template import check_world
from teem import Simulation
from teem.tools.evolve.fitness import FitnessEvaluator
from teem.tools.evolve.genomes import Species
from tests.support.ai.decisions import faults

WORLD = """
mobs: {archer: {brain: archer}}
zones: {field: {map: {size: [20, 20]}, max_summons: 0, max_drops: 0, max_players: 1}}
brains:
  archer:
    vars: {wind: 0, points: 0}
    params: {aim: 0}
    think_every: 0.05
    networks:
      eye:
        senses: {breeze: wind}
        choices: {left: points += 1 if wind < 0 else 0, right: points += 1 if wind > 0 else 0}
        hidden: []
        weights: eye.json
    evolve: {params: {aim: [0, 10]}, networks: eye, conditions: [wind > 0], actions: [points += 2]}
    rules:
      - {do: "wind = random(-1, 1); points -= abs(aim - 7)", continue: true}
      - {when: wind < 2, do: consult(eye)}
scenarios:
  shooting:
    map: {size: [9, 9]}
    actors: {robin: {mob: archer, at: [5, 5]}}
    steps: [wait: 1]
    fitness: robin.points
"""
SMALL = "--population", 10, "--seeds", 2, "--unseen", 10


@pytest.fixture
def world(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD)
    return tmp_path


def evolve(world, out, *options):
    result = teem("evolve", world, "archer", "--out", world / out, "--json", *SMALL, *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout), result.stderr


def test_the_winner_is_a_brain_that_beats_the_original_on_unseen_seeds(world):
    report, progress = evolve(world, "best", "--generations", 6)
    assert report["winner"] > report["original"] + 100 and "generation   6/6" in progress
    assert report["params"]["aim"] == pytest.approx(7, abs=0.5)
    assert Image.open(world / "best/fitness.png").size[0] == 900
    changed = WORLD.replace("{brain: archer}", "{brain: archer_evolved}")
    (world / "world.yaml").write_text(changed + "include: best/brain.yaml")
    points = [Simulation.play(world, "shooting", seed).value("robin.points") for seed in range(4)]
    assert sum(points) / 4 == pytest.approx(report["winner"], abs=4)


def test_an_interrupted_run_resumes_and_ends_as_an_unbroken_one_on_any_number_of_cores(world):
    options = "--rules", "--generations", 4
    with ForkedProcess(
        ["evolve", world, "archer", "--out", world / "broken", *SMALL, *options]
    ) as run:
        next(line for line in run.stderr if line.startswith("generation"))
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
    resumed, progress = evolve(world, "broken", *options)
    whole, _ = evolve(world, "whole", *options, "--jobs", 1)
    assert "Resuming after generation" in progress and resumed | {"brain": 0} == whole | {
        "brain": 0
    }
    assert (world / "broken/brain.yaml").read_text() == (world / "whole/brain.yaml").read_text()
    assert "give --afresh" in teem("evolve", world, "archer", "--out", world / "whole").stderr


def test_rewiring_reaches_rules_and_states_and_the_checker_turns_some_down(world):
    compiler, random = check_world(world), Random(0)
    species = Species(compiler.world, "archer", True)
    judge, genomes = FitnessEvaluator(compiler, species, "shooting"), [species.founder(random)]
    for _ in range(60):
        genomes.append(species.child(random.choice(genomes), random.choice(genomes), random))
    passed = [each["behaviour"] for each in genomes if judge((each, range(0))) is not None]
    assert 10 < len(passed) < len(genomes)
    assert any("states" in each for each in passed) and any("+= 2" in str(each) for each in passed)


def test_usage_errors_are_named(world):
    assert "did you mean 'nerve'" in faults(
        "{params: {nerve: 1}, evolve: {params: {nerv: [0, 1]}}}"
    )
    assert "under `one_of`" in faults("{params: {cry: hi}, evolve: {params: {cry: [0, 1]}}}")
    (world / "world.yaml").write_text(WORLD.replace("fitness: robin.points", ""))
    assert "no scenario has a `fitness`" in teem("evolve", world, "archer").stderr
