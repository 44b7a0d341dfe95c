"""Finding this process's standbys, and redirecting clients to them on shutdown or failback."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

from protocol.wire import Moved
from server.auth.tokens import new_secret, token_digest
from server.cluster.bus import Bus, UnreachableError
from server.cluster.peers import PeerNodes
from server.net.connection import Connection
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import ClusterDirectory, NodeInfo
from server.persistence.shared.tickets import TransferTicket
from server.sessions.registry import SessionRegistry

TAKEOVER_SECONDS = 8.0  # how long a stopping process waits for standbys to take its zones
POLL_SECONDS = 0.02

log = logging.getLogger("teem")


class MovingClient(NamedTuple):
    character: int
    name: str
    stamp: str | None
    connection: Connection | None


class Standbys:
    def __init__(
        self, registry: SessionRegistry, directory: ClusterDirectory, peers: PeerNodes, bus: Bus
    ) -> None:
        self._registry, self._directory = registry, directory
        self._peers, self._bus = peers, bus

    async def by_zone(self) -> dict[str, list[NodeInfo]]:
        others = [p for p in await self._peers.all() if p.id != self._directory.process]
        return {name: [p for p in others if name in p.zones] for name in self._registry.zone_names}

    async def any_answers(self, standbys: list[NodeInfo]) -> bool:
        """Ping the standbys, since a frozen one is still listed. Without NATS, assume one is up."""
        for each in standbys:
            with suppress(UnreachableError):
                await self._bus.ask(each.id, "ping")
                return True
        return not self._bus.is_connected

    async def hand_over(self) -> None:
        """After the last save, redirect each zone's clients as soon as a standby runs the zone."""
        waiting = self._registry.zone_names
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(TAKEOVER_SECONDS):
                await self._directory.withdraw()
                await self._wait_for_standbys(waiting)
        for zone in waiting:
            facts = {"event": "not_handed_over", "zone": zone}
            log.warning("no standby has taken zone %r, so it is down", zone, extra=facts)

    async def follow(self, zone: str, standby: NodeInfo, clients: list[MovingClient]) -> None:
        """Redirect a handed-back zone's clients to whichever process runs the zone next."""
        self._bus.notify(standby.id, "claim")
        with suppress(TimeoutError):
            async with asyncio.timeout(TAKEOVER_SECONDS):
                while True:
                    await asyncio.sleep(POLL_SECONDS)
                    with suppress(StoreError):
                        if (lease := await self._directory.lease(zone)) and lease.url:
                            await self._redirect(zone, lease.url, clients)
                            return
        for connection in filter(None, (each.connection for each in clients)):
            connection.end("stopping", "the zone is moving to another process; come back")

    async def _wait_for_standbys(self, waiting: list[str]) -> None:
        for standby in {
            each.id for standbys in (await self.by_zone()).values() for each in standbys
        }:
            self._bus.notify(standby, "claim")
        while waiting:
            await asyncio.sleep(POLL_SECONDS)
            standbys = await self.by_zone()
            for zone, lease in (await self._directory.leases(waiting)).items():
                if lease.is_up and lease.url:
                    waiting.remove(zone)
                    await self._redirect_all(zone, lease.url)
                elif not standbys[zone]:
                    waiting.remove(zone)

    async def _redirect_all(self, zone: str, url: str) -> None:
        sessions = [each for each in self._registry if each.client.host.name == zone]
        clients = [
            MovingClient(each.client.character, each.name, each.stamp, each.connection)
            for each in sessions
        ]
        for each in sessions:
            each.connection = None
        await self._redirect(zone, url, clients)

    async def _redirect(self, zone: str, url: str, clients: list[MovingClient]) -> None:
        async def redirect(
            character: int, name: str, stamp: str | None, connection: Connection | None
        ) -> None:
            if connection:
                secret = new_secret(stamp)
                await self._directory.issue(
                    TransferTicket(token_digest(secret), character, name, True)
                )
                connection.end_with_error(Moved(zone, url, secret))

        await asyncio.gather(*(redirect(*each) for each in clients))
        facts = {"event": "handed_over", "zone": zone, "url": url}
        log.info("handed zone %r over to %s", zone, url, extra=facts)
