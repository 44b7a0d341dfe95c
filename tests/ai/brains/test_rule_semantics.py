"""The semantics of rules, states and events, one statement a test."""

import pytest

from tests.support.arena import Arena


def thinker(*rules, think_every=0.5, **world):
    return Arena(brain={"think_every": think_every, "rules": list(rules)}, **world)


def hit(arena, hero):
    """Land exactly one hit."""
    hero.do("attack", target=arena.wolf.id)
    hero.do("stop")


def test_the_first_rule_that_holds_fires():
    arena = thinker(
        {"when": "health < 5", "do": 'say("first"); wait(9)'},
        {"when": "health > 5", "do": 'say("second"); wait(9)'},
        {"do": 'say("third"); wait(9)'},
    )
    arena.run(5)
    assert arena.said == ["second"]


def test_a_mob_thinks_once_a_period_and_a_crowd_takes_turns():
    arena = thinker({"when": False, "do": "wait(1)"}, wolves=[(10, 10)] * 40)
    arena.run(1)
    for _ in range(20):
        before = int(arena.counters.thoughts)
        arena.step()
        assert arena.counters.thoughts - before == 4


def test_a_mob_thinks_when_its_task_list_runs_empty_but_at_most_once_a_tick():
    arena = thinker({"do": 'say("again")'}, think_every=1000)
    arena.until(lambda: arena.said, 1)
    arena.run(1)
    assert len(arena.said) == 21


def test_an_event_wakes_a_slow_thinker():
    arena = thinker({"event": "attacked", "do": 'say("ow")'}, think_every=1000)
    hero = arena.join(11, 10)
    arena.run(2)
    hit(arena, hero)
    assert arena.said == ["ow"]


def test_a_rule_whose_tasks_are_running_does_not_start_them_again():
    arena = thinker({"do": 'say("go"); wait(2)'}, think_every=0.05)
    arena.run(5)
    assert arena.said == ["go"] * 3


@pytest.mark.parametrize("insertion", ["replace", "front"])
def test_a_later_rule_never_preempts_an_earlier_rules_tasks(insertion):
    arena = thinker(
        {"when": "distance(home) < 1", "do": 'move_to(40, 10); say("there")'},
        {"do": 'say("later"); wait(99)', "tasks": insertion},
    )
    arena.run(7)
    assert arena.said == ["there", "later"]


def test_a_later_rule_may_queue_behind_an_earlier_rules_tasks():
    arena = thinker(
        {"when": "distance(home) < 1", "do": "move_to(40, 10)"}, {"do": "wait(99)", "tasks": "back"}
    )
    arena.run(3)
    assert arena.wolf.tasks == ["move_to", "wait"]


def test_an_earlier_rule_preempts_a_later_rules_tasks():
    arena = thinker({"when": "distance(home) > 5", "do": "wait(99)"}, {"do": "move_to(90, 10)"})
    arena.run(5)
    assert arena.wolf.tasks == ["wait"]
    assert 15 < arena.wolf.at[0] <= 18.1


def test_tasks_pushed_aside_resume():
    arena = thinker(
        {
            "when": "has(melon) and distance(home) > 5",
            "do": "eat(melon); wait(1)",
            "tasks": "front",
        },
        {"do": 'say("off"); move_to(40, 10); wait(99)'},
        wolf={"items": {"melon": 1}},
    )
    arena.until(lambda: arena.wolf.tasks == ["wait", "move_to", "wait"], 3)
    arena.until(lambda: arena.wolf.at == (40, 10), 7)
    assert arena.said == ["off"]


@pytest.mark.parametrize(("interrupt", "said"), [(False, ["ready", "ow"]), (True, ["ow"])])
def test_entry_tasks_finish_unless_a_rule_interrupts(interrupt, said):
    rule = {"event": "attacked", "do": 'say("ow")', "interrupt": interrupt}
    arena = Arena(brain={"enter": 'wait(2); say("ready")', "rules": [rule], "think_every": 1000})
    hit(arena, arena.join(11, 10))
    arena.run(3)
    assert arena.said == said


def test_a_busy_mob_misses_no_event_and_each_keeps_its_own_source():
    arena = thinker(
        {"event": "attacked", "when": "distance(source) < 1.5", "do": 'say("near"); wait(1)'},
        {"event": "attacked", "do": 'say("far"); wait(1)'},
    )
    heroes = [arena.join(x, 10) for x in (11, 12.5, 9)]
    arena.step(*(hero.order("attack", target=arena.wolf.id) for hero in heroes))
    arena.step(*(hero.order("stop") for hero in heroes))
    arena.run(4)
    assert sorted(arena.said) == ["far", "near", "near"]
    assert arena.counters.events_dropped == 0


def test_a_busy_rules_event_is_not_taken_by_a_later_rule_that_queues():
    arena = thinker(
        {"event": "attacked", "do": 'say("first"); wait(1)'},
        {"event": "attacked", "do": 'say("second")', "tasks": "back"},
    )
    heroes = [arena.join(11, 10) for _ in range(2)]
    arena.step(*(hero.order("attack", target=arena.wolf.id) for hero in heroes))
    arena.step(*(hero.order("stop") for hero in heroes))
    arena.run(3)
    assert arena.said == ["first", "first"]


def test_each_hit_from_a_crowd_is_handled():
    arena = thinker({"event": "attacked", "do": 'say("ow")'}, wolf={"health": 9999})
    heroes = [arena.join(11, 10) for _ in range(11)]
    arena.step(*(hero.order("attack", target=arena.wolf.id) for hero in heroes))
    arena.run(0.9)
    assert (len(arena.said), arena.counters.events_dropped) == (11, 0)


@pytest.mark.parametrize("later_rules", [[], [{"do": "wait(99)"}]])
def test_an_event_that_every_rule_turns_down_does_not_fire_later(later_rules):
    rule = {"event": "attacked", "when": "distance(source) > 5", "do": 'say("ow")'}
    arena = thinker(rule, *later_rules)
    arena.run(1)
    hero = arena.join(11, 10)
    hit(arena, hero)
    hero.put(30, 10)
    arena.run(2)
    assert arena.said == []


@pytest.mark.parametrize(("victim", "second_is_bitten"), [("target", True), ("source", False)])
def test_target_is_read_live_and_an_events_source_is_captured(victim, second_is_bitten):
    arena = thinker({"event": "enemy_spotted", "do": f"attack({victim})"}, wolf={"health": 9999})
    first = arena.join(12, 10)
    arena.until(lambda: first.health < 200, 2)
    second = arena.join(11, 11)
    second.do("attack", target=arena.wolf.id)
    arena.run(4)
    assert (second.health < 200) == second_is_bitten


def test_goto_takes_effect_when_it_is_reached():
    states = {"a": {"rules": [{"do": "wait(2); goto(b)"}]}, "b": {"enter": 'say("b")'}}
    arena = Arena(brain={"states": states})
    arena.until(lambda: arena.wolf.tasks, 1)
    assert arena.until(lambda: arena.wolf.state == "b", 3) == 1.95
    assert arena.said == ["b"]


def test_a_goto_at_the_back_waits_for_the_tasks_before_it():
    states = {"a": {"enter": "wait(2)", "rules": [{"do": "goto(b)", "tasks": "back"}]}, "b": {}}
    arena = Arena(brain={"states": states})
    assert arena.until(lambda: arena.wolf.state == "b", 3) == 2


def test_one_think_can_pass_through_several_states():
    states = {a: {"rules": [{"do": f"goto({b})"}]} for a, b in ("ab", "bc")} | {"c": {}}
    arena = Arena(brain={"states": states})
    arena.until(lambda: arena.wolf.state != "a", 1)
    assert (arena.wolf.state, arena.counters.thoughts) == ("c", 1)


def test_switches_in_one_think_are_capped_and_counted():
    arena = Arena(brain={"states": {a: {"rules": [{"do": f"goto({b})"}]} for a, b in ("ab", "ba")}})
    arena.run(2)
    assert arena.counters.switches_capped == arena.counters.thoughts > 0


def test_a_circle_of_entry_gotos_does_not_hold_the_tick():
    arena = Arena(brain={"states": {a: {"enter": f'say("x"); goto({b})'} for a, b in ("ab", "ba")}})
    arena.step()
    assert (len(arena.said), arena.counters.switches_capped) == (9, 1)


def test_a_failed_task_ends_its_sequence_and_raises_task_failed():
    rules = [{"event": "task_failed", "do": 'say("oops")'}]
    arena = Arena(brain={"enter": 'say("a"); eat(melon); say("b")', "rules": rules})
    arena.run(1)
    assert arena.said == ["a", "oops"]


@pytest.mark.parametrize("rules", [[], [{"event": "called", "do": "wait(1)"}]])
def test_a_failure_does_not_strand_a_mob_in_a_state_whose_rules_would_not_move_it(rules):
    states = {"lunch": {"enter": 'eat(melon); say("yum"); goto(rest)', "rules": rules}, "rest": {}}
    arena = Arena(brain={"states": states})
    arena.run(1)
    assert (arena.wolf.state, arena.said) == ("rest", [])


@pytest.mark.parametrize("world", [{"walls": [(20, 0, 2, 40)]}, {"wolf": {"speed": 0}}])
def test_go_home_arrives_by_teleport_in_the_last_resort(world):
    arena = Arena(brain={"enter": "wait(1); go_home()"}, **world)
    arena.wolf.put(30, 10)
    arena.until(lambda: arena.wolf.at == (10, 10), 4)


def test_a_mob_with_no_speed_cannot_wander_but_can_fight():
    arena = thinker(
        {"event": "enemy_spotted", "do": "attack(source)"}, {"do": "wander(5)"}, wolf={"speed": 0}
    )
    hero = arena.join(11, 10)
    arena.throughout(lambda: arena.wolf.at == (10, 10), 2)
    assert hero.health < 200


def test_a_mob_senses_only_what_its_states_rules_ask_about():
    states = {
        "asleep": {
            "rules": [
                {"when": "exists(target)", "do": 'say("seen")'},
                {"do": "wait(3); goto(awake)"},
            ]
        },
        "awake": {"rules": [{"event": "enemy_spotted", "do": "wait(1)"}]},
    }
    arena = Arena(brain={"states": states})
    hero = arena.join(12, 10)
    arena.throughout(lambda: not arena.wolf.targets(hero), 2.9)
    arena.until(lambda: arena.wolf.targets(hero), 1)
    assert arena.said == []


def test_an_enemy_is_spotted_once_each_time_it_comes_into_sight():
    arena = thinker({"event": "enemy_spotted", "do": 'say("halt")'})
    hero = arena.join(21.9, 10)
    arena.run(20)
    assert arena.said == ["halt"]
    for x in (22.1, 21.9):
        hero.put(x, 10)
        arena.run(1)
    assert arena.said == ["halt", "halt"]


def test_nearest_enemy_skips_friends_and_those_behind_walls():
    rule = {"when": "7.9 < distance(nearest_enemy) < 8.1", "do": 'say("there"); wait(99)'}
    arena = thinker(rule, walls=[(11, 8, 1, 4)], wolves=[(10, 10), (9, 30)])
    for at in ((13, 10), (10, 1), (2, 10)):
        arena.join(*at)
    arena.mobs()[1].put(10, 13)
    arena.run(1)
    assert arena.said == ["there"]


@pytest.mark.parametrize(
    "condition",
    [
        "1 + 2 * 3 == 7 and (1 + 2) * 3 == 9 and 7 / 2 == 3.5 and -2 - 1 == -3",
        "1 < 2 <= 2 < 3 and not 1 < 3 < 2 and 2 >= 2 and 3 > 2 and 1 != 2",
        "(false or true) and not (true and false) and (true or 1 / 0 > 0)",
        "health == 80 and health_pct == 100 and idle and exists(self)",
        "distance(target) > 1e17 and distance(home, target) > 1e17 and distance(home) == 0",
        "has(melon) and not has('pelt') and 2 <= random(low=2, high=3) < 3",
    ],
)
def test_expressions_mean_what_they_say(condition):
    arena = thinker({"when": condition, "do": 'say("yes"); wait(9)'}, wolf={"items": {"melon": 1}})
    arena.run(1)
    assert arena.said == ["yes"]


def test_an_argument_that_is_not_a_number_leaves_the_body_on_the_map():
    arena = Arena(brain={"enter": "move_to(0 / 0, 1 / 0); wander(distance(target)); wait(-1)"})
    arena.until(lambda: not arena.wolf.tasks, 60)
    assert 0 < arena.wolf.at[0] < 200
    assert 0 < arena.wolf.at[1] < 40


def test_rules_that_fail_at_once_do_not_starve_those_after_them():
    arena = thinker(
        {"do": "eat(melon)", "tasks": "front"},
        {"do": "patrol()", "tasks": "front"},
        {"do": "move_to(40, 10); wait(99)"},
    )
    arena.until(lambda: arena.wolf.at == (40, 10), 6)
    assert arena.counters.thoughts < 60


def test_a_rule_that_failed_is_tried_again_within_a_second():
    arena = thinker(
        {"do": 'eat(melon); say("yum")'},
        think_every=1000,
        wolf={"items": {"melon": 2}},
        items={"melon": {"heals": 1, "cooldown": 3}},
    )
    arena.run(5)
    assert arena.said == ["yum", "yum"]


def test_many_failing_rules_still_let_a_later_one_fire():
    arena = thinker(*[{"do": "eat(melon)"}] * 12, {"do": 'say("at last")'}, think_every=0.2)
    arena.until(lambda: arena.said, 2)


def test_a_postponed_goto_does_not_wait_for_a_later_rules_tasks():
    rules = [
        {"event": "attacked", "do": 'say("ow")', "tasks": "back"},
        {"when": "idle", "do": "wait(3); goto(b)"},
        {"do": "wait(999)", "tasks": "back"},
    ]
    arena = Arena(brain={"states": {"a": {"rules": rules}, "b": {}}})
    arena.run(1.5)
    hit(arena, arena.join(11, 10))
    arena.until(lambda: arena.wolf.state == "b", 3)
    assert arena.said == ["ow"]


def test_task_failed_is_heard_behind_a_long_run_of_hits():
    rules = [{"event": "task_failed", "do": "goto(b)"}, {"event": "attacked", "do": 'say("ow")'}]
    states = {"a": {"enter": "wait(11); eat(melon)", "rules": rules}, "b": {}}
    arena = Arena(brain={"states": states}, wolf={"health": 999})
    arena.join(11, 10).do("attack", target=arena.wolf.id)
    arena.until(lambda: arena.wolf.state == "b", 12)
    assert arena.counters.events_dropped == 0


def test_a_later_rules_goto_waits_for_an_earlier_rules_queued_tasks():
    arena = thinker(
        {"event": "attacked", "do": 'say("ow")', "tasks": "back"}, {"do": "wait(3); goto(main)"}
    )
    arena.run(1)
    hit(arena, arena.join(11, 10))
    arena.run(3)
    assert arena.said == ["ow"]


@pytest.mark.parametrize("victim", ["target", "source"])
def test_queued_hits_do_not_restart_a_fight_after_it_ends(victim):
    arena = thinker(
        {"event": "attacked", "do": f'say("halt"); attack({victim})'}, wolf={"health": 999}
    )
    hero = arena.join(11, 10)
    hero.do("attack", target=arena.wolf.id)
    arena.run(12.5)
    hero.leave()
    arena.run(9)
    assert (arena.said, arena.counters.events_dropped) == (["halt"], 0)


def test_going_home_drops_the_hits_that_were_still_queued():
    arena = Arena(
        brain={"enter": "wait(2); go_home()", "rules": [{"event": "attacked", "do": 'say("ow")'}]}
    )
    hit(arena, arena.join(11, 10))
    arena.run(4)
    assert arena.said == []
