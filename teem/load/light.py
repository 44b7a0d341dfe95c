"""A bot that remembers little, so that one core can run a thousand.

It gets the same frames as any other and sends the same commands, so the server's work is the same.
"""

from collections.abc import Callable, Iterator
from typing import Any

from websockets.asyncio.client import ClientConnection

from protocol.replica import Replica
from protocol.wire import POSITION_SCALE
from teem.bot import Bot
from teem.errors import Disconnected

BINARY_FRAME = 0x82  # final and unfragmented, as the server's all are


class Sketch(Replica):
    """Keeps the bot's own entity in full, and of each mob only where its leg ends."""

    def __init__(self, welcome: dict[str, Any]) -> None:
        super().__init__(welcome)
        self._own_id = welcome["id"]
        self._ends: dict[int, complex] = {}

    def learn_kinds(self, welcome: dict[str, Any]) -> None:
        super().learn_kinds(welcome)
        self._is_mob = [
            kind["name"] != "player" and not {"item", "projectile"} & {*kind}
            for kind in welcome["kinds"]
        ]

    def apply(self, frame: list[Any]) -> list[list[Any]]:
        name, self.tick, enters, moves, _, events, leaves = frame[:7]
        ends, own_id = self._ends, self._own_id
        if name == "view":
            ends.clear()
        for record in enters:
            if self._is_mob[record[1]]:
                ends[record[0]] = complex(record[6] + record[8], record[7] + record[9])
            elif record[0] == own_id:
                super().apply([name, self.tick, [record], [], [], [], []])
        for record in moves:
            if record[0] in ends:
                ends[record[0]] = complex(record[1] + record[3], record[2] + record[4])
            elif record[0] == own_id:
                super().apply([name, self.tick, [], [record], [], [], []])
        for entity_id in leaves:
            ends.pop(entity_id, None)
        return [event for event in events if event[0] in ("accepted", "refused")]

    def mobs_near(self, x: float, y: float, reach: float) -> Iterator[int]:
        here, limit = complex(x, y) * POSITION_SCALE, reach * POSITION_SCALE
        return (mob for mob, end in self._ends.items() if abs(end - here) <= limit)


class DirectConnection(ClientConnection):
    """Hands the server's frames to `deliver`, past the library's parser, queue and tasks."""

    deliver: Callable[[bytes], object] | None = None
    _partial = b""

    def data_received(self, data: bytes) -> None:
        if self.response is None:  # the server sends nothing after its handshake until our hello
            super().data_received(data)
            return
        data, at = self._partial + data, 0
        while len(data) >= at + 2:  # RFC 6455, section 5.2, unmasked
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if len(data) < start + size:
                break
            if self.deliver and data[at] == BINARY_FRAME:
                self.deliver(data[start : start + size])
            else:
                super().data_received(data[at : start + size])
            at = start + size
        self._partial = data[at:]


class LightBot(Bot):
    _replica_type, _connection_type = Sketch, DirectConnection
    _replica: Sketch
    _connection: DirectConnection

    async def _read(self) -> Disconnected:
        # What the library has queued already is read before any more data can arrive.
        self._connection.deliver = self._take
        return await super()._read()

    def mobs_near(self, reach: float) -> Iterator[int]:
        return self._replica.mobs_near(*self.me.position, reach)
