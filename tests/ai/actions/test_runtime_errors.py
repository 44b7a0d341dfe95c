"""Runtime errors in rules: each fails its action, and is reported with its file and line."""

import logging
from pathlib import Path

import pytest

from ai.core.problems import MESSAGES, Problem, ProblemSite, report_problem
from server.monitoring.script_error_log import QUIET_SECONDS, ScriptErrorLog
from server.sim.template.zone_template import check_world
from teem import Simulation
from teem.simulation.scenarios import play_scenarios
from tests.support.offline_zone import OfflineZone
from tests.support.sandbox import alone, duel, simulate
from world.parsing.diagnostics import Diagnostic

pytestmark = pytest.mark.slow

MANA = "mobs: {dummy: {vars: {mana: 5}}, wolf: {vars: {after: 0, failed: 0}}}\n"
FAILED = "{event: task_failed(unknown_number), do: failed += 1}"


@pytest.mark.parametrize(
    "action",
    [
        "hurt(target.mana)",
        "heal(1 / 0)",
        "wait(target.mana)",
        "wait(distance(nobody))",
        "wait(0.1); hurt(self.mana)",
        "move_to(target.x, 5)",
        "start_timer(t, target.mana)",
        "spawn(dummy, self.mana)",
        "spawn(dummy, 2e9)",
        "hurt(one_of(health=self.mana, speed=1))",
        "hurt(1, each(allies, within=self.mana))",
    ],
)
def test_an_action_with_an_unknown_argument_fails(action):
    rules = f'rules: [{FAILED}, {{once: true, do: "{action}; after += 1"}}]'
    simulation, grey = alone(rules, MANA)
    simulation.run(2)
    assert dict(grey.vars) == {"after": 0, "failed": 1}
    assert (grey.health, grey.position) == (100, (10, 10))
    (error,) = simulation.script_errors
    assert "world.yaml:" in error and error.endswith("(for wolf)")


def test_a_large_amount_is_as_good_as_the_limit_and_a_signal_keeps_its_own():
    brain = """
    vars: {got: 0}
    rules:
      - {event: signal(go), do: got = amount}
      - {once: true, do: "signal(go, self, 3e12); heal(1e12); heal(0 - 5)"}
    """
    simulation, grey = alone(brain)
    simulation.run(2)
    assert grey.vars["got"] == 3e12 and simulation.script_errors == []


def test_a_rule_whose_cooldown_is_unknown_does_not_fire():
    simulation, grey = alone("rules: [{cooldown: self.mana, do: after += 1}]", MANA)
    simulation.run(2)
    assert grey.vars["after"] == 0 and "`self.mana` is unknown" in simulation.script_errors[0]


@pytest.mark.parametrize("keys", ["", "area: 3,", "projectile: dart,"])
def test_an_ability_whose_damage_is_unknown_does_not_land(keys):
    more = f"""
    player: {{abilities: [zap], vars: {{mana: 10, foe: nobody}}}}
    mobs: {{dummy: {{stats: {{defence: 1}}}}}}
    projectiles: {{dart: {{speed: 20}}}}
    effects: {{slow: {{duration: 9, speed: 0.5}}}}
    abilities:
      zap: {{{keys} range: 5, damage: 20 - foe.defence, effect: slow, cost: {{mana: 1}}}}
    """
    simulation, grey, hero = duel("", more)
    hero.cast("zap", grey)
    simulation.run(1)
    assert grey.health == 100 and not grey.has_effect("slow")
    assert "`20 - foe.defence` is unknown or infinite (for player)" in simulation.script_errors[0]
    if "area" not in keys:
        assert hero.vars["mana"] == 10 and simulation.refusals[0].reason == "unknown_number"


@pytest.mark.parametrize(
    "keys", ['do: "heal(target.mana); n += 1"', "cooldown: self.mana, do: n += 1"]
)
def test_a_command_with_an_unknown_number_is_refused(keys):
    simulation, _, hero = duel(
        "", MANA + f"player: {{vars: {{n: 0}}}}\ncommands: {{go: {{{keys}}}}}"
    )
    assert hero.command("go") == "unknown_number" and hero.vars["n"] == 0
    assert len(simulation.script_errors) == 1


def test_a_scenarios_own_argument_is_checked_too():
    simulation, _, hero = duel("", MANA)
    assert simulation.zone.do("hurt(grey.mana, hero)") == "unknown_number"
    assert hero.health == 200 and "`grey.mana`" in simulation.script_errors[0]


@pytest.mark.parametrize(
    "rule", ["{do: after = target.mana}", "{when: chance(target.mana), do: after = 1}"]
)
def test_an_action_with_a_fallback_for_an_unknown_number_only_warns(rule):
    simulation, grey = alone(f"rules: [{rule}]", MANA)
    simulation.run(2)
    assert grey.vars["after"] == 0 and simulation.script_errors == []
    assert "warning: `target.mana` is unknown" in simulation.warnings[0]


def test_a_script_cannot_pass_an_unknown_number_on():
    script = """
    from teem import action

    @action
    def sting(mob):
        mob.hurt(float("nan"))
    """
    simulation, _ = alone("enter: sting()", script=script)
    assert "script.py:6: ValueError: amount of hurt" in simulation.script_errors[0]


WORLD = """\
mobs:
  mage: {vars: {mana: 5}}
  leech: {brain: leech, vars: {n: 0}}
brains:
  leech:
    rules:
      - event: signal(feed)
        do:
          - n += 1
          - heal(target.mana / 2)
      - event: signal(count)
        do: n = target.mana
zones: {z: {map: {size: [20, 20]}, spawns: [{mob: leech, at: [9, 9], spread: 5, count: 200}]}}
scenarios:
  feeds: {zone: z, steps: [{do: signal(feed)}, {wait: 1}, {expect: "true"}]}
  counts: {zone: z, steps: [{do: signal(count)}, {wait: 1}, {expect: "true"}]}
"""


def test_an_error_fails_a_scenario_by_its_line_and_a_warning_is_shown(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD)
    feeds, counts = play_scenarios(check_world(tmp_path), ["feeds", "counts"], range(1))
    assert "world.yaml:10: `target.mana / 2` is unknown or infinite (for leech)" in feeds.failure
    assert counts.passed and len(counts.warnings) == 1 and "world.yaml:12: " in counts.warnings[0]


@pytest.mark.parametrize(
    ("site", "index", "line", "what"),
    [
        (ProblemSite.RULE, 1, 11, "this rule"),
        (ProblemSite.STEP, 1, 10, "`heal(target.mana / 2)`"),
        (ProblemSite.STEP, -1, 3, "an action"),
    ],
)
def test_any_kernel_can_report_a_problem_once_a_step(tmp_path, site, index, line, what):
    (tmp_path / "world.yaml").write_text(WORLD)
    simulation = Simulation(tmp_path)
    zone, leech = simulation._runner.zone, simulation.find("one", "leech")
    before = simulation.state_hash
    for _ in range(3):
        report_problem(
            zone.tables, zone.values.row(leech._handle), Problem.TOO_LARGE, site, index, 7
        )
    assert simulation.state_hash == before
    (diagnostic,) = zone.step().script_faults
    assert (diagnostic.line, diagnostic.message) == (line, f"{what} is beyond ±7 (for leech)")
    assert zone.step().script_faults == []


def test_every_problem_has_a_message():
    assert set(MESSAGES) == set(Problem)


def test_explaining_a_mob_reports_no_problem():
    simulation, grey = alone("rules: [{when: 'any(allies, within=self.mana)', do: stop()}]", MANA)
    reported = len(simulation.script_errors)
    grey.explain()
    assert simulation._runner.zone.bridge.collect_errors() == []
    simulation.run(2)
    assert len(simulation.script_errors) > reported


def test_the_log_is_rate_limited_for_each_line(caplog):
    error, warning = (Diagnostic(Path("world.yaml"), 3, each) for each in ("bad", "warning: odd"))
    log = ScriptErrorLog()
    with caplog.at_level(logging.WARNING, "teem"):
        for now in (0, 1, 2, QUIET_SECONDS):
            log.add([warning, error][now > 0 :], now)
    assert [(each.levelname, each.event, each.getMessage()) for each in caplog.records] == [
        ("WARNING", "rule_error", "world.yaml:3: warning: odd"),
        ("ERROR", "rule_error", "world.yaml:3: bad"),
        ("ERROR", "rule_error", "world.yaml:3: bad (and 2 more since the last report)"),
    ]


TEXTS = """
player: {vars: {motto: {default: "", seen_by: owner}}}
commands:
  keep: {args: {line: text}, do: motto = line}
  sign: {args: {line: text}, do: 'motto = "{line}!"'}
  yell: {args: {line: text}, do: 'say("{line}!")'}
  echo: {args: {line: text}, do: 'send(self, echo, line="{line}{line}")'}
"""


@pytest.mark.parametrize("command", ["sign", "yell"])
def test_a_text_that_is_too_long_once_filled_in_refuses_its_command(command):
    simulation, _, hero = duel("", TEXTS)
    assert hero.command(command, line="é" * 500) == "too_long"
    assert hero.vars["motto"] == "" and hero.said == [] and "too long" in simulation.warnings[0]
    assert hero.command(command, line="é" * 499) is None
    assert "é" * 499 + "!" in (hero.vars["motto"], *hero.said)


def test_a_clients_text_arrives_whole_or_is_refused():
    ada = OfflineZone(TEXTS).join("Ada", 5, 5)
    for line in ("x" * 500, "soft\xadhyphen, thin\u2009space, \U0001fae9"):
        assert ada.command("keep", line=line) is None and ada.vars["motto"] == line
    assert ada.command("keep", line="x" * 500 + "\u2009") == "bad_arguments"
    assert ada.command("echo", line="x" * 500) is None
    assert ada.heard("message")[-1][-1] == {"line": "x" * 1000}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("mob.say('x' * 501)", "at most 500 characters, not 501"),
        ("mob.vars['motto'] = 'x' * 501", "at most 500 characters, not 501"),
        ("mob.say('two\\\\nlines')", "control characters"),
        ("mob.vars['stage'] = 'dnoe'", "did you mean 'done'?"),
        ("mob.send(mob, 'big', n=2**60)", "within ±2^53"),
    ],
)
def test_a_script_raises_on_a_value_that_would_be_truncated(line, problem):
    script = f"from teem import action\n\n@action\ndef go(mob):\n    {line}".replace("\\\\", "\\")
    more = """
    player: {vars: {motto: "", stage: {default: open, one_of: [open, done]}}}
    commands: {go: {}}
    """
    simulation = simulate("", more, script)
    hero = simulation.add_player("hero", at=(5, 5))
    assert hero.command("go") == "script_error" and problem in simulation.script_errors[0]
    assert hero.said == [] and hero.vars["motto"] == ""


def test_a_crowds_errors_do_not_hide_another_lines():
    script = """
    from teem import on

    @on("signal(go)", mob="dummy")
    def common(mob, event):
        raise ValueError("common")

    @on("signal(go)", mob="wolf")
    def rare(mob, event):
        raise ValueError("rare")
    """
    spawns = [{"mob": "dummy", "at": [50, 20], "count": 150}, {"mob": "wolf", "at": [5, 5]}]
    simulation = simulate(script=script, spawns=spawns)
    simulation.zone.do("signal(go)")
    simulation.step(2)
    assert any("rare" in each for each in simulation.script_errors)
