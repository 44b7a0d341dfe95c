"""A designer's commands, as processes."""

import asyncio
import json
import textwrap

import jsonschema
import pytest

from harness.processes import metric, serving_process, teem
from teem import Bot, Said
from teem.tools.scaffold.json_schema import world_schema
from tests.support.paths import GLADE, ROOT
from tests.support.sandbox import parsed, write


def test_the_example_worlds_scenarios_pass_as_they_stand(shared):
    result = teem("test", shared / "example-world", "--seeds", 10, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["passed"], report["failed"], result.stderr) == (0, 3, 0, "")


def test_a_new_world_fits_its_schema_and_nothing_is_overwritten(tmp_path):
    folder = tmp_path / "la forêt"
    assert teem("new", folder).returncode == 0
    schema = json.loads((folder / "world.schema.json").read_text())
    jsonschema.validate(parsed((folder / "world.yaml").read_text()), schema)
    (folder / "world.yaml").write_text("mine")
    again = teem("new", folder)
    assert (again.returncode, (folder / "world.yaml").read_text()) == (1, "mine")
    assert "not empty" in again.stderr


def test_the_schema_takes_every_shipped_file_and_the_short_forms():
    validator = jsonschema.Draft7Validator(schema := world_schema())
    validator.check_schema(schema)
    files = [*ROOT.glob("maps/*/*.yaml"), *GLADE.glob("*.yaml")]
    for data in (parsed(file.read_text()) for file in files):
        if "size" not in data:  # which a map's own file has
            validator.validate(data)
    validator.validate(parsed("{items: {pelt: }, mobs: {a: {enemies: b, armour: 0.2, speed: }}}"))


@pytest.mark.parametrize(
    "text",
    [
        "mobs: {wolf: {sped: 3}}",
        "mobs: {wolf: {speed: -3}}",
        "brains: {b: {rules: [{event: atacked, do: wait(1)}]}}",
        "zones: {z: {map: {size: [1, 2, 3]}}}",
    ],
)
def test_the_schema_refuses_mistakes(text):
    assert not jsonschema.Draft7Validator(world_schema()).is_valid(parsed(text))


def test_check_and_serve_report_the_same_errors_and_a_warning_stops_nothing(tmp_path):
    write(tmp_path, "{enter: eat(pelt), states: {a: {}, b: {}}}", "mobs: {dummy: {sped: 1}}")
    check, serve = teem("check", tmp_path), teem("serve", tmp_path, "--port", 0)
    assert (check.returncode, serve.returncode, check.stderr) == (1, 1, serve.stderr)
    report = json.loads(teem("check", tmp_path, "--json").stdout)
    assert (len(report["faults"]), len(report["warnings"]), len(check.stderr.splitlines())) == (
        2,
        1,
        3,
    )
    warned = teem("check", write(tmp_path, "enter: eat(pelt)"))
    assert (warned.returncode, "warning: " in warned.stderr) == (0, True)


FAILING = """
scenarios:
  a refusal alone fails nothing:
    actors: {hero: {player: true}}
    steps: [{as: hero, do: use(pelt)}, {expect: hero.refused(no_item)}]
  luck:
    actors: {grey: {mob: wolf, at: [10, 10]}, hero: {player: true, at: [12, 10]}}
    steps:
      - {as: hero, do: use(pelt)}
      - {expect: grey.said("heads") and hero.health > 1, within: 2}
"""
TOSSER = (
    """rules: [{once: true, when: health > 5, choose: [{do: say("heads")}, {do: say("tails")}]}]"""
)


def test_a_failure_has_its_values_the_refusals_the_decisions_and_a_seed_that_repeats_it(tmp_path):
    write(tmp_path, TOSSER, FAILING)
    result = teem("test", tmp_path, "--seeds", 12, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["passed"], report["failed"]) == (1, 1, 1)
    seeds = report["scenarios"][1]["failed_seeds"]
    assert 0 < len(seeds) < 12
    again = teem("test", tmp_path, "--seed", seeds[0], "--only", "LUCK")
    assert textwrap.indent(report["scenarios"][1]["failure"], " " * 6) in again.stdout
    for words in (
        'expected grey.said("heads") and hero.health > 1 within 2 s',
        "grey.said('heads') = false",
        "hero.health = 200",
        "hero: use(pelt): no_item",
        'when health > 5 do say("tails"), as health = 100',
        "0 passed, 1 failed",
    ):
        assert words in again.stdout


def test_a_script_that_raises_fails_its_scenario_and_its_prints_stay_out_of_the_json(tmp_path):
    script = """\
        from teem import on
        print("loaded")
        @on("spawn")
        def greet(zone, event):
            print("hello")
            1 / 0
    """
    write(tmp_path, more="scenarios: {s: {steps: [{wait: 1}, {expect: true}]}}", script=script)
    report = json.loads(teem("test", tmp_path, "--json").stdout)
    assert "script.py:6: ZeroDivisionError" in report["scenarios"][0]["failure"]


def test_explain_runs_a_world_and_describes_one_mob():
    report = json.loads(teem("explain", GLADE, "guard", "--seconds", 3, "--json").stdout)
    assert (report["tasks"], report["time"], report["rules"][0]["place"]) == (
        ["patrol()"],
        3,
        "creatures.yaml:60",
    )
    wrong = teem("explain", GLADE, "gaurd")
    assert (wrong.returncode, "did you mean 'guard'?" in wrong.stderr) == (2, True)


async def test_watch_reloads_without_dropping_a_player_and_keeps_the_old_content_if_broken(
    tmp_path,
):
    def edit(word, more="", script="pass"):
        spawn = "zones: {field: {entry: [12, 10], spawns: [{mob: wolf, at: [10, 10]}]}}"
        code = f"from teem import action\n@action\ndef act(mob):\n    {script}\n"
        write(
            tmp_path,
            f"""rules: [{{event: heard, do: '{word}; act()'}}]""",
            f"{spawn}\n{more}",
            code,
        )

    async def logged(words):
        while words not in (line := await asyncio.to_thread(server.stderr.readline)):
            assert line
        return line

    async def answer():
        bot.events.clear()
        await bot.say("well?")
        heard = await bot.until(
            lambda: [e for e in bot.events if isinstance(e, Said) and e.speaker != bot.id], 9
        )
        return heard[0].text

    edit('say("one")')
    with serving_process(tmp_path, "--watch") as server:
        await logged("watching")
        async with Bot.connect(server.url, "ada") as bot:
            wolf = next(entity for entity in bot.entities.values() if entity.kind == "wolf")
            assert await answer() == "one"
            edit('say("two")', "mobs: {aardvark: {}, wolf: {health: 55, name: Grey}}", "1 / 0")
            await logged("reloaded at tick")
            assert (await answer(), wolf.max_health, wolf.name, wolf.kind) == (
                "two",
                55,
                "Grey",
                "wolf",
            )
            await logged("script.py:4: ZeroDivisionError")
            edit('sya("three")')
            await logged("unknown action 'sya'")
            assert await answer() == "two"
            await bot.until(lambda: bot.checksums > 1, 9)
            assert (bot.desyncs, metric(server.port, "teem_script_errors_total")) == (0, 2)
