"""Playing, seeking and comparing recordings, including damaged and untrusted ones."""

import io
import json
import os
import random
import subprocess
import sys

import pytest

from server.app.game_server import GameServer
from server.common.settings import ServerSettings
from server.replay.file_format import MAGIC, RecordingError, RecordType, read_recording
from server.replay.recorder import Recorder
from server.sim.realm import Realm
from teem import Bot
from teem.cli.runners.replay import replay_file
from tests.support.persistence.manual_server import WORLD, world, write_world
from tests.support.persistence.recordings import (
    RecordingServer,
    encode_records,
    open_recording,
    play_to_end,
    read_records,
)

pytestmark = pytest.mark.slow

FRAME_BYTES = 33


def replay(capsys, file, tick=None, mob=None, edited=None, scripts=WORLD):
    is_well = replay_file(file, tick, mob, edited and str(edited), scripts and str(scripts), True)
    return is_well, json.loads(capsys.readouterr().out)


def test_every_hash_is_reproduced_across_joins_leaves_spawns_and_a_reload(visit):
    playback = open_recording(visit.data)
    noted = (playback.tick for _ in playback.play(700) if playback.tick in visit.hashes)
    assert {tick: playback.state_hash() for tick in noted} == visit.hashes
    assert playback.mismatches == [] and playback.hashes_checked >= 35
    assert playback.zones[0].tables.counters.mobs >= 3 and playback.is_same_engine


def test_playback_seeks_forwards_and_back(visit):
    playback = open_recording(visit.data)
    for tick in (700, 1, 600, 651, 650, 641, 20, 21, 601):
        playback.seek(tick)
        assert (playback.tick, playback.state_hash()) == (tick, visit.hashes[tick])
    with pytest.raises(RecordingError, match="from 0 to 700, not 701"):
        playback.seek(701)


def test_playback_explains_a_mob_at_a_tick(visit, capsys):
    for tick, state in ((90, "roam"), (220, "fight"), (660, "fight")):
        is_well, result = replay(capsys, visit.file, tick, "wolf")
        assert is_well and result["explanation"]["state"] == state
    with pytest.raises(SystemExit, match=r"at tick 90: .*did you mean 'wolf'"):
        replay(capsys, visit.file, 90, "wolv")


def test_an_altered_command_shows_in_the_hashes(visit, tmp_path, capsys):
    records = read_records(visit.data)
    orders = [
        step_input
        for tick in records[3][2][0]
        for inputs in tick.values()
        for step_input in inputs
        if step_input[0] == "order"
    ]
    next(each for each in orders if each[3] == "give")[4]["count"] = 4
    (file := tmp_path / "altered.rec").write_bytes(encode_records(records))
    is_well, result = replay(capsys, file)
    assert not is_well and result["mismatches"][0] == 20
    assert result["state_hash"] == visit.hashes[700]  # by way of the keyframe


def test_a_cut_or_damaged_file_keeps_just_the_records_before_that(visit):
    whole, chance = read_recording(io.BytesIO(visit.data)).records, random.Random(1)
    edges = [each.offset + step for each in whole for step in (-FRAME_BYTES, -20, 0, 1)]
    for offset in edges + chance.sample(range(len(visit.data)), 100):
        kept = [each for each in whole if each.offset + each.length <= offset]
        flipped = bytearray(visit.data)
        flipped[offset] ^= 1 << chance.randrange(8)
        is_seal = any(each.offset - 16 <= offset < each.offset for each in whole)
        for data in [visit.data[:offset]] + [flipped] * (not is_seal):
            if len(kept) < 3:
                with pytest.raises(RecordingError, match=r"nothing to play|not a Teem"):
                    read_recording(io.BytesIO(data))
            else:
                found = read_recording(io.BytesIO(data))
                assert found.records == kept
                assert found.is_cut == (len(data) > kept[-1].offset + kept[-1].length)


def test_a_cut_file_plays_up_to_the_cut_and_says_so(visit, tmp_path, capsys):
    whole = read_recording(io.BytesIO(visit.data)).records
    reload = max(
        index for index, each in enumerate(whole) if each.record_type == RecordType.CONTENT
    )
    for index in (4, reload + 1, len(whole) - 1):
        (file := tmp_path / "cut.rec").write_bytes(visit.data[: whole[index].offset + 5])
        is_well, result = replay(capsys, file)
        assert is_well and result["truncated"] and "cut short" in result["notes"][0]
        assert result["state_hash"] == visit.hashes[whole[index - 1].tick]


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize("value", [None, [[[1]], {}], b"\x93"])
def test_a_record_of_nonsense_gets_a_plain_error(visit, tmp_path, capsys, index, value):
    records = read_records(visit.data)
    records[index][2] = value
    (file := tmp_path / "odd.rec").write_bytes(encode_records(records))
    with pytest.raises(SystemExit, match="is damaged"):
        replay(capsys, file)


async def test_two_files_stay_within_the_bound_and_each_plays_alone(visit, tmp_path):
    opening = read_recording(io.BytesIO(visit.data)).records[3].offset
    run, files = (
        RecordingServer(tmp_path / "a.rec", 6 * opening),
        [tmp_path / "a.rec.1", tmp_path / "a.rec"],
    )
    await run.join("ann")
    chance = random.Random(1)
    for _ in range(400):
        for _ in range(5):
            run.send("ann", "move_to", x=10 * chance.random(), y=10 * chance.random())
        run.tick()
        run.recorder._thread.submit(int).result()  # as if the ticks took their time
        assert sum(each.stat().st_size for each in tmp_path.iterdir()) <= 6 * opening
    await run.finish()
    older, newer = (play_to_end(open_recording(each.read_bytes())) for each in files)
    assert 0 < older.first_tick < older.last_tick == newer.first_tick <= newer.last_tick == 401
    for each in (older, newer):
        assert each.mismatches == [] and each.state_hash() == run.hashes[each.last_tick]


async def test_play_goes_on_when_the_bound_is_too_small(tmp_path, caplog):
    run = RecordingServer(tmp_path / "a.rec", 1000)
    run.tick(40)
    await run.finish()
    assert run.recorder.has_failed and "needs at least" in caplog.text
    assert (tmp_path / "a.rec").stat().st_size <= 500


@pytest.mark.parametrize("name", ["a.rec", "a.rec.1"])
def test_a_file_that_is_no_recording_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(RecordingError, match="is not a recording"):
        Recorder(tmp_path / "a.rec", 10**6)
    assert (tmp_path / name).read_text() == "precious"


async def test_no_password_token_or_address_is_recorded(tmp_path):
    file, settings = tmp_path / "a.rec", ServerSettings(admin_token="the operator's own")
    server = GameServer(Realm(world(), 1), None, settings, Recorder(file, 10**8))
    async with (
        server.running("127.0.0.1", 0) as port,
        Bot.connect(f"ws://127.0.0.1:{port}/ws", "ann", "open sesame") as ann,
    ):
        await ann.say("good morning")
    records = read_records(file.read_bytes())
    text = repr(records)
    assert "good morning" in text and "'ann'" in text
    for secret in ("open sesame", "argon2", ann.welcome["resume"], "operator's own", "127.0.0.1"):
        assert secret not in text
    playback = play_to_end(open_recording(file.read_bytes()))
    assert playback.mismatches == [] and playback.state_hash() == server.realm.state_hash()


async def test_scripts_run_only_from_a_named_folder(tmp_path, capsys):
    def marking(name):
        return "@action", f"open({str(tmp_path / name)!r}, 'w').close()\n@action"

    run = RecordingServer(file := tmp_path / "a.rec", templates=world(marking("recorded")))
    await run.join("ann")
    run.do("ann", "attack", target=run.id("wolf"))
    run.tick(120)
    await run.finish()
    (tmp_path / "recorded").unlink()
    _, result = replay(capsys, file, scripts=None)
    assert result["mismatches"] and "--scripts" in result["notes"][0]
    is_well, result = replay(capsys, file, scripts=write_world(tmp_path / "mine", marking("named")))
    assert is_well and result["notes"] == []
    assert (tmp_path / "named").exists() and not (tmp_path / "recorded").exists()


def test_sealed_records_in_another_order_are_untrusted(visit):
    records = read_recording(io.BytesIO(visit.data)).records
    parts = [visit.data[each.offset - FRAME_BYTES : each.offset + each.length] for each in records]
    assert read_recording(io.BytesIO(MAGIC + b"".join(parts[:9]))).is_own
    assert not read_recording(io.BytesIO(MAGIC + b"".join([*parts[:2], parts[-1]]))).is_own


def test_an_untrusted_recording_is_played_with_bounds_checks(visit, tmp_path):
    data = bytearray(visit.data)
    data[read_recording(io.BytesIO(data)).records[2].offset - 1] ^= 1
    (file := tmp_path / "theirs.rec").write_bytes(data)
    program = (
        "import atexit, runpy, sys\n"
        "atexit.register(lambda: print(int(sys.modules['world.jit.target'].CHECKS_BOUNDS)))\n"
        "runpy.run_module('teem', run_name='__main__')"
    )
    unchecked = {name: each for name, each in os.environ.items() if name != "TEEM_CHECK_BOUNDS"}
    command = [sys.executable, "-c", program, "replay", file, "--tick", "30", "--scripts", WORLD]
    done = subprocess.run(command, env=unchecked, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-2:] == [f"state hash {visit.hashes[30]}", "1"]


def test_an_unedited_world_changes_no_decision(plain_visit, capsys):
    for tick in (None, 610):
        _, result = replay(capsys, plain_visit.file, tick, edited=WORLD, scripts=None)
        assert (result["decision"], result["earlier"]) == (None, None)


def test_the_first_decision_that_an_edit_changes_is_found(plain_visit, tmp_path, capsys):
    playback = open_recording(plain_visit.data)
    wolf = next(r for r in range(9) if playback.zones[0].kind_of(r).name == "wolf")
    hurt_at = next(
        playback.tick
        for _ in playback.play(700)
        if playback.zones[0].tables.entities[wolf].health < 270
    )
    coward = "    states:\n", "    states:\n      cowed: {when: health < 270}\n"
    _, result = replay(capsys, plain_visit.file, edited=write_world(tmp_path, coward), scripts=None)
    found = result["decision"]
    assert (found["recorded"]["state"], found["edited"]["state"]) == ("fight", "cowed")
    assert hurt_at <= found["tick"] <= hurt_at + 10 and result["earlier"] is None


def test_an_edit_to_damage_is_named_though_no_decision_changes_at_once(
    plain_visit, tmp_path, capsys
):
    edited = write_world(tmp_path, ("range: 2, damage: 3", "range: 2, damage: 100"))
    _, result = replay(capsys, plain_visit.file, edited=edited, scripts=None)
    assert result["earlier"]["what"] == "its health" and result["earlier"]["tick"] > 100


def test_another_engines_recording_opens_and_says_so(plain_visit, tmp_path, capsys):
    """It is as if that engine had moved a player for a reason of its own."""
    records = read_records(plain_visit.data)
    records[0][2]["engine"] = "another"
    for ticks, _ in (value for record_type, _, value in records if record_type == RecordType.TICKS):
        for inputs in (each for tick in ticks for each in tick.values()):
            inputs[:] = [each for each in inputs if "attack" not in each]
    (file := tmp_path / "other.rec").write_bytes(encode_records(records))
    is_well, result = replay(capsys, file)
    assert is_well and result["mismatches"] and "hashes may differ" in result["notes"][0]
    assert result["state_hash"] == plain_visit.hashes[700]
    _, result = replay(capsys, file, edited=WORLD)
    assert (result["decision"], result["earlier"]) == (None, None)
