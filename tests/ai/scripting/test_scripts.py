import pytest

from teem import Simulation, WorldError
from tests.support.sandbox import alone, duel, simulate, write

pytestmark = pytest.mark.slow

HEAD = "from teem import Event, Mob, action, condition, on\n"


def script(body):
    return HEAD + body


def test_a_condition_takes_typed_arguments_and_can_be_asked_of_another():
    simulation, grey, hero = duel(
        """
        rules:
          - when: richer(nearest_enemy, item="melon")
            do: say("{wealth} {nearest_enemy.wealth}"); wait(9)
        """,
        script=script("""
@condition
def richer(mob: Mob, other: Mob | None, margin: int = 1, item: str = "pelt") -> bool:
    return other is not None and other.held(item) - mob.held(item) > margin

@condition
def wealth(mob) -> float:
    return mob.held("melon") * 1.5
"""),
    )
    simulation.run(1)
    assert grey.said == ["0 3"]


def test_an_actions_tasks_take_its_place_in_the_sequence():
    simulation, grey = alone(
        """{vars: {laps: 0}, enter: 'wait(0.5); lap(20); lap(10); say("{laps} laps")'}""",
        script=script("""
@action
def lap(mob: Mob, x: float) -> None:
    mob.vars["laps"] += 1
    mob.move_to(x, 10)
    mob.say(f"lap {mob.vars['laps']}")
"""),
    )
    simulation.expect('grey.said("lap 1") and grey.x > 19', within=3)
    simulation.run(2)
    assert grey.said == ["lap 1", "lap 2", "2 laps"]


def test_handlers_run_in_any_state_for_derived_brains_and_the_zone_and_leave_the_event_to_rules():
    simulation, grey, hero = duel(
        "rules: [{event: attacked, do: say('rule')}]",
        "{mobs: {pup: {extends: dummy}}, zones: {field: {vars: {dead: ''}}}}",
        script("""
@on("attacked", mob=["wolf", "dummy"])
def wince(mob: Mob, event: Event) -> None:
    mob.say(f"{event.name} by {event.source} for {event.amount}")

@on("died")
def mourn(zone, event):
    zone.vars["dead"] += event.source.kind
"""),
    )
    pup = simulation.add_mob("pup", "pup", (13, 10), health=15)
    hero.hurt(3, grey)
    hero.attack(pup)
    simulation.run(2)
    assert (grey.said, pup.said) == (
        ["attacked by hero for 3", "rule"],
        ["attacked by hero for 10"],
    )
    assert simulation.zone.vars == {"dead": "pup"}


FLAKY = script("""
@action
def meddle(mob: Mob) -> None:
    mob.vars["n"] += 1
    mob.say("meddled")
    mob.random(0, 1)
    1 / (mob.health - 100)

@condition
def broken(mob: Mob) -> bool:
    return mob.helth > 1
""")


def test_a_call_that_raises_has_no_effect_and_later_calls_go_on():
    brain = "{vars: {n: 0}, rules: [{event: signal(go), do: meddle(); n += 10}]}"
    simulation, grey = alone(brain, script=FLAKY)
    rolls = simulation._runner.zone.tables.entities["rolls"].sum()
    simulation.zone.signal("go")
    assert (grey.vars, grey.said) == ({"n": 0}, [])
    assert simulation._runner.zone.tables.entities["rolls"].sum() == rolls
    (error,) = simulation.script_errors
    assert error.endswith("script.py:8: ZeroDivisionError: division by zero (in meddle, for wolf)")
    grey.hurt(1)
    simulation.run(1)
    simulation.zone.signal("go")
    assert (grey.vars, grey.said) == ({"n": 11}, ["meddled"])


def test_a_rule_whose_condition_raises_does_not_hold_even_under_not():
    brain = "rules: [{when: not broken, do: say('no')}, {do: say('yes'); wait(9)}]"
    simulation, grey = alone(brain, script=FLAKY)
    simulation.run(1)
    assert grey.said == ["yes"]
    assert "script.py:12: AttributeError: unknown word 'helth'" in simulation.script_errors[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mob.vars['m'] = 1", "unknown variable 'm'"),
        ("mob.vars['n'] = 'one'", "'one' should be a number"),
        ("mob.vars['n'] = float('nan')", "a variable holds a number within"),
        ("mob.eat('mellon')", "unknown item 'mellon'; did you mean 'melon'?"),
        ("mob.move_to(1)", "do not fit the form move_to(x, y)"),
        ("mob.nearest_enemy.say('hi')", "only the mob that the script was called for can say"),
        ("[mob.wait(1) for _ in range(99)]", "at most 64 actions"),
        ("mob.health -= 5", "'health' cannot be set"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("act(mob)", "RecursionError"),
        ("KEPT.append(mob); KEPT[0].health; mob.wait(1); mob.goto('main')", "lasts for one call"),
    ],
)
def test_a_misuse_of_the_api_is_reported_at_its_line(line, message):
    body = f"KEPT = []\n@action\ndef act(mob):\n    {line}\n"
    simulation, _, _ = duel("{vars: {n: 0}, enter: wait(0.1); act()}", script=script(body))
    simulation.run(2)
    assert "script.py:5: " in simulation.script_errors[0]
    assert message in simulation.script_errors[0]


def test_a_condition_cannot_act_and_ctrl_c_is_not_swallowed():
    body = "@condition\ndef pushy(mob):\n    mob.say('x')\n"
    body += "@action\ndef halt(mob):\n    raise KeyboardInterrupt"
    brain = "rules: [{when: pushy, do: wait(1)}, {event: signal(go), do: halt()}]"
    simulation, _ = alone(brain, script=script(body))
    simulation.run(1)
    assert "no condition can say" in simulation.script_errors[0]
    with pytest.raises(KeyboardInterrupt):
        simulation.zone.signal("go")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def f(:\n", "script.py:2: SyntaxError"),
        ("\nimport nothing_of_the_sort\n", "script.py:3: ModuleNotFoundError"),
        ("@action\ndef f(mob, x): ...", "script.py:2: f: annotate the parameter x as"),
        ("@action\nasync def f(mob): ...", "script.py:2: f: it should be a plain function"),
        ("@on\ndef f(mob, event): ...", "script.py:2: TypeError: name the event"),
        (
            "@on('deth', mob='wolf')\ndef f(mob, event): ...",
            "script.py:2: unknown event 'deth'; did",
        ),
        (
            "@on('death', mob='wulf')\ndef f(mob, event): ...",
            "script.py:2: unknown mob 'wulf'; did",
        ),
        ("@on('death')\ndef f(mob, event): ...", "script.py:2: only mobs get the event death"),
    ],
)
def test_a_broken_script_is_a_load_error_of_the_world(body, message):
    with pytest.raises(WorldError) as caught:
        simulate(script=script(body))
    assert message in str(caught.value)


@pytest.mark.parametrize("name", ["../outside.py", "world.yaml", "absent.py"])
def test_a_script_is_a_python_file_within_the_worlds_folder(tmp_path, name):
    (tmp_path / "outside.py").write_text("raise SystemExit('it ran')")
    (tmp_path / "world").mkdir()
    with pytest.raises(WorldError, match=r"world.yaml:\d+: scripts: "):
        Simulation(write(tmp_path / "world", more=f"scripts: [{name}]"))


@pytest.mark.parametrize("first", ['drop("pelt")', "despawn()"])
def test_an_action_that_fails_or_ends_the_mob_ends_the_rest(first):
    body = f"@action\ndef pay(mob):\n    mob.{first}\n    mob.say('paid')"
    simulation, grey = alone("enter: wait(0.1); pay(); say('done')", script=script(body))
    simulation.run(1)
    assert (grey.said, simulation.script_errors) == ([], [])
