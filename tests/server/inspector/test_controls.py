"""The inspector's controls under --dev: pausing, stepping, breakpoints and GM commands."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import Mock

import pytest
from websockets.frames import Opcode

from server.net import listener
from server.replay.recorder import Recorder
from server.sessions import gateway
from teem import Bot
from tests.support.arena import HUNTER, bake, world_data
from tests.support.net.clients import TIMEOUT_SECONDS, TOKEN, RawClient, admin, eventually, serving
from tests.support.net.inspector import RequestFailed, inspecting, places
from tests.support.persistence.recordings import open_recording, play_to_end


@asynccontextmanager
async def developing(recorder=None, **world):
    settings = {"admin_token": TOKEN, "is_dev_mode": True, "recorder": recorder}
    async with (
        serving(world=bake(world_data(**world)), **settings) as server,
        inspecting(server.port) as inspector,
    ):
        yield server, inspector


async def test_a_pause_holds_commands_and_each_step_is_one_tick():
    async with developing() as (server, inspector), Bot.connect(server.url, "ada") as ada:
        await inspector.ask("pace", paused=True)
        tick, said = (await inspector.look())["tick"], asyncio.create_task(ada.say("Hello"))
        await ada.sync_clock()  # several round trips, by which the server has read the command
        assert (await inspector.look())["tick"] == tick and not said.done()
        await inspector.ask("step", ticks=3)
        await asyncio.wait_for(said, TIMEOUT_SECONDS)
        assert server.tick_loop.is_idle and (await inspector.look())["tick"] == tick + 3
        with pytest.raises(RequestFailed, match="only a recording"):
            await inspector.ask("step", ticks=-1)
        await inspector.ask("pace", paused=False)
        await ada.until(lambda: ada.tick > tick + 10, TIMEOUT_SECONDS)
        assert ada.desyncs == 0


async def test_clients_are_sent_the_time_scale_and_cannot_flood_a_pause(monkeypatch):
    monkeypatch.setattr(gateway, "MAX_COMMANDS_WHILE_PAUSED", 5)
    async with developing() as (server, inspector):
        early = await RawClient.join(server, "ada")
        await inspector.ask("pace", paused=False, speed=0.5)
        late = await RawClient.join(server, "bo")
        assert await early.next("pace") == await late.next("pace") == ["pace", 0.5]
        assert server._pacer.period == pytest.approx(2 / 20)
        await inspector.ask("pace", paused=True)
        assert await early.next("pace") == ["pace", 0]
        for sequence in range(6):
            await early.send("stop", sequence, {})
        assert (await early.next("closed"))[1:] == ["flooding", "more than 5 commands in a pause"]
        await late.close()


async def test_a_pause_may_outlast_the_keepalive(monkeypatch):
    monkeypatch.setattr(listener, "KEEPALIVE_SECONDS", 0.5)
    async with developing() as (server, inspector):
        ada = await RawClient.join(server, "ada")
        await ada.ask("stop", 1, {})
        await inspector.ask("pace", paused=True)
        received = Mock(wraps=ada.socket.process_event)
        monkeypatch.setattr(ada.socket, "process_event", received)
        await eventually(
            lambda: sum(each.args[0].opcode is Opcode.PING for each in received.call_args_list) >= 3
        )
        await inspector.ask("pace", paused=False)
        assert (await ada.ask("stop", 2, {}))[0] == "accepted"
        await ada.close()


async def test_a_paused_server_can_still_be_drained():
    async with developing() as (server, inspector):
        await inspector.ask("pace", paused=True)
        await admin(server, "drain")
        await asyncio.wait_for(server.stopping.wait(), TIMEOUT_SECONDS)
        assert server.registry.is_draining


@pytest.mark.parametrize("state", ["fight", "angry", "startled"])
async def test_a_breakpoint_pauses_at_the_tick_of_entry_even_if_the_mob_leaves_the_state_at_once(
    state,
):
    states = {
        "roam": {"rules": [{"event": "enemy_spotted", "do": "goto(startled)"}]},
        "startled": {"enter": "goto(angry)"},
        "angry": {"states": {"fight": {"rules": [{"do": "attack(target)"}]}}},
    }
    async with developing(brain={"states": states}, zone={"entry": [15, 10]}) as (
        server,
        inspector,
    ):
        await inspector.ask("set_break", mob="wolf", state=state, on=True)
        wolf, ada = await inspector.find("wolf"), await RawClient.join(server, "ada")
        frame = await inspector.look_until(lambda frame: frame["paused"], wolf)
        await ada.close()
    assert frame["hit"] == {
        "zone": "field",
        "key": wolf,
        "tick": frame["tick"],
        "mob": "wolf",
        "state": state,
    }
    assert frame["brain_state"]["transitions"][-1]["time"] == frame["tick"] / 20


async def test_a_breakpoint_for_one_mob_ignores_the_others():
    world = {"brain": HUNTER, "wolves": [(10, 10), (100, 10)], "zone": {"entry": [15, 10]}}
    async with developing(**world) as (server, inspector):
        near, far = sorted(places(frame := await inspector.look()), key=places(frame).get)
        await inspector.ask("set_break", mob="wolf", state="fight", on=True, only=far)
        async with Bot.connect(server.url, "ada") as ada:
            await ada.until(lambda: ada.me.health < 200, TIMEOUT_SECONDS)
            await inspector.ask("move", zone="", key=ada.me.id, x=105, y=10)
            assert (await inspector.look_until(lambda frame: frame["paused"]))["hit"]["key"] == far


async def test_spawning_and_moving_work_in_a_pause_and_are_replayed(tmp_path):
    recorder = Recorder(file := tmp_path / "dev.rec", 10**8)
    async with developing(recorder, walls=[[50, 0, 10, 30]]) as (server, inspector):
        await inspector.ask("pace", paused=True)
        first = await inspector.find("wolf")
        await inspector.ask("spawn", zone="", name="wolf", x=30, y=20)
        await inspector.ask("spawn", zone="", name="pelt", x=40, y=20, is_item=True)
        found = {at: key for key, at in places(await inspector.look()).items()}
        await inspector.ask("move", zone="", key=found[40, 20], x=41, y=21)
        await inspector.ask("move", zone="", key=first, x=51, y=10)  # into the wall
        assert places(await inspector.look()) == {
            first: (49.6, 10),
            found[30, 20]: (30, 20),
            found[40, 20]: (41, 21),
        }
        for key in (first + 1, first + 2**22, 0, -first // 2):
            with pytest.raises(RequestFailed, match="has gone"):
                await inspector.ask("move", zone="", key=key, x=1, y=1)
        with pytest.raises(RequestFailed, match="did you mean 'wolf'"):
            await inspector.ask("spawn", zone="", name="wolv", x=1, y=1)
    playback = play_to_end(open_recording(file.read_bytes(), None))
    assert playback.mismatches == [] and playback.state_hash() == server.realm.state_hash()
