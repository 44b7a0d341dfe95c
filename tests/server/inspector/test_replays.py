"""Recordings and scenarios, in the inspector."""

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


@pytest.fixture
async def visit(tmp_path):
    hashes = await record_session(tmp_path / "visit.rec")
    return (tmp_path / "visit.rec").read_bytes(), hashes


async def test_it_winds_either_way_to_the_recorded_state(visit):
    data, hashes = visit
    async with inspecting_replay(
        ReplaySource(playback := open_recording(data), "visit", 300, [])
    ) as glass:
        assert glass.about["span"] == [0, 700] and playback.state_hash() == hashes[300]
        wolf = await glass.find("wolf")
        for tick, picked in zip((690, 10, 610, 611, 120, 660), (None, wolf) * 3, strict=True):
            await glass.ask("seek", tick=tick)
            frame = await glass.look_until(lambda frame: frame["winding"] is None, picked)
            assert (frame["tick"], playback.state_hash()) == (tick, hashes[tick])
        await glass.ask("step", ticks=-9)
        assert playback.tick == 651
        with pytest.raises(RequestFailed, match="cannot be changed"):
            await glass.ask("move", zone=0, key=wolf, x=1, y=1)


async def test_a_mob_picked_at_a_past_moment_has_the_decisions_that_led_there(visit):
    async with inspecting_replay(ReplaySource(open_recording(visit[0]), "visit", 200, [])) as glass:
        wolf = await glass.find("wolf")
        mind = (await glass.look_until(lambda frame: frame["winding"] is None, wolf))["mind"]
    expected = open_recording(visit[0]).explain("wolf", 200)
    assert [each["text"] for each in mind["decisions"]] == [e.text for e in expected.decisions]
    assert mind["state"] == "fight" and len(mind["decisions"]) > 2


async def test_a_player_keeps_its_name_before_it_has_joined(visit):
    async with inspecting_replay(ReplaySource(open_recording(visit[0]), "visit", 200, [])) as glass:
        bob = await glass.find("bob")
        await glass.look(bob)
        await glass.ask("seek", tick=0)
        mind = (await glass.look(bob))["mind"]
    assert (mind["name"], mind["summary"]) == ("bob", "it is not in the zone at this moment")


async def test_it_plays_to_a_break_and_then_to_its_end(visit):
    async with inspecting_replay(ReplaySource(open_recording(visit[0]), "visit", 100, [])) as glass:
        await glass.ask("set_break", mob="wolf", state="fight", on=True)
        await glass.ask("pace", paused=False, speed=16)
        hit = (await glass.look_until(lambda frame: frame["paused"]))["hit"]
        entry = open_recording(visit[0]).explain("wolf", 200).transitions[-1]
        assert (entry.after, entry.time) == ("fight", hit["tick"] / 20)
        await glass.ask("set_break", mob="wolf", state="fight", on=False)
        await glass.ask("seek", tick=640)
        await glass.ask("pace", paused=False)
        assert (await glass.look_until(lambda frame: frame["paused"]))["tick"] == 700


async def test_a_record_that_makes_no_sense_stops_it_with_a_message(visit):
    records = read_records(visit[0])
    records[5][2][0][0][0] = [["nonsense"]]
    async with inspecting_replay(
        ReplaySource(open_recording(encode_records(records)), "visit", 100, [])
    ) as glass:
        assert "damaged after tick 40" in (await glass.look())["failure"]
        await glass.ask("seek", tick=650)
        frame = await glass.look()
        assert (frame["tick"], frame["failure"]) == (650, None)


async def test_a_failed_scenario_opens_where_it_failed_and_winds_back(tmp_path):
    compiler = check_world(write_world(tmp_path, world_data(scenarios={"chase": SCENARIO})), False)
    reel = record_scenario(bake_zone(compiler, compiler.world.scenarios["chase"]), "chase", 0)
    async with inspecting_replay(reel) as glass:
        about, grey = glass.about, await glass.find("grey")
        assert "expected grey.state == retreat within 9 s" in about["notes"][0]
        kinds = (await glass.ask("zone", zone=0))["kinds"]
        assert about["picked"] == grey and {e["actor"] for e in kinds} == {None, "grey", "hero"}
        assert [tick for tick, _ in about["marks"]] == [0, 1, 621, 622]
        end = await glass.look_until(lambda frame: frame["winding"] is None, grey)
        assert (end["tick"], end["mind"]["name"], end["mind"]["state"]) == (802, "grey", "fight")
        await glass.ask("seek", tick=KEYFRAME_TICKS + 21)
        assert places(await glass.look(grey)) == {grey: (10, 10), 1: (40, 10)}
        await glass.ask("step", ticks=1)
        assert ["said", 1, 0, "Here, boy", 0] in (await glass.look(grey))["news"]


@pytest.mark.parametrize("world", ["meadow", "gallery"])
def test_each_shipped_scenario_ends_in_the_same_state_when_it_is_wound_through(world):
    compiler, like = check_world(ROOT / "maps" / world), {}
    for title, zone_def in compiler.world.scenarios.items():
        like[zone_def.name] = bake_zone(compiler, zone_def, like.get(zone_def.name))
        tape = record_scenario(like[zone_def.name], title, 0)._recording
        tape.seek_keyframe(0)
        for _ in tape.play(tape.last_tick):
            pass
        assert state_hash(tape.zones[0]) == state_hash(tape.zone), title
