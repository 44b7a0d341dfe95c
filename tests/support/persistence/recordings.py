"""Making recordings of the world `keep`, and altering them."""

import io

from server.replay.file_format import MAGIC, RecordFramer, read_recording
from server.replay.playback import Playback
from server.replay.recorder import Recorder
from server.sim.data.inputs import GmSpawn
from tests.support.persistence.manual_server import WORLD, ManualServer, world

RELOAD = "damage: 2, cooldown: 0.5", "damage: 1, cooldown: 0.5"


class RecordingServer(ManualServer):
    """A server that records, and keeps the state hashes of some ticks to compare with."""

    def __init__(self, file, max_bytes=10**8, templates=None):
        self.recorder, self.hashes = Recorder(file, max_bytes), {}
        super().__init__(":memory:", templates, recorder=self.recorder)
        self.recorder.begin(self.realm)

    def tick(self, ticks=1):
        for _ in range(ticks):
            super().tick()
            if self.zone.tick % 10 in (0, 1):
                self.hashes[self.zone.tick] = self.realm.state_hash()

    async def finish(self):
        self.recorder.finish(self.realm)
        self.recorder.close()
        await self.crash()


async def record_session(file, with_reload=True):
    """Record 700 ticks, which gives a keyframe at 30 s, and return the state hashes by tick.

    The fight begins after tick 100.
    """
    run = RecordingServer(file)
    for name in ("ann", "bob"):
        await run.join(name)
    run.do("ann", "train", words="Dame")
    run.do("ann", "equip", item="sabre")
    run.do("bob", "give", target=run.id("ann"), item="coin", count=3)
    run.do("bob", "drop", item="sabre")
    run.leave("ann")
    await run.join("ann")
    run.server.hosts[0].add_input(GmSpawn(0, "pedlar", 2, 10, 15))
    run.tick(100 - run.zone.tick)
    run.do("ann", "attack", target=run.id("wolf"))
    run.tick(650 - run.zone.tick)
    if with_reload:
        run.server.reload(world(RELOAD))
        run.hashes[650] = run.realm.state_hash()
    run.leave("bob")
    run.tick(49)
    await run.finish()
    return run.hashes


def open_recording(data, scripts=WORLD):
    return Playback(read_recording(io.BytesIO(data)), scripts)


def play_to_end(playback):
    for _ in playback.play(playback.last_tick):
        pass
    return playback


def read_records(data):
    recording = read_recording(io.BytesIO(data))
    return [[each.record_type, each.tick, recording.read(each)] for each in recording.records]


def encode_records(records):
    framer = RecordFramer()
    return MAGIC + b"".join(framer.framed(*each) for each in records)
