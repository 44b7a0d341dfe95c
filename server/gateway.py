"""One client's conversation, from its hello to its end. It only validates and enqueues."""

import asyncio
import logging
import unicodedata
from collections.abc import Callable
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from protocol.commands import BadRequest, Ping, Resync, Say, read_hello, read_request, read_sequence
from protocol.wire import ProtocolError, decode, encode
from server import limits
from server.connection import Connection
from server.host import Client, Host
from server.metrics import Metrics
from server.step.realm import Realm

HELLO_SECONDS = 10

log = logging.getLogger("teem")


class Gateway:
    def __init__(
        self, realm: Realm, entrance: Host, clock: Callable[[], float], metrics: Metrics
    ) -> None:
        self._realm, self._entrance, self._clock, self._metrics = realm, entrance, clock, metrics
        self._names: set[str] = set()

    async def converse(self, connection: Connection) -> None:
        try:
            await self._play(connection, await self._greet(connection))
        except ProtocolError as error:
            connection.end(error.reason, str(error))
        except ConnectionClosed as closed:
            if closed.sent and not closed.rcvd_then_sent:  # the websocket library ended it
                reasons = {
                    CloseCode.MESSAGE_TOO_BIG: "oversized",
                    CloseCode.INTERNAL_ERROR: "stalled",
                }
                connection.ended_by_us = connection.ended_by_us or reasons.get(
                    CloseCode(closed.sent.code), "malformed"
                )
        if connection.ended_by_us not in (None, "stopping"):
            self._metrics.dropped.labels(connection.ended_by_us).inc()
            log.info("dropped a client: %s", connection.ended_by_us)

    async def _greet(self, connection: Connection) -> str:
        try:
            return read_hello(decode(await asyncio.wait_for(connection.recv(), HELLO_SECONDS)))
        except TimeoutError:
            raise ProtocolError("no_hello", f"say hello within {HELLO_SECONDS} s") from None

    async def _play(self, connection: Connection, name: str) -> None:
        host, key = self._entrance, unicodedata.normalize("NFKC", name).casefold()
        if key in self._names:
            raise ProtocolError("name_taken", "someone of that name is playing")
        if host.is_full:
            raise ProtocolError("full", "the zone has no room for another player")
        self._names.add(key)
        connection.map_bytes = len(host.map_message)
        client = host.join(self._realm.new_character(), name, connection.send_now)
        listener = _Listener(host, client, self._clock)
        try:
            while True:
                listener.hear(decode(await connection.recv()))
        finally:
            host.leave(client)
            self._names.remove(key)


class _Listener:
    def __init__(self, host: Host, client: Client, clock: Callable[[], float]) -> None:
        self._host, self._client, self._clock = host, client, clock
        self._commands = limits.Allowance(limits.COMMANDS)
        self._slower = {
            Say: limits.Allowance(limits.CHAT),
            Resync: limits.Allowance(limits.RESYNCS),
        }

    def hear(self, message: list[Any]) -> None:
        sequence = read_sequence(message)
        try:
            self._spend(self._commands)
            request = read_request(message[0], message[2])
            if isinstance(request, Say | Resync):
                self._spend(self._slower[type(request)])
        except BadRequest as error:
            self._host.refuse(self._client, sequence, error.reason, str(error))
            return
        if isinstance(request, Ping):
            self._client.send(encode("pong", sequence, self._clock()))
        elif isinstance(request, Resync):
            self._host.resync(self._client, sequence)
        else:
            self._host.order(self._client, sequence, request)

    def _spend(self, allowance: limits.Allowance) -> None:
        if not allowance.take():
            raise BadRequest("too_fast", "too many of these in a short time")
