"""The Godot addon, its demo and its manual, on real servers. The scripts do the playing."""

import asyncio
import shutil
from contextlib import ExitStack, asynccontextmanager, suppress

import pytest

from harness import conformance
from harness.cluster import WORLD as RING
from harness.ports import free_port
from harness.processes import serving_process
from tests.support.docs import examples
from tests.support.paths import ROOT
from tests.support.servers import serving

EXEMPT = "--exempt", "127.0.0.1"


@pytest.fixture
def ring(tmp_path):
    (tmp_path / "world.yaml").write_text(RING)
    return tmp_path


@pytest.fixture
def meadow():
    with serving_process(ROOT / "maps/meadow") as server:
        yield server


@asynccontextmanager
async def relay(port):
    """Yield the address of a relay to a port, and a function that cuts its connections.

    The cut comes in place of an answer, so a command has taken effect unknown to its sender.
    """
    writers, doomed = [], set()

    async def copy(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                if writer in doomed and b"accepted" in data:
                    break
                writer.write(data)
        writer.close()

    async def accept(reader, writer):
        writers.append(writer)
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        except OSError:
            writer.close()
        else:
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    async def cut():
        doomed.update(writers)

    async with await asyncio.start_server(accept, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws", cut


async def test_two_players_talk_trade_fight_and_finish_a_quest(godot, tmp_path):
    shutil.copy(conformance.WORLD, tmp_path / "world.yaml")
    with serving_process(tmp_path, *EXEMPT) as server:
        seen = await godot("online.play", server.url)
    own = seen.pop("vars")
    assert (own["title"], own["laps"], own["slain"]) == ("\ufeffZoë", [1.5], {"rat": 1})
    assert seen.pop("who") == {
        "total": 1,
        "players": [{"id": seen.pop("bo"), "name": "bo", "zone": "yard"}],
    }
    assert (seen.pop("quest_changed")["quest"], seen.pop("quest_giver")["awaits"]) == (
        "rats",
        ["rats"],
    )
    assert seen == {
        "lapped": {"laps": [1.5]},
        "page": "That is all.",
        "heard": [["ada", "say", "Grüße 🐀"], ["ada", "whisper", "psst"]],
        "party": ["ada", "bo"],
        "coins": 14,
        "worn": "sabre",
        "hit": ["rat", True, "shoot", False, 0],
        "was_hurt": True,
        "died": 0,
        "refusals": ["no_item", "bad_arguments", "bad_arguments", "unknown_command"],
        "desyncs": 0,
        "after": "not_joined",
    }


async def test_a_desync_is_noticed_and_mended(godot, ring):
    with serving_process(ring) as server:
        assert await godot("online.mend_a_desync", server.url) == [True, True]


async def test_a_files_address_is_beside_the_websockets(godot, ring):
    with serving_process(ring) as server:
        assert await godot("online.fetch_a_file", server.url) == 200


async def test_a_reloaded_map_is_taken_up(godot, ring):
    async def widen():
        (ring / "world.yaml").write_text(RING.replace("[16, 8]", "[24, 8]"))

    with serving_process(ring, "--watch") as server:
        result = await godot("online.follow_a_reload", server.url, widen=widen)
    assert result == [[0, 0, 24, 8], 0, 0]


async def test_sessions_resume_after_a_cut_and_an_account_after_a_restart(godot, ring):
    port = free_port()
    arguments = ring, *EXEMPT, "--port", port, "--db", ring / "game.db"
    with ExitStack() as servers:
        first = servers.enter_context(serving_process(*arguments))

        async def restart():
            first.terminate()
            await asyncio.to_thread(first.wait)
            servers.enter_context(serving_process(*arguments))

        async with relay(port) as (url, cut):
            result = await godot("online.resume", url, cut=cut, restart=restart)
    counted = result.pop("counted")
    assert result == {
        "tallies": [counted, counted],
        "logins": [1, 1],
        "reasons": ["lost", "stopping"],
        "guest": "stopping",
        "restarted": counted + 1,
    }


ARRIVED = {"missed": 0, "desyncs": 0, "logins": 1, "is_tracked": True}


async def test_portals_are_crossed(godot, ring):
    with serving_process(ring) as server:
        assert await godot("online.travel", server.url) == ARRIVED | {"urls": [server.url] * 3}


async def test_a_clusters_redirects_are_followed_with_each_command_done_once(godot, cluster):
    yard, cave = await cluster.start("yard"), await cluster.start("cave", "attic")
    result = await godot("online.travel", cave.url)
    assert result == ARRIVED | {"urls": [yard.url, cave.url, yard.url]}
    assert cluster.faults_logged() == []


async def test_an_account_from_signing_up_to_deletion(godot, ring):
    with serving_process(ring, *EXEMPT) as server:
        result = await godot("online.keep_accounts", server.url)
    assert [each["name"] for each in result.pop("characters")] == ["ada", "Adele"]
    assert result == {
        "signed_up": [True, 1, True],
        "old_password": "wrong_password",
        "ended": ["taken_over"],
        "played": "Adele",
        "deleted": "no_account",
    }


async def test_a_failed_join_says_why_and_can_be_tried_again(godot, ring):
    with serving_process(ring, *EXEMPT) as server:
        reasons = await godot("online.fail_to_join", server.url)
    before_hello = ["not_in_tree", "bad_url", "unreachable"]
    assert reasons == [*before_hello, "bad_name", "malformed", "", "already_joined"]


async def test_steering_is_predicted_on_a_map_that_comes_in_parts(godot):
    circles = [{"circle": [2 + 2 * x, 10 + 2 * y, 0.3]} for x in range(40) for y in range(12)]
    zone = {"map": {"size": [1000, 40], "obstacles": circles}, "routing": {"method": "astar"}}
    async with serving(wolves=[], zone=zone | {"entry": [2, 2]}) as server:
        assert len(server.hosts[0].zone_info.map_message) > 65_535
        result = await godot("online.steer", server.url)
    assert result == {"y": pytest.approx(2.4, abs=0.02), "map": 481}


async def test_a_stock_websocket_peer_joins_the_meadow_and_learns_why_it_is_dropped(godot, meadow):
    names = await godot("online.use_a_stock_peer", meadow.url)
    assert (names[:2], names[-1]) == (["welcome", "map"], "closed")
    assert {"view", "accepted"} <= set(names)


async def test_the_demo_is_played_with_keys_and_clicks(godot, meadow):
    result = await godot("play_demo.play", meadow.url)
    assert result["buttons"] == result["choices"] != []
    assert result["log"].endswith("hint: Run 2")
    assert "ada in meadow: " in result["status"]


async def test_the_manuals_example(godot, project, meadow, capsys):
    example = examples("docs/reference/godot.md", "gdscript")[0]
    (project / "example.gd").write_text(example.replace("ws://127.0.0.1:8765/ws", meadow.url))
    await godot("play_demo.run_example", "-")
    assert {"ada: Hello", "no_item"} <= {*map(str.strip, capsys.readouterr().out.splitlines())}
