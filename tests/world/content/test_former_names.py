"""A former name leads to exactly one thing."""

import pytest

from server.sim.template.zone_template import check_world
from tests.support.sandbox import write
from world.parsing.diagnostics import WorldError


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("items: {hide: {was: pelt}}", "'pelt' still exists, so 'hide' cannot take what it saved"),
        ("items: {a: {was: x}, b: {was: [y, x]}}", "both 'a' and 'b' claim to have been 'x'"),
        ("items: {pelt: {was: pelt}}", "'pelt' still exists"),
        ("player: {vars: {a: {default: 0, was: b}}, stats: {b: 0}}", "'b' still exists"),
        ("brains: {wolf: {vars: {a: {default: 0, was: b}, b: 0}}}", "'b' still exists"),
        ("brains: {wolf: {states: {a: {was: b, when: 'false'}, b: {}}}}", "'b' still exists"),
        ("mobs: {dummy: {was: wolf}}", "'wolf' still exists"),
        ("{slots: [a, b], was: {slots: {a: b}}}", "'b' still exists"),
        ("{slots: [fist], was: {slots: {hand: fist}}}", "unknown slot 'hand'"),
        ("was: {doors: {gate: door}}", "write the new name first"),
        ("was: {values: {mood: {a: b}}}", "unknown variable of text 'mood'"),
        ("was: {facts: {hero: champion}}", "unknown fact 'hero'"),
        ("was: {items: {a: b}}", "unknown key 'items'"),
        (
            "{was: {timers: {a: b}}, commands: {c: {do: 'start_timer(a, 1); start_timer(b, 1)'}}}",
            "'b' still exists",
        ),
        (
            "player: {rules: [{event: joined, was: a, do: heal(1)}]}",
            "only a rule with a `name` can have `was`",
        ),
        (
            """player: {rules: [{name: a, was: b, event: joined, do: heal(1)},
                                {name: b, event: joined, do: heal(2)}]}""",
            "'b' still exists",
        ),
        (f"items: {{pelt: {{was: {list('abcdefghijklmnopq')}}}}}", "the limit is 16"),
    ],
)
def test_a_mistake_is_one_error_with_a_line(tmp_path, more, message):
    with pytest.raises(WorldError) as raised:
        check_world(write(tmp_path, more=more))
    (error,) = (each for each in raised.value.faults if not each.is_warning)
    assert message in error.message and error.line > 1


@pytest.mark.parametrize(
    "more",
    [
        "{items: {blade: {was: sword}}}",  # which is still an ability's name
        "mobs: {wolf: {was: dog}, cub: {extends: wolf}}",
        "mobs: {wolf: {vars: {b: {default: 0, was: a}}}, dummy: {vars: {a: 0}}}",
        """{was: {properties: {b: a}},
            items: {melon: {properties: {a: 1}}, pelt: {properties: {b: 1}}}}""",
    ],
)
def test_a_name_may_live_on_in_another_namespace(tmp_path, more):
    check_world(write(tmp_path, more=more))


def test_any_file_can_add_former_names_and_migrations(tmp_path):
    more = "{include: patch.yaml, slots: [a, b], was: {slots: {a: x}}, migrations: {1: {}}}"
    (tmp_path / "patch.yaml").write_text("was: {slots: {b: y}}\nmigrations: {2: {}}")
    spec = check_world(write(tmp_path, more=more)).world.spec
    assert (spec.was.slots, list(spec.migrations)) == ({"a": ["x"], "b": ["y"]}, [1, 2])


def test_a_rule_with_too_many_former_texts_gets_a_warning(tmp_path):
    names = "abcdefghi"
    variables = ", ".join(f"{each}: {{default: 0, was: old_{each}}}" for each in names)
    rule = f"{{event: joined, once: true, do: {'; '.join(f'{each} = 1' for each in names)}}}"
    world = check_world(
        write(tmp_path, more=f"player: {{vars: {{{variables}}}, rules: [{rule}]}}")
    ).world
    assert "over 256 former texts" in str(world.findings.warnings)
