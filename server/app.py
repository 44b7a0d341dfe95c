"""The server: one port, one tick loop."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection, serve
from websockets.frames import CloseCode

from protocol.wire import MAX_MESSAGE_BYTES
from server.connection import CLOSE_SECONDS, Connection
from server.gateway import Gateway
from server.host import Host
from server.metrics import Metrics
from server.pacing import Pacer
from server.script_log import ScriptLog
from server.step.blueprint import Blueprint
from server.step.realm import Realm
from server.web.routes import Routes

HANDSHAKE_SECONDS = 5
KEEPALIVE_SECONDS = 15  # between pings, and again for the answer
ACCEPT_BACKLOG = 1024


class Server:
    def __init__(self, realm: Realm) -> None:
        self.realm = realm
        self.hosts = [Host(zone) for zone in realm.zones]
        self._pacer = Pacer(realm.spec.tick_rate)
        self._metrics = Metrics(realm, self._pacer)
        self._gateway = Gateway(realm, self.hosts[0], self.clock, self._metrics)
        self._ticking = False
        self._script_log = ScriptLog()

    def reload(self, blueprints: list[Blueprint]) -> list[str]:
        """As `Realm.reload`. A tick never yields, so any call from the loop is between two."""
        losses = self.realm.reload(blueprints)
        for host, zone in zip(self.hosts, self.realm.zones, strict=True):
            host.replace_zone(zone)
        return losses

    @asynccontextmanager
    async def running(self, host: str, port: int) -> AsyncIterator[int]:
        """Listen and tick until the block ends. Gives the port. A tick that raises ends it too."""
        routes = Routes(self._metrics, lambda: self._ticking)
        listener = await serve(
            self._converse,
            host,
            port,
            create_connection=Connection,
            process_request=routes.answer,
            compression=None,  # it makes a send ten times as dear
            max_size=MAX_MESSAGE_BYTES,
            open_timeout=HANDSHAKE_SECONDS,
            ping_interval=KEEPALIVE_SECONDS,
            ping_timeout=KEEPALIVE_SECONDS,
            close_timeout=CLOSE_SECONDS,
            server_header=None,
            backlog=ACCEPT_BACKLOG,
        )
        try:
            async with asyncio.TaskGroup() as tasks:
                ticker = tasks.create_task(self._tick_forever())
                yield next(iter(listener.sockets)).getsockname()[1]
                ticker.cancel()
        finally:
            self._ticking = False
            for connection in listener.all_connections:
                assert isinstance(connection, Connection)
                connection.end("stopping", "the server is stopping", CloseCode.GOING_AWAY)
            listener.close()
            with suppress(TimeoutError):  # a silent connection would hold it for its handshake
                await asyncio.wait_for(listener.wait_closed(), 1.5 * CLOSE_SECONDS)

    async def _converse(self, connection: ServerConnection) -> None:
        assert isinstance(connection, Connection)
        await self._gateway.converse(connection)

    async def _tick_forever(self) -> None:
        self._pacer.start(time.monotonic())
        while True:
            began = time.monotonic()
            self._gateway.parse_batch()
            for host in self.hosts:
                self._script_log.add(host.tick().script_faults, began)
            self._ticking = True
            ended = time.monotonic()
            self._metrics.tick_seconds.observe(ended - began)
            self._pacer.finish_tick(ended)
            # Even a late tick leaves the loop a moment, or no socket would ever be read.
            await asyncio.sleep(max(self._pacer.due - ended, 0.001))

    def clock(self) -> float:
        """The tick, with how far the next has come."""
        return self.realm.zones[0].tick + self._pacer.share_of_tick(time.monotonic())
