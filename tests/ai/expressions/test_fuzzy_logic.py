import pytest

from tests.support.ai.decisions import faults
from tests.support.sandbox import alone, simulate

BRAIN = """
    vars: {heat: 0, wet: 0, seen: 0}
    fuzzy:
      heat: {sets: {cold: [10, 0], mild: [0, 10, 20], warm: [10, 20, 30, 40], hot: [30, 50]}}
      damp: {of: wet * 100, sets: {high: [0, 100]}}
      unknown: {of: target.health, sets: {high: [0, 100]}}
      shape:
        sets: {low: [0, 10, 20], high: [20, 30, 40]}
        default: -1
        rules: [{when: heat is cold, then: low}, {when: heat is mild and wet > 0, then: high}]
      point:
        sets: {low: 10, high: 30}
        rules: [{when: heat is cold, then: low}, {when: heat is mild, then: high}]
"""


def test_hedges_and_operators_give_the_expected_degrees_of_truth():
    simulation, wolf = alone(BRAIN)
    wolf.do("heat = 4; wet = 0.25")
    expected = {
        **{"heat is cold": 0.6, "heat is mild": 0.4, "heat is hot": 0, "heat is not cold": 0.4},
        **{"heat is very(cold)": 0.36, "damp is somewhat(high)": 0.5},
        **{"heat is cold and damp is high": 0.25, "heat is mild or damp is high": 0.4},
        **{"not (heat is cold or heat is mild)": 0.4, "heat is cold and wet > 1": 0},
        **{"unknown is high": 0, "unknown is not high": 0},
        **{"1 if heat is cold else 2": 1, "1 if heat is mild else 2": 2},
    }
    for text, degree in expected.items():
        wolf.do(f"seen = {text}")
        assert (text, wolf.vars["seen"]) == (text, pytest.approx(degree))


@pytest.mark.parametrize(
    ("heat", "shape", "point"),
    [(0, 10, 10), (5, 20, 20), (7.5, 23.64, 25), (10, 30, 30), (25, -1, 0)],
)
def test_a_mood_is_the_centroid_of_its_rules(heat, shape, point):
    simulation, wolf = alone(BRAIN)
    wolf.do(f"heat = {heat}; wet = 1")
    simulation.run(1)
    assert (wolf.vars["shape"], wolf.vars["point"]) == pytest.approx((shape, point), abs=0.05)
    assert (
        f"low if heat is cold ({max(1 - heat / 10, 0):.2f})"
        in wolf.explain().thoughts["mood point"]
    )


def test_a_mood_weighs_a_flocks_cohesion():
    brain = """
        fuzzy:
          fear: {sets: {calm: 0, scared: 4}, rules: [{when: zone.storm, then: scared}]}
        rules: [do: flock(nobody)]
    """
    more = """
        mobs: {wolf: {speed: 2, steering: {cohesion: fear, alignment: 0, neighbours: 20}}}
        zones:
          field: {vars: {storm: false}, spawns: [{mob: wolf, at: [50, 20], spread: 6, count: 8}]}
    """

    def near(storm):
        simulation = simulate(brain, more)
        simulation.find("one", "wolf")
        simulation.zone.do(f"storm = {storm}")
        simulation.run(8)
        return simulation.value("count(mobs, it.distance(one) < 7)")

    assert near("false") <= 3 and near("true") == 8


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("heat is hott", "did you mean 'hot'"),
        ("heat is very hot", "write very(hot)"),
        ("health is low", "`is` is for a brain's `fuzzy` sets"),
        ("target.damp is high", "has an `of`"),
    ],
)
def test_mistakes_are_reported(when, message):
    assert message in faults(f"{BRAIN}    rules: [{{when: {when}, do: wait(1)}}]")
