"""Once, cooldown, continue and while; variables and timers; chance; facts."""

from collections import Counter

import pytest

from tests.support.sandbox import alone, duel

pytestmark = pytest.mark.slow


def test_a_rule_that_takes_no_time_leaves_the_task_list_alone():
    simulation, grey = alone("""
        vars: {n: 0}
        enter: wait(5); say("done")
        rules: [{do: n += 1, cooldown: 1}]
    """)
    assert simulation.expect("grey.said()", within=6) == 5
    assert grey.vars["n"] == 5


@pytest.mark.parametrize(("tasks", "said"), [("", ["done", "hi"]), ("keep", ["hi", "done"])])
def test_a_rule_that_only_speaks_takes_its_turn_unless_told_to_keep_the_tasks(tasks, said):
    rule = f'{{event: signal(go), do: say("hi"), tasks: {tasks}}}'
    simulation, grey = alone(f'{{enter: wait(1); say("done"), rules: [{rule}]}}')
    simulation.zone.signal("go")
    simulation.run(2)
    assert grey.said == said


def test_a_reaction_answers_all_its_events_even_behind_a_rule_that_holds():
    simulation, grey = alone("""
        vars: {n: 0}
        rules: [{do: wait(99)}, {event: signal(go), do: n += amount}]
    """)
    simulation.run(1)
    simulation.zone.do("signal(go, amount=1); signal(go, amount=10); signal(go, amount=100)")
    assert (grey.vars["n"], grey.explain().tasks) == (111, ["wait(99)"])
    simulation.zone.do("signal(go); " * 11)
    assert grey.explain().events_lost == 0


def test_a_cooldown_outlasts_a_change_of_state():
    simulation, grey = alone("""
        states:
          a: {rules: [{do: say("x"); goto(b), cooldown: 2}]}
          b: {enter: wait(0.2); goto(a)}
    """)
    simulation.run(9)
    assert len(grey.said) in (4, 5)


def test_continue_lets_later_rules_have_the_same_event_and_queues_their_tasks():
    simulation, grey = alone("""
        rules:
          - {event: signal(go), do: wait(1); say("first"), continue: true}
          - {event: signal(go), when: health > 0, do: say("second")}
          - {event: signal(go), when: speed > 0, do: say("third")}
    """)
    simulation.zone.signal("go")
    simulation.run(3)
    assert grey.said == ["first", "second"]


def test_a_continuing_rule_fires_once_for_an_event_that_must_wait_for_a_later_rule():
    simulation, grey = alone("""
        vars: {n: 0}
        enter: wait(2)
        rules:
          - {event: signal(go), do: n += 1, continue: true}
          - {event: signal(go), do: say("at last")}
    """)
    simulation.zone.signal("go")
    simulation.run(3)
    assert (grey.vars["n"], grey.said) == (1, ["at last"])


def test_while_ends_a_rules_tasks_and_keeps_its_events_source():
    simulation, grey, hero = duel("""
        rules:
          - {event: heard, while: distance(source) < 5, do: wait(99); say("never")}
          - {when: idle, do: wait(50)}
    """)
    hero.say("stay")
    simulation.expect(lambda: grey.explain().tasks[0] == "wait(99)", throughout=2)
    simulation.zone.teleport(hero, 20, 10)
    simulation.expect(lambda: grey.explain().tasks == ["wait(50)"], within=0.5)


def test_arguments_are_worked_out_in_turn_but_the_events_values_are_kept():
    simulation, grey, hero = duel("""
        vars: {n: 0}
        rules: [{event: heard, do: 'wait(1); n += 1; say("{source} said {text}, no. {n} {{ok}}")'}]
    """)
    hero.say("one {n}")
    hero.say("two")
    simulation.run(3)
    assert grey.said == ["hero said one {n}, no. 1 {ok}", "hero said two, no. 2 {ok}"]


def test_each_mob_has_variables_of_its_own_of_every_type():
    simulation, grey, hero = duel("""
        vars: {n: 1, mood: calm, foe: nobody, spot: {type: place}, sore: false}
        rules:
          - event: attacked
            do: n *= amount; mood = "cross"; foe = source; spot = source; sore = not sore
    """)
    other = simulation.add_mob("other", "wolf", (50, 10), vars={"n": 7})
    hero.cast("sword", grey)
    hero.move_to(30, 10)
    simulation.run(1)
    assert grey.vars == {"n": 10, "mood": "cross", "foe": hero, "spot": (12, 10), "sore": True}
    assert other.vars == {"n": 7, "mood": "calm", "foe": None, "spot": None, "sore": False}
    assert simulation.value('grey.mood == "cross" and grey.foe == hero and not hero.n >= 0')


def test_a_repeating_timer_does_not_drift_when_its_period_is_no_whole_number_of_ticks():
    simulation, grey = alone("""
        vars: {n: 0}
        enter: start_timer(beat, 0.33, repeat=true)
        rules: [{event: timer(beat), do: n += 1}]
    """)
    simulation.run(33)
    assert grey.vars["n"] == 100
    grey.stop_timer("beat")
    simulation.expect("grey.n == 100 and grey.time_left(beat) == 0", throughout=1)


def test_a_timer_that_finds_the_queue_full_is_late_but_not_lost():
    simulation, grey = alone("""
        enter: start_timer(bell, 1); wait(2)
        rules: [{event: signal(go), do: wait(0.1)}, {event: timer(bell), do: say("ding")}]
    """)
    simulation.zone.do("signal(go); " * 9)
    simulation.run(4)
    assert grey.said == ["ding"]


def test_chat_cannot_deafen_a_busy_mob():
    simulation, grey, hero = duel("""
        rules: [{event: attacked, do: say("ow")}, {event: heard, do: wait(99)}]
    """)
    hero.do('say("la"); ' * 10)
    hero.say("la")
    hero.hurt(1, grey)
    assert grey.said == ["ow"]


def test_a_rule_that_waits_holds_only_the_events_that_it_asks_for():
    simulation, grey = alone("""
        vars: {n: 0}
        rules: [{event: signal(a), do: wait(99)}, {event: signal(b), do: n += 1}]
    """)
    for name in "aab":
        simulation.zone.signal(name)
    assert (grey.vars["n"], grey.explain().events) == (1, ["signal"])


CHANCES = {
    "choose": """
        rules:
          - choose: [{weight: 1 + 2, do: say("a")}, {do: say("b")}, {weight: 0, do: say("c")}]
    """,
    "pick": """
        pick: random
        rules: [{do: say("a"), weight: 3}, {do: say("b")}, {when: health < 0, do: say("c")}]
    """,
    "state": """
        states:
          hub: {rules: [{do: "goto(one_of(a=3, b=1))"}]}
          a: {enter: say("a"); wait(0.05); goto(hub)}
          b: {enter: say("b"); wait(0.05); goto(hub)}
    """,
}


@pytest.mark.parametrize("brain", CHANCES.values(), ids=CHANCES)
def test_a_random_choice_follows_its_weights_and_its_seed(brain):
    plays = []
    for seed in (1, 1, 2):
        simulation, grey = alone(brain, seed=seed)
        simulation.run(60)
        plays.append(grey.said)
    counts = Counter(plays[0])
    assert set(counts) == {"a", "b"}
    assert counts["a"] / counts.total() == pytest.approx(0.75, abs=0.06)
    assert plays[0] == plays[1] != plays[2]


def test_rules_picked_at_random_do_not_preempt_each_other():
    simulation, grey = alone("""
        think_every: 0.05
        pick: random
        rules: [{do: say("a"); wait(2)}, {do: say("b"); wait(2)}]
    """)
    simulation.run(9)
    assert len(grey.said) == 5


def test_facts_chain_to_a_fixed_point_in_one_think_whatever_the_order_of_the_rules():
    simulation, grey, hero = duel("""
        infer:
          - {for: players, when: kind_soul(it) and calm, assert: welcome(it)}
          - {for: players, when: generous(it), assert: kind_soul(it)}
          - {assert: calm}
        rules:
          - {event: received(melon), do: assert(generous(source))}
          - {event: heard, when: welcome(source), do: 'say("Come in, {source}")'}
    """)
    stranger = simulation.add_player("stranger", (12, 12))
    hero.give(grey, "melon")
    simulation.step(2)
    assert sorted(grey.explain().facts) == [
        "calm",
        "generous(hero)",
        "kind_soul(hero)",
        "welcome(hero)",
    ]
    stranger.say("me?")
    hero.say("me?")
    assert grey.said == ["Come in, hero"]


def test_inference_that_never_settles_is_cut_off_and_counted():
    simulation, _ = alone("""
        infer:
          - {when: on, assert: was}
          - {when: was, retract: on}
          - {when: not was, assert: on}
          - {retract: was}
    """)
    simulation.run(2)
    counters = simulation._runner.zone.tables.counters
    assert counters.inferences_capped == counters.thoughts > 0


def test_a_full_memory_forgets_its_oldest_fact_about_another():
    simulation, grey = alone(
        "{infer: [{for: mobs, assert: seen(it)}], enter: assert(awake), think_every: 9}",
        "zones: {field: {spawns: [{mob: dummy, at: [10, 10], count: 140, spread: 3}]}}",
    )
    simulation.run(1)
    assert len(grey.explain().facts) == 128
    assert grey.fact("awake")


@pytest.mark.parametrize("pest", ["invite(grey)", "wait(0)"], ids=["a player", "its own timer"])
def test_events_that_wait_for_an_outranked_rule_leave_room_for_a_hit(pest):
    simulation, grey, hero = duel("""
        enter: start_timer(beat, 0.05, repeat=true)
        rules:
          - {event: attacked, do: say("ow")}
          - {when: not in_party, do: wait(99)}
          - {event: [invited, timer(beat)], do: wait(1)}
    """)
    for _ in range(20):
        hero.do(pest)
    hero.hurt(1, grey)
    assert grey.said == ["ow"]


def test_stop_spares_the_rest_of_its_own_sequence():
    simulation, _ = alone("states: {a: {enter: wait(1); stop(); goto(b)}, b: {}}")
    simulation.expect("grey.state == b", within=1.1)


def test_filters_within_filters_are_cut_off_and_counted():
    simulation, _ = alone(
        "rules: [{when: 'any(mobs, it.any(mobs, it.any(mobs, it.health < 0)))', do: wait(1)}]",
        "zones: {field: {spawns: [{mob: dummy, at: [10, 10], count: 200, spread: 3}]}}",
    )
    simulation.run(1)
    tables = simulation._runner.zone.tables
    assert tables.counters.groups_capped == tables.counters.thoughts > 0
