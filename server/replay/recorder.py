"""Writes a recording. The tick loop only copies state; a background thread does the rest.

The size limit covers two files. When the current file nears half the limit, it is renamed to
NAME.1, replacing any older one, and a new file begins. Each file can be played alone.
"""

import hashlib
import logging
import os
import platform
import sys
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakKeyDictionary

from server.replay.file_format import (
    FORMAT,
    MAGIC,
    CopyChange,
    RecordFramer,
    RecordingError,
    RecordType,
)
from server.replay.input_codec import encode_input
from server.sim.data.inputs import TickInputs
from server.sim.realm import Realm, hash_zones
from server.sim.saves.content_archive import pack_content
from server.sim.saves.snapshots import StateCopy, copy_state
from server.sim.zone.instance import ZoneInstance
from server.zones.instances import is_asleep
from world.source_digest import source_digest

KEYFRAME_SECONDS = 30
MAX_HASHED_BYTES = 8_000_000  # a larger state is hashed only at keyframes, not every second
MAX_HASHED_ZONES = 16  # and so is the state of more zones than this
MAX_WAITING = 120  # queued records, which is about as many seconds
NEARLY_FULL = 0.75
NICENESS = 10

log = logging.getLogger("teem")


def engine_id() -> str:
    """Return an id that two engines share only if they are sure to reach the same state hashes."""
    parts = (
        source_digest("server.sim.realm"),
        version("numba"),
        version("shapely"),
        platform.machine(),
    )
    return hashlib.sha256(repr((parts, platform.system())).encode()).hexdigest()[:16]


def summarise(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _as_data(inputs: TickInputs) -> dict[str, list[Any]]:
    return {key: list(map(encode_input, zone)) for key, zone in inputs.items()}


def _lower_priority() -> None:
    """Lower the thread's priority, so that on a shared core it works between the ticks."""
    if sys.platform == "linux":  # elsewhere a thread has no priority of its own
        os.nice(NICENESS)


class Recorder:
    def __init__(self, file: Path, max_bytes: int) -> None:
        """Raises `OSError`, or `RecordingError` rather than overwrite a file of another kind."""
        self._file, self._older, self._max_file_bytes = (
            file,
            file.with_name(f"{file.name}.1"),
            max_bytes // 2,
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)
        for each in (self._file, self._older):
            with each.open("rb") if each.exists() else self._file.open("rb") as stream:
                if stream.read(len(MAGIC)) not in (MAGIC, b""):
                    raise RecordingError(f"{each} is there already, and is not a recording")
        self.has_failed = False
        self._thread, self._jobs = (
            ThreadPoolExecutor(1, "recorder", _lower_priority),
            list[Future[None]](),
        )
        self._ticks: list[TickInputs | CopyChange] = []
        self._copies: WeakKeyDictionary[ZoneInstance, tuple[int, StateCopy]] = WeakKeyDictionary()
        self._tick = 0  # the last complete tick
        self._keyframe_at = self._state_bytes = 0
        self._files_begun = 0
        # Only the background thread changes these.
        self._stream: BinaryIO | None = None
        self._framer = RecordFramer()
        self._written = self._files_opened = 0

    @property
    def waiting(self) -> int:
        return sum(not each.done() for each in self._jobs)

    def begin(self, realm: Realm) -> None:
        """Start a new file, with a header, the content and a keyframe."""
        header = {"format": FORMAT, "version": version("teem"), "engine": engine_id()}
        header |= {"world": realm.spec.name, "tick_rate": realm.spec.tick_rate}
        self._files_begun, self._tick = self._files_begun + 1, realm.zones[0].tick
        self._submit(self._open)
        self._submit(partial(self._write, RecordType.HEADER, realm.zones[0].tick, header))
        self._add_content(realm)
        self._submit(self._check_room)

    def on_tick(self, realm: Realm, inputs: TickInputs) -> None:
        if self.has_failed:
            return
        self._ticks.append(inputs)
        self._tick = realm.zones[0].tick
        if len(self._ticks) < realm.spec.tick_rate:
            return
        is_full = (
            self._written > NEARLY_FULL * self._max_file_bytes
            and self._files_opened == self._files_begun
        )
        is_due = realm.zones[0].tick >= self._keyframe_at + KEYFRAME_SECONDS * realm.spec.tick_rate
        is_small = self._state_bytes <= MAX_HASHED_BYTES and len(realm.zones) <= MAX_HASHED_ZONES
        is_hashed = is_full or (not is_due and is_small)
        self._add_ticks(realm.zones if is_hashed else ())
        if is_full:
            self.begin(realm)
        elif is_due:
            self._add_keyframe(realm)

    def on_copy_opened(self, zone: ZoneInstance) -> None:
        assert zone.copy
        seed = int(zone.tables.clock.seed)
        self._ticks += [CopyChange(zone.template.name, zone.copy.number, seed)] * (
            not self.has_failed
        )

    def on_copy_removed(self, zone: ZoneInstance) -> None:
        assert zone.copy
        self._ticks += [CopyChange(zone.template.name, zone.copy.number)] * (not self.has_failed)

    def on_reload(self, realm: Realm) -> None:
        self._add_ticks()
        self._add_content(realm)

    def on_failure(self, inputs: TickInputs, error: Exception) -> None:
        """Record the tick that raised `error`. It left the state half changed, so none is saved."""
        self._add_ticks()
        details = summarise(error), "".join(traceback.format_exception(error))
        self._submit(
            lambda: self._write(RecordType.FAILURE, self._tick, [_as_data(inputs), *details])
        )

    def finish(self, realm: Realm) -> None:
        self._add_ticks()
        self._add_keyframe(realm)

    def close(self) -> None:
        """Write the remaining ticks and close the file, even if `finish` was not called."""
        self._add_ticks()
        self._thread.shutdown()
        if self._stream:
            self._stream.close()

    def _add_content(self, realm: Realm) -> None:
        content = pack_content(realm.zones[0].template.compiler)
        self._submit(partial(self._write, RecordType.CONTENT, realm.zones[0].tick, content))
        self._add_keyframe(realm)

    def _add_keyframe(self, realm: Realm) -> None:
        copies, tick = (
            {zone.key: self._state_of(zone) for zone in realm.zones},
            realm.zones[0].tick,
        )
        self._keyframe_at, self._state_bytes = tick, sum(each.size for each in copies.values())
        self._submit(partial(self._write_keyframe, tick, copies))

    def _state_of(self, zone: ZoneInstance) -> StateCopy:
        """Return a copy of the zone's state. One that sleeps is copied only once."""
        tick, state = self._copies.pop(zone, (None, None))
        state = state if state and tick == zone.tick else copy_state(zone)
        if is_asleep(zone):
            self._copies[zone] = zone.tick, state
        return state

    def _add_ticks(self, hashed: Sequence[ZoneInstance] = ()) -> None:
        ticks, self._ticks = self._ticks, []
        if ticks:
            self._submit(
                partial(self._write_ticks, self._tick, ticks, list(map(self._state_of, hashed)))
            )

    def _submit(self, job: Callable[[], None]) -> None:
        self._jobs = [each for each in self._jobs if not each.done()]
        if len(self._jobs) >= MAX_WAITING:
            self._fail("the disk does not keep up")
        if not self.has_failed:
            self._jobs.append(self._thread.submit(self._run_job, job))

    def _run_job(self, job: Callable[[], None]) -> None:
        try:
            if not self.has_failed:
                job()
        except Exception as error:  # the game must go on, and nothing else would report it
            self._fail(getattr(error, "strerror", None) or str(error))

    def _fail(self, why: str) -> None:
        if not self.has_failed:
            log.error(
                "the recording has ended, and play goes on: %s",
                why,
                extra={"event": "recording_failed"},
            )
        self.has_failed = True

    def _open(self) -> None:
        if self._stream:
            self._stream.close()
        if self._file.exists() and self._file.stat().st_size:
            self._file.replace(self._older)
        self._file.touch(0o600)  # private, since it holds players' whispers
        self._stream, self._written = self._file.open("wb", buffering=0), 0
        self._framer = RecordFramer()
        self._append(MAGIC)

    def _check_room(self) -> None:
        if self._written > self._max_file_bytes / 2:
            raise RecordingError(
                f"it needs at least {4 * self._written / 1e6:.2f} MB for this world"
            )
        self._files_opened += 1

    def _write_keyframe(self, tick: int, copies: dict[str, StateCopy]) -> None:
        snapshots = {name: each.snapshot() for name, each in copies.items()}
        self._write(RecordType.KEYFRAME, tick, [hash_zones(copies.values()), snapshots])

    def _write_ticks(
        self, tick: int, ticks: list[TickInputs | CopyChange], copies: list[StateCopy]
    ) -> None:
        inputs = [_as_data(each) if isinstance(each, dict) else each for each in ticks]
        self._write(RecordType.TICKS, tick, [inputs, hash_zones(copies) if copies else None])

    def _write(self, record_type: RecordType, tick: int, value: object) -> None:
        self._append(self._framer.framed(record_type, tick, value))

    def _append(self, data: bytes) -> None:
        """Write bytes to the file. Once a record does not fit, skip the rest until the next
        file."""
        assert self._stream
        self._written += len(data)
        if self._written <= self._max_file_bytes and self._stream.write(data) != len(data):
            raise RecordingError("the disk is full")
