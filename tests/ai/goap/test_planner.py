import json
import math
import random

import pytest

from teem import Simulation
from tests.support.ai.decisions import decisions, faults, tables
from tests.support.sandbox import alone, simulate

pytestmark = pytest.mark.slow

NAMES = "abc"


def random_domain(rng):
    """Make random operators, each with minimums to start, amounts to add, a cost and a place."""
    return [
        (
            {n: rng.randint(1, 2) for n in rng.sample(NAMES, rng.randint(0, 1))},
            {n: rng.choice((-1, 1, 1, 2)) for n in rng.sample(NAMES, rng.randint(1, 2))},
            rng.randint(1, 9),
            rng.choice((None, rng.randrange(4, 40, 6))),
        )
        for _ in range(5)
    ]


def cheapest(domain):
    """Find the cheapest plan's cost by relaxing every step from every state until none changes."""
    costs, before = {(0, 0, 0, 10): 0}, None
    while costs != before:
        before = dict(costs)
        for (*amounts, x), so_far in before.items():
            held = dict(zip(NAMES, amounts, strict=True))
            for needs, adds, cost, at in domain:
                after = *(held[n] + adds.get(n, 0) for n in NAMES), at or x
                if all(
                    held[n] >= needs.get(n, 0) and 0 <= after[i] <= 4 for i, n in enumerate(NAMES)
                ):
                    total = so_far + cost + 0.5 * held["a"] + abs((at or x) - x) / 6
                    costs[after] = min(costs.get(after, math.inf), total)
    return min((c for (a, b, _, _), c in costs.items() if a >= 3 and b >= 2), default=None)


def brain_for(domain):
    operators = {}
    for number, (needs, adds, cost, at) in enumerate(domain):
        limits = [f"0 <= {n} + {k} <= 4" for n, k in adds.items()]
        operators[f"op{number}"] = {
            "when": " and ".join([*limits, *(f"{n} >= {k}" for n, k in needs.items())]),
            "effect": "; ".join(f"{n} += {k}" for n, k in adds.items()),
            "do": "; ".join(f"real_{n} += {k}" for n, k in adds.items()),
            "cost": f"{cost} + a / 2",
            "at": at and f"point({at}, 10)",
        }
    return {
        "vars": {f"real_{n}": 0 for n in NAMES},
        "beliefs": {n: f"real_{n}" for n in NAMES},
        "operators": operators,
        "goals": {"rich": "a >= 3 and b >= 2"},
    }


def test_plans_are_as_cheap_as_exhaustive_search_finds():
    rng = random.Random(1)
    domains = {f"m{n}": random_domain(rng) for n in range(40)}
    world = {
        "thought_budget": 2000,
        "brains": {name: brain_for(each) for name, each in domains.items()},
        "mobs": {name: {"brain": name, "speed": 6} for name in domains},
    }
    actors = {name: {"mob": name, "at": [10, 10]} for name in domains}
    simulation, solved = simulate("", json.dumps(world), actors=actors), 0
    simulation._runner.command(list(domains), "achieve(rich)")
    simulation.run(60)
    for name, domain in domains.items():
        mob, cost = simulation.actors[name], cheapest(domain)
        if cost is None:
            assert (name, "no_plan") in [(each.actor, each.reason) for each in simulation.refusals]
            continue
        (planned,) = decisions(mob, "plan")
        assert float(planned.text.rpartition("cost ")[2][:-1]) == pytest.approx(cost, abs=0.01)
        assert mob.vars["real_a"] >= 3 and mob.vars["real_b"] >= 2 and mob.idle
        solved += 1
    assert 15 < solved < 40 and tables(simulation).counters.thoughts_put_off


def test_a_villager_robbed_of_his_axe_explains_why_he_replanned():
    will = Simulation.play("gallery", "a woodcutter robbed of his axe plans anew").actors["will"]
    assert [each.text.partition(" (cost")[0] for each in decisions(will, "plan")] == [
        "planned for firewood: fell, fell, fell, stack_logs",
        "gave up its plan: the `when` of fell would no longer hold",
        "planned for firewood: buy_axe, fell, fell, stack_logs",
    ]
    assert decisions(will, "planned")[1].values == {
        **{"has_axe": "false", "coins": "3", "logs": "1", "stack": "0"}
    }


DOOR = """
    vars: {got_in: false}
    beliefs: {indoors: got_in}
    operators:
      knock: {effect: indoors = true, cost: 1, do: "wait(0.5); eat(melon); got_in = true"}
      wish: {effect: indoors = true, cost: 2, do: wait(0.5)}
      climb: {effect: indoors = true, cost: 3, do: wait(1); got_in = true}
    goals: {home_and_dry: indoors}
    rules:
      - {event: signal(hush), do: wait(2), tasks: front}
      - {event: [signal(quit), task_failed], do: wait(9)}
      - {do: 'achieve(home_and_dry); say("In!")', once: true}
"""


def test_a_step_that_fails_or_does_nothing_is_not_tried_again():
    simulation, wolf = alone(DOOR)
    simulation.expect('grey.said("In!")', within=4)
    assert [each.text for each in decisions(wolf, "gave up")] == [
        "gave up its plan: knock failed",
        "gave up its plan: wish did not have its expected effect",
    ]


def test_a_plan_waits_out_an_interruption_and_goes_with_its_task():
    simulation, wolf = alone(DOOR)
    simulation.expect(lambda: "climb (now)" in str(wolf.explain()), within=3)
    simulation.zone.do("signal(hush, grey)")
    simulation.expect("not grey.got_in", throughout=2)
    simulation.expect("grey.got_in", within=1.5)
    simulation, wolf = alone(DOOR)
    simulation.run(1)
    simulation.zone.do("signal(quit, grey)")
    simulation.run(1)
    assert "plan for home_and_dry" not in wolf.explain().thoughts


def test_a_long_search_goes_on_over_ticks_and_one_without_end_fails():
    brain = """
        vars: {one: 0, two: 0, three: 0}
        beliefs: {a: one, b: two, c: three}
        operators:
          first: {effect: a += 1, do: one += 1}
          second: {effect: b += 1, do: two += 1}
          third: {effect: c += 1, do: three += 1}
        goals: {far: a >= 6 and b >= 6 and c >= 6, never: a < 0}
    """
    simulation, wolf = alone(brain, "thought_budget: 1000")
    wolf.do("achieve(far)")
    assert simulation.expect("grey.idle", within=3) > 0.3
    assert dict(wolf.vars) == {"one": 6, "two": 6, "three": 6}
    wolf.do("achieve(never)")
    simulation.expect("grey.refused(no_plan)", within=3)


@pytest.mark.parametrize("fate", ["hurt(1000)", "wait(99)"])
def test_the_step_of_a_member_who_dies_or_turns_away_goes_to_another(fate):
    simulation = Simulation("gallery", zone="academy")
    crew, hauler = simulation.find("gang", "crew"), simulation.find("hal", "hauler")
    simulation.run(2)
    assert hauler.explain().thoughts["duty"] == "haul, for the goal signal_fire"
    assert "haul (now, by hal)" in crew.explain().thoughts["plan for signal_fire"]
    hauler.do(fate)
    simulation.expect("gang.lit and gang.faggots == 3", within=14)


@pytest.mark.parametrize(
    ("operator", "message"),
    [
        ("{effect: wod += 1, do: wait(1)}", "did you mean 'wood'"),
        ("{effect: wait(1), do: wait(1)}", "should set a belief"),
        ("{effect: wood = true, do: wait(1)}", "should be a number"),
        ("{effect: wood += 1; wood = 2, do: wait(1)}", "changes wood twice"),
        ("{effect: wood += 1, do: stop()}", "would end its own plan"),
        ("{effect: wood += 1, do: goto(main)}", "cannot have a goto"),
        ("{effect: wood += 1, do: wait(1), by: anyone}", "only in a squad's brain"),
    ],
)
def test_mistakes_are_reported(operator, message):
    assert message in faults(f"{{beliefs: {{wood: held(pelt)}}, operators: {{chop: {operator}}}}}")
