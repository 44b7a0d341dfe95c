import asyncio
import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from protocol.commands import Steer
from teem import Bot, Disconnected
from teem.load.tally import Tally
from tests.arena import GLADE, ROOT, world_data, write_world
from tests.serving import afresh, fetch, metric, serving, serving_process, teem


def test_two_processes_given_one_seed_reach_one_hash_and_two_seeds_do_not():
    arguments = "simulate", "meadow", "--ticks", 2000, "--json"
    with (  # forks would all hash their strings alike
        afresh([*arguments, "--seed", 1], env=os.environ | {"PYTHONHASHSEED": "1"}) as one,
        afresh(arguments, env=os.environ | {"PYTHONHASHSEED": "2", "TEEM_SEED": "1"}) as same,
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
        (["serve", "nowhere"], "the shipped worlds are: gallery, meadow, valley"),
        (["simulate", "meadow", "--ticks", "-1"], "--ticks"),
        (["load", "http://127.0.0.1:1"], "should be like ws://"),
    ],
)
def test_wrong_usage_exits_with_2(arguments, message):
    result = teem(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", ["serve", "check"])
def test_a_broken_world_exits_with_1_and_its_faults(tmp_path, command):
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
        serving_process(GLADE, start=afresh) as server,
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


def test_load_plays_and_reports():
    with serving_process("meadow") as server:
        result = teem("load", server.url, "--players", 12, "--seconds", 3, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["players"], report["errors"], report["desyncs"]) == (
        0,
        12,
        0,
        0,
    )
    for figure in ("tick_hz", "latency_p99_ms", "bytes_per_player_second", "checksums", "commands"):
        assert report[figure] > 0
    assert "12 players" in result.stderr
    assert report["refusals"].get("friendly", 0) < report["commands"] / 4


async def test_load_can_steer_in_place_of_walking_and_fighting():
    async with serving(wolves=[]) as server:
        host, orders = server.hosts[0], []
        host.order = lambda *given, order=host.order: orders.append(given[2]) or order(*given)
        options = "--players", 4, "--seconds", 2, "--steer", "--json"
        result = await asyncio.to_thread(teem, "load", server.url, *options)
    report = json.loads(result.stdout)
    assert (result.returncode, report["refusals"]) == (0, {})
    assert {type(each) for each in orders} == {Steer}
    assert 4 * 2 < report["commands"] / report["seconds"] < 4 * 12


def test_load_fails_when_players_are_turned_away(tmp_path):
    with serving_process(write_world(tmp_path, world_data(zone={"max_players": 2}))) as server:
        result = teem("load", server.url, "--players", 5, "--seconds", 1, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["players"], report["error_kinds"]) == (
        1,
        2,
        {"refused: full": 3},
    )


def test_load_fails_and_ends_when_the_server_dies():
    with serving_process(GLADE) as server:
        arguments = "load", server.url, "--players", 3, "--seconds", 600, "--json"
        with afresh(arguments) as load:
            assert "3 players" in next(line for line in load.stderr if "Hz" in line)
            server.kill()
            report = json.loads(load.communicate(timeout=30)[0])
    assert (load.returncode, report["error_kinds"]) == (1, {"dropped: lost": 3})


def test_percentiles_are_by_nearest_rank():
    tally = Tally()
    assert tally.latency_ms(99) is None
    for milliseconds in range(200, 0, -1):
        tally.add_latency(milliseconds / 1000)
    assert (tally.latency_ms(50), tally.latency_ms(99)) == (100, 198)


def test_the_example_bot_makes_a_kill():
    with serving_process("meadow", "--seed", 1) as server:
        command = [sys.executable, ROOT / "examples" / "hunter.py", server.url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as hunter:
            try:
                assert any(line.startswith("killed") for line in hunter.stdout)
            finally:
                hunter.kill()


def test_the_crowd_benchmark_runs():
    command = [
        sys.executable,
        ROOT / "benchmarks" / "crowd.py",
        "--mobs=500",
        "--players=5",
        "--seconds=1",
    ]
    figures = dict(
        line.split() for line in subprocess.check_output(command, text=True).splitlines()
    )
    assert (figures["players"], figures["desyncs"], figures["errors"]) == ("5", "0", "0")
    assert float(figures["routes_per_second"]) > 0
