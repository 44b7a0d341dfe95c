"""`teem load`."""

import asyncio
import base64
import json
import re
import signal

import pytest

from harness.processes import serving_process, spawn_teem, teem
from protocol.commands import Steer
from teem.loadtest.stats import LoadStats, find_warnings
from tests.support.arena import world_data, write_world
from tests.support.paths import GLADE, ROOT
from tests.support.servers import serving

LENIENT = "--max-latency-ms", 10_000, "--min-tick-hz", 0


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = write_world(tmp_path_factory.mktemp("world"), world_data(zone={"max_players": 7}))
    with serving_process(folder) as process:
        yield process


def load(server, *options):
    result = teem("load", server.url, "--seconds", 0.5, "--json", *options)
    return result, json.loads(result.stdout)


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
        host.queue_command = lambda *args, order=host.queue_command: (
            orders.append(args[2]) or order(*args)
        )
        options = "--players", 4, "--seconds", 2, "--steer", "--json"
        result = await asyncio.to_thread(teem, "load", server.url, *options)
    report = json.loads(result.stdout)
    assert (result.returncode, report["refusals"]) == (0, {})
    assert {type(each) for each in orders} == {Steer}
    assert 0 < report["commands"] <= len(orders)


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
        with spawn_teem(arguments) as load:
            assert "3 players" in next(line for line in load.stderr if "Hz" in line)
            server.kill()
            report = json.loads(load.communicate(timeout=30)[0])
    assert (load.returncode, report["error_kinds"]) == (1, {"dropped: lost": 3})


def test_percentiles_are_by_nearest_rank():
    tally = LoadStats()
    assert tally.latency_ms(99) is None
    for milliseconds in range(200, 0, -1):
        tally.add_latency(milliseconds / 1000)
    assert (tally.latency_ms(50), tally.latency_ms(99)) == (100, 198)


def test_a_ramp_climbs_until_it_is_turned_away_and_writes_a_report(server, tmp_path):
    file = tmp_path / "load.html"
    result, report = load(
        server, "--ramp", "--step", 3, "--processes", 2, "--report", file, *LENIENT
    )
    assert [each["players"] for each in report["steps"]] == [3, 6, 7]
    assert (result.returncode, report["capacity"], report["players"]) == (0, 6, 6)
    assert "refused: full (2)" in report["stopped"]
    page = file.read_text()
    assert "It held 6 players" in page and page.count("<tr") == 4
    assert base64.b64decode(re.search(r"base64,([^\"]+)", page)[1]).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("bounds", "cause"),
    [
        (("--max-latency-ms", 0, "--min-tick-hz", 0), "the p99 latency was"),
        (("--max-latency-ms", 10_000, "--min-tick-hz", 500), "the tick rate was"),
    ],
)
def test_a_ramp_fails_if_its_first_step_breaks_a_bound(server, bounds, cause, tmp_path):
    options = "--ramp", "--step", 4, "--steer", "--report", tmp_path / "load.html"
    result, report = load(server, *options, *bounds)
    assert (result.returncode, report["capacity"], len(report["steps"])) == (1, 0, 1)
    assert cause in report["stopped"]


def test_a_users_behaviour_is_run_and_timed_and_its_errors_are_shown_once(server, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "async def play(bot):\n    print('noise')\n    await bot.attack(bot.id)\n"
        "async def faulty(bot):\n    1 / 0\n"
    )
    result, report = load(server, "--players", 3, "--seconds", 2, "--bot", file)
    assert (result.returncode, report["refusals"]) == (0, {"friendly": report["commands"]})
    assert report["commands"] > 0 and "noise" in result.stderr

    result, report = load(server, "--players", 3, "--bot", f"{file}:faulty")
    assert (result.returncode, [*report["error_kinds"]]) == (
        1,
        ["the behaviour raised ZeroDivisionError"],
    )
    assert result.stderr.count("ZeroDivisionError: division") == 1


def test_a_generator_that_fills_its_core_says_so(server, tmp_path):
    file = tmp_path / "greedy.py"
    file.write_text("import time\nasync def play(bot):\n    time.sleep(0.3)\n")
    result, report = load(server, "--players", 2, "--seconds", 2, "--bot", file)
    (warning,) = report["warnings"]
    assert "the load generator" in warning and warning in result.stderr
    calm = {"players": 1, "generator_cpu": 0.5, "generator_lag_p99_ms": 2}
    assert find_warnings(calm | {"commands": 1}) == []
    assert "no command was answered" in find_warnings(calm | {"commands": 0})[0]


def test_a_ramp_whose_server_dies_fails(tmp_path):
    with serving_process(GLADE) as server:
        options = "--ramp", "--step", 2, "--seconds", 0.5, "--report", tmp_path / "load.html"
        with spawn_teem(["load", server.url, *options, *LENIENT, "--json"]) as ramp:
            assert any("held" in line for line in ramp.stderr)
            server.kill()
            report = json.loads(ramp.communicate(timeout=30)[0])
    assert (
        ramp.returncode == 1 and report["capacity"] > 0 and "dropped: lost" in report["error_kinds"]
    )


def test_a_second_interrupt_ends_a_behaviour_that_never_waits(server, tmp_path):
    file = tmp_path / "spin.py"
    file.write_text(
        "async def play(bot):\n    print('spinning', flush=True)\n    while True: pass\n"
    )
    with spawn_teem(["load", server.url, "--players", 1, "--bot", file]) as stuck:
        for word in ("spinning", "again"):
            assert any(word in line for line in stuck.stderr)
            stuck.send_signal(signal.SIGINT)
        assert stuck.wait(30) == 130


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--step", 5), "need --ramp"),
        (("--bot", "absent.py"), "there is no file"),
        (("--bot", f"{ROOT / 'examples' / 'hunter.py'}:nothing"), "nothing(bot)"),
        (("--report", "load.pdf"), "should end in .html"),
    ],
)
def test_wrong_options_are_refused_before_anyone_joins(server, options, message):
    result = teem("load", server.url, *options)
    assert result.returncode == 2
    assert message in " ".join(result.stderr.replace("│", " ").split())
