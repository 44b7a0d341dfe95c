"""Roots and stuns: a body does what it still can, and the lost time counts against no timeout."""

import math

import pytest

from tests.support.sandbox import merged, parsed, simulate

pytestmark = pytest.mark.slow

CONTENT = """
    player: {health: 1000, abilities: [sword, dart]}
    abilities: {dart: {range: 30, damage: 50}}
    mobs: {wolf: {health: 5000}}
    effects: {root: {duration: 8, speed: 0}, stun: {duration: 8, stun: true}}
"""
ATTACKER = "rules: [{when: exists(target), do: attack(target)}]"
either = pytest.mark.parametrize("effect", ["root", "stun"])


def scene(brain, more="", walls=(), **wolf):
    """A wolf, a mage far from it and a rogue beside it."""
    actors = {
        "grey": {"mob": "wolf", "at": [20, 10], **wolf},
        "mage": {"player": True, "at": [10, 10]},
        "rogue": {"player": True, "at": [21.5, 10]},
    }
    ground = {"size": [100, 40], "obstacles": [{"rect": list(each)} for each in walls]}
    sim = simulate(brain, str(merged(parsed(CONTENT), parsed(more))), actors=actors, map=ground)
    return sim, *(sim.actors[name] for name in actors)


def root_between_two_enemies(sim):
    sim.zone.do("apply(root, grey)")
    sim.actors["mage"].do("cast(dart, grey)")
    sim.actors["rogue"].do("cast(sword, grey)")
    sim.expect("grey.target == mage", within=0.5)


@pytest.mark.parametrize(
    "brain",
    [
        ATTACKER,
        "rules: [{when: exists(target) and ready(bite), do: cast(bite)}]",
        "{searches: {s: {score: -it.health}}, rules: [{when: exists(target), do: outwit(s)}]}",
    ],
    ids=["attack", "cast", "outwit"],
)
def test_a_rooted_mob_hits_the_enemy_beside_it_and_then_goes_for_its_target(brain):
    sim, *_ = scene(brain)
    root_between_two_enemies(sim)
    sim.expect("rogue.health <= 1000 - 3 * 8", within=4)
    sim.expect("grey.target == mage and mage.health == 1000", throughout=2)
    sim.expect("mage.health < 1000", within=10)


def test_a_rooted_member_of_a_squad_hits_the_enemy_beside_it():
    more = """
        mobs: {mate: {extends: dummy, health: 5000, abilities: [bite], enemies: [heroes]}}
        squads: {pack: {members: [{mob: mate}]}}
        zones: {field: {spawns: [{squad: pack, at: [20, 10]}]}}
    """
    sim = simulate(more=str(merged(parsed(CONTENT), parsed(more))))
    x, y = sim.find("grey", "mate").position
    sim.add_player("mage", (x - 10, y))
    sim.add_player("rogue", (x + 1.2, y))
    root_between_two_enemies(sim)
    sim.expect("rogue.health < 1000", within=3)


def test_a_rooted_mob_hits_no_bystander_and_nobody_behind_a_wall():
    sim, _, mage, rogue = scene(ATTACKER)
    sim.zone.do("apply(root, grey)")
    mage.do("cast(dart, grey)")
    sim.expect("rogue.health == 1000", throughout=3)

    sim, wolf, mage, rogue = scene(ATTACKER, walls=[(20.7, 5, 0.1, 10)])
    sim.zone.do("apply(root, grey)")
    mage.do("cast(dart, grey)")
    wolf.do("hate(rogue, 1)")
    sim.expect(lambda: rogue.health == 1000, throughout=3)


@either
@pytest.mark.parametrize("limit", ["leash_time", "memory", "patience"])
def test_time_spent_unable_to_move_does_not_count_towards_giving_up(effect, limit):
    sim, _, mage, _ = scene(ATTACKER, sight=5 if limit == "memory" else 20, **{limit: 3})
    mage.do("cast(dart, grey)")
    sim.zone.do(f"apply({effect}, grey)")
    sim.expect("grey.target == mage and grey.health < 5000", throughout=8.5)
    sim.expect("mage.health < 1000", within=3)


@either
@pytest.mark.parametrize("limit", ["leash_time", "memory", "patience"])
def test_a_mob_still_gives_up_but_later_by_just_that_time(effect, limit):
    def seconds_to_give_up(is_held):
        cage = [(7, 7, 6, 1), (7, 12, 6, 1), (7, 7, 1, 6), (12, 7, 1, 6)]
        sim, wolf, *_ = scene(
            ATTACKER,
            walls=cage,
            **{"leash_time": 60, "memory": 60, "patience": 60, limit: 4},
        )
        wolf.do("hate(mage, 5)")
        sim.expect("exists(grey.target)", within=1)
        sim.run(2)
        if is_held:
            sim.zone.do(f"apply({effect}, grey)")
        sim.expect("not exists(grey.target)", within=20)
        return sim.time

    assert seconds_to_give_up(True) == pytest.approx(seconds_to_give_up(False) + 8, abs=0.6)


@either
def test_lost_for_does_not_advance_while_the_mob_cannot_move(effect):
    sim, _, mage, _ = scene("", sight=1, memory=60)
    mage.do("cast(dart, grey)")
    sim.run(1)
    sim.zone.do(f"apply({effect}, grey)")
    sim.run(9)
    assert sim.value("grey.lost_for(mage)") == pytest.approx(2, abs=0.2)


@either
@pytest.mark.parametrize(
    "walk", ["move_to(20, 30)", "approach(point(20, 30))", "arrive(point(20, 30))"]
)
def test_a_sequence_goes_on_when_its_body_can_move_again(effect, walk):
    sim, wolf, *_ = scene(
        f"""
        enter: '{walk}; say("there")'
        rules: [{{event: task_failed, do: 'say("failed")'}}]
        """
    )
    sim.run(1)
    sim.zone.do(f"apply({effect}, grey)")
    sim.expect('grey.said("there")', within=14)
    assert wolf.said == ["there"] and math.dist(wolf.position, (20, 30)) < 1.5 and sim.time > 9


def test_a_rule_that_names_the_failure_hears_of_a_root():
    sim, *_ = scene(
        """
        enter: move_to(40, 10)
        rules: [{event: task_failed(immobile), do: 'say("stuck")'}]
        """
    )
    sim.run(1)
    sim.zone.do("apply(root, grey)")
    sim.expect('grey.said("stuck")', within=1)


def test_a_rooted_mob_that_cannot_flee_fights_by_its_next_rule():
    sim, *_ = scene(
        "rules: [{when: exists(target) and health_pct < 100, do: flee(target)},"
        " {when: exists(target), do: attack(target)}]"
    )
    root_between_two_enemies(sim)
    sim.expect("rogue.health < 1000", within=3)


def test_a_root_costs_a_plan_none_of_its_operators():
    sim, *_ = scene(
        """
        vars: {done: false}
        beliefs: {finished: done}
        operators: {work: {effect: finished = true, at: "point(40, 10)", do: done = true}}
        goals: {rest: finished}
        enter: achieve(rest)
        """
    )
    sim.run(1)
    sim.zone.do("apply(root, grey)")
    sim.expect("grey.done", within=13)


@either
def test_a_players_attack_outlasts_crowd_control(effect):
    sim, _, mage, _ = scene("")
    mage.do("attack(grey, using=[sword])")
    sim.zone.do(f"apply({effect}, mage)")
    sim.expect("grey.health < 5000", within=11)
    assert not sim.refusals


@either
def test_a_players_walk_outlasts_crowd_control(effect):
    sim, _, mage, _ = scene("")
    mage.do("move_to(10, 30)")
    sim.zone.do(f"apply({effect}, mage)")
    sim.expect("mage.y < 11", throughout=7)
    sim.expect("mage.y == 30", within=7)
    assert not sim.refusals


def test_a_brain_that_keeps_its_attack_pushed_aside_still_loses_patience():
    sim, wolf, *_ = scene(
        """
        rules:
          - {when: exists(target) and time > 2, do: wait(30)}
          - {when: exists(target), do: attack(target)}
        """,
        walls=[(15, 0, 1, 40)],
        patience=4,
        memory=60,
    )
    sim.zone.do("hurt(100, grey)")
    wolf.do("hate(mage, 5)")
    sim.expect("exists(grey.target)", throughout=3)
    sim.expect("not exists(grey.target) and grey.health == 5000", within=6)
