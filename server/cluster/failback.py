"""Failback: handing a zone back to a process that was started for it.

Of the processes that can run a zone, the one with the shortest `--zone` list should have it, so a
dedicated process wins over a standby for every zone. A zone never moves between lists of equal
length, so it cannot move in a cycle.

The zone moves as in a drain, with its full state and its clients, but the old holder keeps running.
That process saves the zone with its others in one transaction, and only then passes the lease on.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from server.cluster.autosave import ClusterAutosave
from server.cluster.login_gate import LoginGate
from server.cluster.peers import PeerNodes
from server.cluster.standbys import MovingClient, Standbys
from server.loop.tick_loop import TickLoop
from server.persistence.autosave import SAVE_SECONDS
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import NodeInfo
from server.sessions.manager import SessionManager
from server.sessions.registry import SessionRegistry
from server.sessions.session import Session

POLL_SECONDS = 0.5
SETTLE_SECONDS = 3.0  # how long a process must be up before it is handed a zone
# The wait doubles with each handback, up to this, so a failing process is seldom given the zone.
MAX_SETTLE_SECONDS = 600.0
STABLE_SECONDS = 1800.0  # this long after a handback, the wait returns to `SETTLE_SECONDS`
LOGIN_SECONDS = 2.0  # how long to wait for logins in progress before postponing a handback

log = logging.getLogger("teem")


class _Wait(NamedTuple):
    process: int
    since: float


class FailbackPolicy:
    """Decides which zones to hand back, to which process, and when."""

    def __init__(self, zone_count: int) -> None:
        """`zone_count` is the number of zones that this process was given."""
        self.zone_count = zone_count
        self._waits: dict[str, _Wait] = {}  # by zone, as is the next
        self._last: dict[str, tuple[float, float]] = {}  # time of the last handback, and next wait

    def handbacks_due(self, held: list[str], processes: list[NodeInfo]) -> dict[str, NodeInfo]:
        """Return the zones to hand back now, each with its new process.

        If a handback then does not happen, its wait starts again.
        """
        now, due, waits = time.monotonic(), {}, {}
        for zone in held:
            able = [each for each in processes if zone in each.zones]
            best = min(able, key=lambda each: len(each.zones), default=None)
            if best and len(best.zones) < self.zone_count:
                wait = self._waits.get(zone)
                waits[zone] = wait if wait and wait.process == best.id else _Wait(best.id, now)
                if now >= waits[zone].since + self._settle_seconds(zone):
                    due[zone] = best
        self._waits = {zone: each for zone, each in waits.items() if zone not in due}
        return due

    def record_handback(self, zone: str) -> None:
        self._last[zone] = time.monotonic(), min(2 * self._settle_seconds(zone), MAX_SETTLE_SECONDS)

    def _settle_seconds(self, zone: str) -> float:
        at, seconds = self._last.get(zone, (0.0, SETTLE_SECONDS))
        return seconds if time.monotonic() < at + STABLE_SECONDS else SETTLE_SECONDS


class Failback:
    def __init__(
        self,
        tick_loop: TickLoop,
        registry: SessionRegistry,
        sessions: SessionManager,
        autosave: ClusterAutosave,
        peers: PeerNodes,
        standbys: Standbys,
        gate: LoginGate,
    ) -> None:
        self._registry = registry
        self._tick_loop, self._sessions, self._autosave = tick_loop, sessions, autosave
        self._peers, self._standbys, self._gate = peers, standbys, gate
        self._policy = FailbackPolicy(len(tick_loop.realm.templates))
        tick_loop.reloaded.connect(self._on_reload)
        self._due: tuple[str, asyncio.Future[list[MovingClient]]] | None = None

    async def run(self, is_open: Callable[[], bool]) -> None:
        """Hand zones back as they become due. The only error raised is `SupersededError`."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            held = self._registry.zone_names
            for zone, standby in self._policy.handbacks_due(held, self._peers.listed).items():
                status = await self._peers.status_of(standby)
                if status and status.is_open and is_open():
                    with suppress(TimeoutError):
                        async with self._gate.closed(LOGIN_SECONDS):
                            await self._hand_back(zone, standby)

    def on_tick(self) -> None:
        """Retire the zone that is due, if none of its commands is still unanswered.

        Call this just after a tick, when every command that the zone has taken has had its effect
        and its answer.
        """
        if not self._due or self._due[1].done() or not self._tick_loop.transfers.is_idle:
            return
        zone, retired = self._due
        if not any(
            each.chat_lock.locked() or each.client.host.owes_answers(each.client)
            for each in self._sessions_in(zone)
        ):
            retired.set_result(self._retire(zone))

    def _on_reload(self) -> None:
        self._policy.zone_count = len(self._tick_loop.realm.templates)

    async def _hand_back(self, zone: str, standby: NodeInfo) -> None:
        try:
            await self._autosave.save_soon(LOGIN_SECONDS)
        except StoreError:
            return
        self._due = zone, (retired := asyncio.get_running_loop().create_future())
        await asyncio.wait([retired], timeout=LOGIN_SECONDS)  # no tick runs while paused
        if retired.cancel():
            return
        facts = {"event": "handing_back", "zone": zone, "url": standby.url}
        log.info("handing zone %r back to %s", zone, standby.url, extra=facts)
        self._policy.record_handback(zone)
        while not await self._autosave.try_save():  # noqa: ASYNC110
            await asyncio.sleep(SAVE_SECONDS)
        await self._autosave.transfer_lease(zone, standby.id)
        await self._standbys.follow(zone, standby, retired.result())

    def _sessions_in(self, zone: str) -> list[Session]:
        return [each for each in self._registry if self._registry.get_host(each).name == zone]

    def _retire(self, zone: str) -> list[MovingClient]:
        sessions = self._sessions
        for each in (host.zone for host in self._tick_loop.hosts if host.name == zone):
            self._autosave.retire(each)
            for saved_session in self._registry.saved_sessions(each):
                self._registry.stop_expecting(saved_session.character)
        clients = []
        for session in self._sessions_in(zone):
            clients.append(
                MovingClient(
                    session.client.character,
                    session.name,
                    session.stamp,
                    sessions.transfer_out(session, zone),
                )
            )
            self._autosave.forget(session.client.character)
        self._tick_loop.zones.release(zone)
        return clients
