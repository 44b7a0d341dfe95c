"""The cluster's processes, as the database lists them. The list is cached for outages."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from server.cluster.bus import Bus, UnreachableError
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import ClusterDirectory, NodeInfo

LOOKUP_SECONDS = 1.0  # the database counts as down after this; a frozen one never answers
# With no listing for this long, the database is not even tried. Each round of housekeeping makes a
# listing.
STALE_SECONDS = 3.0
# A process missing from a listing is remembered this long, since it may be reconnecting.
REMEMBERED_SECONDS = 10.0


class NodeStatus(NamedTuple):
    """The status that a process reports over the bus."""

    zones: dict[str, list[int]]  # the zones that it runs, each as [epoch, player count]
    is_open: bool  # it is neither stopping nor paused
    has_player: bool  # it has the player that was asked about


class PeerNodes:
    def __init__(self, directory: ClusterDirectory, bus: Bus) -> None:
        self._directory, self._bus = directory, bus
        self.listed: list[NodeInfo] = []  # from the last listing, including this process
        self._seen: dict[int, tuple[NodeInfo, float]] = {}  # by id, with the time last seen
        self._listed_at = time.monotonic()
        bus.handlers["meet"] = self._on_introduction
        self._has_connected = asyncio.Event()
        bus.connected.connect(self._has_connected.set)

    @property
    def lookup_seconds(self) -> float:
        """How long a query is worth waiting for: 0 if the database seems to be down."""
        return LOOKUP_SECONDS if time.monotonic() < self._listed_at + STALE_SECONDS else 0

    async def refresh(self) -> list[NodeInfo]:
        """Read and return the list of processes from the database, or raise `StoreError`."""
        self.listed, now = await self._directory.processes(), time.monotonic()
        recent = {
            key: each for key, each in self._seen.items() if each[1] > now - REMEMBERED_SECONDS
        }
        self._seen = recent | {each.id: (each, now) for each in self.listed}
        self._listed_at = now
        return self.listed

    async def all(self) -> list[NodeInfo]:
        """Return all processes, this one included, from the cache if the database is down."""
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(self.lookup_seconds):
                return await self.refresh()
        return sorted((each for each, _ in self._seen.values()), key=lambda each: each.url)

    def others(self) -> list[int]:
        """Return the ids of the other processes, as last heard of. This runs no query."""
        return [each for each in self._seen if each != self._directory.process]

    async def status_of(self, process: NodeInfo, player: str = "") -> NodeStatus | None:
        """Ask for a process's status, or return None if it is unreachable.

        `player` is a folded name.
        """
        with suppress(UnreachableError):
            return NodeStatus(*await self._bus.ask(process.id, "status", player))
        return None

    async def statuses(self, player: str = "") -> list[tuple[NodeInfo, NodeStatus | None]]:
        processes = await self.all()
        found = await asyncio.gather(*(self.status_of(each, player) for each in processes))
        return list(zip(processes, found, strict=True))

    async def introduce_on_connect(self) -> None:
        """Announce this process whenever the bus connects, as the database may fail before the
        others next read it.

        The list is read afresh, since this process has missed any announcement made until now.
        """
        while await self._has_connected.wait():
            self._has_connected.clear()
            processes = {each.id: each for each in await self.all()}
            if own := processes.pop(self._directory.process, None):
                for other in processes:
                    self._bus.notify(other, "meet", *own)

    async def _on_introduction(self, number: int, url: str, zones: list[str]) -> None:
        self._seen[number] = NodeInfo(number, url, zones), time.monotonic()
