"""A bot that keeps little state, so that one core can run a thousand.

It receives the same frames and sends the same commands as a full bot, so the server's work is the
same.
"""

from array import array
from collections.abc import Callable, Iterator
from math import hypot
from typing import Any

import msgpack
from websockets.asyncio.client import ClientConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from protocol.replica import Entity, Replica
from protocol.websocket_frames import BINARY, frame_size, payload_span
from protocol.wire import POSITION_SCALE, SHORT_MOVE
from teem.client.bot import Bot
from teem.client.errors import Disconnected

DELTA, MAP, ACCEPTED, REFUSED = map(msgpack.packb, ("delta", "map", "accepted", "refused"))
MAX_DEFERRED = 100  # frames


class LightReplica(Replica):
    """Keeps the bot's own entity in full, and for each mob only the end of its current leg.

    It reads only short records, which a bot always asks for. A "place" is an entity's index in
    them.
    """

    def __init__(self, welcome: dict[str, Any]) -> None:
        super().__init__(welcome)
        self._own_id = welcome["id"]
        self._own_place = -1
        self._places: dict[int, int] = {}  # each mob's place, by id
        self._followed = set[int]()  # the mobs' places and the bot's own
        # Indexed by place. For a thousand bots, arrays nearly fit the CPU cache; objects would not.
        self._xs, self._ys = array("i"), array("i")

    def load_kinds(self, welcome: dict[str, Any]) -> None:
        super().load_kinds(welcome)
        self._is_mob = [
            kind["name"] != "player" and not {"item", "projectile"} & {*kind}
            for kind in welcome["kinds"]
        ]

    def apply(self, frame: list[Any]) -> list[list[Any]]:
        name, self.tick, enters, moves, _, events, leaves = frame[:7]
        xs, ys, places, followed = self._xs, self._ys, self._places, self._followed
        if name == "view":
            places.clear()
            followed.clear()
        for entity_id in leaves:  # first, since an entering entity may reuse the place
            if entity_id in places:
                followed.remove(places.pop(entity_id))
        for record in enters:
            if self._is_mob[record[1]] or record[0] == self._own_id:
                self._add_entity(name, record)
        for record in moves:
            if record[0] not in followed:  # in a crowd, nearly all are other players'
                continue
            place = record[0]
            if place == self._own_place:
                self._update(self._by_place, [record], [])
            elif len(record) == SHORT_MOVE:
                xs[place] += record[1]
                ys[place] += record[2]
            else:
                xs[place], ys[place] = record[1] + record[3], record[2] + record[4]
        return events and [event for event in events if event[0] in ("accepted", "refused")]

    def mobs_near(self, x: float, y: float, reach: float) -> Iterator[int]:
        x, y, reach = x * POSITION_SCALE, y * POSITION_SCALE, reach * POSITION_SCALE
        xs, ys = self._xs, self._ys
        return (mob for mob, at in self._places.items() if hypot(xs[at] - x, ys[at] - y) <= reach)

    def _add_entity(self, name: str, record: list[Any]) -> None:
        place = record[11]
        self._followed.add(place)
        for ends, end in (self._xs, record[6] + record[8]), (self._ys, record[7] + record[9]):
            while len(ends) <= place:
                ends.append(0)
            ends[place] = end
        if self._is_mob[record[1]]:
            self._places[record[0]] = place
        else:
            self._own_place = place
            super().apply([name, self.tick, [record], [], [], [], []])


class DirectConnection(ClientConnection):
    """Passes the server's frames to `deliver`, bypassing the library's parser, queue and tasks."""

    deliver: Callable[[bytes], object] | None = None
    _partial = b""

    def data_received(self, data: bytes) -> None:
        if self.response is None:  # the server sends nothing after its handshake until our hello
            super().data_received(data)
            return
        data, at = self._partial + data, 0
        while len(data) >= at + 2:
            start, end = payload_span(data, at)
            if end > len(data):
                break
            if self.deliver and data[at] == BINARY:  # the server never sends fragments
                self.deliver(data[start:end])
            else:
                super().data_received(data[at:end])
            at = end
        self._partial = data[at:]

    async def send(self, message: Any, **options: Any) -> None:
        """A command is small, so it need not wait for the transport to drain."""
        if (
            self.state is not State.OPEN
            or self.transport.is_closing()
            or type(message) is not bytes
        ):
            await super().send(message, **options)
            return
        self.transport.write(Frame(Opcode.BINARY, message).serialize(mask=True))


class LightBot(Bot):
    """A bot that reads frames at once, but unpacks them only to act or to get an answer.

    All the bots' frames arrive in one burst. Unpacking them all would delay any bot that is waiting
    for an answer.
    """

    _replica_type, _connection_type = LightReplica, DirectConnection
    _replica: LightReplica
    _connection: DirectConnection

    def __init__(self, connection: ClientConnection, welcome: dict[str, Any]) -> None:
        super().__init__(connection, welcome)
        self._deferred: list[bytes] = []

    @property
    def me(self) -> Entity:
        self._catch_up()
        return super().me

    def mobs_near(self, reach: float) -> Iterator[int]:
        return self._replica.mobs_near(*self.me.position, reach)

    async def _read(self) -> Disconnected:
        # What the library has queued already is read before any more data can arrive.
        self._connection.deliver = self._handle_message
        try:
            return await super()._read()
        finally:
            self._catch_up()

    def _handle_message(self, data: bytes) -> bool:
        if data.startswith(MAP, 1):  # the map is unused, and a copy per bot slows the GC
            self.bytes_received += frame_size(data)
            return True
        if self._watchers or not data.startswith(DELTA, 1):
            self._catch_up()
            return super()._handle_message(data)
        self._deferred.append(data)
        self.bytes_received += frame_size(data)
        self.frames += 1
        if len(self._deferred) >= MAX_DEFERRED or (
            self._answers and (ACCEPTED in data or REFUSED in data)
        ):
            self._catch_up()
        return True

    def _catch_up(self) -> None:
        for data in self._deferred:
            for answer in self._replica.apply(msgpack.unpackb(data, use_list=False)):
                self._handle_event(answer)
        self._deferred.clear()
