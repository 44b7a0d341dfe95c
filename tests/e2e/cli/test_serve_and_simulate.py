"""`teem serve`, `teem simulate` and `teem check`, as processes."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from harness.processes import fetch, metric, serving_process, spawn_teem, teem
from teem import Bot, Disconnected
from tests.support.arena import world_data, write_world
from tests.support.paths import GLADE, ROOT


def test_two_processes_given_one_seed_reach_one_hash_and_two_seeds_do_not():
    arguments = "simulate", "meadow", "--ticks", 2000, "--json"
    with (  # forks would all hash their strings alike
        spawn_teem([*arguments, "--seed", 1], env=os.environ | {"PYTHONHASHSEED": "1"}) as one,
        spawn_teem(arguments, env=os.environ | {"PYTHONHASHSEED": "2", "TEEM_SEED": "1"}) as same,
    ):
        runs = [json.loads(each.communicate()[0]) for each in (one, same)]
    runs.append(json.loads(teem(*arguments, "--seed", 2).stdout))
    assert runs[0]["state_hash"] == runs[1]["state_hash"] != runs[2]["state_hash"]
    assert runs[0]["ticks"] == 2000
    assert runs[0]["mobs"] > 50
    assert runs[0]["ms_per_tick"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serve", "nowhere"], "the shipped worlds are: cove, gallery, meadow, valley"),
        (["simulate", "meadow", "--ticks", "-1"], "--ticks"),
        (["load", "http://127.0.0.1:1"], "should be like ws://"),
    ],
)
def test_wrong_usage_exits_with_2(arguments, message):
    result = teem(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", ["serve", "check"])
def test_a_broken_world_exits_with_1_and_its_errors(tmp_path, command):
    result = teem(command, write_world(tmp_path, world_data(brain={"enter": "wonder(3)"})))
    assert result.returncode == 1
    assert result.stderr.endswith("unknown action 'wonder'; did you mean 'wander'?\n")
    assert len(result.stderr.splitlines()) == 1


def test_check_passes_a_sound_world():
    result = teem("check", GLADE)
    assert (result.returncode, result.stdout) == (0, "Glade: no faults\n")


def test_a_port_in_use_is_said_plainly():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = teem("serve", "--db", ":memory:", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "cannot listen on 127.0.0.1:" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_stops_the_server_cleanly_and_tells_its_clients(number):
    with (
        serving_process(GLADE, start=spawn_teem) as server,
        socket.create_connection(("127.0.0.1", server.port)),
    ):
        async with Bot.connect(server.url, "ada") as bot:
            assert fetch(server.port, "/healthz")[0] == 200
            server.send_signal(number)
            with pytest.raises(Disconnected, match="stopping"):
                await bot.until(lambda: False, 20)
        assert await asyncio.to_thread(server.wait, 20) == 0
        assert "Traceback" not in server.stderr.read()


def test_a_frozen_server_counts_the_overrun_and_gives_up_the_lost_ticks():
    with serving_process(GLADE) as server:
        assert fetch(server.port, "/healthz")[0] == 200
        server.send_signal(signal.SIGSTOP)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)
        server.send_signal(signal.SIGCONT)
        assert teem("load", server.url, "--players", 1, "--seconds", 0.5).returncode == 0
        assert metric(server.port, "teem_tick_overruns_total") >= 1
        assert metric(server.port, "teem_ticks_skipped_total") >= 15


def test_the_example_bot_makes_a_kill():
    with serving_process("meadow", "--seed", 1) as server:
        command = [sys.executable, ROOT / "examples" / "hunter.py", server.url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as hunter:
            try:
                assert any(line.startswith("killed") for line in hunter.stdout)
            finally:
                hunter.kill()


def test_the_crowd_benchmark_runs():
    options = "--mobs=500", "--players=5", "--seconds=1"
    command = [sys.executable, "-m", "benchmarks.crowd", *options]
    _, *lines = subprocess.check_output(command, text=True, cwd=ROOT).splitlines()
    figures = dict(line.split() for line in lines)
    assert (figures["players"], figures["desyncs"], figures["errors"]) == ("5", "0", "0")
    assert float(figures["routes_per_second"]) > 0
