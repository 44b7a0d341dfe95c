"""Replays a recording, starting from any keyframe."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ai.explain.reports import Explanation
from server.replay.file_format import (
    FORMAT,
    CopyChange,
    RecordEntry,
    Recording,
    RecordingError,
    RecordType,
)
from server.replay.input_codec import decode_input
from server.replay.recorder import engine_id
from server.sim.data.inputs import TickInputs
from server.sim.data.instances import copy_key, zone_in_key
from server.sim.data.report import TickReports
from server.sim.hot_reload.migration import migrate_zone
from server.sim.queries.entity_lookup import explain_entity, find_entity, find_zone, handle_at_row
from server.sim.realm import hash_zones, new_copy
from server.sim.saves.content_archive import unpack_content
from server.sim.saves.snapshots import copy_state, restore_snapshot, snapshot_fingerprint
from server.sim.template.zone_template import ZoneTemplate, bake_world
from server.sim.zone.instance import PhaseTimer, ZoneInstance, untimed
from world.core.constants import NONE

READING = "reading"  # the timed phase before each tick: decoding its inputs and checking a hash
WATCHED_SECONDS = 10  # the least time for which a mob is traced before it is explained


@dataclass
class PlayedTick:
    """One replayed tick. If `inputs` is empty, the set of zones has changed, or their content."""

    inputs: TickInputs = field(default_factory=dict)
    reports: TickReports = field(default_factory=dict)
    is_reload: bool = False


@dataclass
class FailedTick:
    """The tick that raised an exception in the server. It follows the last complete tick."""

    tick: int
    inputs: TickInputs  # for the zones that began the tick
    error: str
    traceback: str


class Playback:
    def __init__(self, recording: Recording, scripts: Path | None = None) -> None:
        self.recording, self._scripts = recording, scripts
        self.header = dict(recording.read(recording.records[0]))
        if self.header["format"] not in range(1, FORMAT + 1):
            raise RecordingError(
                f"has format {self.header['format']}; this Teem reads 1 to {FORMAT}"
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
                is_whole = yield from self._play_ticks(ticks, until, lap)
                if not is_whole or self.tick != record.tick:
                    return
                self._matches(state_hash)
            elif record.record_type == RecordType.CONTENT:
                self._reload(record)
                yield PlayedTick(is_reload=True)
            elif record.record_type == RecordType.KEYFRAME:
                is_same = self._matches(self.recording.read(record)[0])
                if catching_up and not is_same:
                    self._restore(self._next - 1)

    @cached_property
    def failure(self) -> FailedTick | None:
        if (last := self.recording.records[-1]).record_type != RecordType.FAILURE:
            return None
        inputs, error, traceback = self.recording.read(last)
        return FailedTick(last.tick + 1, self._decode(inputs), str(error), str(traceback))

    def play_failure(self) -> None:
        """Run the failed tick, from the last complete one. This raises the server's exception, if
        that was raised inside a step."""
        assert self.failure and self.tick == self.last_tick
        step_zones(self.zones, self.failure.inputs)

    def explain(self, who: str, tick: int) -> Explanation:
        """Explain an entity's decisions at a tick. The recording is played twice, once to find the
        entity and once to trace it, since decisions are logged only during tracing."""
        self.seek(tick)
        index, row = find_entity(self.zones, who)
        key, handle = self.zones[index].key, handle_at_row(self.zones[index], row)
        self.seek_keyframe(tick - WATCHED_SECONDS * self.header["tick_rate"])
        watch(find_zone(self.zones, key), handle)
        for _ in self.play(tick):
            watch(find_zone(self.zones, key), handle)
        zone = find_zone(self.zones, key)
        assert zone
        return explain_entity(zone, handle)

    def _play_ticks(
        self, items: list[Any], until: int, lap: PhaseTimer
    ) -> Generator[PlayedTick, None, bool]:
        """Play the items of a TICKS record, and return whether all of them were played."""
        for each in items:
            if self.header["format"] > 1 and isinstance(each, list):
                self._change_copies(CopyChange(*each))
                yield PlayedTick()
            elif self.tick >= until:
                return False
            else:
                inputs = self._decode(each)
                lap(READING)
                yield PlayedTick(inputs, step_zones(self.zones, inputs, lap))
        return True

    def _reload(self, content: RecordEntry) -> None:
        """Play a hot reload. If it added or removed zones, take them from its keyframe."""
        following = self.recording.records[self._next : self._next + 1]
        keys = [each.key for each in self.zones]
        if following and list(self.recording.read(following[0])[1]) != keys:
            self._restore(self._next)
            return
        edited = self._templates(content, tuple(z.key for z in self.zones if not z.copy))
        kept = [each for each in self.zones if each.template.name in edited]
        if kept:  # or else the reload renamed them all, and its keyframe was cut off
            self.zones = [migrate_zone(each, edited[each.template.name])[0] for each in kept]

    def _decode(self, tick: Any) -> TickInputs:
        if self.header["format"] == 1:
            tick = dict(zip((each.key for each in self.zones), tick, strict=False))
        return {key: list(map(decode_input, zone)) for key, zone in dict(tick).items()}

    def _change_copies(self, change: CopyChange) -> None:
        key, template = (
            copy_key(change.zone, change.number),
            {z.key: z.template for z in self.zones}[change.zone],
        )
        self.zones = [each for each in self.zones if each.key != key]
        if change.seed is not None:
            self.zones.append(new_copy(template, change.number, change.seed))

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
        templates = self._templates(
            content, tuple(k for k in snapshots if zone_in_key(k, ()) not in snapshots.keys() - {k})
        )
        for key, snapshot in snapshots.items():
            template = templates[zone_in_key(key, templates)]
            zone = restore_snapshot(template, snapshot, is_same_content=True)
            is_own = snapshot_fingerprint(snapshot) == template.fingerprint
            self.zones.append(zone if is_own else migrate_zone(zone, template)[0])
        if old and old[0].tick == self.tick:  # playback continues, so tracing continues too
            for zone in self.zones:
                if before := find_zone(old, zone.key):
                    zone.tracer.inherit(before.tracer)

    def _bake(self, content: RecordEntry, names: tuple[str, ...]) -> dict[str, ZoneTemplate]:
        """Bake the named zones, since a process may have run any of the world's."""
        compiler = unpack_content(self.recording.read(content), self._scripts)
        baked = bake_world(compiler, [each.template for each in self.zones], only=names)
        return {each.name: each for each in baked}


def step_zones(
    zones: list[ZoneInstance], inputs: TickInputs, lap: PhaseTimer = untimed
) -> TickReports:
    by_key = {each.key: each for each in zones}
    return {key: by_key[key].step(each, lap) for key, each in inputs.items()}


def watch(zone: ZoneInstance | None, handle: int) -> None:
    """Start tracing the entity, if it exists yet."""
    row = zone.values.row(handle) if zone else NONE
    if zone and row >= 0 and zone.tables.entities[row].handle:
        zone.tracer.watch(row)
