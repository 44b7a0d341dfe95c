"""A real server that stalls logs why, carries on, and stops on a signal."""

import asyncio
import resource
import socket
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from harness.forkserver import ForkedProcess
from harness.processes import metric, serving_process, teem
from server.net import file_limit
from server.net.file_limit import RESERVE
from server.persistence.restore import restore_realm
from server.persistence.store import Store
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.net.clients import eventually
from tests.support.sandbox import write

STUCK = """
from teem import condition

@condition
def stuck(mob):
    while True: pass
"""
CROWD = "zones: {field: {spawns: [{mob: wolf, at: [50, 20], count: 1000, spread: 15}]}}"
# It stands for a bake: one long call that takes no notice of the server.
SLOW = "import sys, time\nprint('busy', file=sys.stderr, flush=True)\ntime.sleep(999)\n"


def read_until(process, words):
    log_text = getattr(process, "log_text", "")
    while words not in log_text:
        line = process.stderr.readline()
        assert line, log_text
        log_text += line
    process.log_text = log_text
    return log_text


async def test_a_crowd_whose_script_loops_is_logged_and_the_server_plays_on(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_SCRIPT_SECONDS", "0.2")
    folder = write(tmp_path, "rules: [{when: stuck, do: wait(1)}]", CROWD, STUCK)
    with serving_process(folder, "--record", file := tmp_path / "stuck.rec") as server:
        read_until(server, "script.py:6: stopped here")
        async with Bot.connect(server.url, "ann") as bot:
            await bot.until(lambda: bot.tick > 25, timeout=30)
        server.terminate()
        assert server.wait(30) == 0
    replay = teem("replay", file, "--scripts", folder)
    assert replay.returncode == 0 and "all match" in replay.stdout


def test_a_scenario_whose_script_loops_fails_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_SCRIPT_SECONDS", "0.2")
    scenario = "scenarios: {s: {actors: {grey: {mob: wolf, at: [9, 9]}}, steps: [{wait: 2}]}}"
    done = teem("test", write(tmp_path, "rules: [{when: stuck, do: wait(1)}]", scenario, STUCK))
    assert done.returncode == 1 and "script.py:6: stopped here" in done.stdout


async def test_sigterm_during_a_reload_saves_and_ends(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_SCRIPT_SECONDS", "999")
    (folder := tmp_path / "world").mkdir()
    write(folder, script="pass")
    with serving_process(folder, "--watch", "--db", db := tmp_path / "game.db") as server:
        read_until(server, "watching")
        async with Bot.connect(server.url, "ann", password="a good password"):
            (folder / "script.py").write_text(SLOW)
            await asyncio.to_thread(read_until, server, "busy")
            server.terminate()
            assert await asyncio.to_thread(server.wait, 30) == 0
        log_text = read_until(server, "stopped at tick")
    assert "the server is stopping" in log_text
    templates = bake_world(check_world(write(folder, script="pass")))
    with closing(Store(str(db))) as store:
        assert (
            f"stopped at tick {restore_realm(store, templates, 1, False).realm.tick}\n" in log_text
        )


def test_sigterm_during_the_start_ends_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_SCRIPT_SECONDS", "999")
    with ForkedProcess(
        ["serve", write(tmp_path, script=SLOW), "--port", 0, "--db", ":memory:"]
    ) as server:
        read_until(server, "busy")
        server.terminate()
        assert server.wait(30) == 0
        read_until(server, "stopped while starting")


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
async def test_running_out_of_descriptors_is_logged_and_passes(tmp_path):
    with serving_process(write(tmp_path), "--dev") as server, ExitStack() as sockets:
        async with Bot.connect(server.url, "ann") as bot:
            _, hard = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
            resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (RESERVE + 40, hard))
            for _ in range(40):
                sockets.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            log_text = await asyncio.to_thread(read_until, server, "connections were turned away")
            assert f"The limit is {RESERVE + 40}; raise it with `ulimit -n " in log_text
            sockets.close()
            await bot.say("still here")
        await eventually(lambda: psutil.Process(server.pid).num_fds() <= 40 - 2)  # for two clients
        async with Bot.connect(server.url, "bob"):
            assert metric(server.port, "teem_storage_healthy") == 1


async def test_a_shortage_that_no_connection_caused_is_logged_too(monkeypatch, caplog):
    monkeypatch.setattr(file_limit, "PROBE_SECONDS", 0)
    monkeypatch.setattr(file_limit, "QUIET_SECONDS", 0)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)

    async def logged(event):
        while event not in [getattr(each, "event", None) for each in caplog.records]:  # noqa: ASYNC110
            await asyncio.sleep(0)

    with caplog.at_level("INFO", "teem"):
        watching = asyncio.create_task(file_limit.FileLimitGuard(1000).monitor())
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
        try:
            await logged("out_of_files")
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        await logged("files_free")
        watching.cancel()
    assert "too few open files" in caplog.messages[0] and "LimitNOFILE=2048" in caplog.messages[1]
