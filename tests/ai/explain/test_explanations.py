import json
import re

from tests.support.sandbox import alone, duel

BRAIN = """
vars: {bites: 0}
states:
  roam:
    rules:
      - {when: "random(0, 1) > 2", do: wait(1)}
      - {event: attacked, when: amount > 5, do: 'start_timer(rage, 9); goto(fight)'}
  fight:
    rules:
      - {event: timer(rage), do: bites += 1}
      - {when: health_pct < 20 and exists(target), do: flee(target)}
      - {when: 'any(enemies, it.health > 1)', do: attack(target); say("ha")}
      - {when: distance(home) < 50, do: go_home(); goto(roam)}
"""


def test_an_explanation_has_the_state_each_rules_values_the_tasks_threat_and_transitions():
    simulation, grey, hero = duel(BRAIN)
    hero.cast("sword", grey)
    simulation.run(1)
    explanation = grey.explain()
    assert [(rule.holds, rule.verdict, rule.values) for rule in explanation.rules[:3]] == [
        (False, "its event has not come", {}),
        (False, "does not hold", {"health_pct": "90"}),
        (True, "holds, and its tasks are running", {"any(enemies, it.health > 1)": "true"}),
    ]
    assert (explanation.rules[3].verdict, explanation.rules[3].values["home"]) == (
        "an earlier rule holds",
        "(10, 10)",
    )
    assert (explanation.state, explanation.tasks) == ("fight", ["attack(hero)", "say('ha')"])
    assert (explanation.target, explanation.threat) == ("hero", {"hero": 10})
    assert (explanation.variables, explanation.timers) == ({"bites": "0"}, {"rage": 8.05})
    birth, anger = explanation.transitions
    assert (birth.reason, anger.before, anger.after) == ("it appeared", "roam", "fight")
    assert "on attacked when amount > 5" in anger.reason
    assert anger.reason == f"{anger.text}, about {anger.about}  [{anger.place}]"
    assert anger.about == "hero"
    assert json.loads(json.dumps(explanation.as_dict()))["state"] == "fight"


def test_a_watched_mobs_decisions_keep_the_values_of_their_moment_and_outlast_it():
    simulation, grey, hero = duel(BRAIN)
    hero.attack(grey)
    simulation.expect("grey.health == 10", within=10)
    simulation.run(0.6)
    simulation.zone.hurt(99, grey)
    first, attack, *rest = grey.explain().decisions
    assert first.values == {"amount": "10"}
    assert [each.values for each in attack.passed_over[-2:]] == [{}, {"health_pct": "90"}]
    assert {"health_pct": "10", "target": "hero", "exists(target)": "true"} in [
        each.values for each in rest
    ]


def test_an_untraced_mob_leaves_no_trace_entries_but_can_still_be_explained():
    simulation, _ = alone(BRAIN)
    simulation.zone.do("spawn(wolf, at=point(50, 10))")
    stranger = simulation.value("nearest(mobs, it != grey)")
    simulation.actors["hero"].hurt(6, stranger)
    simulation.run(1)
    explanation = stranger.explain()
    assert (explanation.decisions, explanation.transitions[1].after) == ([], "fight")
    assert explanation.rules


def test_explaining_and_tracing_change_no_state():
    hashes = []
    for is_curious in (False, True):
        simulation, grey, hero = duel(BRAIN)
        hero.attack(grey)
        for _ in range(100):
            simulation.step()
            if is_curious:
                str(grey.explain())
                simulation.value("random(0, 1) + grey.random(0, 1)")
                grey.random(0, 1)
        hashes.append(simulation.state_hash)
    assert hashes[0] == hashes[1]


def test_inferences_state_selections_and_ended_whiles_are_decisions_too():
    simulation, grey, _ = duel("""
        infer: [{for: players, when: it.has(melon), assert: rich(it)}]
        states:
          greedy: {when: 'any(players, rich(it))', rules: [{while: state_time < 1, do: wait(9)}]}
          bored: {}
    """)
    simulation.run(3)
    texts = [each.text for each in grey.explain().decisions]
    assert texts[:2] == ["inferred rich(it)", "chose the state greedy"]
    assert texts[-1] == "gave up its tasks, since `state_time < 1` no longer holds"


def test_a_goto_in_enter_is_explained_with_the_location_of_the_enter_that_led_there():
    brain = """
states:
  day:
    enter: wait(0.1); goto(dusk)
    states:
      noon: {enter: wait(5); goto(night)}
  dusk: {enter: wait(0.1); goto(night)}
  night: {}
"""
    simulation, grey, _ = duel(brain)
    simulation.run(1)
    birth, first, second = grey.explain().transitions
    assert (birth.text, birth.place) == ("", "")
    assert (first.before, first.text) == ("noon", "enter wait(0.1); goto(dusk)")
    assert second.reason == f"enter wait(0.1); goto(night)  [{second.place}]"
    assert re.fullmatch(r"\w+\.yaml:\d+", second.place)
