"""`teem collect`, `teem train` and `teem fit`, and networks in the engine."""

import json
import random

import numpy as np
import pytest

from harness.processes import teem
from teem import Simulation, WorldError
from teem.tools.train.examples import format_csv, read_examples
from teem.tools.train.networks import ratings
from tests.support.ai.decisions import decisions
from tests.support.sandbox import alone, write
from world.content.resolved.network_weights import NetworkWeights

BRAIN = """
    vars: {a: 0, b: 0, picked: ""}
    networks:
      sort:
        senses: {first: a, second: b}
        choices: {inner: picked = "inner", left: picked = "left", right: picked = "right"}
        weights: sort.json
    rules:
      - {event: timer(next), do: "a = random(-1, 1); b = random(0, 200)", continue: true}
      - {event: signal(begin), do: "start_timer(next, 0.05, repeat=true)"}
      - {when: "abs(a) + abs(b - 100) / 100 < 0.7", do: "teach(sort, inner)"}
      - {when: a < 0, do: "teach(sort, left)"}
      - {do: "teach(sort, right)"}
"""
MORE = """
    mobs: {pupil: {brain: pupil}}
    brains:
      pupil: {extends: wolf}
    scenarios:
      lessons:
        actors: {grey: {mob: wolf, at: [5, 5]}}
        steps: [do: "signal(begin, grey)", {expect: grey.alive, throughout: 10}]
"""


def run_json(*arguments):
    result = teem(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_trained_network_agrees_with_its_teacher_in_the_engine(tmp_path):
    world, file = write(tmp_path, BRAIN, MORE), tmp_path / "sort.csv"
    assert "is untrained" in teem("check", world).stdout + teem("check", world).stderr
    assert run_json("collect", world, "sort", file, "--seeds", 5)["examples"] > 900
    assert run_json("train", world, "sort", file)["agreement"] >= 0.9
    simulation, chance, agreed = Simulation(world), random.Random(0), 0
    wolf = simulation.add_mob("grey", "wolf", (5, 5))
    weights = NetworkWeights.model_validate_json((world / "sort.json").read_text())
    for _ in range(60):
        a, b = chance.uniform(-1, 1), chance.uniform(0, 200)
        wolf.do(f"a = {a}; b = {b}; consult(sort)")
        best = decisions(wolf, "the network")[-1].text.split()[4]
        assert best == weights.choices[ratings(weights, np.array([[a, b]])).argmax()]
        agreed += best == (
            "inner" if abs(a) + abs(b - 100) / 100 < 0.7 else "left" if a < 0 else "right"
        )
    assert agreed >= 54 and wolf.explain().thoughts["network sort"].startswith("would rate")


def test_an_untrained_network_fails_and_a_closed_choice_is_passed_over(tmp_path):
    simulation, wolf = alone(BRAIN)
    wolf.do("consult(sort)")
    assert simulation.refusals[0].reason == "untrained"
    actors = {"pip": {"mob": "pupil", "at": [5, 5], "abilities": ["quarterstaff"]}}
    actors["brute"] = {"mob": "troll", "at": [19, 5], "speed": 0}
    simulation = Simulation("gallery", map={"size": [20, 20]}, actors=actors)
    simulation.zone.do("hurt(70, pip)")
    simulation.run(1)
    assert "mend" not in decisions(simulation.actors["pip"], "the network")[-1].text


def examples_file(folder):
    chance = random.Random(2)
    healths = [chance.uniform(0, 100) for _ in range(500)]
    rows = [
        {"health": h, "won": h + chance.gauss(0, 5) > 40, "gain": 2 * h - 130 + chance.gauss(0, 9)}
        for h in healths
    ]
    (folder / "fights.csv").write_bytes(
        format_csv(list(rows[0]), (("1", each) for each in rows))[0]
    )
    return folder / "fights.csv"


def test_a_threshold_is_fitted_and_written_into_its_brain(tmp_path):
    file, text = (
        examples_file(tmp_path),
        (
            "\ufeff# Wölfe\r\nmobs: {wolf: {brain: wolf}}\r\nzones: {z: {map: {size: [9, 9]}}}\r\n"
            "brains:\r\n  wolf:\r\n    params: {nerve: NERVE}  # percent\r\n"
        ),
    )
    (tmp_path / "world.yaml").write_bytes(text.replace("NERVE", "10").encode())
    split = run_json("fit", file, "health", "won", "--set", tmp_path, "wolf.nerve")
    assert split["threshold"] == pytest.approx(40, abs=4) and split["accuracy"] > 0.9
    written = text.replace("NERVE", str(split["threshold"]))
    assert (tmp_path / "world.yaml").read_bytes().decode() == written
    line = run_json("fit", file, "health", "gain", "--level", 0)
    assert (line["threshold"], line["side"]) == (pytest.approx(65, abs=1), "above")
    assert "give --level" in teem("fit", file, "health", "gain").stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("true", "TRUE") + "\r\n,,,,",
            None,
        ),
        (lambda text: text.replace(",", " , "), None),
        (lambda text: text.replace(",", ";").replace("won", "Won"), None),
        (lambda text: "Fights\n" + text, "should begin with a header"),
        (lambda text: text.replace("true", "yes", 1), "'yes' is no number"),
        (lambda text: text.replace("\n1,", "\n2,"), "has format '2'"),
        (lambda text: text + "1,1,5", "fights.csv:502: has 3 cells"),
        (lambda text: text[:80], "should have from 10"),
    ],
)
def test_examples_as_people_save_them(tmp_path, change, message):
    file = examples_file(tmp_path)
    clean = read_examples(file).numbers("won").tolist()
    file.write_bytes(change(file.read_text()).encode())
    if message is None:
        assert read_examples(file).numbers("won").tolist() == clean
        return
    with pytest.raises(WorldError, match=message):
        read_examples(file).numbers("won")


def test_a_note_has_a_fuzzy_conditions_degree_and_a_command_may_be_called_teach():
    brain = """
        fuzzy: {health: {sets: {low: [200, 0]}}}
        rules: [{event: signal(now), do: "note(state, hurt=health is low)"}]
    """
    simulation, _ = alone(brain, "commands: {teach: {do: 'signal(now)'}}")
    simulation._runner.zone.bridge.examples = found = []
    simulation.actors["hero"].do("teach()")
    simulation.step(2)
    assert found == [("state", {"hurt": 0.5})]


def test_a_players_words_are_no_formula():
    assert format_csv(["said"], [("1", {"said": "=1+1"})])[0].endswith(b"1,1,'=1+1\n")


def test_a_sense_with_no_value_is_not_taken_for_0(tmp_path):
    brain = """
        vars: {picked: ""}
        networks:
          guard:
            senses: {gap: distance(nearest_enemy)}
            choices: {fight: picked = "fight", rest: picked = "rest"}
            weights: guard.json
    """
    gaps = [0, 1, 2, 8, 11, None] * 30
    rows = [{"gap": gap, "choice": "fight" if gap in (0, 1, 2) else "rest"} for gap in gaps]
    world, file = write(tmp_path, brain), tmp_path / "guard.csv"
    file.write_bytes(format_csv(["gap", "choice"], (("1", each) for each in rows))[0])
    assert run_json("train", world, "guard", file)["agreement"] == 1
    simulation = Simulation(world)
    wolf = simulation.add_mob("grey", "wolf", (5, 5))
    wolf.do("consult(guard)")
    assert wolf.vars["picked"] == "rest"
    simulation.add_player("hero", (5, 5))
    wolf.do("consult(guard)")
    assert wolf.vars["picked"] == "fight"
