"""What can be reached without the token, and without --dev."""

import asyncio
import json
import os
import re
from contextlib import AsyncExitStack
from unittest.mock import Mock, call

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.processes import fetch, serving_process, teem
from server.common.settings import ServerSettings
from server.inspector import endpoint
from server.net.admission import Admission
from server.web.static_files import page_files
from teem.cli.support.links import print_links
from tests.support.net.clients import TOKEN, RawClient, eventually, serving
from tests.support.net.inspector import EVERYWHERE, RequestFailed, inspecting, socket_to
from tests.support.paths import GLADE

pytestmark = pytest.mark.slow

LOOK = ["look", 1, {"zone": "", "box": EVERYWHERE}]
CONTROLS = {
    "pace": {"paused": True},
    "step": {},
    "seek": {"tick": 0},
    "set_break": {"mob": "wolf", "state": "fight", "on": True},
    "spawn": {"zone": "", "name": "wolf", "x": 5, "y": 5},
    "move": {"zone": "", "key": 2, "x": 5, "y": 5},
}


async def all_heard(port, *messages):
    async with socket_to(port) as socket:
        for each in messages:
            await socket.send(json.dumps(each))
        heard = [json.loads(await socket.recv())]
        await socket.wait_closed()
    return heard


@pytest.mark.parametrize(
    "first",
    [LOOK, ["pace", 1, {"paused": True}], ["hello", {}]]
    + [["hello", {"token": each}] for each in ("", TOKEN[:-1], None, [TOKEN], True)],
)
@pytest.mark.parametrize("token", [TOKEN, None])
async def test_without_the_token_nothing_is_revealed_or_done(first, token):
    async with serving(admin_token=token, is_dev_mode=True) as server:
        assert [each[:2] for each in await all_heard(server.port, first)] == [
            ["closed", "bad_token"]
        ]
        assert not server.tick_loop.is_paused


async def test_a_player_cannot_give_an_inspectors_requests():
    async with serving(admin_token=TOKEN, is_dev_mode=True) as server:
        player = await RawClient.join(server, "ada", token=TOKEN)
        for sequence, name in enumerate([*CONTROLS, "look"]):
            answer = await player.ask(name, sequence, CONTROLS.get(name, {}))
            assert answer[2] == "unknown_command"
        await player.close()


async def test_without_dev_the_inspector_is_read_only():
    async with serving(admin_token=TOKEN) as server, inspecting(server.port) as inspector:
        assert inspector.about == {"canPace": False, "allowsGmCommands": False}
        for name, arguments in CONTROLS.items():
            with pytest.raises(RequestFailed, match="--dev"):
                await inspector.ask(name, **arguments)
        frame = await inspector.look()
        assert (frame["mobs"], frame["paused"], frame["breaks"]) == (1, False, [])


async def test_a_silent_connection_is_closed_and_connections_are_limited(monkeypatch):
    monkeypatch.setattr(endpoint, "HELLO_SECONDS", 1)
    async with serving(admin_token=TOKEN) as server, AsyncExitStack() as others:
        assert (await all_heard(server.port))[0][1] == "no_hello"
        monkeypatch.undo()
        for _ in range(endpoint.MAX_INSPECTORS):
            last = await others.enter_async_context(inspecting(server.port))
        assert (await all_heard(server.port, ["hello", {"token": TOKEN}]))[0][1] == "full"
        await last.socket.close()
        await eventually(lambda: server.inspector_source.client_count < endpoint.MAX_INSPECTORS)
        async with inspecting(server.port) as inspector:
            assert (await inspector.look())["mobs"] == 1


@pytest.mark.usefixtures("frozen_rate_limits")
def test_guesses_at_the_token_are_throttled():
    admission = Admission(ServerSettings(admin_token=TOKEN, exempt=()))
    peer = admission.on_connect("127.0.0.1")
    assert all(admission.check_admin_token(peer, TOKEN) for _ in range(50))
    assert not any(admission.check_admin_token(peer, str(guess)) for guess in range(50))
    assert not admission.check_admin_token(peer, TOKEN)


async def test_any_arguments_get_an_answer_and_never_an_exception():
    numbers = st.integers(-(2**63), 2**63) | st.integers(-2, 3) | st.floats()
    values = numbers | st.booleans() | st.sampled_from(["wolf", "fight", "", "sight graph", None])
    values |= st.lists(numbers, min_size=4, max_size=4)
    usual = CONTROLS | {
        "look": LOOK[2] | {"picked": 2, "overlays": "influence rooms sight"},
        "diagram": {"zone": "", "kind": 1},
        "find": {"zone": "", "who": "wolf", "after": None},
        "costs": {"since": 0},
        "zone": {"zone": ""},
    }
    requests = []

    @given(st.data())
    def gather(data):
        for name, arguments in usual.items():
            key = data.draw(st.sampled_from([*arguments, "other"]))
            requests.append((name, arguments | {key: data.draw(values)}))

    gather()
    async with (
        serving(admin_token=TOKEN, is_dev_mode=True) as server,
        inspecting(server.port) as inspector,
    ):
        failures = []
        for name, arguments in requests[::3]:
            try:
                await inspector.ask(name, **arguments)
            except RequestFailed as failure:
                failures.append(str(failure))
    assert failures and not [each for each in failures if "the server failed" in each]


async def test_each_file_has_the_policy_and_no_other_file_is_served():
    async with serving() as server:
        for path in page_files():
            status, headers, _ = await asyncio.to_thread(fetch, server.port, path)
            assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
        for path in ("/page/../files.py", "/page/%2e%2e/routes.py", "/page/", "/page//etc/passwd"):
            assert (await asyncio.to_thread(fetch, server.port, path))[0] == 404


def test_links_are_written_with_their_newlines_so_that_no_log_line_joins_one(monkeypatch):
    monkeypatch.setattr("sys.stdout", out := Mock())
    print_links("Play at a", "Inspect at b")
    assert out.mock_calls == [call.write("Play at a\nInspect at b\n"), call.flush()]


def test_on_loopback_the_link_has_a_token_made_for_that_run():
    tokens = []
    for _ in range(2):
        with serving_process(GLADE) as server:
            play, inspect = server.stdout.readline(), server.stdout.readline()
            assert play.split()[-1] == f"http://127.0.0.1:{server.port}/"
            tokens.append(re.search(r"/inspect#token=(\S{24})$", inspect)[1])
            env = os.environ | {"TEEM_ADMIN_TOKEN": tokens[-1], "TEEM_URL": server.url}
            assert teem("admin", "who", env=env).returncode == 0
            server.terminate()
            assert tokens[-1] not in server.log_text + server.stderr.read()
    assert tokens[0] != tokens[1]


def test_the_operators_own_token_is_not_written_to_a_pipe():
    with serving_process("--admin-token", TOKEN) as server:
        lines = [server.stdout.readline() for _ in range(2)]
    assert lines[1].endswith("/inspect\n")
