"""What went wrong in a server is in its recording."""

import json

import pytest

from server.replay.file_format import RecordType
from server.sim.data.inputs import GmSpawn, Leave
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone import instance as stepping
from teem.cli.runners.replay import replay_file
from tests.support.persistence.manual_server import WORLD
from tests.support.persistence.recordings import (
    RecordingServer,
    open_recording,
    play_to_end,
    read_records,
)
from tests.support.sandbox import write

SCRIPT = """
import os
from teem import action, condition, game

def dawdle(mob=None):
    while os.environ.get("STUCK") and (mob is None or mob.random(0, 1) + len(mob.allies) > -1):
        pass

@action
def tally(mob):
    mob.vars["n"] += mob.random(0, 1)
    if mob.x > 30:
        dawdle(mob)

@condition
def keen(mob):
    dawdle(mob)
    return True

@game
class Nim:
    def turn(self, heap): return "a"
    def moves(self, heap): return dawdle() or ([1, 2] if int(heap) > 0 else [])
    def play(self, heap, move): return str(int(heap) - move)
    def score(self, heap, player): return int(heap)
"""
BRAIN = """
vars: {n: 0}
enter: start_timer(t, 0.25, repeat=true)
rules:
  - {event: timer(t), continue: true, do: tally()}
  - {event: timer(t), continue: true, when: "count(mobs, it.keen) > 0", do: n += 1}
  - {when: idle, do: 'ponder(Nim, "4"); wait(0.2)'}
"""
SPAWNS = "zones: {field: {spawns: [{mob: wolf, at: [10, 9], count: 3}, {mob: wolf, at: [40, 9]}]}}"


async def test_scripts_that_were_stopped_fail_in_the_replay_at_the_same_calls(
    tmp_path, monkeypatch, caplog
):
    """They would not loop there, so only the recording can tell."""
    monkeypatch.setenv("TEEM_SCRIPT_SECONDS", "0.2")
    folder = write(tmp_path, BRAIN, SPAWNS, SCRIPT)
    run = RecordingServer(file := tmp_path / "stuck.rec", templates=bake_world(check_world(folder)))
    run.tick(25)
    monkeypatch.setenv("STUCK", "1")
    run.tick(45)
    monkeypatch.delenv("STUCK")
    errors = run.realm.total("script_errors")
    run.server.reload(bake_world(check_world(folder)))  # which ends the suspensions
    run.tick(30)
    assert run.realm.total("script_errors") == errors > 0
    await run.finish()
    assert "script.py:" in caplog.text and "stopped here" in caplog.text
    records = read_records(file.read_bytes())
    ticks = [
        tick
        for record_type, _, value in records
        if record_type == RecordType.TICKS
        for tick in value[0]
    ]
    stopped = {each[1] for tick in ticks for inputs in tick.values() for each in inputs}
    assert stopped == {"script.py:tally", "script.py:keen", "script.py:Nim"}
    playback = play_to_end(open_recording(file.read_bytes(), folder))
    assert playback.mismatches == [] and playback.hashes_checked >= 5
    assert playback.state_hash() == run.hashes[100]


async def failed_run(file, error, spoil):
    run = RecordingServer(file)
    await run.join("ann")
    run.tick(26)
    spoil(run)
    with pytest.raises(error):
        run.tick()
    run.recorder.close()
    await run.crash()


def replayed(capsys, file):
    is_well = replay_file(file, None, None, None, str(WORLD), True)
    return is_well, json.loads(capsys.readouterr().out)


async def test_a_tick_that_raises_raises_again_in_the_replay(tmp_path, capsys, caplog):
    file = tmp_path / "crash.rec"
    await failed_run(file, KeyError, lambda run: run.server.hosts[0].add_input(Leave(77)))
    assert "tick 28 has failed: KeyError(77)" in caplog.text
    is_well, result = replayed(capsys, file)
    assert not is_well and (result["last_tick"], result["mismatches"]) == (27, [])
    assert "in apply" in result["failure"].pop("traceback")
    assert result["failure"] == {"tick": 28, "recorded": "KeyError: 77", "raised": "KeyError: 77"}
    assert replay_file(file, 27, "wolf", None, str(WORLD), False)


async def test_a_bug_that_has_been_fixed_plays_through(tmp_path, capsys, monkeypatch):
    def spoil(run):
        run.server.hosts[0].add_input(GmSpawn(0, "pedlar", 2, 10, 15))
        monkeypatch.setattr(stepping, "PHASES", [("brains", lambda tables: 1 / 0)])

    await failed_run(file := tmp_path / "crash.rec", ZeroDivisionError, spoil)
    monkeypatch.undo()
    is_well, result = replayed(capsys, file)
    assert is_well and result["failure"]["raised"] is None
    assert "ZeroDivisionError" in result["failure"]["traceback"]
    inputs, *_ = open_recording(file.read_bytes()).failure.inputs.values()
    assert [type(each) for each in inputs] == [GmSpawn]
