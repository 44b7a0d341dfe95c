"""The manual's examples work, and its tables are complete."""

import json
import re
import struct
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from harness.processes import serving_process, teem
from protocol.replica import Replica
from protocol.wall_collision import WallCollider
from server.sim.template.zone_template import bake_world, check_world
from teem import Simulation
from teem.tools.scaffold.descriptions import all_models
from teem.tools.scaffold.reference import SECTIONS, reference_page
from tests.support.arena import Arena
from tests.support.docs import examples, page
from tests.support.paths import ROOT
from tests.support.sandbox import merged, parsed
from world.content.specs.zones import ReservedSpawnSpec
from world.core.outcomes import EXPLANATIONS

ONLY_MOBS = {"cornered", "no_patrol", "no_state", "no_scent", "no_cover", "no_squad"}
ONLY_MOBS |= {"no_plan", "no_move", "untrained"}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_first_worlds_wolves_bite(tmp_path):
    (tmp_path / "world.yaml").write_text(examples("docs/topics/worlds.md", "yaml")[0])
    arena = Arena(bake_world(check_world(tmp_path))[0])
    hero = arena.join(45, 10)
    arena.until(lambda: hero.health < 200, 5)


@pytest.mark.parametrize("name", ["README.md", "docs/topics/brains.md"])
def test_the_example_brains_bite(name):
    data = YAML(typ="safe").load(examples(name, "yaml")[0])
    arena = Arena(brain=data["brains"]["hunter"] if "brains" in data else data)
    hero = arena.join(14, 10)
    arena.until(lambda: hero.health < 200, 5)


DESIGNERS_PAGES = "brains combat gameplay worlds maps pathfinding scripting movement perception"
DESIGNERS_PAGES += " squads decision-making learning artificial-life zones instances classes"
DESIGNERS_PAGES += " modules collections records channels real-time quests"
ALL_BRAINS = [
    (name, index)
    for name in DESIGNERS_PAGES.split()
    for index in range(len(examples(f"docs/topics/{name}.md", "yaml")))
]


@pytest.mark.parametrize(("name", "index"), ALL_BRAINS)
def test_every_yaml_example_passes_the_checker_and_runs(tmp_path, name, index):
    """Each is a world's part, a zone's, a map or a brain, and is put in the first world."""
    world, data = (
        parsed(examples(f"docs/topics/{n}.md", "yaml")[i])
        for n, i in (("worlds", 0), (name, index))
    )
    if "size" in data:
        data = {"zones": {"yard": {"map": data}}}
    elif {"spawns", "triggers"} & set(data):
        data = {"zones": {"yard": data}}
    elif {"rules", "states"} & set(data):
        data = {"brains": {"example": data}, "mobs": {"wolf": {"brain": "example"}}}
    world["brains"] |= data.get("brains", {})
    (tmp_path / "world.yaml").write_text(json.dumps(merged(world, data)))
    for file in data.get("scripts", ()):
        (tmp_path / file).write_text(
            examples(f"docs/topics/{name}.md", "python")[index * (name == "scripting")]
        )
    for title in data.get("scenarios", ()):
        Simulation.play(tmp_path, title)
    simulation = Simulation(tmp_path)
    hero = simulation.add_player("hero", (44, 10))
    for kind in data.get("mobs", ()):
        hero.attack(simulation.add_mob(kind, kind, (42, 10)))
    simulation.run(20)
    assert simulation.script_errors == []
    assert (name, index) != ("scripting", 0) or simulation.value('said("That makes 1, hero.")')


def test_the_testing_pages_examples_pass(tmp_path):
    assert teem("new", tmp_path / "new").returncode == 0
    (tmp_path / "new" / "scenarios.yaml").write_text(
        examples("docs/how-to/test-a-world.md", "yaml")[0]
    )
    Simulation.play(tmp_path / "new", "a hurt wolf calls its pack")
    names = {}
    exec(examples("docs/how-to/test-a-world.md", "python")[0], names)
    names["test_a_wolf_bites_back"]()
    names["test_scenario"](Simulation.scenarios("meadow")[0])


def test_the_python_examples_run():
    with serving_process("meadow") as server:
        code = "\n".join(examples("docs/reference/python.md", "python")).replace(
            "8765", str(server.port)
        )
        output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert output.startswith("no_item\n")
    assert "[(20.0, 20.0), (" in output


def test_the_reference_page_is_what_the_declarations_give():
    assert page("docs/reference/language.md") == reference_page(), (
        "run: teem reference > docs/reference/language.md"
    )


def test_the_reference_page_has_every_key_of_every_model():
    ours = {model for model in all_models() if "geojson" not in model.__module__}
    assert ours - {ReservedSpawnSpec} == set(SECTIONS.values())  # no designer writes that one
    keys = {key for model in ours for key in model.fields_by_key()}
    assert [key for key in keys if f"| `{key}` |" not in page("docs/reference/language.md")] == []


def test_the_protocol_page_names_every_refusal_and_has_the_right_checksum():
    text = page("docs/reference/protocol.md")
    words = {outcome.reason for outcome in EXPLANATIONS} - ONLY_MOBS
    assert [word for word in words if f"`{word}`" not in text] == []
    record, checksum = re.search(r"`(\[1, 0, .*\])` gives (\d+)", text).groups()
    variables, second = re.search(r"`(\[1, 0, 2.5.*\])` gives (\d+)", text).groups()
    kinds = [{"name": "player", "radius": 0.4}]
    replica = Replica({"tick_rate": 20, "kinds": kinds, "variables": ["a", "b"]})
    replica.apply(["view", 7, [json.loads(record)], [], [], [], [], [json.loads(variables)]])
    assert (replica.checksum(), replica.variables_checksum()) == (int(checksum), int(second))


def test_the_protocol_page_has_the_right_walk():
    end = WallCollider(struct.pack("<4d", 5, 0, 5, 10)).walk(2 + 1j, 0.6 + 0.8j, 8)
    assert f"ends at ({end.real:.4f}, {end.imag:.4f})" in page("docs/reference/protocol.md")


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text()):
        target = file.parent / path if path else file
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_dungeon_guide_builds_a_world_that_passes_its_scenarios(tmp_path):
    blocks = examples("docs/how-to/build-a-dungeon.md", "yaml")
    for name, text in zip(("world", "heroes", "ogre", "tests"), blocks, strict=True):
        (tmp_path / f"{name}.yaml").write_text(text)
    done = teem("test", tmp_path)
    assert (done.returncode, "warning" in done.stdout + done.stderr) == (0, False), done
