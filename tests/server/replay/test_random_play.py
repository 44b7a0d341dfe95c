"""The crowded world, with players who give any command."""

import pytest

from server.replay.comparison import ReplayComparison, compare
from server.replay.recorder import Recorder
from server.sim.realm import Realm
from tests.support.melee import MELEE, MeleeGame, melee
from tests.support.persistence.recordings import open_recording, play_to_end


@pytest.mark.parametrize("seed", [1])
def test_random_play_replays_and_an_unedited_world_changes_nothing(seed, tmp_path):
    game, recorder = MeleeGame(seed), Recorder(tmp_path / "a.rec", 10**8)
    game.play(60)  # so that the first keyframe is of a busy moment
    realm = Realm([melee()], seed, {melee().name: game.host.zone})
    recorder.begin(realm)
    step = game.host.zone.step

    def recorded_step(inputs, lap):
        report = step(inputs, lap)
        recorder.on_tick(realm, {melee().name: inputs})
        return report

    game.host.zone.step = recorded_step
    game.play(120)
    recorder.finish(realm)
    recorder.close()
    playback = play_to_end(open_recording((tmp_path / "a.rec").read_bytes(), MELEE))
    assert playback.mismatches == [] and playback.state_hash() == realm.state_hash()
    assert compare(playback, [melee()], 0) == ReplayComparison()
