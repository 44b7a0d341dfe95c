"""Running a realm's ticks, and the work between them: transfers, recording and hot reload."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from ai.data.runtime import Publication
from server.common.observers import Signal
from server.loop.channels import route_publications
from server.loop.pacing import Pacer
from server.loop.running_zones import RunningZones
from server.loop.transactions import TransactionScheduler
from server.monitoring.bake_log import log_bake_progress
from server.monitoring.metrics import Metrics
from server.monitoring.script_error_log import ScriptErrorLog
from server.persistence.record_source import RecordSource
from server.replay.recorder import Recorder
from server.replication.event_router import MessageFilter
from server.sim.data.inputs import LoadShedding, TickInputs
from server.sim.data.report import TickReports, TransferRequest
from server.sim.realm import Realm
from server.sim.template.word_usage import unused_word_kernels
from server.sim.template.zone_template import ZoneTemplate, bake_world, check_world
from server.sim.zone.instance import ZoneInstance, untimed
from server.zones.host import ZoneHost
from server.zones.parties import PartyManager
from server.zones.transfers import ZoneTransfers
from world.core.background import run_in_background
from world.jit import load_kernels
from world.jit.build import BuildError

log = logging.getLogger("teem")


class TickLoop:
    def __init__(
        self,
        realm: Realm,
        hosts: list[ZoneHost],
        parties: PartyManager,
        pacer: Pacer,
        metrics: Metrics,
        records: RecordSource,
        recorder: Recorder | None,
        stopping: asyncio.Event,
        *,
        filter_message: MessageFilter,
        check_reload: Callable[[list[ZoneTemplate]], Awaitable[None]],
    ) -> None:
        """Fill the shared list `hosts` with a host for each of the realm's zones, and maintain it.

        `check_reload` may refuse a hot reload by raising `ValueError`.
        """
        self._filter_message, self._check_reload = filter_message, check_reload
        autosave, self.transactions = records.autosave, TransactionScheduler(realm, records)
        self.realm, self.hosts, self._stopping = realm, hosts, stopping
        self._pacer, self._metrics, self._autosave, self._recorder = (
            pacer,
            metrics,
            autosave,
            recorder,
        )
        self._parties = parties
        self._script_log, self._reloading = ScriptErrorLog(), asyncio.Lock()
        self._waiting: list[asyncio.Future[TickReports]] = []
        self.ticked = Signal[[TickReports]]()
        self.reloaded = Signal[[]]()
        self.reloaded.connect(self.transactions.on_reload)
        # With what a tick has published, and whether it has written records.
        self.published = Signal[[list[Publication], bool]]()
        # With a character whose zone an edit has removed, and which no other zone here can take.
        self.stranded = Signal[[int]]()
        self.is_paused, self.speed = False, 1.0
        self.lod_level = 0  # a level of `server.loop.load_shedding`
        self.reload_errors: str | None = None  # from the last failed reload, until one succeeds
        self.is_halted = False  # unlike an inspector's pause, this allows no single steps
        self.zones = RunningZones(realm, hosts, self._new_host, autosave, recorder)
        self.transfers = ZoneTransfers(self.zones.instances, parties)

    def clock(self, host: ZoneHost | None = None) -> float:
        """Return a zone's tick plus the elapsed fraction of the next.

        The default is the first zone.
        """
        is_still = self.is_paused or self.is_halted
        share = 0.0 if is_still else self._pacer.share_of_tick(time.monotonic())
        return (host or self.hosts[0]).zone.tick + share

    def set_pace(self, is_paused: bool, speed: float) -> None:
        if speed != self.speed:
            self._pacer.set_rate(self.realm.spec.tick_rate * speed)
        self.is_paused, self.speed = is_paused, speed
        for host in self.hosts:
            host.set_pace(0 if is_paused or self.is_halted else speed)

    def halt(self, is_halted: bool) -> None:
        self.is_halted = is_halted
        self.set_pace(self.is_paused, self.speed)

    @property
    def is_idle(self) -> bool:
        """Whether no tick should run now.

        While paused, a caller of `next_reports` gets one tick.
        """
        return self.is_halted or not self.hosts or (self.is_paused and not self._waiting)

    def tick(self) -> None:
        """Step every zone that is awake.

        A tick that raises is recorded too, with the inputs of each zone whose step had begun.
        """
        tick, begun = self.realm.tick + 1, list[ZoneHost]()
        try:
            reports = self._step_zones(begun)
        except Exception as error:
            facts = {"event": "tick_failed", "tick": tick}
            log.error("tick %d has failed: %r", tick, error, extra=facts)
            if self._recorder:
                self._recorder.on_failure(_recorded_inputs(begun), error)
            raise
        if self._recorder:
            self._recorder.on_tick(self.realm, _recorded_inputs(begun))
            self._metrics.times.lap("recording")
        self._metrics.times.end_tick(self.realm.tick)
        self.ticked.emit(reports)
        self.zones.remove_empty_copies()
        while self._waiting:
            if not (future := self._waiting.pop()).done():
                future.set_result(reports)

    def _step_zones(self, begun: list[ZoneHost]) -> TickReports:
        self._parties.enforce_size_limit()
        self.transfers.begin()
        self._parties.sync_zones()
        self._queue_restores()
        reports, now = TickReports(), time.time()
        self.transactions.keep_only(due := self.zones.due_to_step())
        for host in due:
            # A zone may have been saved, or taken over, at any level.
            if host.zone.lod_level != self.lod_level:
                host.add_input(LoadShedding(self.lod_level))
            self.transactions.before_step(host)
            host.set_clock(now)
            begun.append(host)
            report = reports[host.zone.key] = host.tick()
            self.transactions.after_step(host, report)
            if host.zone.template.is_private:
                self._metrics.times.lap("instances")
        now = time.monotonic()
        for host, report in zip(begun, reports.values(), strict=True):
            self._script_log.add(report.script_faults, now)
            self.zones.lost_item_log.on_tick(host.zone, now)
            self._autosave.on_tick(host.zone, host.last_inputs, report)
            for refusal in (each.refusal for each in report.answers if each.refusal):
                self._metrics.refusals[refusal.reason] += 1
        if transferred := self.transfers.finish(reports, self._autosave.on_transfer):
            self._metrics.transfers.inc(transferred)
        for host, report in zip(begun, reports.values(), strict=True):
            if report.transfers or report.resets or (host.zone.copy and host.zone.copy.is_reset):
                self.transfers.collect(host, report)
        if publications := [each for report in reports.values() for each in report.published]:
            route_publications(self.hosts, publications)
            self.published.emit(publications, any(e.records_written for e in reports.values()))
        self._metrics.times.lap("saving")
        return reports

    def next_reports(self) -> asyncio.Future[TickReports]:
        """Return a future for the next tick's reports."""
        self._waiting.append(asyncio.get_running_loop().create_future())
        return self._waiting[-1]

    def _queue_restores(self) -> None:
        for each in self._autosave.restores():
            for host in self.hosts:
                if each.character in host.zone.players and host.is_staying(each.character):
                    host.add_first(each)  # so that no command finds it unmigrated

    def reload(self, templates: list[ZoneTemplate]) -> list[str]:
        """Hot-reload the realm with `Realm.reload`, and return what could not be carried over.

        A tick never yields, so any call from the event loop falls between two ticks.
        """
        losses, self.reload_errors = self.zones.reload(templates, self._evacuate), None
        self._autosave.on_reload()
        self.reloaded.emit()
        return losses

    async def reload_from_files(self) -> list[str]:
        """Read the world's files in a background thread, and then hot-reload them.

        Return the warnings and losses, or raise `ValueError`.
        """
        async with self._reloading:
            try:
                edited = await self._read_unless_stopped()
                await self._check_reload(edited)
                self._refuse_if_stopping()  # the last tick may have been run, and saved
                losses = self.reload(edited)
            except ValueError as error:  # includes `WorldError`
                self.reload_errors = str(error)
                log.error(
                    "not reloaded; the old content stays:\n%s",
                    error,
                    extra={"event": "not_reloaded"},
                )
                raise
        lines = [*map(str, dict.fromkeys(edited[0].compiler.world.findings.warnings)), *losses]
        for line in lines:
            log.warning("%s", line, extra={"event": "reload_warning"})
        tick = self.realm.tick
        log.info("reloaded at tick %d", tick, extra={"event": "reloaded", "tick": tick})
        return lines

    async def _read_unless_stopped(self) -> list[ZoneTemplate]:
        self._refuse_if_stopping()
        reading = asyncio.wrap_future(run_in_background(partial(self._read, self.realm.templates)))
        stopped = asyncio.create_task(self._stopping.wait())
        try:
            either: list[asyncio.Future[Any]] = [reading, stopped]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not reading.done():
                self._refuse_if_stopping()
            return reading.result()
        finally:
            reading.cancel()
            stopped.cancel()

    def _refuse_if_stopping(self) -> None:
        if self._stopping.is_set():
            raise ValueError("the server is stopping")

    def _read(self, running: list[ZoneTemplate]) -> list[ZoneTemplate]:
        compiler = check_world(running[0].compiler.world.sources.folder)
        self.realm.check_edit(compiler)
        try:  # after a cold start, the edit may use words that are not compiled yet
            load_kernels(unused=unused_word_kernels(compiler))
        except BuildError as error:
            raise ValueError(str(error)) from None
        with log_bake_progress() as log_progress:

            def report(what: str, share: float) -> None:
                self._refuse_if_stopping()
                log_progress(what, share)

            return bake_world(compiler, running, report, only=self.realm.names_to_run(compiler))

    def _new_host(
        self, zone: ZoneInstance, like: ZoneHost | None, wake: Callable[[ZoneHost], None]
    ) -> ZoneHost:
        # Timing each phase would cost a small zone more than the phase does.
        lap = untimed if zone.template.is_private else self._metrics.times.lap
        host = ZoneHost(zone, self._parties, self._filter_message, lap, like, wake)
        host.set_pace(0 if self.is_paused or self.is_halted else self.speed)
        return host

    def _evacuate(self, host: ZoneHost) -> None:
        """Send away the players of a zone that an edit has removed, in two last steps of its own.
        The first lets in those who were joining."""
        report = host.tick()
        self._autosave.on_tick(host.zone, host.last_inputs, report)
        first = TransferRequest(self.realm.zone_names[0])
        for character, player in host.zone.players.items():
            requests = host.zone.travel.way_out(player.row), first
            if all(self.transfers.start(host, character, each) for each in requests):
                self.stranded.emit(character)
        report = host.tick()
        self._autosave.on_tick(host.zone, host.last_inputs, report)
        self.transfers.finish({host.zone.key: report}, self._autosave.on_transfer)


def _recorded_inputs(hosts: list[ZoneHost]) -> TickInputs:
    """Return the inputs that would reproduce each zone's last step."""
    return {each.zone.key: [*each.zone.bridge.guard.stops, *each.last_inputs] for each in hosts}
