"""One client's conversation, from its hello to its end. It only validates and enqueues."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from protocol import commands
from protocol.commands import BadRequest, Ping, Resync, read_hello, read_request, read_sequence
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
        self.host, self.clock = entrance, clock
        self._realm, self._metrics = realm, metrics
        self.batch: list[Connection] = []
        self._names: dict[int, str] = {}  # by character, folded for comparing

    def parse_batch(self) -> None:
        """Take in what clients have sent since the last tick."""
        for connection in self.batch:
            connection.parse_unread()
        self.batch.clear()

    async def converse(self, connection: Connection) -> None:
        session = _Session(self, connection)
        connection.listen(session.hear)
        try:
            reason = await asyncio.shield(connection.ended)
        finally:
            session.close()
        if reason not in (None, "stopping"):
            self._metrics.dropped.labels(reason).inc()
            log.info("dropped a client: %s", reason)

    def admit(self, name: str, connection: Connection) -> Client:
        key = commands.folded(name)
        if key in self._names.values():
            raise ProtocolError("name_taken", "someone of that name is playing")
        if self.host.is_full:
            raise ProtocolError("full", "the zone has no room for another player")
        connection.map_bytes = len(self.host.briefing.map_message)
        client = self.host.join(self._realm.new_character(), name, connection.send_now)
        self._names[client.character] = key
        return client

    def dismiss(self, client: Client) -> None:
        self.host.leave(client)
        del self._names[client.character]


class _Session:
    def __init__(self, gateway: Gateway, connection: Connection) -> None:
        self._gateway, self._connection = gateway, connection
        self._client: Client | None = None  # until its hello
        self._deadline = connection.loop.call_later(
            HELLO_SECONDS, connection.end, "no_hello", f"say hello within {HELLO_SECONDS} s"
        )
        self._commands = limits.Allowance(limits.COMMANDS)
        chat = limits.Allowance(limits.CHAT)
        self._slower: dict[type, limits.Allowance] = {
            **dict.fromkeys((commands.Say, commands.Whisper, commands.Invite), chat),
            **dict.fromkeys((commands.Equip, commands.Unequip), limits.Allowance(limits.EQUIPPING)),
            commands.Shout: limits.Allowance(limits.SHOUTS),
            commands.Drop: limits.Allowance(limits.DROPS),
            Resync: limits.Allowance(limits.RESYNCS),
            commands.Trade: limits.Allowance(limits.TRADES),
            commands.Walls: limits.Allowance(limits.WALLS),
        }
        self._the_worlds: dict[tuple[str, limits.Rate], limits.Allowance] = {}

    def hear(self, data: bytes) -> None:
        if self._client:
            self._take_command(self._client, decode(data))
        else:
            self._client = self._gateway.admit(read_hello(decode(data)), self._connection)
            self._deadline.cancel()

    def close(self) -> None:
        self._deadline.cancel()
        if self._client:
            self._gateway.dismiss(self._client)

    def _take_command(self, client: Client, message: list[Any]) -> None:
        host, sequence = self._gateway.host, read_sequence(message)
        try:
            _spend(self._commands)
            request = read_request(message[0], message[2])
            if slower := self._allowance_for(request):
                _spend(slower)
        except BadRequest as error:
            host.refuse(client, sequence, error.reason, str(error))
            return
        # Pings come in runs, and all but the first must be answered without waiting for a tick.
        self._connection.batch = None if isinstance(request, Ping) else self._gateway.batch
        if isinstance(request, Ping):
            client.send(encode("pong", sequence, self._gateway.clock()))
        elif isinstance(request, Resync):
            host.resync(client, sequence)
        elif isinstance(request, commands.Walls):
            self._connection.map_bytes = len(host.briefing.map_message) + len(host.briefing.walls)
            client.send(encode("walls", sequence, host.briefing.walls))
        else:
            host.order(client, sequence, request)

    def _allowance_for(self, request: commands.Request) -> limits.Allowance | None:
        if not isinstance(request, commands.WorldCommand):
            return self._slower.get(type(request))
        declared = self._gateway.host.zone.blueprint.spec.commands.get(request.name)
        if declared is None:
            return None
        key = request.name, limits.Rate(declared.rate, declared.burst)  # a reload may change it
        if key not in self._the_worlds:
            self._the_worlds[key] = limits.Allowance(key[1])
        return self._the_worlds[key]


def _spend(allowance: limits.Allowance) -> None:
    if not allowance.take():
        raise BadRequest("too_fast", "too many of these in a short time")
