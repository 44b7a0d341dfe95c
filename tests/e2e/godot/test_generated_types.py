"""The GDScript that `teem codegen` writes."""

import pytest

from harness.processes import serving_process, teem
from tests.support.awkward_world import write_awkward_world
from tests.support.docs import examples
from tests.support.godot import make_project, run_godot

PLAY = """extends SceneTree


func _initialize() -> void:
	var client := TeemClient.new()
	root.add_child(client)
	await process_frame
	var blank := TeemLogin.new()
	blank.password = ""
	print((await client.join(OS.get_cmdline_user_args()[0], "ada", blank)).reason)
	await client.join(OS.get_cmdline_user_args()[0], "ada")
	print((await client.cast("sword", null)).reason)
	TeemPilot.new().free()
	var world := OddWorldWorld.new(client)
	world.messages.crafted.connect(_on_crafted)
	await world.commands.craft(OddWorldWorld.ITEMS.STEW)
	await world.commands.craft("stew", 1)
	await world.commands.free_("x", true)
	prints(world.vars.mana, world.vars.func_, world.zone_vars.weather, world.vars.laps)
	prints(OddWorldWorld.entity_vars(client.me.vars).mood, OddWorldWorld.ITEMS.IRON_SWORD_)
	await client.close()
	quit()


func _on_crafted(what: Variant, many: Variant, word: Variant) -> void:
	prints(what, many, word)
"""
GAMES_OWN_CLASSES = "Wall Walls Point Offer Terrain Session Phase Mode Items Commands Messages Vars"
MISTAKES = {
    "world.commands.craft(Odd": "world.commands.carft(Odd",
    "ITEMS.STEW": "ITEMS.STWE",
    "world.vars.mana": "world.vars.mnaa",
    "messages.crafted": "messages.carfted",
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return write_awkward_world(tmp_path_factory.mktemp("odd") / "world")


@pytest.fixture(scope="module")
def typed_project(world):
    scripts = {
        f"{name}.gd": teem("codegen", each, "--language", "gdscript").stdout
        for name, each in (("odd", world), ("meadow", "meadow"))
    }
    wrong = PLAY
    for right, misspelt in MISTAKES.items():
        wrong = wrong.replace(right, misspelt)
    (example,) = examples("docs/how-to/generate-types.md", "gdscript")
    scripts |= {"play.gd": PLAY, "wrong.gd": wrong, "example.gd": f"extends Node\n{example}"}
    scripts |= {f"own_{each}.gd": f"class_name {each}\n" for each in GAMES_OWN_CLASSES.split()}
    return make_project(world.with_name("project"), scripts)


def test_the_types_play_on_a_server(world, typed_project):
    with serving_process(world) as server:
        output = run_godot(typed_project, "--script", "play.gd", "--", server.url).stdout
    assert output.splitlines() == [
        "no_password",
        "no_target",
        "stew 2 <null>",
        "stew 1 <null>",
        "coin <null> x",
        "40.0 true fair []",
        "calm iron sword",
    ]


def test_godot_finds_each_misspelling(typed_project):
    output = run_godot(typed_project, "--check-only", "--script", "wrong.gd").stdout
    assert [each for each in ("carft", "STWE", "mnaa", "carfted") if f'"{each}' not in output] == []


def test_the_manuals_example_compiles(typed_project):
    assert run_godot(typed_project, "--check-only", "--script", "example.gd").stdout == ""
