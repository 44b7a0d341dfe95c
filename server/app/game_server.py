"""A single-process game server: one port, one tick loop and one database."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial

from server.app.admin_commands import AdminCommands
from server.common.settings import ServerSettings
from server.inspector import endpoint
from server.inspector.sources.live import LiveSource
from server.loop.load_shedding import LoadShedder
from server.loop.pacing import Pacer
from server.loop.tick_loop import TickLoop
from server.monitoring.metrics import Metrics
from server.net import listener as listening
from server.net.admission import Admission
from server.net.connection import Connection
from server.net.file_limit import FileLimitGuard
from server.persistence.autosave import SAVE_SECONDS, Autosave
from server.persistence.database.engine import IN_MEMORY
from server.persistence.database.errors import StoreError
from server.persistence.record_source import RecordSource
from server.persistence.restore import RestoredRealm
from server.persistence.store import Store
from server.replay.recorder import Recorder
from server.sessions.account_commands import AccountCommands
from server.sessions.chat import ChatService, RemotePlayers
from server.sessions.gateway import Gateway
from server.sessions.login import LoginService
from server.sessions.registry import SessionRegistry
from server.sim.realm import Realm
from server.sim.template.zone_template import ZoneTemplate
from server.web.routes import HttpRoutes
from server.web.static_files import request_path
from server.zones.host import ZoneHost
from server.zones.parties import PartyManager

IDLE_SECONDS = 0.02
SESSION_SWEEP_SECONDS = 2.0  # between checks for idle guests and for changed accounts
LOGIN_SHARE = 0.25  # after a late tick, logins get up to this share of its duration
LAST_SAVE_SECONDS = 20  # how long the final save is retried


class GameServer:
    def __init__(
        self,
        start: Realm | RestoredRealm,
        store: Store | None = None,
        settings: ServerSettings | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """Build the server's parts. Without a `store`, state is kept only in memory."""
        resumed, settings = (
            start if isinstance(start, RestoredRealm) else RestoredRealm(start),
            settings or ServerSettings(),
        )
        self.realm, self._recorder = resumed.realm, recorder
        self.stopping = asyncio.Event()  # asks whoever runs the server to stop it
        self._pacer = Pacer(self.realm.spec.tick_rate)
        self._load_shedder = LoadShedder(self.realm.spec.tick_rate) if settings.sheds_load else None
        self._metrics = metrics = Metrics(self.realm)
        store, self.hosts = store or Store(IN_MEMORY), list[ZoneHost]()
        self.parties = PartyManager(self.hosts)
        self.registry = SessionRegistry(self.hosts, self.parties, store.is_persistent)
        self.autosave = self._new_autosave(store)
        self.chat = ChatService(self.registry, self._new_remote_players(), metrics)
        self.tick_loop = TickLoop(
            self.realm,
            self.hosts,
            self.parties,
            self._pacer,
            metrics,
            self._new_record_source(),
            recorder,
            self.stopping,
            filter_message=self.chat.filter_message,
            check_reload=self._check_reload,
        )
        self.reload, self.clock = self.tick_loop.reload, self.tick_loop.clock
        self._admission = Admission(settings)
        self.logins = self._new_logins(settings)
        self.tick_loop.stranded.connect(self.logins.sessions.close_stranded)
        self.autosave.adopt(resumed)
        self.logins.sessions.adopt(self.hosts, resumed)
        accounts = AccountCommands(self.logins, self.autosave, metrics)
        self._gateway = Gateway(self.logins, self.chat, accounts, self.clock, metrics)
        self.inspector_source = LiveSource(self.tick_loop, metrics.times, settings.is_dev_mode)
        self._sockets = {
            "/ws": self._gateway.handle_connection,
            "/admin": self._new_admin().handle_connection,
            endpoint.PATH: endpoint.InspectorEndpoint(
                self.inspector_source, self._admission
            ).handle_connection,
        }
        self._routes = HttpRoutes(
            settings, self._admission, metrics, self._health_problem, self.realm
        )
        self._descriptors = FileLimitGuard(settings.max_connections)
        self._register_metrics()

    @asynccontextmanager
    async def running(self, host: str, port: int) -> AsyncIterator[int]:
        """Listen and tick until the `async with` block ends, then save. Yield the bound port.

        A tick that raises ends the block too, without a save, since the state may be half changed.
        Raise `StoreError` if the first or the last save fails.
        """
        listener = None
        try:
            listener = await listening.listen(
                host,
                port,
                self._admission,
                self._routes.answer,
                self._handle_connection,
                self._descriptors,
            )
            await self._begin(listening.bound_port(listener))
            await listener.start_serving()
            with self._metrics.collections.timed():
                async with asyncio.TaskGroup() as tasks:
                    loops = [tasks.create_task(each) for each in self._loops()]
                    yield listening.bound_port(listener)
                    for each in loops:
                        each.cancel()
            await self._end(partial(listening.stop_listening, listener))
        finally:
            if listener:
                await listening.close(listener)
            await self._close()

    def _new_autosave(self, store: Store) -> Autosave:
        return Autosave(store, self.realm, self._metrics, self.registry.saved_sessions)

    def _new_record_source(self) -> RecordSource:
        return RecordSource(self.autosave, self.registry.client_of)

    def _new_remote_players(self) -> RemotePlayers:
        return RemotePlayers()

    def _new_logins(self, settings: ServerSettings) -> LoginService:
        return LoginService(
            settings,
            self.realm,
            self.registry,
            self.autosave,
            self._admission,
            self.tick_loop.zones.instances,
        )

    def _new_admin(self) -> AdminCommands:
        return AdminCommands(self.tick_loop, self.logins, self.autosave, self.stopping)

    async def _check_reload(self, edited: list[ZoneTemplate]) -> None:
        """Raise `ValueError` to refuse a hot reload. A single server adds no checks of its own."""

    async def _begin(self, port: int) -> None:
        await self.autosave.save(every_zone=True)
        await self.logins.end_stale_sessions()
        if self._recorder:
            self._recorder.begin(self.realm)

    def _loops(self) -> list[Coroutine[None, None, None]]:
        loops = self._tick_forever(), self.autosave.run(), self._sweep_sessions()
        return [*loops, self.tick_loop.transactions.run(), self._descriptors.monitor()]

    async def _end(self, stop_listening: Callable[[], None]) -> None:
        self._last_tick()
        stop_listening()
        await self._last_save()

    async def _close(self) -> None:
        if self._recorder:
            self._recorder.close()
        self.logins.accounts.passwords.close()
        await self.autosave.close()

    def _is_idle(self) -> bool:
        return self.tick_loop.is_idle

    async def _handle_connection(self, connection: Connection) -> None:
        assert connection.request
        await self._sockets[request_path(connection.request)](connection)

    async def _tick_forever(self) -> None:
        self._pacer.start(time.monotonic())
        while True:
            while self._is_idle():
                self._gateway.parse_batch()  # otherwise keepalive pongs would go unread
                await asyncio.sleep(IDLE_SECONDS)
                self._pacer.start(time.monotonic())
            began = time.monotonic()
            self._tick()
            ended = time.monotonic()
            self._metrics.tick_seconds.observe(ended - began)
            self._update_load_shedding(ended - began, self._pacer.finish_tick(ended))
            await self._sleep_until_due(ended + LOGIN_SHARE * (ended - began))

    async def _sleep_until_due(self, for_logins_until: float) -> None:
        """Sleep until the next tick is due, and for at least 1 ms so that sockets are read.

        One turn of the event loop accepts one socket, and a login takes several turns. So while
        clients are joining, keep yielding until `for_logins_until`.
        """
        while True:
            connections = self._admission.connections
            await asyncio.sleep(max(self._pacer.due - time.monotonic(), 0.001))
            is_joining = self._gateway.logging_in or self._admission.connections > connections
            if not is_joining or time.monotonic() >= for_logins_until:
                return

    async def _sweep_sessions(self) -> None:
        while True:
            await asyncio.sleep(SESSION_SWEEP_SECONDS)
            if not self._is_idle():
                self.logins.sessions.kick_idle_guests(time.monotonic())
            with suppress(StoreError):  # autosave reports the failure
                await self.logins.end_stale_sessions()

    def _tick(self) -> None:
        self._metrics.times.begin_tick()
        self._gateway.parse_batch()
        self.logins.sessions.expire(time.monotonic())
        self._metrics.times.lap("parsing")
        self.tick_loop.tick()
        self._metrics.ticks += 1

    def _update_load_shedding(self, seconds: float, was_late: bool) -> None:
        """Update the load shedder. Late ticks do not count if an inspector changed the speed."""
        if self._load_shedder:
            self._load_shedder.on_tick(seconds, was_late and self.tick_loop.speed == 1)
            self.tick_loop.lod_level = self._load_shedder.level

    def _last_tick(self) -> None:
        """Run a final tick, which answers pending commands and removes players who are not
        saved.
        """
        self._gateway.parse_batch()
        self._gateway.is_closed = self.registry.is_draining = True
        for session in self.registry:
            if not self.autosave.store.is_persistent(session.client.character):
                self.logins.sessions.close(session, "stopping")
        self._metrics.times.begin_tick()
        self.tick_loop.tick()
        if self._recorder:
            self._recorder.finish(self.realm)

    async def _last_save(self) -> None:
        until = time.monotonic() + LAST_SAVE_SECONDS
        while not await self.autosave.try_save(is_last=True):
            if time.monotonic() > until:
                lost = time.monotonic() - self.autosave.saved_at
                raise StoreError(f"the last save failed; what was saved is {lost:.0f} s old")
            await asyncio.sleep(SAVE_SECONDS)

    def _health_problem(self) -> str | None:
        if self.hosts and not self._metrics.ticks:
            return "not ticking"
        return "draining" if self.registry.is_draining else self.autosave.health_problem

    def _register_metrics(self) -> None:
        metrics, autosave, logins = self._metrics, self.autosave, self.logins
        metrics.watch_total("tick_overruns", "Ticks that ended late", lambda: self._pacer.overruns)
        metrics.watch_total(
            "ticks_skipped", "Ticks given up to catch up", lambda: self._pacer.skipped
        )
        metrics.watch("connections", "Open sockets", lambda: self._admission.connections)
        metrics.watch(
            "ease_level", "Above 0 while it is overloaded", lambda: self.tick_loop.lod_level
        )
        metrics.watch("players_away", "Dropped, and may yet resume", lambda: logins.sessions.away)
        metrics.watch(
            "storage_healthy", "1 while saves succeed", lambda: autosave.health_problem is None
        )
        metrics.watch(
            "save_age_seconds", "Of the last save", lambda: time.monotonic() - autosave.saved_at
        )
        metrics.watch_queue(
            "commands", lambda: sum(len(each.last_inputs) for each in self.hosts if each.clients)
        )
        metrics.watch_queue(
            "routes", lambda: sum(z.tables.route_queues["count"].sum() for z in self.realm.zones)
        )
        metrics.watch_queue("transactions", lambda: self.tick_loop.transactions.waiting)
        metrics.watch_queue("passwords", lambda: logins.accounts.passwords.waiting)
        metrics.watch_queue("unsaved_characters", lambda: len(autosave.unsaved))
        if recorder := self._recorder:
            metrics.watch(
                "recording", "1 until the recording fails", lambda: not recorder.has_failed
            )
            metrics.watch_queue("recording", lambda: recorder.waiting)
