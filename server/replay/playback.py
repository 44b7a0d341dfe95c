"""Replays a recording, starting from any keyframe."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from ai.explain.reports import Explanation
from server.replay.file_format import FORMAT, RecordEntry, Recording, RecordingError, RecordType
from server.replay.input_codec import decode_input
from server.replay.recorder import engine_id
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport
from server.sim.hot_reload.migration import migrate_zone
from server.sim.queries.entity_lookup import explain_entity, find_entity, handle_at_row
from server.sim.realm import hash_zones
from server.sim.saves.content_archive import unpack_content
from server.sim.saves.snapshots import copy_state, restore_snapshot, snapshot_fingerprint
from server.sim.template.zone_template import ZoneTemplate, bake_world
from server.sim.zone.instance import PhaseTimer, ZoneInstance, untimed

READING = "reading"  # the timed phase before each tick: decoding its inputs and checking a hash
WATCHED_SECONDS = 10  # the least time for which a mob is traced before it is explained


@dataclass
class PlayedTick:
    """One replayed tick, or a hot reload if `inputs` is empty."""

    inputs: list[list[StepInput]] = field(default_factory=list)  # by zone
    reports: list[StepReport] = field(default_factory=list)


@dataclass
class FailedTick:
    """The tick that raised an exception in the server. It follows the last complete tick."""

    tick: int
    inputs: list[list[StepInput]]  # for the zones that began the tick
    error: str
    traceback: str


class Playback:
    def __init__(self, recording: Recording, scripts: Path | None = None) -> None:
        self.recording, self._scripts = recording, scripts
        self.header = dict(recording.read(recording.records[0]))
        if self.header["format"] != FORMAT:
            raise RecordingError(
                f"has format {self.header['format']}; this Teem reads format {FORMAT}"
            )
        self.is_same_engine = self.header["engine"] == engine_id()
        self.first_tick, self.last_tick = recording.records[0].tick, recording.records[-1].tick
        self.zones: list[ZoneInstance] = []
        self.hashes_checked, self.mismatches = 0, list[int]()  # the ticks whose hashes differed
        self._templates = cache(self._bake)
        self._next = 0  # the index of the next record
        self.seek_keyframe(self.first_tick)

    @property
    def tick(self) -> int:
        return self.zones[0].tick

    def state_hash(self) -> str:
        return hash_zones(map(copy_state, self.zones))

    def keyframe_before(self, tick: int) -> int:
        """Return the tick of the last keyframe at or before `tick`, or else of the first
        keyframe."""
        return self.recording.records[self._index_of_keyframe(tick)].tick

    def seek_keyframe(self, tick: int) -> None:
        self._restore(self._index_of_keyframe(tick))

    def seek(self, tick: int) -> None:
        if not self.first_tick <= tick <= self.last_tick:
            raise RecordingError(
                f"has the ticks from {self.first_tick} to {self.last_tick}, not {tick}"
            )
        self.seek_keyframe(tick)
        for _ in self.play(tick):
            pass

    def play(
        self, until: int, lap: PhaseTimer = untimed, catching_up: bool = True
    ) -> Iterator[PlayedTick]:
        """Replay up to the tick `until`, yielding each tick. To play on afterwards, seek first.

        With `catching_up`, a replay that has diverged takes the state of the next keyframe.
        """
        while self._next < len(self.recording.records):
            record = self.recording.records[self._next]
            self._next += 1
            if record.record_type == RecordType.TICKS:
                ticks, state_hash = self.recording.read(record)
                for each in ticks[: max(until - self.tick, 0)]:
                    inputs = [list(map(decode_input, zone)) for zone in each]
                    lap(READING)
                    yield PlayedTick(
                        inputs, [z.step(i, lap) for z, i in zip(self.zones, inputs, strict=True)]
                    )
                if self.tick != record.tick:
                    return
                self._matches(state_hash)
            elif record.record_type == RecordType.CONTENT:
                edited = self._templates(record, tuple(z.template.name for z in self.zones))
                pairs = zip(self.zones, edited, strict=True)
                self.zones = [migrate_zone(*pair)[0] for pair in pairs]
                yield PlayedTick()
            elif record.record_type == RecordType.KEYFRAME:
                is_same = self._matches(self.recording.read(record)[0])
                if catching_up and not is_same:
                    self._restore(self._next - 1)

    @cached_property
    def failure(self) -> FailedTick | None:
        if (last := self.recording.records[-1]).record_type != RecordType.FAILURE:
            return None
        inputs, error, traceback = self.recording.read(last)
        inputs = [list(map(decode_input, zone)) for zone in inputs]
        return FailedTick(last.tick + 1, inputs, str(error), str(traceback))

    def play_failure(self) -> None:
        """Run the failed tick, from the last complete one. This raises the server's exception, if
        that was raised inside a step."""
        assert self.failure and self.tick == self.last_tick
        for zone, inputs in zip(self.zones, self.failure.inputs, strict=False):
            zone.step(inputs)

    def explain(self, who: str, tick: int) -> Explanation:
        """Explain an entity's decisions at a tick. The recording is played twice, once to find the
        entity and once to trace it, since decisions are logged only during tracing."""
        self.seek(tick)
        index, row = find_entity(self.zones, who)
        handle = handle_at_row(self.zones[index], row)
        self.seek_keyframe(tick - WATCHED_SECONDS * self.header["tick_rate"])
        watch(self.zones[index], handle)
        for _ in self.play(tick):
            watch(self.zones[index], handle)
        return explain_entity(self.zones[index], handle)

    def _index_of_keyframe(self, tick: int) -> int:
        records = self.recording.records
        keyframes = [
            index for index, each in enumerate(records) if each.record_type == RecordType.KEYFRAME
        ]
        return max((each for each in keyframes if records[each].tick <= tick), default=keyframes[0])

    def _matches(self, state_hash: str | None) -> bool:
        is_same = state_hash in (None, self.state_hash() if state_hash else None)
        self.hashes_checked += state_hash is not None
        self.mismatches += [self.tick] * (not is_same)
        return is_same

    def _restore(self, index: int) -> None:
        records, old = self.recording.records, self.zones
        content = next(
            each for each in reversed(records[:index]) if each.record_type == RecordType.CONTENT
        )
        snapshots, self.zones, self._next = self.recording.read(records[index])[1], [], index + 1
        for template in self._templates(content, tuple(snapshots)):
            zone = restore_snapshot(template, snapshots[template.name], is_same_content=True)
            is_own = snapshot_fingerprint(snapshots[template.name]) == template.fingerprint
            self.zones.append(zone if is_own else migrate_zone(zone, template)[0])
        if old and old[0].tick == self.tick:  # playback continues, so tracing continues too
            for before, zone in zip(old, self.zones, strict=True):
                zone.tracer.inherit(before.tracer)

    def _bake(self, content: RecordEntry, names: tuple[str, ...]) -> list[ZoneTemplate]:
        """Bake the named zones in that order. A process may have run any subset, in any order."""
        compiler = unpack_content(self.recording.read(content), self._scripts)
        baked = bake_world(compiler, [each.template for each in self.zones], only=names)
        return sorted(baked, key=lambda each: names.index(each.name))


def watch(zone: ZoneInstance, handle: int) -> None:
    """Start tracing the entity, if it exists yet."""
    row = zone.values.row(handle)
    if row >= 0 and zone.tables.entities[row].handle:
        zone.tracer.watch(row)
