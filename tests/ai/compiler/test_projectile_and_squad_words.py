"""The brain language applied to projectiles and squads, and world names that shadow its words."""

import itertools
import re

import pytest

from ai.actions.dispatch import ACTIONS
from ai.compiler.symbols.special_forms import EVENT_TERMS
from ai.core.vocabulary import public_words
from ai.expressions.terms.dispatch import TERMS
from server.sim.template.zone_template import check_world
from teem import Simulation, WorldError
from tests.support.ai.movement import places
from tests.support.ai.squads import cubs, pack
from tests.support.sandbox import duel, simulate, write
from world.core.roles import Role
from world.core.values import ValueType

ODD = """
projectiles: {orb: {speed: 0.1, radius: 0.3, brain: orb}}
abilities: {lob: {range: 30, damage: 1, projectile: orb, cooldown: 0}}
effects: {slow: {duration: 1, speed: 0.5}}
player: {abilities: [lob, sword]}
brains: {orb: {enter: zone.shot = self, rules: [{event: touched, do: cue(through)}]}}
zones: {field: {vars: {shot: {type: entity}}}}
"""
VALUES = {
    ValueType.NUMBER: "3",
    ValueType.AMOUNT: "3",
    ValueType.TEXT: "'hi'",
    ValueType.ITEM: "melon",
    ValueType.EFFECT: "slow",
    ValueType.ABILITY: "bite",
    ValueType.KIND: "dummy",
}


def calls(words, subject):
    """Yield a call of each word whose required arguments can be filled from the sample values."""
    for word in public_words(words).values():
        values = VALUES | {ValueType.ENTITY: subject, ValueType.PLACE: subject}
        supplied = list(itertools.takewhile(lambda each, v=values: each.type in v, word.parameters))
        is_complete = all(each.default for each in word.parameters[len(supplied) :])
        if is_complete and word.name not in EVENT_TERMS:
            brackets = f"({', '.join(values[each.type] for each in supplied)})"
            yield word.name + (brackets if supplied or not word.result else "")


@pytest.mark.parametrize("subject", ["zone.shot", "cub0.squad"])
def test_no_word_harms_or_moves_a_projectile_or_a_squad(subject):
    simulation = pack("", ODD, own_map=False)
    cubs(simulation, 1)
    grey = simulation.add_mob("grey", "wolf", at=(18, 24), health=10_000)
    simulation.add_player("hero", at=(20, 30), health=10_000).do("cast(lob, grey)")
    simulation.run(1)
    assert simulation.value(f"exists({subject})")
    head, done = places(simulation, Role.SQUAD)[0], 0
    for call in calls(TERMS, "grey"):
        simulation.value(f"{subject}.{call}")
    for call in calls(TERMS, subject):
        simulation.value(f"grey.{call}")
    for call in (each for each in calls(ACTIONS, subject) if subject in each):
        if not re.match("despawn|home_in|strike", call):
            grey.do(call)
            simulation.run(0.1)
            assert simulation.value(f"exists({subject})"), call
            done += 1
    assert done > 30 and simulation.value(f"{subject}.health == {subject}.max_health")
    assert abs(places(simulation, Role.PROJECTILE)[0] - 20 - 30j) < 1
    assert abs(places(simulation, Role.SQUAD)[0] - head) < 3


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("brains: {wolf: {enter: explode()}}", "only a projectile can explode"),
        ("projectiles: {orb: {brain: b}}\nbrains: {b: {enter: wander(3)}}", "a projectile cannot"),
        (
            "squads: {s: {members: [wolf], brain: b}}\nbrains: {b: {enter: attack(target)}}",
            "order its members with focus or flank",
        ),
        ("squads: {s: {members: [wulf]}}", "did you mean 'wolf'"),
        ("squads: {s: {members: []}}", "member"),
        ("squads: {s: {members: [{mob: wolf, count: 40}, {mob: dummy, count: 40}]}}", "at most 64"),
        ("squads: {wolf: {members: [wolf]}}", "wolf"),
        ("abilities: {bite: {projectile: dart}}", "unknown projectile 'dart'"),
        (
            "projectiles: {p: {range: 0.5}}\nabilities: {bite: {projectile: p}}",
            "less than this ability's `range`",
        ),
        ("abilities: {bite: {spread: 3}}", "`spread` needs a `projectile`"),
        ("zones: {field: {far_mobs: {beyond: 9}}}", "needs `think_every` or `sleep: true`"),
        ("zones: {field: {attractors: {a: {at: [1, 1], radius: 5, for: wolfs}}}}", "wolfs"),
        ("zones: {field: {routes: {r: [{at: [1, 1], do: sya('hi')}]}}}", "did you mean 'say'"),
        ("zones: {field: {map: {terrain: {lava: {hazard: burn}}}}}", "unknown effect 'burn'"),
        ("mobs: {wolf: {steering: {cohesion: fear}}}", "unknown word 'fear'"),
    ],
)
def test_a_mistake_is_named(more, message):
    with pytest.raises(WorldError, match=re.escape(message)):
        simulate("", more)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            "projectiles: {p: {brain: b}}\nbrains: {b: {rules: [{event: touched, do: cue(x)}]}}",
            "uses neither",
        ),
        ("squads: {s: {members: [{mob: dummy, count: 30}]}}", "58 long in single file"),
        (
            "brains: {wolf: {enter: obey()}}\nzones: {field: {spawns: [{mob: wolf, at: [5, 5]}]}}",
            "not in a squad",
        ),
    ],
)
def test_a_likely_mistake_gets_a_warning(tmp_path, more, message):
    assert message in str(check_world(write(tmp_path, more=more)).world.findings.warnings)


def test_a_spawn_in_a_hazard_gets_a_warning_and_appears_beside_it(tmp_path):
    lava = {"lava": {"areas": [{"rect": [40, 10, 20, 20]}], "hazard": True}}
    field = {"map": {"terrain": lava}, "spawns": [{"mob": "dummy", "at": [42, 20]}]}
    write(tmp_path, more=repr({"zones": {"field": field}}))
    assert "'dummy' avoids the hazard 'lava'" in str(check_world(tmp_path).world.findings.warnings)
    assert places(Simulation(tmp_path)) == pytest.approx([39.6 + 20j], abs=0.01)


def test_a_worlds_own_names_shadow_built_in_words():
    brain = """
        vars: {squad: 1, leads: 2, incoming: 3, shooter: 4, members: 5, noise: 6}
        params: {faces: 7}
        enter: track(); say("{squad + leads + incoming + shooter + members + noise + faces}")
        rules: [{when: hears, once: true, do: dodge(); goto(flock)}]
        states: {line: {}, flock: {}}
    """
    script = """
        from teem import action, condition

        @action
        def track(mob):
            mob.say("own track")

        @action
        def dodge(mob):
            mob.say("own dodge")

        @condition
        def hears(mob):
            return True
    """
    more = "commands: {tell: {do: say('told')}, focus: {do: say('focused')}}"
    simulation, grey, hero = duel(brain, more, script)
    hero.do("tell()")
    hero.command("focus")
    simulation.run(1)
    assert grey.said == ["own track", "28", "own dodge"] and hero.said == ["told", "focused"]
