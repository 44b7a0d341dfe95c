"""One process of a cluster. It runs those of its zones whose leases it can claim."""

import asyncio
import collections
import logging
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial

from prometheus_client import Counter, Gauge

from server.app.game_server import GameServer
from server.cluster.admin_commands import ClusterAdminCommands
from server.cluster.autosave import ClusterAutosave
from server.cluster.bus import Bus
from server.cluster.compatibility import (
    check_zones_keep_names,
    describe_compatibility,
    find_incompatibility,
)
from server.cluster.failback import Failback
from server.cluster.failover import Failover
from server.cluster.handoffs import Handoffs
from server.cluster.login import ClusterLoginService
from server.cluster.peers import NodeStatus, PeerNodes
from server.cluster.remote_players import ClusterPlayers, receive_remote_chat
from server.cluster.standbys import Standbys
from server.cluster.world_data import ClusterChannels, ClusterRecordSource
from server.common.settings import ServerSettings
from server.persistence.restore import RestoredRealm, check_same_world
from server.persistence.shared.directory import ClusterDirectory, IncompatibleError, NodeInfo
from server.persistence.shared.store import SharedStore
from server.persistence.store import Store, StoreError
from server.replay.recorder import Recorder
from server.sim.realm import Realm
from server.sim.template.zone_template import ZoneTemplate

# Pause after this long without renewing the leases. It is well within a lease, so that two
# processes never run one zone.
PAUSE_SECONDS = 3.0
HOUSEKEEPING_SECONDS = 2.0  # between rereading the sanctions and deleting expired rows

log = logging.getLogger("teem")


@dataclass(frozen=True)
class ClusterConfig:
    database: str
    bus: list[str]
    url_at: Callable[[int], str]  # gives the public URL for the port that it listens on
    afresh: bool = False  # applies to the zones that it claims at startup


class ClusterNode(GameServer):
    autosave: ClusterAutosave
    logins: ClusterLoginService

    def __init__(
        self,
        templates: list[ZoneTemplate],
        seed: int,
        config: ClusterConfig,
        settings: ServerSettings | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        self._config, self._store, self.url = config, SharedStore(config.database), ""
        if not config.afresh:
            check_same_world(self._store.zones(), templates[0])
        self.directory = ClusterDirectory(config.database, self._store.process)
        self.bus = Bus(config.bus, self._store.process)
        self._peers = PeerNodes(self.directory, self.bus)
        settings = replace(settings or ServerSettings(), is_shared=True)
        super().__init__(Realm(templates, seed, is_standby=True), self._store, settings, recorder)
        autosave, tick_loop, sessions = self.autosave, self.tick_loop, self.logins.sessions
        self._failover = Failover(self.realm, autosave, self.directory, self.bus, self._adopt)
        self._handoffs = Handoffs(
            tick_loop, self.registry, sessions, autosave, self.directory, self.bus, self._metrics
        )
        self._failback = Failback(
            tick_loop,
            self.registry,
            sessions,
            autosave,
            self._peers,
            self._standbys,
            self.logins.gate,
        )
        self._channels = ClusterChannels(self.hosts, autosave, self._peers, self.bus)
        tick_loop.published.connect(self._channels.publish)
        self.bus.handlers |= {
            "status": self._status,
            "hear": partial(receive_remote_chat, self.chat),
        }
        sessions.opened.connect(autosave.on_session_opened)
        sessions.closed.connect(autosave.on_session_closed)
        self.tick_loop.reloaded.connect(self._drop_removed_claims)
        self.parties.membership_changed.connect(autosave.on_party_changed)
        self._register_cluster_metrics()

    def _new_autosave(self, store: Store) -> ClusterAutosave:
        return ClusterAutosave(
            self._store, self.realm, self._metrics, self.registry, self.directory
        )

    def _new_record_source(self) -> ClusterRecordSource:
        return ClusterRecordSource(self.autosave, self.registry.client_of, self.bus)

    def _new_remote_players(self) -> ClusterPlayers:
        self._remote_players = ClusterPlayers(
            self.registry, self.autosave, self.directory, self.bus
        )
        return self._remote_players

    def _new_logins(self, settings: ServerSettings) -> ClusterLoginService:
        return ClusterLoginService(
            settings,
            self.realm,
            self.registry,
            self.autosave,
            self._admission,
            self.tick_loop.zones.instances,
            self.directory,
            self._remote_players,
        )

    def _new_admin(self) -> ClusterAdminCommands:
        config = self.directory, self._peers, self.bus
        self._standbys = Standbys(self.registry, *config)
        self._admin = ClusterAdminCommands(
            self.tick_loop, self.logins, self.autosave, self.stopping, self._standbys, *config
        )
        return self._admin

    async def _begin(self, port: int) -> None:
        self.url = self._config.url_at(port)
        await self._register(self.realm.templates)
        if [each.url for each in await self._peers.refresh()].count(self.url) > 1:
            message = "another process has the public URL %s too, so clients may not be sent on"
            log.warning(message, self.url, extra={"event": "same_url", "url": self.url})
        await self._failover.claim(self._config.afresh)
        await self.autosave.save()
        if wanted := self._failover.wanted:
            facts = {"event": "standing_by", "zones": wanted}
            log.info("standing by for %s", ", ".join(wanted), extra=facts)

    def _loops(self) -> list[Coroutine[None, None, None]]:
        return [
            *super()._loops(),
            self.bus.keep_connected(),
            self._peers.introduce_on_connect(),
            self._channels.run(),
            self._failover.run(),
            self._failover.wait_for_loss(),
            self._remote_players.sync_rosters(),
            self._failback.run(self._is_open),
            self._run_housekeeping(),
        ]

    async def _end(self, stop_listening: Callable[[], None]) -> None:
        """Tick and save one last time. Clients stay connected until they can be redirected."""
        if self.hosts:
            self._handoffs.cancel_all()
            self._last_tick()
        if self.hosts or self.autosave.retired:
            await self._last_save()
        await self._standbys.hand_over()
        stop_listening()

    async def _close(self) -> None:
        await self.bus.close()
        await super()._close()
        await self.directory.close()

    def _is_idle(self) -> bool:
        is_late = bool(self.hosts) and time.monotonic() > self.autosave.saved_at + PAUSE_SECONDS
        if is_late != self.tick_loop.is_halted:
            self.tick_loop.halt(is_late)
            if is_late:
                log.warning("paused until its leases are renewed", extra={"event": "paused"})
            else:
                log.info("its leases are renewed, and play goes on", extra={"event": "unpaused"})
        return super()._is_idle()

    def _tick(self) -> None:
        super()._tick()
        self._failback.on_tick()

    def _is_open(self) -> bool:
        return not (self.registry.is_draining or self.stopping.is_set() or self.tick_loop.is_halted)

    async def _status(self, player: str) -> NodeStatus:
        claims = self._store.claims
        players = collections.Counter(each.client.host.name for each in self.registry)
        zones = {name: [claims[name].epoch, players[name]] for name in self.registry.zone_names}
        return NodeStatus(zones, self._is_open(), self.registry.by_name(player) is not None)

    def _health_problem(self) -> str | None:
        return "paused" if self.tick_loop.is_halted else super()._health_problem()

    def _adopt(self, resumed: RestoredRealm) -> None:
        hosts = self.tick_loop.zones.adopt(resumed.realm.zones)
        self.autosave.adopt(resumed)
        self.logins.sessions.adopt(hosts, resumed)
        self.autosave.hurry()
        resumed.log()
        for host in (each for each in hosts if not each.zone.copy):
            epoch = self._store.claims[host.name].epoch
            facts = {"event": "holding", "zone": host.name, "epoch": epoch}
            log.info("holding zone %r, in epoch %d", host.name, epoch, extra=facts)
            self._claimed.inc()

    async def _register(self, templates: list[ZoneTemplate], is_new: bool = True) -> None:
        terms, zones = (
            describe_compatibility(templates[0]),
            [each.name for each in templates],
        )
        own = NodeInfo(self._store.process, self.url, zones)
        await self.directory.register(own, terms, partial(find_incompatibility, terms, is_new))

    async def _check_reload(self, edited: list[ZoneTemplate]) -> None:
        check_zones_keep_names(self.realm.templates[0], edited)
        try:
            await self._register(edited)
            if copies := sum(each.copy is not None for each in self.realm.zones):
                await self.autosave.ask(self._store.extend_leases, copies)
        except StoreError as error:
            raise ValueError(str(error)) from None
        if self.autosave.retired:  # a retired zone must be saved with the content that it ran
            raise ValueError("a zone is being handed back just now; try again")

    def _drop_removed_claims(self) -> None:
        """Let the leases of zones that an edit has removed run out."""
        claims = self._store.claims
        self._store.claims = {
            name: claims[name] for name in claims if name in self.realm.spec.zones
        }

    async def _run_housekeeping(self) -> None:
        """Periodically re-register if needed, delete expired rows, and reread the sanctions.

        A starting process deregisters any process that is disconnected at that moment.
        """
        while True:
            await asyncio.sleep(HOUSEKEEPING_SECONDS)
            try:
                if self._store.process not in [each.id for each in await self._peers.refresh()]:
                    await self._register(self.realm.templates, is_new=False)
                # While saves are failing, a new arrival's row may wrongly seem expired.
                if not self.autosave.health_problem:
                    await self.autosave.ask(self._store.sweep, self.registry.zone_names)
            except IncompatibleError:
                raise
            except StoreError:  # autosave reports the failure
                continue
            await self._admin.read_sanctions()

    def _register_cluster_metrics(self) -> None:
        metrics, registry = self._metrics, self._metrics.registry
        metrics.watch(
            "paused", "1 while it cannot renew its leases", lambda: self.tick_loop.is_halted
        )
        metrics.watch("bus_connected", "1 while NATS answers", lambda: self.bus.is_connected)
        metrics.watch_queue("handoffs", lambda: len(self.autosave.departures))
        self._claimed = Counter("teem_claims", "Zones that it has taken", registry=registry)
        self._held = Gauge("teem_zone_held", "1, or 0 as a standby", ["zone"], registry=registry)
        self._watch_zones()
        self.tick_loop.reloaded.connect(self._watch_zones)

    def _watch_zones(self) -> None:
        self._held.clear()
        for name in (each.name for each in self.realm.templates):
            self._held.labels(name).set_function(partial(self._holds, name))

    def _holds(self, zone: str) -> bool:
        return zone not in self._failover.wanted
