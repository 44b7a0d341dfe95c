"""Mobs that answer each other without end. The checker only warns, so the step must bound it."""

import logging

import pytest

from ai.core.event_limits import ACTION_WORK, BROADCAST_WORK, MAX_REPEAT_FIRINGS
from server.sim.template.zone_template import bake_world, check_world
from tests.support.paths import CASES
from tests.support.sandbox import simulate
from tests.support.servers import serving

pytestmark = pytest.mark.slow

STORM = CASES / "signal-storm"
MOBS = 1000
CROWD = [{"mob": "wolf", "at": [50, 20], "count": MOBS, "spread": 8}]
# Each has its rules by event, and what sets them off.
STORMS = {
    "a ring of signals": ({"signal(a)": "signal(b)", "signal(b)": "signal(a)"}, "signal(a)"),
    "signals to neighbours": ({"signal(a)": "signal(a, within=0.5)"}, "signal(a, self)"),
    "signals to each": ({"signal(a)": "signal(a, each(mobs))"}, "signal(a, self)"),
    "signals to itself": ({"signal(a)": "signal(a, self); signal(a, self)"}, "signal(a, self)"),
    "speech": ({"heard": 'say("What?")'}, 'say("Hi")'),
    "whispers": ({"heard": 'whisper(each(mobs), "What?")'}, 'say("Hi")'),
    "noises": ({"noise": "make_noise(20)"}, "make_noise(20)"),
    "calls": ({"called": "call_for_help(20)", "enemy_spotted": "call_for_help(20)"}, "stop()"),
    "by way of a timer": (
        {"noise": "start_timer(t, 0.05)", "timer(t)": "make_noise(20)"},
        "make_noise(20)",
    ),
}
CLOCK = """
mobs: {clock: {brain: clock, vars: {n: 0}}}
brains:
  clock:
    enter: start_timer(t, 0.05, repeat=true)
    rules: [{event: timer(t), do: 'signal(tock, self)'}, {event: signal(tock), do: n += 1}]
"""


def storm(name, more="", **actors):
    answers, spark = STORMS[name]
    rules = [f"{{event: {event}, do: '{do}'}}" for event, do in answers.items()]
    brain = f"rules: [{', '.join(rules)}, {{when: idle, once: true, do: '{spark}'}}]"
    hearing = "mobs: {wolf: {hearing: 5}}" if "noise" in answers else ""
    return simulate(brain, more or hearing, spawns=CROWD, actors=actors)


async def test_a_server_in_a_storm_of_signals_ticks_on_and_names_the_rule(caplog):
    compiler = check_world(STORM)
    assert [each.line for each in compiler.world.findings.warnings] == [7]
    with caplog.at_level(logging.WARNING, "teem"):
        async with serving(bake_world(compiler)) as server:
            while server.realm.tick < 30:
                await server.tick_loop.next_reports()
    lines = [each for each in caplog.messages if "world.yaml:7: " in each]
    assert 1 <= len(lines) <= 6 and "`signal(go)` failed with `no_room`" in lines[0]


@pytest.mark.parametrize("name", STORMS)
def test_a_storm_does_bounded_work_and_crowds_out_no_other_event(name):
    simulation = storm(name, hero={"player": True, "at": [50, 20], "health": 10**6})
    tables = simulation._runner.zone.tables
    for _ in range(30):
        simulation.step()
        most = BROADCAST_WORK + 4 * ACTION_WORK * MOBS  # with the action that passes the budget
        assert max(tables.clock.broadcast_work, tables.clock.relay_work) < most
        assert tables.clock.repeat_answers < 2 * MAX_REPEAT_FIRINGS
    assert tables.counters.events_dropped == 0
    assert "failed with `no_room`" in simulation.warnings[0]


@pytest.mark.parametrize("name", ["a ring of signals", "signals to each"])
def test_the_rest_of_the_zone_plays_on(name):
    simulation = storm(name, CLOCK, clock={"mob": "clock", "at": [5, 5]})
    simulation.run(0.25)
    before = simulation.value("clock.n")
    simulation.run(3)
    assert simulation.value("clock.n") == before + 60


def test_a_signal_to_one_is_delivered_though_broadcasts_have_spent_the_budget():
    crowd = """
    enter: start_timer(t, 0.05, repeat=true)
    rules: [{event: timer(t), do: signal(unheard)}, {event: signal(other), do: stop()}]
    """
    spawns = [{**CROWD[0], "count": 2 * MOBS}, {"mob": "clock", "at": [5, 5]}]
    simulation = simulate(crowd, CLOCK, spawns=spawns)
    simulation.run(0.25)
    assert simulation._runner.zone.tables.clock.broadcast_work > BROADCAST_WORK
    simulation.run(1)
    assert simulation.value("count(mobs, it.kind == clock and it.n >= 20) == 1")


def test_answers_past_the_budget_wait_and_none_is_lost():
    brain = """
    vars: {n: 0}
    rules: [{event: signal(a), do: n += 1}, {event: signal(b), do: signal(a)}]
    """
    simulation = simulate(brain, spawns=[{**CROWD[0], "count": 100}])
    simulation.zone.signal("b")
    simulation.step()
    assert 0 < simulation.value("count(mobs, it.n < 99)") <= 100
    simulation.expect("count(mobs, it.n == 99) == 100", within=1)
    assert simulation.warnings == []
