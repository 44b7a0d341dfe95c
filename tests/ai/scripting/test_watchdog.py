"""A script that runs too long is stopped, however it goes about it."""

import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from ai.scripting import guard, loader, watchdog
from server.sim.template.zone_template import check_world
from teem import WorldError
from tests.support.sandbox import alone, write

pytestmark = pytest.mark.slow

HEAD = "import contextlib, logging, re, threading, time\nfrom teem import action, condition, game\n"
LOOPS = {
    "spins": "while True: pass",
    "asks the engine": "while True: mob.enemies, mob.random(0, 1)",
    "polls": "while True: time.sleep(0.01)",
    "catches all, twice over": """
        while True:
            try:
                while True:
                    try:
                        time.sleep(0.001)
                    except BaseException:
                        pass
            except:
                continue
        """,
    "suppresses": """
        while True:
            with contextlib.suppress(BaseException):
                while True: pass
        """,
    "catches and returns": """
        try:
            while True: pass
        except BaseException:
            return
        """,
    "loops in a library": "exec('while True:\\n try:\\n  while True: pass\\n except: pass', {})",
}
WAITS = {
    "sleeps": "time.sleep(999)",
    "waits in a library": "threading.Event().wait()",
    "backtracks": "re.match('(a+)+b', 'a' * 99)",
}


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setenv(watchdog.LIMIT_VARIABLE, "0.2")


def acting(body, **setting):
    """The body begins on line 6."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    script = f"{HEAD}@action\ndef stuck(mob):\n    mob.say('before')\n{lines}\n"
    brain = """
    rules:
      - {event: signal(go), do: stuck()}
      - {event: task_failed, do: 'say("{text}")'}
    """
    return alone(brain, script=script, **setting)


def check_stopped(body):
    (simulation, grey), tracer = acting(body), sys.gettrace()
    simulation.zone.signal("go")
    simulation.run(0.5)
    (error,) = simulation.script_errors
    line = int(error.partition("script.py:")[2].partition(":")[0])
    assert 6 <= line < 6 + len(body.strip().splitlines())
    assert "one call ran for over 0.2 s" in error and "(in stuck, for wolf)" in error
    assert grey.said == ["script_error"] and sys.gettrace() is tracer


@pytest.mark.parametrize("how", [*LOOPS, *WAITS])
def test_a_call_is_stopped_and_has_no_effect(how):
    check_stopped((LOOPS | WAITS)[how])


@pytest.mark.parametrize("how", ["spins", "catches all, twice over"])
def test_a_call_is_stopped_on_any_thread(how):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(check_stopped, LOOPS[how]).result()


def test_a_stopped_call_runs_its_cleanup(capsys):
    check_stopped("try:\n    while True: mob.health\nfinally:\n    print('tidied')")
    assert capsys.readouterr().out == "tidied\n"


@pytest.mark.parametrize(
    ("body", "why"), [("while True: pass", "one call"), ("time.sleep(0.03)", "calls in one tick")]
)
def test_a_crowd_is_held_up_once(body, why):
    crowd = [{"mob": "wolf", "at": [50, 20], "count": 1000, "spread": 15}]
    simulation, _ = acting(body, spawns=crowd)
    for _ in range(3):
        simulation.zone.signal("go")
        simulation.run(0.5)
    first, *rest = simulation.script_errors
    assert why in first and rest and all("script.py:6: not called" in each for each in rest)


def test_a_suspension_ends_and_the_next_is_twice_as_long(monkeypatch):
    simulation, grey = acting("while mob.health < 100: pass")

    def said_at(seconds):
        monkeypatch.setattr(guard, "now", lambda: seconds)
        simulation.zone.signal("go")
        simulation.run(1.5)
        return grey.said[-1]

    simulation.zone.do("hurt(50, grey)")
    assert [said_at(0), said_at(11)] == ["script_error"] * 2
    simulation.zone.do("heal(50, grey)")
    assert [said_at(30), said_at(32)] == ["script_error", "before"]


def test_time_in_a_debugger_does_not_count():
    prompt = "exec('time.sleep(0.5)', {'__name__': 'bdb', 'time': time})"
    simulation, grey = acting(prompt)
    simulation.zone.signal("go")
    simulation.run(0.2)
    assert (grey.said, simulation.script_errors) == (["before"], [])


@pytest.mark.parametrize(
    ("body", "is_apart"),
    [("while True: pass", False), ("while True: pass", True), ("time.sleep(5)", True)],
)
def test_a_file_that_never_loads_is_an_error(tmp_path, monkeypatch, body, is_apart):
    monkeypatch.setattr(loader, "LOAD_TIME_FACTOR", 1)
    monkeypatch.setattr(watchdog, "ABANDON_SECONDS", 0.3)
    folder, message = write(tmp_path, script=HEAD + body), r"script.py:3: stopped here, as loading"
    with pytest.raises(WorldError, match=message), ThreadPoolExecutor(1) as pool:
        pool.submit(check_world, folder).result() if is_apart else check_world(folder)


def test_a_bad_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv(watchdog.LIMIT_VARIABLE, "soon")
    with pytest.raises(WorldError, match=r"TEEM_SCRIPT_SECONDS should be 0.2 or more"):
        check_world(write(tmp_path, script=HEAD))
