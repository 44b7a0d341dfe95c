"""Handoffs: zone transfers to a zone that another process runs.

The destination's lease is looked up while the player is still in the old zone, so a refusal costs
the player nothing. The player then leaves at the next tick, the next save gives the character to
the destination, and the client is redirected with a ticket.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Any

from prometheus_client import Histogram

from protocol.wire import Moved
from server.auth.tokens import new_secret, token_digest
from server.cluster.autosave import ClusterAutosave, PendingHandoff
from server.cluster.bus import Bus, UnreachableError
from server.loop.tick_loop import TickLoop
from server.monitoring.metrics import Metrics
from server.net.connection import Connection
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.leases import Lease
from server.persistence.shared.presences import Presence
from server.persistence.shared.tickets import TransferTicket
from server.sessions.manager import SessionManager
from server.sessions.registry import SessionRegistry
from server.sessions.session import Session
from server.sim.data.report import TransferRequest
from server.sim.zone.travel import on_the_way
from server.zones.host import ZoneHost
from server.zones.instances import Entrant
from server.zones.transfers import refuse_transfer
from world.core.outcomes import CustomRefusal, zone_refusal

PREPARE_SECONDS = 4  # for the lease lookup, and for the player's chat commands to be answered
ASK_SECONDS = 1
BUCKETS = (0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5)


class Handoffs:
    def __init__(
        self,
        tick_loop: TickLoop,
        registry: SessionRegistry,
        sessions: SessionManager,
        autosave: ClusterAutosave,
        directory: ClusterDirectory,
        bus: Bus,
        metrics: Metrics,
    ) -> None:
        self._registry, self._bus = registry, bus
        self._tick_loop, self._sessions, self._autosave, self._directory = (
            tick_loop,
            sessions,
            autosave,
            directory,
        )
        self._tasks: dict[int, asyncio.Task[None]] = {}  # by character
        self._resets: dict[tuple[str, int], asyncio.Task[None]] = {}  # by zone and character
        self._transfers = metrics.transfers
        self._refused = metrics.counter("handoffs_refused", "Players kept from a portal", "reason")
        self._seconds = Histogram(
            "teem_handoff_seconds",
            "From stepping into a portal to being sent on",
            buckets=BUCKETS,
            registry=metrics.registry,
        )
        tick_loop.transfers.remote_transfer.connect(self._begin)
        tick_loop.transfers.remote_reset.connect(self._begin_reset)
        bus.handlers |= {"refusal": self._on_refusal_request, "reset": self._on_reset}

    def _begin(self, character: int, request: TransferRequest) -> None:
        if character not in self._tasks and (session := self._registry.get(character)):
            # Look up the host now, since the player may leave before the task starts.
            host = self._registry.get_host(session)
            task = self._tasks[character] = asyncio.create_task(
                self._transfer(session, host, request)
            )
            task.add_done_callback(lambda _: self._tasks.pop(character))

    def cancel_all(self) -> None:
        """Cancel the handoffs whose players have not left yet, and start no more."""
        self._tick_loop.transfers.remote_transfer.disconnect(self._begin)
        for each in self._tasks.values():
            each.cancel()

    async def _transfer(self, session: Session, host: ZoneHost, request: TransferRequest) -> None:
        began, client = time.monotonic(), session.client
        try:
            async with asyncio.timeout(PREPARE_SECONDS):
                lease = await self._directory.lease(request.to)
                refusal = await self._ask_instance(lease, session, request) if lease else None
                while self._registry.has(session) and self._has_unsent_replies(session):
                    await self._tick_loop.next_reports()
        except (StoreError, TimeoutError):
            lease = refusal = None
        if host.clients.get(client.character) is not client:
            return
        expected = sum(
            each.presence.zone == request.to for each in self._autosave.departures.values()
        )
        if lease and lease.url and lease.room > expected and not refusal:
            self._depart(session, request, lease.url, began)
        else:
            reason = "full" if lease and lease.room >= 0 else "unavailable"
            refusal = refusal or zone_refusal(reason, request.to)
            self._refused.labels(refusal.reason).inc()
            refuse_transfer(host, client.character, request, refusal)

    async def _ask_instance(
        self, lease: Lease, session: Session, request: TransferRequest
    ) -> CustomRefusal | None:
        """Ask an instanced zone's holder whether it would refuse the player. If it cannot be asked,
        the player goes anyway, and may be sent back."""
        if request.to not in self._tick_loop.realm.spec.instanced_zones or not self._registry.has(
            session
        ):
            return None
        character, parties = session.client.character, self._registry.parties
        entrant = parties.as_entrant(character, is_locked_out=request.is_locked_out)
        with suppress(UnreachableError):
            refusal = await self._bus.ask(
                lease.holder, "refusal", request.to, entrant, seconds=ASK_SECONDS
            )
            return CustomRefusal(*refusal) if refusal else None
        return None

    async def _on_refusal_request(self, zone: str, entrant: list[Any]) -> CustomRefusal | None:
        if not self._tick_loop.hosts:
            return zone_refusal("unavailable", zone)
        choice = self._tick_loop.zones.instances.choose(zone, Entrant(*entrant))
        return choice if isinstance(choice, CustomRefusal) else None

    def _begin_reset(self, zone: str, entrant: Entrant) -> None:
        """Pass a reset on to the zone's holder. One that cannot be delivered is dropped."""

        async def send() -> None:
            with suppress(StoreError):
                if lease := await self._directory.lease(zone):
                    self._bus.notify(lease.holder, "reset", zone, entrant)

        key = zone, entrant.character
        if key not in self._resets:
            self._resets[key] = asyncio.create_task(send())
            self._resets[key].add_done_callback(lambda _: self._resets.pop(key))

    async def _on_reset(self, zone: str, entrant: list[Any]) -> None:
        self._tick_loop.zones.instances.reset(zone, Entrant(*entrant))

    def _has_unsent_replies(self, session: Session) -> bool:
        """Return whether the client is still owed an answer or an event.

        A client resends unanswered commands, so every command that took effect must be answered
        first.
        """
        client = session.client
        return session.chat_lock.locked() or client.host.owes_answers(client) or bool(client.events)

    def _depart(self, session: Session, request: TransferRequest, url: str, began: float) -> None:
        character, digest, applied, party, rank = self._registry.to_saved(session)
        presence = Presence(
            character, session.key, session.name, request.to, party, rank, digest, applied
        )
        secret, connection = (
            new_secret(session.stamp),
            self._sessions.transfer_out(session, request.to),
        )
        self._autosave.departures[character] = PendingHandoff(
            presence,
            partial(
                on_the_way,
                origin=session.client.host.zone.template,
                key=request.to,
                arrive=request.arrive,
            ),
            TransferTicket(token_digest(secret), character, session.name, is_onward=True),
            partial(self._redirect, connection, Moved(request.to, url, secret), began),
        )

    def _redirect(self, connection: Connection | None, moved: Moved, began: float) -> None:
        self._transfers.inc()
        self._seconds.observe(time.monotonic() - began)
        if connection:
            connection.end_with_error(moved)
