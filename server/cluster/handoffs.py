"""Handoffs: zone transfers through a portal to a zone that another process runs.

The destination's lease is looked up while the player is still in the old zone, so a refusal costs
the player nothing. The player then leaves at the next tick, the next save gives the character to
the destination, and the client is redirected with a ticket.
"""

import asyncio
import time
from functools import partial

from prometheus_client import Histogram

from protocol.wire import Moved
from server.auth.tokens import new_secret, token_digest
from server.cluster.autosave import ClusterAutosave, PendingHandoff
from server.loop.tick_loop import TickLoop
from server.monitoring.metrics import Metrics
from server.net.connection import Connection
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.presences import Presence
from server.persistence.shared.tickets import TransferTicket
from server.sessions.manager import SessionManager
from server.sessions.registry import SessionRegistry
from server.sessions.session import Session
from server.zones.host import ZoneHost
from server.zones.transfers import refuse_transfer
from world.content.specs.zones import PortalSpec

PREPARE_SECONDS = 4  # for the lease lookup, and for the player's chat commands to be answered
BUCKETS = (0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5)


class Handoffs:
    def __init__(
        self,
        tick_loop: TickLoop,
        registry: SessionRegistry,
        sessions: SessionManager,
        autosave: ClusterAutosave,
        directory: ClusterDirectory,
        metrics: Metrics,
    ) -> None:
        self._registry = registry
        self._tick_loop, self._sessions, self._autosave, self._directory = (
            tick_loop,
            sessions,
            autosave,
            directory,
        )
        self._tasks: dict[int, asyncio.Task[None]] = {}  # by character
        self._transfers = metrics.transfers
        self._refused = metrics.counter("handoffs_refused", "Players kept from a portal", "reason")
        self._seconds = Histogram(
            "teem_handoff_seconds",
            "From stepping into a portal to being sent on",
            buckets=BUCKETS,
            registry=metrics.registry,
        )
        tick_loop.transfers.remote_portal_entered.connect(self._begin)

    def _begin(self, character: int, portal: PortalSpec) -> None:
        if character not in self._tasks and (session := self._registry.get(character)):
            # Look up the host now, since the player may leave before the task starts.
            host = self._registry.get_host(session)
            task = self._tasks[character] = asyncio.create_task(
                self._transfer(session, host, portal)
            )
            task.add_done_callback(lambda _: self._tasks.pop(character))

    def cancel_all(self) -> None:
        """Cancel the handoffs whose players have not left yet, and start no more."""
        self._tick_loop.transfers.remote_portal_entered.disconnect(self._begin)
        for each in self._tasks.values():
            each.cancel()

    async def _transfer(self, session: Session, host: ZoneHost, portal: PortalSpec) -> None:
        began, client = time.monotonic(), session.client
        try:
            async with asyncio.timeout(PREPARE_SECONDS):
                lease = await self._directory.lease(portal.to)
                while self._registry.has(session) and self._has_unsent_replies(session):
                    await self._tick_loop.next_reports()
        except (StoreError, TimeoutError):
            lease = None
        if host.clients.get(client.character) is not client:
            return
        expected = sum(
            each.presence.zone == portal.to for each in self._autosave.departures.values()
        )
        if lease and lease.url and lease.room > expected:
            self._depart(session, portal, lease.url, began)
        else:
            reason = "full" if lease and lease.room >= 0 else "unavailable"
            self._refused.labels(reason).inc()
            refuse_transfer(host, client.character, reason, portal)

    def _has_unsent_replies(self, session: Session) -> bool:
        """Return whether the client is still owed an answer or an event.

        A client resends unanswered commands, so every command that took effect must be answered
        first.
        """
        client = session.client
        return session.chat_lock.locked() or bool(client.answers or client.events)

    def _depart(self, session: Session, portal: PortalSpec, url: str, began: float) -> None:
        character, digest, applied, party, rank = self._registry.to_saved(session)
        presence = Presence(
            character, session.key, session.name, portal.to, party, rank, digest, applied
        )
        secret, connection = (
            new_secret(session.stamp),
            self._sessions.transfer_out(session, portal.to),
        )
        self._autosave.departures[character] = PendingHandoff(
            presence,
            portal.arrive,
            TransferTicket(token_digest(secret), character, session.name, is_onward=True),
            partial(self._redirect, connection, Moved(portal.to, url, secret), began),
        )

    def _redirect(self, connection: Connection | None, moved: Moved, began: float) -> None:
        self._transfers.inc()
        self._seconds.observe(time.monotonic() - began)
        if connection:
            connection.end_with_error(moved)
