"""Recordings and scenarios, in the inspector."""

import gc

import pytest

from server.inspector.sources.replay import ReplaySource
from server.sim.saves.snapshots import state_hash
from server.sim.template.zone_template import bake_zone, check_world
from teem.simulation.recording import KEYFRAME_TICKS, record_scenario
from tests.support.arena import world_data, write_world
from tests.support.net.inspected_worlds import SCENARIO
from tests.support.net.inspector import RequestFailed, inspecting_replay, places
from tests.support.paths import ROOT
from tests.support.persistence.recordings import (
    encode_records,
    open_recording,
    read_records,
    record_session,
)

pytestmark = pytest.mark.slow


@pytest.fixture
async def visit(tmp_path):
    hashes = await record_session(tmp_path / "visit.rec")
    return (tmp_path / "visit.rec").read_bytes(), hashes


async def test_a_replay_seeks_either_way_to_the_recorded_state(visit):
    data, hashes = visit
    async with inspecting_replay(
        ReplaySource(playback := open_recording(data), "visit", 300, [])
    ) as inspector:
        assert inspector.about["span"] == [0, 700] and playback.state_hash() == hashes[300]
        wolf = await inspector.find("wolf")
        for tick, picked in zip((690, 10, 610, 611, 120, 660), (None, wolf) * 3, strict=True):
            await inspector.ask("seek", tick=tick)
            frame = await inspector.look_until(lambda frame: frame["winding"] is None, picked)
            assert (frame["tick"], playback.state_hash()) == (tick, hashes[tick])
        await inspector.ask("step", ticks=-9)
        assert playback.tick == 651
        with pytest.raises(RequestFailed, match="cannot be changed"):
            await inspector.ask("move", zone="", key=wolf, x=1, y=1)


async def test_a_mob_picked_at_a_past_tick_has_the_decisions_that_led_there(visit):
    async with inspecting_replay(
        ReplaySource(open_recording(visit[0]), "visit", 200, [])
    ) as inspector:
        wolf = await inspector.find("wolf")
        brain = (await inspector.look_until(lambda frame: frame["winding"] is None, wolf))[
            "brain_state"
        ]
    expected = open_recording(visit[0]).explain("wolf", 200)
    assert [each["text"] for each in brain["decisions"]] == [e.text for e in expected.decisions]
    assert brain["state"] == "fight" and len(brain["decisions"]) > 2


async def test_a_player_keeps_its_name_before_it_has_joined(visit):
    async with inspecting_replay(
        ReplaySource(open_recording(visit[0]), "visit", 200, [])
    ) as inspector:
        bob = await inspector.find("bob")
        await inspector.look(bob)
        await inspector.ask("seek", tick=0)
        brain = (await inspector.look(bob))["brain_state"]
    assert (brain["name"], brain["summary"]) == ("bob", "it is not in the zone at this moment")


async def test_a_replay_plays_to_a_breakpoint_and_then_to_its_end(visit):
    async with inspecting_replay(
        ReplaySource(open_recording(visit[0]), "visit", 100, [])
    ) as inspector:
        await inspector.ask("set_break", mob="wolf", state="fight", on=True)
        await inspector.ask("pace", paused=False, speed=16)
        hit = (await inspector.look_until(lambda frame: frame["paused"]))["hit"]
        entry = open_recording(visit[0]).explain("wolf", 200).transitions[-1]
        assert (entry.after, entry.time) == ("fight", hit["tick"] / 20)
        await inspector.ask("set_break", mob="wolf", state="fight", on=False)
        await inspector.ask("seek", tick=640)
        await inspector.ask("pace", paused=False)
        assert (await inspector.look_until(lambda frame: frame["paused"]))["tick"] == 700


async def test_a_malformed_record_stops_the_replay_with_a_message(visit):
    records = read_records(visit[0])
    records[5][2][0][0][0] = [["nonsense"]]
    async with inspecting_replay(
        ReplaySource(open_recording(encode_records(records)), "visit", 100, [])
    ) as inspector:
        assert "damaged after tick 40" in (await inspector.look())["failure"]
        await inspector.ask("seek", tick=650)
        frame = await inspector.look()
        assert (frame["tick"], frame["failure"]) == (650, None)


async def test_a_failed_scenario_opens_where_it_failed_and_rewinds(tmp_path):
    compiler = check_world(write_world(tmp_path, world_data(scenarios={"chase": SCENARIO})), False)
    source = record_scenario(bake_zone(compiler, compiler.world.scenarios["chase"]), "chase", 0)
    async with inspecting_replay(source) as inspector:
        about, grey = inspector.about, await inspector.find("grey")
        assert "expected grey.state == retreat within 9 s" in about["notes"][0]
        kinds = (await inspector.ask("zone", zone=""))["kinds"]
        assert about["picked"] == grey and {e["actor"] for e in kinds} == {None, "grey", "hero"}
        assert [tick for tick, _ in about["marks"]] == [0, 1, 621, 622]
        end = await inspector.look_until(lambda frame: frame["winding"] is None, grey)
        assert (end["tick"], end["brain_state"]["name"], end["brain_state"]["state"]) == (
            802,
            "grey",
            "fight",
        )
        await inspector.ask("seek", tick=KEYFRAME_TICKS + 21)
        assert places(await inspector.look(grey)) == {grey: (10, 10), 1: (40, 10)}
        await inspector.ask("step", ticks=1)
        assert ["said", 1, 0, "Here, boy", 0] in (await inspector.look(grey))["news"]


@pytest.mark.parametrize("world", ["meadow", "gallery"])
def test_each_shipped_scenario_ends_in_the_same_state_when_it_is_replayed(world):
    compiler, like = check_world(ROOT / "maps" / world), {}
    for index, (title, zone_def) in enumerate(compiler.world.scenarios.items()):
        if index % 16 == 15:
            gc.collect()  # or the finished zones add up to gigabytes
        like[zone_def.name] = bake_zone(compiler, zone_def, like.get(zone_def.name))
        recording = record_scenario(like[zone_def.name], title, 0)._recording
        recording.seek_keyframe(0)
        for _ in recording.play(recording.last_tick):
            pass
        assert state_hash(recording.zones[0]) == state_hash(recording.zone), title
