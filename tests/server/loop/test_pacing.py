"""The tick loop keeps its rate through overruns and stalls."""

import pytest

from server.loop.pacing import MAX_CATCH_UP, Pacer


def run(costs):
    """The times at which ticks of these costs begin, under a sleep that always oversleeps."""
    pacer, now, begins = Pacer(20), 100.0, []
    pacer.start(now)
    for cost in costs:
        begins.append(now)
        now += cost
        pacer.finish_tick(now)
        now = max(now, pacer.due) + 0.001
    return pacer, begins


def test_the_tick_does_not_drift():
    pacer, begins = run([0.013] * 72_001)
    assert begins[-1] - begins[0] == pytest.approx(3600, abs=0.002)
    assert (pacer.overruns, pacer.skipped) == (0, 0)


def test_a_short_overrun_is_counted_and_made_up():
    pacer, begins = run([0.01, 0.07, 0.01, 0.01, 0.01])
    assert (pacer.overruns, pacer.skipped) == (1, 0)
    assert begins[-1] == pytest.approx(100.2, abs=0.002)


def test_a_long_stall_is_not_answered_by_a_burst():
    pacer, begins = run([30.01] + [0.001] * 50)
    assert sum(begin < 130.04 for begin in begins[1:]) == MAX_CATCH_UP
    assert pacer.skipped == 600 - MAX_CATCH_UP
