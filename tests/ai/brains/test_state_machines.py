"""Nested states, states chosen by conditions, and extending a brain."""

import pytest

from tests.support.sandbox import alone, duel, simulate

NESTED = """
rules: [{event: signal(out), do: goto(away)}]
states:
  work:
    enter: say("enter work")
    exit: say("exit work")
    rules:
      - {event: signal(ping), once: true, do: say("once"), tasks: keep}
      - {event: signal(again), do: goto(work)}
    states:
      dig:
        enter: say("enter dig")
        exit: say("exit dig")
        rules: [{event: signal(next), do: goto(rest)}]
      rest: {enter: say("enter rest"), exit: say("exit rest")}
  away:
    rules:
      - {event: signal(back), do: goto(previous)}
      - {event: signal(deeper), do: goto(far)}
    states: {near: {}, far: {}}
"""


def send(simulation, *names):
    for name in names:
        simulation.zone.signal(name)


def test_exits_run_from_the_inside_out_and_entries_from_the_outside_in():
    simulation, grey = alone(NESTED)
    assert (grey.said, grey.explain().states) == (["enter work", "enter dig"], ["work", "dig"])
    send(simulation, "next", "out")
    assert grey.said[2:] == ["exit dig", "enter rest", "exit rest", "exit work"]
    assert simulation.value("grey.state == away and grey.state == near and grey.state != work")


def test_previous_is_where_the_mob_was_before_the_state_that_asks_whatever_it_did_since():
    simulation, grey = alone(NESTED)
    send(simulation, "next", "out", "deeper", "out", "back")
    assert grey.state == "rest"
    assert grey.said[-2:] == ["enter work", "enter rest"]


def test_a_parents_once_outlasts_its_childrens_changes_but_not_its_own_reentry():
    simulation, grey = alone(NESTED)
    send(simulation, "ping", "ping", "next", "ping")
    assert grey.said.count("once") == 1
    send(simulation, "again", "ping")
    assert (grey.said.count("once"), grey.state) == (2, "dig")


def test_a_parents_rule_outranks_its_childs():
    simulation, grey, hero = duel("""
        rules: [{when: distance(nearest_enemy) < 1.5, do: wait(99)}]
        states: {only: {rules: [{when: idle, do: "move_to(90, 10)"}]}}
    """, hero_at=(30, 30))  # fmt: skip
    simulation.expect("grey.x > 20", within=3)
    hero.do("teleport(self, grey.x + 1, 10)")
    simulation.zone.do("teleport(hero, grey.x + 3, 10)")
    simulation.expect("not grey.moving", within=1)
    assert grey.explain().tasks == ["wait(99)"]


def test_an_exit_that_takes_time_comes_before_the_next_entry():
    simulation, grey = alone("""
        states:
          a: {exit: wait(2); say("bye"), rules: [{event: signal(go), do: goto(b)}]}
          b: {enter: say("hello")}
    """)
    send(simulation, "go")
    assert simulation.expect("grey.said()", within=3) == pytest.approx(2, abs=0.06)
    assert grey.said == ["bye", "hello"]


def test_a_failed_exit_does_not_take_the_next_entry_with_it():
    simulation, grey = alone("""
        states:
          a: {exit: eat(melon); say("bye"), rules: [{event: signal(go), do: goto(b)}]}
          b: {enter: say("hello")}
    """)
    send(simulation, "go")
    assert grey.said == ["hello"]


def test_a_parents_rule_that_only_picks_a_child_does_not_enter_it_over_and_over():
    simulation, grey = alone("""
        rules: [{when: health_pct < 50, do: goto(hurt)}]
        states: {whole: {}, hurt: {enter: say("ow"), rules: [{when: idle, do: wait(99)}]}}
    """)
    simulation.zone.hurt(60, grey)
    simulation.run(3)
    assert (grey.said, grey.explain().tasks) == (["ow"], ["wait(99)"])


def test_prioritised_conditions_decide_the_state():
    simulation, grey = alone("""
        vars: {war: false, friends: false}
        states:
          battle: {when: war}
          party: {when: friends, enter: wait(99)}
          base: {}
    """)
    seen = [grey.state]
    for change in ("friends = true", "war = true", "friends = false", "war = false"):
        grey.do(change)
        seen.append(grey.state)
    assert seen == ["base", "party", "battle", "battle", "base"]


def test_a_mob_stays_where_it_is_if_no_condition_holds():
    simulation, grey = alone("{vars: {n: 2}, states: {one: {when: n == 1}, two: {when: n == 2}}}")
    grey.do("n = 3")
    simulation.expect("grey.state == two", throughout=2)


def test_a_brain_extends_another_and_a_mob_sets_its_parameters():
    simulation = simulate(
        """
        params: {cry: "Grr, {health}", limit: 50, then: wait(99), food: melon}
        states:
          calm: {rules: [{when: health < limit, do: goto(angry)}]}
          angry: {enter: say(cry), rules: [{when: has(food), do: eat(food)}, {do: then}]}
        """,
        """
        brains:
          coward:
            extends: wolf
            params: {limit: 90}
            states:
              angry: {rules: [{when: health < 30, do: goto(hiding)}]}
              hiding: {enter: say("gone")}
        mobs:
          cub: {extends: wolf, brain: coward, params: {cry: Yip, then: 'say("then"); wait(99)'}}
          pup: {extends: cub, health: 80, params: {limit: 10}}
        """,
    )
    mobs = [simulation.add_mob(kind, kind, (10, 10)) for kind in ("wolf", "cub", "pup")]
    for amount in (20, 35, 20):
        simulation.zone.do(f"hurt({amount}, each(mobs))")
        simulation.run(1)
    assert [mob.said for mob in mobs] == [["Grr, 45"], ["Yip", "then", "gone"], ["Yip", "gone"]]


def test_inherit_false_drops_the_parents_rules_and_a_new_state_with_a_condition_goes_first():
    simulation = simulate(
        """states: {a: {when: health > 0, enter: say("old"), rules: [{do: say("x"); wait(9)}]}}""",
        """
        brains:
          heir: {extends: wolf, states: {a: {inherit: false}, b: {when: health < 50}}}
        mobs: {wolf: {brain: heir}}
        """,
    )
    grey = simulation.add_mob("grey", "wolf", (10, 10))
    simulation.expect("grey.state == a and not grey.said()", throughout=2)
    simulation.zone.hurt(60, grey)
    simulation.expect("grey.state == b", within=1)
