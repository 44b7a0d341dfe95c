"""Diagnostics for content that would run, but not as meant: names, numbers, places and signals."""

import keyword

import pytest

from server.sim.saves.content_archive import pack_content, unpack_content
from server.sim.template.zone_template import check_world
from tests.support.paths import CASES
from tests.support.sandbox import write
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow


def found_in(folder):
    try:
        return check_world(folder).world.findings.warnings
    except WorldError as error:
        return error.faults


def messages(folder, brain="", more="", script=None):
    return [each.message for each in dict.fromkeys(found_in(write(folder, brain, more, script)))]


@pytest.mark.parametrize(
    ("case", "line", "message"),
    [
        ("missing-stat", 2, "'rat' has no `defence`"),
        ("class-var", 1, "'class' is a reserved word"),
        ("class-var", 3, "the texts 'class' and 'mage' can never be equal"),
        ("signal-storm", 7, "warning: what this rule sends fires the rule again"),
    ],
)
def test_each_regression_case_is_reported_on_its_line(case, line, message):
    assert any(e.line == line and e.message.startswith(message) for e in found_in(CASES / case))


@pytest.mark.parametrize("case", ["missing-stat", "class-var", "signal-storm"])
def test_stored_content_with_such_errors_still_opens(case):
    stored = pack_content(check_world(CASES / case, strict=False))
    assert list(unpack_content(stored).world.zones) == ["z"]


@pytest.mark.parametrize("name", [*keyword.kwlist, "true", "max hp", "max-hp", "2nd", "_own"])
def test_a_variable_that_no_rule_could_write_is_an_error(tmp_path, name):
    found = messages(tmp_path, more=f"player: {{vars: {{'{name}': 1}}}}")
    assert any(repr(name) in each and not each.startswith("warning") for each in found)


@pytest.mark.parametrize(
    "more",
    [
        "mobs: {dummy: {stats: {class: 1}}}",
        "brains: {wolf: {vars: {class: 1}}}",
        "brains: {wolf: {params: {class: 1}}}",
        "zones: {field: {vars: {class: 1}}}",
        "commands: {pick: {args: {class: text}, do: stop()}}",
        "items: {pelt: {properties: {class: 1}}}",
        "player: {vars: {class: {default: mage, seen_by: everyone}}}",
        "scenarios: {s: {zone: field, actors: {class: {player: true}}, steps: [{expect: 'true'}]}}",
    ],
)
def test_a_reserved_word_is_rejected_wherever_it_is_declared(tmp_path, more):
    (found,) = messages(tmp_path, more=more)
    assert "'class' is a reserved word" in found


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("""when: 'class == "mage"', do: stop()""", "no variable or field can have that name"),
        ("when: target.class > 1, do: stop()", "no variable or field can have that name"),
        ("do: class += 1", "no variable or field can have that name"),
        ("when: has(pass), do: stop()", "so quote it"),
        ("""do: 'say("class! 5%") wait(1)'""", "invalid syntax"),
        ("""when: '"a" != "b"', do: stop()""", "can never be equal"),
    ],
)
def test_advice_leads_to_what_works(tmp_path, rule, advice):
    (found,) = messages(tmp_path, f"rules: [{{{rule}}}]")
    assert advice in found


def test_texts_that_can_be_equal_are_compared(tmp_path):
    brain = """
    params: {job: '"cook"'}
    rules: [{when: 'job == "guard" or "{health}" == "5"', do: stop()}]
    """
    assert messages(tmp_path, brain) == []


ARMOURED = "player: {stats: {defence: 1}}\n"


@pytest.mark.parametrize(
    ("brain", "more", "message"),
    [
        ("", "abilities: {sword: {damage: 9 - it.defence}}", "'wolf', 'dummy' have no `defence`"),
        ("", "abilities: {sword: {damage: 'max(1, 9 - it.defence)'}}", "'wolf', 'dummy' have no"),
        ("", "abilities: {bite: {damage: self.defence}}", "'wolf' has no `defence`"),
        ("enter: heal(self.defence)", "", "'wolf' has no `defence`"),
        ("{vars: {n: 0}, rules: [{do: n += self.defence}]}", "", "'wolf' has no `defence`"),
        ("rules: [{event: kill(dummy), do: heal(source.defence)}]", "", "'dummy' has no `defence`"),
        ("enter: heal(melon.price)", "items: {pelt: {properties: {price: 1}}}", "'melon' has no"),
        ("rules: [{when: idle, do: heal(self.defence)}]", "", "warning: 'wolf' has no `defence`"),
    ],
)
def test_a_number_that_a_kind_lacks_is_reported(tmp_path, brain, more, message):
    assert any(each.startswith(message) for each in messages(tmp_path, brain, ARMOURED + more))


def test_a_number_that_the_victim_lacks_is_reported(tmp_path):
    more = """
    mobs: {dummy: {vars: {bounty: 1}}}
    player:
      vars: {xp: 0}
      rules:
        - {event: killed(dummy), do: xp += victim.bounty}
        - {event: killed(wolf), do: xp += 2 * victim.bounty}
    """
    (found,) = messages(tmp_path, more=more)
    assert found.startswith("'wolf' has no `bounty`")


@pytest.mark.parametrize(
    ("brain", "more"),
    [
        ("", "abilities: {sword: {damage: 9 - (it.defence if it.defence >= 0 else 0)}}"),
        ("", "abilities: {bite: {damage: 9 - it.defence}}"),
        ("rules: [{when: self.defence > 0, do: heal(self.defence)}]", ""),
    ],
)
def test_a_number_that_is_there_or_is_tested_passes(tmp_path, brain, more):
    assert messages(tmp_path, brain, ARMOURED + more) == []


def walled(more=""):
    return f"""
    zones:
      field:
        map: {{size: [100, 40], obstacles: [{{rect: [40, 10, 20, 20]}}]}}
        spawns: [{{mob: wolf, at: [5, 5], count: 3}}]
        {more}
    """


@pytest.mark.parametrize(
    "action",
    [
        "move_to({}, {})",
        "move_to(y={1}, x={0} + 0 * 2)",
        "teleport(self, {}, {})",
        "approach(point({}, {}), 2)",
        "wander(3, point({}, {}))",
        "spawn(dummy, at=point({}, {}))",
        "summon(dummy, at=one_of(point(5, 5), point({}, {})))",
    ],
)
@pytest.mark.parametrize(
    ("point", "problem"),
    [
        ((50, 20), "[50, 20] is inside an obstacle in the zone 'field'"),
        ((-9, 20), "[-9, 20] is off the map of the zone 'field'"),
        ((40, 20), None),
    ],
)
def test_a_place_in_a_rule_is_checked(tmp_path, action, point, problem):
    found = messages(tmp_path, f"enter: {action.format(*point)}", walled())
    assert found == [problem] * bool(problem)


@pytest.mark.parametrize(
    "more",
    [
        walled("triggers: {t: {every: 9, do: 'spawn(dummy, at=point(50, 20))'}}"),
        walled("triggers: {t: {every: 9, at: [50, 20], do: spawn(dummy)}}"),
        walled("routes: {r: {points: [[5, 5], {at: [6, 6], do: 'move_to(50, 20)'}]}}"),
        walled() + "commands: {go: {do: 'teleport(self, 50, 20)'}}",
        walled() + "player: {rules: [{event: joined, do: 'teleport(self, 50, 20)'}]}",
        walled() + "brains: {wolf: {params: {px: 50}, enter: 'move_to(px, 20)'}}",
        walled()
        + """scenarios:
      s: {zone: field, steps: [{do: 'spawn(dummy, at=point(50, 20))'}, {expect: 'true'}]}""",
    ],
)
def test_a_place_outside_a_rule_is_checked(tmp_path, more):
    (found,) = messages(tmp_path, more=more)
    assert found.startswith("[50, 20] is inside an obstacle")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("regions: {r: {rect: [200, 0, 5, 5]}}", "all of the region 'r'"),
        ("regions: {r: {rect: [45, 15, 5, 5]}}", "warning: all of the region 'r'"),
        ("attractors: {a: {at: [200, 0], radius: 9}}", "warning: 'a' reaches no open ground"),
    ],
)
def test_an_area_that_nobody_can_be_in_is_reported(tmp_path, more, message):
    (found,) = messages(tmp_path, more=walled(more))
    assert found.startswith(message)


@pytest.mark.parametrize("action", ["face(point(50, 20))", "approach(point(50, 20), 11)"])
def test_a_place_on_which_nobody_has_to_stand_may_be_in_a_wall(tmp_path, action):
    assert messages(tmp_path, f"enter: {action}", walled()) == []


@pytest.mark.parametrize(("x", "error_count"), [(50, 0), (500, 1)])
def test_a_scenarios_place_may_be_in_another_zone(tmp_path, x, error_count):
    step = f"{{zone: plain, do: 'spawn(dummy, at=point({x}, 20))'}}"
    more = walled() + "  plain: {map: {size: [99, 40]}}\n"
    more += f"    scenarios: {{s: {{zone: field, steps: [{step}, {{expect: 'true'}}]}}}}"
    assert len(messages(tmp_path, more=more)) == error_count


def test_a_place_that_suits_only_some_zones_is_a_warning(tmp_path):
    more = walled() + "  plain: {map: {size: [99, 40]}, spawns: [{mob: wolf, at: [5, 5]}]}"
    (found,) = messages(tmp_path, "enter: move_to(50, 20)", more)
    assert found == "warning: [50, 20] is inside an obstacle in the zone 'field'"


@pytest.mark.parametrize(
    ("rules", "multiplies"),
    [
        ("{event: signal(a), do: signal(a)}", True),
        ("{event: signal(a), do: 'signal(a, each(allies))'}", True),
        ("{event: signal(a), do: signal(b)}, {event: signal(b), do: 'signal(a, self)'}", True),
        ("{event: signal(a), do: 'signal(a, self); signal(a, self)'}", True),
        ("""{event: heard, do: 'say("What?")'}""", True),
        ("""{event: heard, do: 'whisper(each(allies), "What?")'}""", True),
        ("""{event: heard, do: 'whisper(source, "What?")'}""", False),
        ("{event: signal(a), when: health > 0, do: signal(a)}", True),
        ("{event: signal(a), do: 'signal(a, self)'}", False),
        ("{event: signal(a), cooldown: 1, do: signal(a)}", False),
        ("{event: signal(a), once: true, do: signal(a)}", False),
        ("{event: signal(a), when: not told, do: 'assert(told); signal(a)'}", False),
        ("{event: signal(a), when: amount < 2, do: 'signal(a, amount=amount + 1)'}", False),
        ("{event: signal(a), do: signal(b)}, {event: signal(b), do: stop()}", False),
    ],
)
def test_signals_that_multiply_are_detected(tmp_path, rules, multiplies):
    found = messages(tmp_path, f"rules: [{rules}]", walled())
    assert any("multiply without end" in each for each in found) == multiplies


ECHO = "rules: [{event: signal(a), do: signal(a)}]"


@pytest.mark.parametrize(
    "brain",
    [
        ECHO,
        "rules: [{event: signal(a), do: 'signal(a, self); signal(a, self)'}]",
        "rules: [{event: signal(a), when: health > 0, do: signal(a)}]",
        "rules: [{event: signal(a), do: 'signal(a, each(allies))'}]",
        ECHO.replace("[", "[{event: signal(a), when: chance(0.9), do: stop()}, "),
        f"states: {{loud: {{enter: wait(1); goto(quiet), {ECHO}}}, quiet: {{}}}}",
    ],
)
def test_a_rule_that_may_start_an_event_storm_gets_a_warning(tmp_path, brain):
    (found,) = (each for each in messages(tmp_path, brain, walled()) if "multiply" in each)
    assert found.startswith("warning")
