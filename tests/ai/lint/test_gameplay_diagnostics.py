"""The checker's diagnostics for mistakes in commands, variables, items and dialogue."""

import json

import pytest

from server.sim.template.zone_template import check_world
from teem import WorldError
from tests.support.sandbox import merged, parsed, write

pytestmark = pytest.mark.slow

GAME = """
slots: [hand]
items: {sabre: {slot: hand, properties: {edge: 1}}}
player:
  stats: {might: 1}
  vars: {mana: 5, title: "", stage: {default: open, one_of: [open, done]}}
"""


def command(text):
    return f"commands: {{go: {{{text}}}}}"


def doing(actions):
    return command(f'args: {{n: whole, what: item}}, do: "{actions}"')


def variable(text):
    return f"player: {{vars: {{x: {{{text}}}}}}}"


def page(text):
    return f"dialogues: {{chat: {{one: {{say: Hi, {text}}}}}}}"


MISTAKES = [
    (variable("default: 0, seen_by: all"), "should be 'nobody', 'owner' or 'everyone'"),
    (variable("default: hi, max: 3"), "only a number has max"),
    (variable("default: 0, min: 5, max: 3"), "min is above max"),
    (
        variable("default: 0, max: mite"),
        "max: unknown variable or stat 'mite'; did you mean 'might'?",
    ),
    (variable("default: 0, regen: title"), "regen: unknown variable or stat 'title'"),
    (variable("type: item, default: saber"), "unknown item 'saber'"),
    (variable("default: 0, regen: might * 2"), "cannot be an expression"),
    (variable("default: a, one_of: [b]"), "must include the default"),
    (command("args: {from: entity}, do: stop()"), "'from' is a reserved word"),
    (doing("exchange(move(melon, from=self))"), "write giver="),
    (doing("base(might) += 1"), "a stat's own name sets its base"),
    (doing("mana = self.melon"), "write self.held(melon)"),
    (doing("stage = 'dnoe'"), "unknown stage 'dnoe'; did you mean 'done'?"),
    (
        command("args: {side: [left, right]}, when: side == 'rihgt', do: stop()"),
        "did you mean 'right'?",
    ),
    (page("do: mana += 1"), "Write source.mana"),
    ("mobs: {wolf: {hostile_to: mana < 0}}", "Write it.mana"),
    ("player: {stats: {speed: 3}}", "speed is a stat already"),
    ("player: {stats: {mana: 3}}", "'mana' is both a variable and a stat"),
    ("player: {stats: {name2: hi}}", "a stat is a number"),
    ("zones: {field: {vars: {rain: {default: 0, seen_by: owner}}}}", "a zone has no owner"),
    ("items: {cap: {slot: head}}", "(the world lists them under `slots`)"),
    ("items: {cap: {adds: {might: 1}}}", "give it a `slot`"),
    ("items: {sabre: {adds: {mite: 1}}}", "unknown stat 'mite'; did you mean 'might'?"),
    ("items: {sabre: {adds: {mana: 1}}}", "move 'mana' to `stats`"),
    ("items: {sabre: {adds: {might: egde}}}", "did you mean 'edge'?"),
    ("items: {pelt: {properties: {edge: rough}}}", "in 'pelt', edge is text"),
    ("effects: {up: {duration: 1, adds: {might: lots}}}", "should be a number, not 'lots'"),
    ("player: {wears: melon}", "'melon' has no `slot`"),
    ("player: {wears: [sabre, sabre]}", "are both for the hand"),
    ("player: {items: {sabre: 129}}", "at most 128 single items"),
    ("abilities: {sword: {damage: mite * 2}}", "for 'player': unknown word 'mite'; did you mean"),
    ("abilities: {bite: {damage: might}}", "for 'wolf': unknown word 'might'"),
    ("abilities: {sword: {damage: -1}}", "should be a number from 0 to"),
    ("abilities: {sword: {cost: {manna: 1}}}", "did you mean 'mana'?"),
    ("abilities: {sword: {cost: {might: 1}}}", "only a number under `vars` can be spent"),
    ("abilities: {sword: {cost: {mana: 1 if ready(sword) else 2}}}", "cannot depend on `ready`"),
    ("abilities: {sword: {cost: {mana: it.health}}}", "`it` has a meaning only"),
    ("mobs: {wolf: {hostile_to: it.manna < 0}}", "unknown word 'manna'; did you mean 'mana'?"),
    ("mobs: {wolf: {peaceful_to: it.mana}}", "should be true or false"),
    ("mobs: {wolf: {dialogue: chat}}", "unknown dialogue 'chat'"),
    (command("help: Go."), "this needs `do` or `rules`, or a script's action named go"),
    (command("args: {n: integer}, do: stop()"), "should be 'number', 'whole'"),
    (command("args: {n: {type: whole, default: -1}}, do: stop()"), "default: should be a whole"),
    (command("args: {n: {type: item, one_of: [mellon]}}, do: stop()"), "did you mean 'melon'?"),
    (command("args: {n: {type: entity, default: 3}}, do: stop()"), "can only be nobody"),
    (command("args: {mana: whole}, do: stop()"), "'mana' is also a player variable"),
    (command("rules: [{do: stop()}, {do: wait(1)}]"), "this never gets its turn"),
    (command("rate: 0, do: stop()"), "rate: should be at least 0.001"),
    ("commands: {sit down: {do: stop()}}", "'sit down' should be one word"),
    ("refusals: {dead: Alas.}", "this reason is built in"),
    (doing("refuse(closed_today)"), "a reason of the world's own goes under `refusals`"),
    (doing("n = 1"), "n is an argument, which never changes"),
    (doing("eat(n)"), "the argument n is a number, but should be an item"),
    (doing("create(melon)"), "write exchange(create(melon))"),
    (doing("exchange(melon)"), "each one of move(item, count=1, giver=self, to=self, id=0)"),
    (doing("exchange(move(melon, n))"), "as its `giver` or its `to`"),
    (doing("exchange(create(mellon))"), "did you mean 'melon'?"),
    (doing("send(self)"), "does not fit the form send(to, name, field=value, ...)"),
    (doing("mana = what.egde"), "unknown property 'egde'; did you mean 'edge'?"),
    (doing("sabre.edge = 2"), "only a single item's property can be set"),
    (doing("mana = edge"), "edge is a property of items"),
    (doing("equip(worn(head))"), "unknown slot 'head'"),
    ("player: {rules: [{event: joined, do: wait(1)}]}", "a player's rule cannot wait"),
    ("player: {rules: [{event: kill, do: stop()}]}", "only mobs get the event kill; use killed"),
    ("player: {rules: [{event: joined, do: mana = victim.health}]}", "joined gives no `victim`"),
    (page("do: wait(1)"), "a dialogue cannot wait"),
    (page("choices: [{say: Go, goto: too}]"), "unknown page 'too'"),
    (page("choices: [{say: '{sorce}'}]"), "did you mean 'source'?"),
    ("dialogues: {chat: {one: {say: Hi}, two: {say: Ho}}}", "page 'two' is unreachable"),
    ("dialogues: {chat: {one: {choices: []}}}", "'say' is missing"),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES, ids=[each[1][:40] for each in MISTAKES])
def test_a_mistake_gives_one_error(tmp_path, mistake, message):
    with pytest.raises(WorldError) as error:
        check_world(write(tmp_path, more=json.dumps(merged(parsed(GAME), parsed(mistake)))))
    (diagnostic,) = error.value.faults
    assert message in diagnostic.message


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (doing("mana += 9; wait(1); exchange(destroy(melon))"), "`mana += 9` takes effect even if"),
        (doing("exchange(create(pelt)); exchange(destroy(melon))"), "takes effect even if"),
        (page("do: exchange(create(pelt))"), "write to=source for the player"),
        ("refusals: {poor: 'You need {mana}.'}", "a refusal's braces are not filled in"),
    ],
)
def test_a_likely_mistake_gives_one_warning(tmp_path, mistake, message):
    compiler = check_world(write(tmp_path, more=json.dumps(merged(parsed(GAME), parsed(mistake)))))
    (warning,) = compiler.world.findings.warnings
    assert message in warning.message


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{do: go(1)}", "only a player can go"),
        ("{as: hero, do: go()}", "does not fit the form go(n)"),
        ("{as: hero, do: 'wait(1); go(1)'}", "cannot wait its turn"),
        ("{as: hero, do: 'rejoin(); stop()'}", "rejoin() needs a step of its own"),
    ],
)
def test_a_mistake_in_a_scenario_is_an_error(tmp_path, step, message):
    scenario = f"{{actors: {{hero: {{player: true}}}}, steps: [{{expect: true}}, {step}]}}"
    with pytest.raises(WorldError) as error:
        check_world(
            write(
                tmp_path,
                more=f"{command('args: {n: whole}, do: stop()')}\nscenarios: {{s: {scenario}}}",
            )
        )
    assert message in str(error.value)
