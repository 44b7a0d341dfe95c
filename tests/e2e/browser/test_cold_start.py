"""A server that has to compile before it can serve."""

import asyncio
import os
import re
import shutil
import signal

import psutil
import pytest
from playwright.async_api import expect

from ai.actions.dispatch import ACTIONS
from harness.cluster import eventually
from harness.processes import fetch, serving_process, spawn_teem
from teem import Bot, Refused
from tests.support.net.browser import button
from tests.support.sandbox import write
from world.jit.code_cache import cache_folder
from world.jit.fingerprints import bitcode_name, machine_code_name

USED, UNUSED = ACTIONS["wander"].run, ACTIONS["outwit"].run


@pytest.fixture
def cache(tmp_path):
    """A cache that lacks one word that the meadow uses, and one that it does not."""
    folder = shutil.copytree(cache_folder(), tmp_path / "cache" / "kernels")
    for kernel in USED, UNUSED:
        for name in machine_code_name(kernel), bitcode_name(kernel):
            (folder / name).unlink(missing_ok=True)
    return folder


@pytest.fixture
def server(cache):
    """A server whose compiler is held still, and with `workers`, which SIGCONT lets go on."""
    env = {**os.environ, "TEEM_CACHE_DIR": str(cache.parent)}
    with spawn_teem(["serve", "meadow", "--port", 0, "--db", ":memory:"], env=env) as process:
        process.workers = []
        try:
            process.port = int(re.search(r"starting at .*:(\d+)/", process.stderr.readline())[1])
            while not (workers := psutil.Process(process.pid).children()):
                assert process.poll() is None
            process.workers = workers
            for each in workers:
                each.suspend()
            yield process
        finally:
            process.kill()
            resume(process)


def resume(server):
    for each in server.workers:
        if each.is_running():
            each.resume()


async def test_the_page_says_starting_and_then_goes_on_to_the_game(server, cache, visit):
    url = f"ws://127.0.0.1:{server.port}/ws"
    assert [fetch(server.port, path)[0] for path in ("/livez", "/healthz")] == [200, 503]
    with pytest.raises(Refused, match="starting"):
        async with Bot.connect(url, "ada"):
            pass
    page = await visit(f"http://127.0.0.1:{server.port}/")
    await expect(page.get_by_role("heading")).to_have_text("Starting")
    assert not (cache / machine_code_name(UNUSED)).exists()

    resume(server)
    await expect(button(page, "Play")).to_be_visible(timeout=120_000)
    async with Bot.connect(url, "ada") as bot:
        await bot.say("hello")
    await eventually((cache / machine_code_name(UNUSED)).exists, 200)
    page.errors[:] = [each for each in page.errors if "status of 503" not in each]
    server.terminate()
    log_text = (await asyncio.to_thread(server.communicate))[1]
    assert server.returncode == 0 and "waiting for" not in log_text


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
async def test_a_server_that_is_stopped_meanwhile_leaves_no_worker_behind(server, number):
    server.send_signal(number)
    resume(server)
    await asyncio.to_thread(server.communicate)  # which waits for all that share its pipes
    assert server.returncode == (0 if number == signal.SIGTERM else -number)


def test_an_edit_that_needs_code_which_cannot_be_compiled_is_refused(cache, tmp_path):
    (world := tmp_path / "world").mkdir()
    write(world, "rules: [{do: wait(1)}]")
    env = {**os.environ, "TEEM_CACHE_DIR": str(cache.parent), "TEEM_COMPILE_JOBS": "none"}
    with serving_process("--watch", world, start=spawn_teem, env=env) as server:
        lines = iter(server.stderr.readline, "")
        assert "TEEM_COMPILE_JOBS" in server.log_text or any("COMPILE_JOBS" in e for e in lines)
        write(world, "rules: [{do: wander(5)}]")
        assert any("not reloaded" in each for each in lines) and "cannot compile" in next(lines)
        assert fetch(server.port, "/healthz")[0] == 200
