"""Loading worlds as people write them, and the diagnostics for a world that is wrong."""

import shutil

import pytest

from server.sim.template.zone_template import bake_world, check_world
from tests.support.paths import GLADE
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow


@pytest.fixture
def glade(tmp_path):
    return shutil.copytree(GLADE, tmp_path / "glade")


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def load_errors(folder):
    with pytest.raises(WorldError) as caught:
        bake_world(check_world(folder))
    return str(caught.value).replace(f"{folder}/", "")


def fingerprint(folder):
    return bake_world(check_world(folder))[0].fingerprint


def test_the_example_world_loads_as_it_stands(shared):
    assert fingerprint(shared / "example-world") == fingerprint(GLADE)


CREATURE_ERRORS = [
    ("attack(target) ", "atack(target) ", "47: unknown action 'atack'; did you mean 'attack'?"),
    ("goto(retreat)", "goto(retreet)", "41: unknown state 'retreet'; did you mean 'retreat'?"),
    ("eat(melon)", "eat(mellon)", "43: unknown item 'mellon'; did you mean 'melon'?"),
    (
        "health_pct < 20",
        "helth_pct < 20",
        "45: unknown word 'helth_pct'; did you mean 'health_pct'?",
    ),
    (" called]", " caled]", "33: unknown event 'caled'; did you mean 'called'?"),
    ("sight: 12", "site: 12", "14: unknown key 'site'; did you mean 'sight'?"),
    ("tasks: front", "task: front", "44: unknown key 'task'; did you mean 'tasks'?"),
    ("[bite]", "[bight]", "17: unknown ability 'bight'; did you mean 'bite'?"),
    ("brain: hunter", "brain: Hunter", "20: unknown brain 'Hunter'; did you mean 'hunter'?"),
    ("[adventurers]", "[adventurer]", "16: unknown faction 'adventurer'; did you mean"),
    ("speed: 6", "speed: 6,5", "12: speed: should be a number, not '6,5'"),
    ("speed: 6", "speed: true", "12: speed: should be a number, not true"),
    ("speed: 6", "speed: .nan", "12: speed: should be"),
    ("speed: 6", "speed: -1", "12: speed: should be at least 0, not -1"),
    (
        "speed: 6",
        "speed: 6\n    speed: 7",
        "13: duplicate key 'speed'; it is also on line 12",
    ),
    ("    speed: 6", "\tspeed: 6", "indent with spaces, not tabs"),
    ("{pelt: 0.5}", "{pelt: 50}", "19: pelt: should be at most 1, not 50"),
    ("damage: 8, ", "", "3: bite: needs at least one of damage, heals"),
    ("{heals: 40}", "{heals:40}", "6: unknown key 'heals:40'; put a space after the colon"),
    ("do: patrol()", "do: [move_to(3, 4)]", "60: do: YAML split this at a comma"),
    ("- do: patrol()", "- {do: move_to(3, 4)}", "60: '4)': YAML split this at a comma"),
    (
        "do: patrol()",
        "do: wander()",
        "60: wander() does not fit the form wander(radius, around=home)",
    ),
    ("do: patrol()", "do: wander(1), wait(1)", "60: write actions with semicolons between"),
    ("do: patrol()", "do: wander(idle)", "60: idle is true or false, but should be a number"),
    ("do: patrol()", "do: say(hello)", "60: hello should be text in quotes"),
    (
        "do: patrol()",
        "do: attack(source)",
        "60: `source` has a meaning only in a rule with an `event`",
    ),
    ("do: patrol()", "do: __import__('os').system('ls')", "60: unknown action"),
    ("do: patrol()", "do: " + "wait(1); " * 17, "60: a sequence has at most 16 actions"),
    ("go_home(); goto(roam)", "goto(roam); go_home()", "49: goto must come last"),
    (
        "health_pct < 20",
        "target",
        "45: target is an entity, but should be true or false; try exists(target)",
    ),
    ("health_pct < 20", "health_pct = 20", "45: cannot read 'health_pct = 20': compare with =="),
    ("health_pct < 20", "! idle", "45: YAML takes a leading ! for a tag; write `not`"),
    ("do: patrol()", "do: |\n          wait(1)\n          wiat(2)", "62: unknown action 'wiat'"),
    ("do: patrol()", "do:\n          - wait(1)\n          - wiat(2)", "62: unknown action 'wiat'"),
    ("health_pct < 20", "helth < 3 and idel", "45: unknown word 'idel'"),
    ("- event: [enemy", "- on: [enemy", "33: unknown key 'on'; did you mean 'event'?"),
    ("health_pct < 20", "idle && idle", "write `and`"),
    ("health_pct < 20", "idle.__class__", "45: idle.__class__ is not part of the brain language"),
    ("health_pct < 20", "not " * 40 + "idle", "45: an expression nests at most 32 deep"),
    ("health_pct < 20", "1" + "+1" * 990 + "<2", "45: an expression nests at most 32 deep"),
    ("health_pct < 20", "(" * 900 + ")" * 900, "45: cannot read"),
]
WORLD_ERRORS = [
    ("format: 1", "format:\xa01", "line 2 has a no-break space"),
    ("format: 1", "format: 2", "2: format 2 needs a newer Teem"),
    ("mob: deer", "mob: dear", "29: unknown mob 'dear'; did you mean 'deer'?"),
    ("route: wall_walk", "route: wall", "30: unknown route 'wall'"),
    ("[95, 20]", "[52, 20]", "28: [52, 20] is inside an obstacle or off the map"),
    ("entry: [6, 6]", "entry: 6, 6", "24: entry: should be [x, y] or anywhere"),
    ("[80, 60, 6]", "[80, 60]", "22: circle: should be [x, y, radius]"),
    ("- rect:", "- rectangle:", "21: unknown key 'rectangle'; did you mean 'rect'?"),
    ("[34, 48], ", "[34, 48], [20, 62], ", "23: polygon: its outline must enclose an area"),
    ("count: 12", "count: 1000000000000", "29: count: should be at most 500,000"),
    ("count: 12", "count: 499999", "29: a world has at most 500,000 mobs"),
    ("radius: 0.4", "radius: 60", "18: the map has no room for a body of radius 60"),
    ("scenarios.yaml]", "scenario.yaml]", "5: include: there is no file 'scenario.yaml'"),
    ("scenarios.yaml]", "world.yaml]", "5: include: 'world.yaml' includes itself"),
    ("name: Glade", "name: " + "[" * 5000, "3: nested more than 32 levels deep"),
    ("name: Glade", "name: !!bool maybe", "world.yaml: is not YAML 1.2"),
    ("name: Glade", "name: 0x" + "f" * 5000, "3: a value has at most 2,000 characters"),
    ("speed: 5", "speed: 5e-324", "9: speed: should be 0, or at least 0.001"),
    ("name: Glade", "name: &a [*a]", "3: more than 1,000,000 values"),
    (
        "name: Glade",
        "name: !!python/object/apply:os.getpid []",
        "3: could not determine a constructor",
    ),
]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [("creatures.yaml", *each) for each in CREATURE_ERRORS]
    + [("world.yaml", *each) for each in WORLD_ERRORS],
    ids=lambda value: value[:24],
)
def test_an_error_is_reported_with_its_file_line_and_cause(glade, file, old, new, message):
    edit(glade / file, old, new)
    assert (f"{file}:{message}" if message[0].isdigit() else message) in load_errors(glade)


def test_errors_in_names_brains_and_places_are_reported_together(glade):
    edit(glade / "creatures.yaml", "[bite]", "[bight]")
    edit(glade / "creatures.yaml", "flee(target)", "fly(target)")
    edit(glade / "world.yaml", "[95, 20]", "[52, 20]")
    places = [line.split(": ")[0] for line in load_errors(glade).splitlines()]
    assert places == ["creatures.yaml:17", "creatures.yaml:46", "world.yaml:28"]


def test_a_name_defined_in_two_files_is_refused_with_both_places(glade):
    edit(glade / "world.yaml", "zones:", "mobs: {deer: {}}\nzones:")
    assert load_errors(glade) == "creatures.yaml:21: 'deer' is already defined at world.yaml:16"


def test_an_alias_bomb_is_refused(glade):
    bomb = ["a0: &a0 [x, x]"] + [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 31)]
    (glade / "world.yaml").write_text("\n".join(bomb))
    assert "more than 1,000,000 values" in load_errors(glade)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"---\n{text}\n\n...\n".encode(),
        lambda text: text.replace("pelt: {}", "pelt:").replace("[bite]", "bite").encode(),
        lambda text: text.replace("route: wall_walk", "route: wall_walk, respawn: never").encode(),
        lambda text: text.replace("health: 80", 'health: "80"').encode(),
    ],
    ids=["BOM", "UTF-16", "CRLF", "markers", "shorthand", "never", "quoted number"],
)
def test_files_as_people_save_them_give_the_same_world(glade, save):
    for file in glade.iterdir():
        file.write_bytes(save(file.read_text()))
    assert fingerprint(glade) == fingerprint(GLADE)


def test_a_file_in_another_encoding_is_refused_with_a_clear_message(glade):
    (glade / "world.yaml").write_bytes("name: Forêt".encode("cp1252"))
    assert load_errors(glade).startswith("world.yaml:1: is not YAML in UTF-8")


def test_names_may_be_any_words_even_those_that_old_yaml_reads_as_booleans(glade):
    file = glade / "creatures.yaml"
    text = (
        file.read_text()
        .replace("roam", "on")
        .replace("fight", "Kampfé")
        .replace("retreat", '"go back"')
    )
    file.write_text(text)
    (glade / "scenarios.yaml").write_text("")
    names = [state.name for state in check_world(glade).listing.state_sources]
    assert names[1:4] == ["on", "Kampfé", "go back"]


def test_actions_may_be_a_list_or_several_lines(glade):
    steps = []
    for form in (
        "\n          - go_home\n          - goto(roam)",
        "|\n          go_home()\n          goto(roam)",
    ):
        shutil.copy(GLADE / "creatures.yaml", glade)
        edit(glade / "creatures.yaml", "go_home(); goto(roam)", form)
        steps.append(check_world(glade).listing.steps)
    assert steps == [check_world(GLADE).listing.steps] * 2
