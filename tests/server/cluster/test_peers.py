"""Processes get to know each other before the database can fail."""

import asyncio
from types import SimpleNamespace

from harness.cluster import eventually
from server.cluster.peers import PeerNodes
from server.common.observers import Signal
from server.persistence.database.errors import StoreError
from server.persistence.shared.directory import NodeInfo


async def test_a_process_knows_one_that_announced_itself_before_its_own_bus_had_connected():
    yard, cave = NodeInfo(1, "ws://yard", ["yard"]), NodeInfo(2, "ws://cave", ["cave"])
    registered, sent = [yard], []

    async def processes():
        if not registered:
            raise StoreError("frozen")
        return list(registered)

    bus = SimpleNamespace(handlers={}, connected=Signal(), notify=lambda *all: sent.append(all))
    peers = PeerNodes(SimpleNamespace(process=1, processes=processes), bus)
    introducing = asyncio.create_task(peers.introduce_on_connect())
    assert await peers.refresh() == [yard]
    registered.append(cave)
    bus.connected.emit()
    await eventually(lambda: sent == [(2, "meet", *yard)])
    registered.clear()
    assert await peers.all() == [cave, yard]
    introducing.cancel()
