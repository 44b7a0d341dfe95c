"""Records and channels in a cluster."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgpack

from ai.data.lookups import Lookup, RecordKey, RecordWrites, records_to_lock
from ai.data.runtime import Publication
from server.cluster.autosave import ClusterAutosave
from server.cluster.bus import Bus
from server.cluster.failover import GRACE_SECONDS
from server.cluster.peers import PeerNodes
from server.loop.channels import route_publications
from server.persistence.autosave import GAP_SECONDS, LATE_SECONDS
from server.persistence.database.errors import StoreError
from server.persistence.record_source import RecordSource, Request
from server.sim.data.rankings import Ranking
from server.zones.host import ZoneClient, ZoneHost

MAX_BACKLOG = 200  # ticks' publications that wait to go to the other processes
MAX_BATCH_BYTES = 200_000  # well within a message of NATS


class ClusterRecordSource(RecordSource):
    autosave: ClusterAutosave

    def __init__(
        self, autosave: ClusterAutosave, client_of: Callable[[int], ZoneClient | None], bus: Bus
    ) -> None:
        super().__init__(autosave, client_of)
        self._bus = bus
        bus.handlers["release"] = self._on_lock_wanted

    def on_records_written(self, is_command: bool) -> None:
        """Other processes see a write once it is saved, so hurry for a player's own."""
        if is_command:
            self.autosave.hurry()

    async def _read(
        self, requests: Sequence[Request], rankings: Mapping[str, Ranking], unsaved: RecordWrites
    ) -> tuple[list[bool], dict[Lookup, Any]]:
        autosave, records = self.autosave, self.autosave.backlog.records
        records.asked.update(key for needs, _ in requests for key in records_to_lock(needs))
        # After an outage, every lease has expired, and a holder needs time to renew its own.
        is_settled = autosave.recovered_at + GRACE_SECONDS < time.monotonic()
        takes_over = is_settled and time.monotonic() < autosave.saved_at + GAP_SECONDS
        grants, stored = await autosave.ask(
            autosave.store.lock_and_look_up,
            requests,
            rankings,
            unsaved,
            frozenset(records.locked),
            takes_over,
        )
        records.awaited.clear()
        for (needs, _), is_granted in zip(requests, grants.granted, strict=True):
            (records.locked if is_granted else records.awaited).update(records_to_lock(needs))
        for holder in grants.holders:
            self._bus.notify(holder, "release")
        return grants.granted, stored

    def _is_newer(self, key: RecordKey) -> bool:
        backlog = self.autosave.backlog
        return backlog.records.journal.serial_of(key) > backlog.committed

    async def _on_lock_wanted(self) -> None:
        self.autosave.hurry()


class ClusterChannels:
    """Sends each publication to every other process, which keeps what concerns its own players.

    One that comes with writes waits for their save, so that whoever hears of a change can read it.
    """

    def __init__(
        self, hosts: list[ZoneHost], autosave: ClusterAutosave, peers: PeerNodes, bus: Bus
    ) -> None:
        self._hosts, self._autosave, self._peers, self._bus = hosts, autosave, peers, bus
        self._outgoing = asyncio.Queue[tuple[list[Publication], int]](MAX_BACKLOG)
        bus.handlers["publish"] = self._receive

    def publish(self, publications: list[Publication], has_writes: bool) -> None:
        with suppress(asyncio.QueueFull):
            serial = self._autosave.backlog.serial + 1
            self._outgoing.put_nowait((publications, serial * has_writes))

    async def run(self) -> None:
        while True:
            publications, serial = await self._outgoing.get()
            if serial > self._autosave.backlog.committed:
                with suppress(StoreError):
                    await self._autosave.save_soon(LATE_SECONDS)
            for batch in _in_batches(publications):
                for process in self._peers.others():
                    self._bus.notify(process, "publish", batch)

    async def _receive(self, batch: list[list[Any]]) -> None:
        route_publications(self._hosts, (Publication(*each) for each in batch))


def _in_batches(publications: list[Publication]) -> list[list[Publication]]:
    batches, size = list[list[Publication]](), MAX_BATCH_BYTES
    for each in publications:
        if (size := size + (own := len(msgpack.packb(each)))) > MAX_BATCH_BYTES:
            batches.append([])
            size = own
        batches[-1].append(each)
    return batches
