"""A recording as an inspector source, which can seek to any tick."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ai.explain.reports import Decision
from server.inspector.sources.base import InspectorSource
from server.monitoring.tick_profiler import TickProfiler
from server.replay.playback import READING, WATCHED_SECONDS, PlayedTick
from server.sim.queries.entity_lookup import find_zone, handle_at_row, handle_for_key, row_for_key
from server.sim.zone.instance import PhaseTimer, ZoneInstance

SLICE_SECONDS = 0.02  # how long a seek runs before it yields to the event loop
MAX_WATCHED = 8


class SeekableRecording(Protocol):
    """The interface that is needed of `server.replay.playback.Playback`."""

    zones: list[ZoneInstance]
    first_tick: int
    last_tick: int

    def keyframe_before(self, tick: int) -> int: ...

    def seek_keyframe(self, tick: int) -> None: ...

    def play(self, until: int, lap: PhaseTimer) -> Iterator[PlayedTick]: ...


class TimelineMark(NamedTuple):
    """A labelled tick on the timeline."""

    tick: int
    text: str


class _KeptDecisions(NamedTuple):
    """Decisions that other clients were viewing, which may be older than the ticks replayed."""

    tick: int
    decisions: dict[tuple[str, int], deque[Decision]]  # by zone and handle


class ReplaySource(InspectorSource):
    forgets = False

    def __init__(
        self,
        recording: SeekableRecording,
        title: str,
        tick: int,
        notes: Sequence[str],
        marks: Sequence[TimelineMark] = (),
        picked: int | None = None,
        zone: str = "",
    ) -> None:
        """Open paused at `tick`, with key `picked` selected in `zone`, once `run` begins."""
        super().__init__()
        self._recording, self.times = recording, TickProfiler()
        self._about: dict[str, Any] = {
            "title": title,
            "notes": notes,
            "marks": marks,
            "picked": picked,
        }
        self._about["pickedZone"] = zone
        self._is_paused, self._speed = True, 1.0
        self._seek_target: int | None = self._clamp_tick(tick)  # the target tick, during a seek
        self._must_rewind = True
        self._playing: Iterator[PlayedTick] = iter(())
        self._watched: list[tuple[str, int]] = []
        self._kept = _KeptDecisions(0, {})
        self._wake_up, self._seek_done = asyncio.Event(), asyncio.Event()
        self._failure: str | None = None

    @property
    def zones(self) -> list[ZoneInstance]:
        return self._recording.zones

    def about(self) -> dict[str, Any]:
        span = self._recording.first_tick, self._recording.last_tick
        return super().about() | self._about | {"span": span}

    def status(self) -> dict[str, Any]:
        pace = {"paused": self._is_paused, "speed": self._speed}
        return pace | {"winding": self._seek_target, "failure": self._failure}

    def pace(self, is_paused: bool, speed: float | None = None) -> None:
        if self._is_paused and not is_paused and self._tick == self._recording.last_tick:
            self._seek(self._recording.first_tick)
        self._is_paused, self._speed = is_paused, speed or self._speed
        self._wake_up.set()

    async def step(self, ticks: int) -> None:
        self.pace(True)
        await self.seek((self._tick if self._seek_target is None else self._seek_target) + ticks)

    async def seek(self, tick: int) -> None:
        self._seek(tick)
        await self._seek_done.wait()

    def watch(self, zone: str, key: int) -> None:
        """Watch an entity, and replay the last seconds, as only watched entities are traced."""
        others = [each for each in self._watched if each != (zone, key)]
        if len(others) == len(self._watched):
            if self._seek_target is None:
                self._kept = self._decisions_of(others)
            self._must_rewind = True
            self._seek(self._tick if self._seek_target is None else self._seek_target)
        self._watched = [*others, (zone, key)][-MAX_WATCHED:]

    async def run(self) -> None:
        due = time.monotonic()
        while True:
            self._wake_up.clear()
            try:
                self._seek_slice() if self._seek_target is not None else self._play_tick()
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                self._failure = f"The recording is damaged after tick {self._tick}: {error!r:.200}"
                self._is_paused = self._must_rewind = True
                self._finish_seek()
            if self._seek_target is None and self._is_paused:
                await self._wake_up.wait()
            period = 1 / (self.zones[0].template.spec.tick_rate * self._speed)
            due = (
                max(due + period, time.monotonic())
                if self._seek_target is None
                else time.monotonic()
            )
            await asyncio.sleep(max(due - time.monotonic(), 0.001))

    @property
    def _tick(self) -> int:
        return self.zones[0].tick

    def _clamp_tick(self, tick: int) -> int:
        return min(max(tick, self._recording.first_tick), self._recording.last_tick)

    def _seek(self, tick: int) -> None:
        if self._clamp_tick(tick) != self._tick:
            self.breakpoints.hit = None
        self._seek_target, self._failure = self._clamp_tick(tick), None
        self._seek_done.clear()
        self._wake_up.set()

    def _seek_slice(self) -> None:
        assert self._seek_target is not None
        rate, until = self.zones[0].template.spec.tick_rate, time.monotonic() + SLICE_SECONDS
        start = self._recording.keyframe_before(
            self._seek_target - WATCHED_SECONDS * rate * any(self._watched)
        )
        if self._must_rewind or not start <= self._tick <= self._seek_target:
            for zone in self.zones:  # or a keyframe of this same tick would inherit them
                zone.tracer.decisions = {}
            self._recording.seek_keyframe(start)
            self._playing, self._must_rewind = (
                self._recording.play(self._recording.last_tick, self._lap),
                False,
            )
            self.times.history.clear()
            self.events.clear()
        while self._tick < self._seek_target and (played := self._advance()):
            self.events.append((self._tick, played.reports))
            if time.monotonic() > until:
                return
        self._finish_seek()

    def _decisions_of(self, watched: list[tuple[str, int]]) -> _KeptDecisions:
        found = {}
        for name, key in watched:
            if not (zone := find_zone(self.zones, name)):
                continue
            row = row_for_key(zone, key)
            handle = handle_for_key(key) if row is None else handle_at_row(zone, row)
            if decisions := zone.tracer.decisions.get(handle):
                found[name, handle] = decisions
        return _KeptDecisions(self._tick, found)

    def _finish_seek(self) -> None:
        if self._kept.tick == self._tick:
            for (name, handle), decisions in self._kept.decisions.items():
                if zone := find_zone(self.zones, name):
                    zone.tracer.decisions[handle] = decisions
        self._seek_target, self._kept = None, _KeptDecisions(0, {})
        self._seek_done.set()

    def _play_tick(self) -> None:
        if not self._is_paused and (played := self._advance()):
            self.on_tick(played.reports)
        self._is_paused |= self._tick == self._recording.last_tick

    def _lap(self, phase: str) -> None:
        self.times.begin_tick() if phase == READING else self.times.lap(phase)

    def _advance(self) -> PlayedTick | None:
        for name, key in self._watched:
            zone = find_zone(self.zones, name)
            if zone and (row := row_for_key(zone, key)) is not None:
                zone.tracer.watch(row)
        self.times.begin_tick()
        played = next((each for each in self._playing if each.reports), None)  # only ticks have any
        self.times.end_tick(self._tick)
        return played
