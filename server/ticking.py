"""The ticks of one realm, with all that happens between two of them."""

import asyncio
import logging
import time
from collections.abc import Callable

from server.crossings import Crossings
from server.host import Host
from server.metrics import Metrics
from server.pacing import Pacer
from server.replay.recorder import Recorder
from server.script_log import ScriptLog
from server.step.blueprint import Blueprint, bake_world, check_world
from server.step.inputs import Report
from server.step.realm import Realm
from server.storage.keeper import Keeper

log = logging.getLogger("teem")


class Ticker:
    def __init__(
        self,
        realm: Realm,
        pacer: Pacer,
        metrics: Metrics,
        keeper: Keeper,
        recorder: Recorder | None,
    ) -> None:
        self.realm, self.hosts = realm, [Host(zone) for zone in realm.zones]
        self._pacer, self._metrics, self._keeper, self._recorder = pacer, metrics, keeper, recorder
        self._crossings = Crossings(self.hosts)
        self._script_log, self._reloading = ScriptLog(), asyncio.Lock()
        self._waiting: list[asyncio.Future[list[Report]]] = []
        self.after_tick: Callable[[list[Report]], None] = lambda reports: None
        self.is_paused, self.speed = False, 1.0
        self.reload_faults: str | None = None  # of the last edit, until a good one
        for host in self.hosts:
            host.lap = metrics.times.lap

    def clock(self, host: Host | None = None) -> float:
        """A zone's tick, by default the first's, with how far the next has come."""
        share = 0.0 if self.is_paused else self._pacer.share_of_tick(time.monotonic())
        return (host or self.hosts[0]).zone.tick + share

    def set_pace(self, is_paused: bool, speed: float) -> None:
        if speed != self.speed:
            self._pacer.set_rate(self.realm.spec.tick_rate * speed)
        self.is_paused, self.speed = is_paused, speed
        for host in self.hosts:
            host.set_pace(0 if is_paused else speed)

    @property
    def is_idle(self) -> bool:
        """While it is paused, whoever waits for a tick gets just the one."""
        return self.is_paused and not self._waiting

    def tick(self) -> None:
        self._crossings.begin()
        reports = [host.tick() for host in self.hosts]
        for host, report in zip(self.hosts, reports, strict=True):
            self._script_log.add(report.script_faults, time.monotonic())
            self._keeper.note_tick(host.zone, host.last_inputs, report)
            for refusal in (each.refusal for each in report.answers if each.refusal):
                self._metrics.refusals[refusal.reason] += 1
        for character, has in self._crossings.finish(reports):
            self._keeper.note_crossing(character, has)
            self._metrics.crossings.inc()
        self._metrics.times.lap("saving")
        if self._recorder:
            self._recorder.note_tick(self.realm, [host.last_inputs for host in self.hosts])
            self._metrics.times.lap("recording")
        self._metrics.times.end_tick(self.realm.zones[0].tick)
        self.after_tick(reports)
        while self._waiting:
            if not (future := self._waiting.pop()).done():
                future.set_result(reports)

    def next_reports(self) -> asyncio.Future[list[Report]]:
        """One for each zone."""
        self._waiting.append(asyncio.get_running_loop().create_future())
        return self._waiting[-1]

    def reload(self, blueprints: list[Blueprint]) -> list[str]:
        """As `Realm.reload`. A tick never yields, so any call from the loop is between two."""
        losses, self.reload_faults = self.realm.reload(blueprints), None
        for host, zone in zip(self.hosts, self.realm.zones, strict=True):
            host.replace_zone(zone)
        self._keeper.note_reload()
        if self._recorder:
            self._recorder.note_reload(self.realm)
        return losses

    async def reload_from_files(self) -> list[str]:
        """They are read beside the ticks. Returns warnings and losses, or raises `ValueError`."""
        async with self._reloading:
            running = [zone.blueprint for zone in self.realm.zones]
            folder = running[0].compiler.world.sources.folder
            try:
                edited = await asyncio.to_thread(lambda: bake_world(check_world(folder), running))
                losses = self.reload(edited)
            except ValueError as error:  # as a `WorldError` is
                self.reload_faults = str(error)
                log.error(
                    "not reloaded; the old content stays:\n%s",
                    error,
                    extra={"event": "not_reloaded"},
                )
                raise
        lines = [*map(str, dict.fromkeys(edited[0].compiler.world.findings.warnings)), *losses]
        for line in lines:
            log.warning("%s", line, extra={"event": "reload_warning"})
        tick = self.realm.zones[0].tick
        log.info("reloaded at tick %d", tick, extra={"event": "reloaded", "tick": tick})
        return lines
