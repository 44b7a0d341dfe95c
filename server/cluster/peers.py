"""The world's processes. The database lists them, and they are remembered for when it is away."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from server.cluster.bus import Bus, UnreachableError
from server.persistence.database.engine import StoreError
from server.persistence.shared.directory import ClusterDirectory, NodeInfo

LOOKUP_SECONDS = 1.0  # after which the database counts as away; a frozen one never answers
STALE_SECONDS = 3.0  # with no listing, after which it is not even tried; a round makes one
REMEMBERED_SECONDS = (
    10.0  # before the last listing, which may have lacked one that was reconnecting
)


class NodeStatus(NamedTuple):
    """What a process says of itself."""

    zones: dict[str, list[int]]  # those that it runs, each with its epoch and its players
    is_open: bool  # it is neither stopping nor paused
    has_player: bool  # the one that was asked about


class PeerNodes:
    def __init__(self, directory: ClusterDirectory, bus: Bus) -> None:
        self._directory, self._bus = directory, bus
        self.listed: list[NodeInfo] = []  # at the last listing, itself included
        self._seen: dict[int, tuple[NodeInfo, float]] = {}  # by id, each with when it last was
        self._listed_at = time.monotonic()
        bus.handlers["meet"] = self._meet
        bus.connected.connect(self._introduce)

    @property
    def lookup_seconds(self) -> float:
        """For which a query is worth waiting."""
        return LOOKUP_SECONDS if time.monotonic() < self._listed_at + STALE_SECONDS else 0

    async def refresh(self) -> list[NodeInfo]:
        """Raises `StoreError`."""
        self.listed, now = await self._directory.processes(), time.monotonic()
        recent = {
            key: each for key, each in self._seen.items() if each[1] > now - REMEMBERED_SECONDS
        }
        self._seen = recent | {each.id: (each, now) for each in self.listed}
        self._listed_at = now
        return self.listed

    async def all(self) -> list[NodeInfo]:
        """Itself included."""
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(self.lookup_seconds):
                return await self.refresh()
        return sorted((each for each, _ in self._seen.values()), key=lambda each: each.url)

    async def status_of(self, process: NodeInfo, player: str = "") -> NodeStatus | None:
        """None if it cannot be reached. A player goes by its folded name."""
        with suppress(UnreachableError):
            return NodeStatus(*await self._bus.ask(process.id, "status", player))
        return None

    async def statuses(self, player: str = "") -> list[tuple[NodeInfo, NodeStatus | None]]:
        processes = await self.all()
        found = await asyncio.gather(*(self.status_of(each, player) for each in processes))
        return list(zip(processes, found, strict=True))

    def _introduce(self) -> None:
        """The database may go away before the others next read it."""
        if own := self._seen.get(self._directory.process):
            for other in self._seen.keys() - {own[0].id}:
                self._bus.notify(other, "meet", *own[0])

    async def _meet(self, number: int, url: str, zones: list[str]) -> None:
        self._seen[number] = NodeInfo(number, url, zones), time.monotonic()
