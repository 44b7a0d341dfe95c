"""What the checker finds in brains, triggers and scenarios, and what it lets pass."""

import re
import shutil

import pytest

from server.sim.template.zone_template import check_world
from tests.support.paths import GLADE
from tests.support.sandbox import write
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow


def findings(folder):
    try:
        return [each.message for each in check_world(folder).world.findings.warnings]
    except WorldError as error:
        return [each.message for each in error.faults]


BRAIN_ERRORS = [
    ("states: {a: {}, b: {}}", "state 'b' is unreachable: nothing does goto(b)"),
    ("states: {a: {}, b: {states: {c: {enter: goto(b)}}}}", "state 'b' is unreachable"),
    ("states: {a: {}, b: {when: idle}}", "state 'b' is unreachable: 'a' before it has no `when`"),
    ("states: {a: {enter: goto(bb)}, bbb: {}}", "unknown state 'bb'; did you mean 'bbb'?"),
    ("states: {a: {states: {a: {}}}}", "this brain already has a state 'a'"),
    ("{start: c, states: {c1: {}}}", "start: unknown state 'c'; did you mean 'c1'?"),
    (
        f"{{enter: {'wait(1); ' * 9}, states: {{a: {{enter: {'wait(1); ' * 8}}}}}}}",
        "at most 16 actions",
    ),
    ("states: {a: {when: health < 50}, b: {when: health < 20}, c: {}}", "'a' comes first, and its"),
    (
        "rules: [{when: idle, do: wait(1)}, {event: attacked, do: wait(2)}]",
        "warning: this rule waits",
    ),
    (
        "rules: [{event: attacked, do: attack(source)}, {event: health_below(5), do: wait(2)}]",
        "warning: this rule waits for ever: it cannot displace the attack",
    ),
    ("{vars: {target: 2}, enter: target += 1; cast(bite)}", "warning: 'target' hides the built-in"),
    ("enter: assert(angyr)", "warning: nothing tests the fact 'angyr'"),
    ("enter: health = 50", "health cannot be set"),
    ("enter: goto(return)", "'return' is a reserved word, so quote it"),
    ("vars: {angry: no}", "write true or false"),
    ("rules: [{when: attacked, do: wait(1)}]", "attacked is an event"),
    ("exit: goto(main)", "`exit` cannot have a goto"),
    ("rules: [{do: wait(1)}, {when: idle, do: wait(2)}]", "this rule is shadowed"),
    (
        "rules: [{when: health < 50, do: wait(1)}, {when: health < 20 and idle, do: wait(2)}]",
        "shadowed",
    ),
    (
        "rules: [{when: idle or moving, do: wait(1)}, {event: attacked, when: idle, do: wait(2)}]",
        "shadowed",
    ),
    (
        "rules: [{event: [kill, attacked], do: wait(1)}, {event: kill(wolf), do: wait(2)}]",
        "shadowed",
    ),
    ("{rules: [{do: wait(1)}], states: {a: {rules: [{do: wait(2)}]}}}", "shadowed"),
    ("rules: [{event: death, do: wait(1)}]", "a rule with `death` cannot wait"),
    ("rules: [{do: wait(1), tasks: keep}]", "a rule with `tasks: keep` cannot wait"),
    ("rules: [{when: idle, while: true, do: wait(1)}]", "write the condition itself here"),
    ("rules: [{weight: 2, do: wait(1)}]", "a rule's `weight` needs `pick: random`"),
    ("rules: [{when: random(0, 1) > 2, do: wait(1)}]", "YAML split this at a comma"),
    ("rules: [{when: idle}]", "each needs `do` or `choose`"),
    ("rules: [{event: timer, do: wait(1)}]", "timer does not fit the form timer(timer)"),
    ("rules: [{event: health_below(150), do: wait(1)}]", "takes a percentage"),
    ("rules: [{event: entered, do: wait(1)}]", "only players and triggers get the event entered"),
    ("rules: [{event: 'spawn, kill', do: wait(1)}]", "write several events as a list"),
    ("rules: [{event: spawn, do: say(text)}]", "the event spawn gives no `text`"),
    (
        "{enter: 'start_timer(enrage, 1)', rules: [{event: timer(enrgae), do: wait(1)}]}",
        "nothing starts the timer 'enrgae'; did you mean 'enrage'?",
    ),
    ("{vars: {hunger: 0}, enter: hungr += 1}", "unknown variable 'hungr'; did you mean 'hunger'?"),
    ("{vars: {hunger: 0}, enter: hunger = true}", "true is true or false, but should be a number"),
    ("{vars: {hunger: 0}, enter: hunger == 1}", "to set a variable, write ="),
    ("vars: {hunger: [1]}", "a collection needs its `type`"),
    ("{params: {n: 1}, enter: n = 2}", "n is a parameter, which never changes"),
    ("{params: {n: null}, enter: wait(n)}", "the brain 'wolf' needs `params` for n"),
    ("{params: {n: helth}, enter: wait(n)}", "did you mean 'health'? (the parameter n is 'helth')"),
    ("{params: {a: b + b, b: a + a}, enter: wait(a)}", "unknown word 'a'"),
    ("enter: retract(alarm)", "unknown fact 'alarm'"),
    (
        "rules: [{when: 'any(enemys)', do: wait(1)}]",
        "unknown group 'enemys'; did you mean 'enemies'?",
    ),
    ("rules: [{when: 'any(enemies, health < 5)', do: wait(1)}]", "a filter calls the member `it`"),
    ("rules: [{when: it.idle, do: wait(1)}]", "`it` has a meaning only in a filter"),
    ("rules: [{when: enemies, do: wait(1)}]", "enemies is a group; use it as in any(enemies)"),
    ("rules: [{when: state == rome, do: wait(1)}]", "unknown state 'rome'"),
    ("rules: [{when: target == 1, do: wait(1)}]", "1 is a number, but should be an entity"),
    ("enter: attack(each(enemies))", "`each` needs an action that takes no time"),
    ("enter: summon(wulf)", "unknown mob 'wulf'; did you mean 'wolf'?"),
    ("enter: approach(den)", "unknown word 'den'"),
    ("""enter: 'say("{helth}")'""", "unknown word 'helth'; did you mean 'health'?"),
    ("extends: wolf", "'wolf' extends itself"),
    ("extends: wulf", "unknown brain 'wulf'; did you mean 'wolf'?"),
    ("enter: patrol(); wait(1)", "warning: patrol() never ends"),
    ("enter: wait(-1)", "warning: -1 counts as 0 in wait"),
    (
        "rules: [{when: chance(30), do: wait(1)}]",
        "warning: chance is from 0 to 1; for 30%, write 0.3",
    ),
    ("enter: eat(pelt)", "warning: 'pelt' has neither `heals` nor `effect`"),
    ("enter: cast(sword)", "warning: 'sword' is not among the `abilities` of 'wolf'"),
    ("enter: signal(alarm)", "warning: nothing listens for the signal 'alarm'"),
    (
        "{enter: patrol(), rules: [{event: attacked, do: wait(1)}]}",
        "warning: this rule waits for ever",
    ),
]


@pytest.mark.parametrize(
    ("brain", "message"), BRAIN_ERRORS, ids=[each[1][:40] for each in BRAIN_ERRORS]
)
def test_a_mistake_in_a_brain_gives_one_diagnostic(tmp_path, brain, message):
    (found,) = findings(write(tmp_path, brain))
    assert message in found
    assert found.startswith("warning") == message.startswith("warning")


def zone(text):
    return f"zones: {{field: {{{text}}}}}"


def scenario(step, actor="{mob: wolf, at: [1, 1]}"):
    return f"scenarios: {{s: {{actors: {{grey: {actor}}}, steps: [{{expect: true}}, {step}]}}}}"


GAP = "map: {size: [100, 40], obstacles: [{rect: [20, 0, 1, 19]}, {rect: [20, 20, 1, 20]}]}"
PATROL = GAP + ", routes: {r: [[5, 5], [30, 5]]}, spawns: [{mob: wolf, at: [5, 5], route: r}]"
WORLD_ERRORS = [
    (
        "mobs: {wolf: {radius: 0.6}}\n" + zone(PATROL),
        "route 'r' cannot be walked: 'wolf' (radius 0.6",
    ),
    ("mobs: {wolf: {extends: dummy}, dummy: {extends: dummy}}", "'dummy' extends itself"),
    ("mobs: {wolf: {params: {leash: 1}}}", "unknown parameter 'leash'"),
    ("mobs: {wolf: {armour: {phisical: 0.5}}}", "unknown damage type 'phisical'; did you mean"),
    ("abilities: {bite: {effect: venom}}", "unknown effect 'venom'"),
    ("items: {pelt: {on_pickup: eat}}", "only an item with `heals` or `effect` can be eaten"),
    ("scenes: {s: {zone: feild}}", "unknown zone 'feild'; did you mean 'field'?"),
    ("scenes: {a: {vars: {n: 0}}, b: {vars: {n: 0}}}", "'n' is already defined at"),
    (
        "brains:\n  base: {rules: [{do: wait(1)}]}\n"
        "  wolf: {extends: base, inherit: first, rules: [{do: wait(2)}]}",
        "shadowed",
    ),
    (zone("spawns: [{at: [1, 1]}]"), "needs one of `mob`, `item` or `squad`"),
    (zone("triggers: {t: {do: spawn(wolf)}}"), "give spawn its `at`"),
    (zone("triggers: {t: {do: hurt(5)}}"), "give hurt its `on`"),
    (zone("triggers: {t: {do: wander(5)}}"), "the zone has no body or states, so it cannot wander"),
    (zone("triggers: {t: {when: health < 5, do: cue(x)}}"), "say whose health"),
    (zone("triggers: {t: {when: 'any(players, within=5)', do: cue(x)}}"), "give the trigger `at`"),
    (
        zone(
            "triggers: {t: {event: left(hal), do: cue(x)}}, regions: {hall: {rect: [1, 1, 1, 1]}}"
        ),
        "did you mean 'hall'?",
    ),
    (
        "brains: {wolf: {enter: wave = 1}}\n" + zone("vars: {wave: 0}"),
        "'wave' is the zone's; write zone.wave",
    ),
    (scenario("{expect: gray.alive}"), "unknown word 'gray'; did you mean 'grey'?"),
    (scenario("{as: gray, do: wait(1)}"), "unknown actor 'gray'; did you mean 'grey'?"),
    (
        scenario("{expect: grey.alive, do: wait(1)}"),
        "each step has one of expect, do, wait, explain, skip or skip_to",
    ),
    (scenario("{wait: 1, within: 2}"), "only `expect` has `within`"),
    (
        scenario("{wait: 1}", "{mob: wolf, at: [500, 1]}"),
        "[500, 1] is inside an obstacle or off the map",
    ),
    (scenario("{wait: 1}", "{player: true, brain: wolf}"), "a player cannot have brain"),
    (scenario("{wait: 1}", "{find: wolf}"), "the zone has no spawn of 'wolf' to find"),
    (
        scenario("{wait: 1}", "{mob: wolf, at: [1, 1], sped: 2}"),
        "unknown key 'sped'; did you mean 'speed'?",
    ),
    (
        "brains: {wolf: {enter: patrol()}}\n" + zone("spawns: [{mob: wolf, at: [1, 1]}]"),
        "has no `route` here",
    ),
]


@pytest.mark.parametrize(
    ("more", "message"), WORLD_ERRORS, ids=[each[1][:40] for each in WORLD_ERRORS]
)
def test_a_mistake_elsewhere_gives_one_diagnostic(tmp_path, more, message):
    (found,) = findings(write(tmp_path, more=more))
    assert message in found


@pytest.mark.parametrize(
    ("brain", "more"),
    [
        ("rules: [{when: health < 20, do: wait(1)}, {when: health <= 20, do: wait(2)}]", ""),
        ("rules: [{when: chance(0.5), do: wait(1)}, {when: chance(0.5), do: wait(2)}]", ""),
        ("rules: [{do: wait(1), cooldown: 5}, {do: wait(1), once: true}, {do: wait(2)}]", ""),
        ("rules: [{do: patrol()}, {event: task_failed, do: wait(1)}]", ""),
        (
            "rules: [{do: wait(1)}, {event: kill, do: heal(1)}]",
            "",
        ),
        ("rules: [{event: kill(wolf), do: wait(1)}, {event: kill, do: wait(2)}]", ""),
        ("{pick: random, rules: [{do: wait(1)}, {do: wait(2)}]}", ""),
        (
            "{params: {next: a}, states: {s: {enter: goto(next)}, a: {}, b: {}}}",
            "mobs: {cub: {extends: wolf, params: {next: b}}}",
        ),
        (
            "{extends: base, states: {more: {}}}",
            "brains: {base: {enter: goto(more), states: {a: {}}}}",
        ),
        ("{extends: base, rules: [{do: wait(1)}]}", "brains: {base: {rules: [{do: wait(2)}]}}"),
        ("{vars: {count: 1}, enter: count += count(enemies)}", ""),
        ("", zone(PATROL)),
    ],
)
def test_what_only_looks_like_a_mistake_passes(tmp_path, brain, more):
    assert findings(write(tmp_path, brain, more)) == []


def test_errors_of_every_kind_are_reported_at_once_each_on_its_line(tmp_path):
    glade = shutil.copytree(GLADE, tmp_path / "glade")
    edits = {
        "creatures.yaml": [
            ("damage: 15", "damage: lots"),
            ("sight: 12", "site: 12"),
            ("    speed: 6", "    health: 6"),
            ("[bite]", "[bight]"),
            ("do: goto(retreat)", "do: wait(1)"),
            ("health_pct < 50 and has(melon)", "health_pct < 50"),
            ("wander(16)", "wonder(16)"),
        ],
        "world.yaml": [
            ("[95, 20]", "[52, 20]"),
            ("[58, 54]", "[80, 60]"),
            ("count: 12", "count: -1"),
        ],
        "scenarios.yaml": [("hero.health", "hero.helth")],
    }
    for name, changes in edits.items():
        text = (glade / name).read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        (glade / name).write_text(text)
    with pytest.raises(WorldError) as caught:
        check_world(glade)
    assert re.findall(r"(\w+)\.yaml:(\d+)", str(caught.value)) == [
        *(("creatures", str(line)) for line in (2, 12, 14, 17, 45, 48, 56)),
        ("scenarios", "22"),
        *(("world", str(line)) for line in (26, 28, 29)),
    ]


def test_every_file_that_is_not_yaml_is_reported(tmp_path):
    (tmp_path / "world.yaml").write_text("include: [a.yaml, b.yaml, c.yaml]")
    (tmp_path / "a.yaml").write_text("mobs: {")
    (tmp_path / "b.yaml").write_text("include: world.yaml")
    assert len(findings(tmp_path)) == 3


@pytest.mark.parametrize(
    ("brain", "message"),
    [
        (
            "states: {s0: "
            + "".join(f"{{states: {{s{n}: " for n in range(1, 10))
            + "{}"
            + "}}" * 9
            + "}",
            "8 deep",
        ),
        (
            "{params: {"
            + ", ".join(f"p{n}: p{n + 1} + p{n + 1} + p{n + 1}" for n in range(60))
            + ", p60: 1}, enter: wait(p0)}",
            "at most",
        ),
        (
            "{params: {"
            + ", ".join(f"p{n}: " + " + ".join([f"p{n + 1}"] * 3) for n in range(7))
            + ", p7: '"
            + "max(1, 1) + " * 3
            + "1'}, enter: "
            + "wait(p0); " * 16
            + "}",
            "at most",
        ),
        (
            "rules: [{when: '" + "any(mobs, it." * 4 + "idle" + ")" * 4 + "', do: wait(1)}]",
            "filters nest at most 3",
        ),
    ],
    ids=["states", "deep parameters", "wide parameters", "filters"],
)
def test_what_nests_or_multiplies_too_far_is_refused(tmp_path, brain, message):
    assert message in findings(write(tmp_path, brain))[0]
