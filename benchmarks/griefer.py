"""One griefer at one address, who sends only legal commands. `benchmarks.hostile` runs it.

The griefer has an account, and joins as many guests as it can. The guests give it their coins,
litter the ground and spam its victim, while it guesses the victim's password twice a second.
"""

import asyncio
import random
from collections import Counter
from contextlib import suppress
from itertools import count

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from protocol.wire import encode

ADDRESS = "203.0.113.7"
TURN_SECONDS = 0.5


class Client:
    """A minimal client. The server trusts the benchmark as a proxy, and so believes its address."""

    def __init__(self, socket):
        self.socket, self.sequences, self.inventory = socket, count(), {}

    @classmethod
    async def join(cls, url, address, **hello):
        """Connect and log in. Return the client, or None if it is refused."""
        with suppress(InvalidStatus, ConnectionClosed, OSError):
            headers = {"X-Forwarded-For": address}
            client = cls(await connect(url, proxy=None, additional_headers=headers))
            await client.socket.send(encode("hello", {"protocol": 1, **hello}))
            kind, payload = msgpack.unpackb(await client.socket.recv())[:2]
            if kind == "welcome":
                client.id, client.reading = payload["id"], asyncio.create_task(client._read())
                return client
        return None

    async def send(self, name, **arguments):
        with suppress(ConnectionClosed):
            await self.socket.send(encode(name, next(self.sequences), arguments))

    async def _read(self):
        with suppress(ConnectionClosed):
            async for data in self.socket:
                message = msgpack.unpackb(data)
                for event in message[5] if message[0] in ("view", "delta") else ():
                    self.inventory = event[1] if event[0] == "inventory" else self.inventory


class Griefer:
    def __init__(self, url, victim):
        self._url, self._victim, self._rng = url, victim, random.Random(0)
        self._own, self._guests, self.tries = None, [], Counter()

    async def play(self):
        """Harass the victim until cancelled."""
        self._own = await Client.join(self._url, ADDRESS, name="rude", password="its own")
        for number in count():
            self.tries.update(["guests", "guesses"])
            await Client.join(self._url, ADDRESS, name=self._victim, password=str(number))
            if guest := await Client.join(self._url, ADDRESS, name=f"mule{number}"):
                self._guests.append(guest)
                await guest.send("give", target=self._own.id, item="coin", count=5)
            await asyncio.gather(*map(self._misbehave, [self._own, *self._guests]))
            await asyncio.sleep(TURN_SECONDS)

    def figures(self):
        return {
            "guests_tried": self.tries["guests"],
            "guests_let_in": len(self._guests),
            "passwords_tried": self.tries["guesses"],
            "messages_sent": self.tries["messages"],
            "coins_held": self._own.inventory.get("coin", 0),
        }

    async def _misbehave(self, client):
        self.tries["messages"] += 3
        await client.send("whisper", target=self._victim, text="spam")
        await client.send("invite", target=self._victim)
        await client.send("trade", target=self._victim)
        await client.send("cancel_trade")
        if client is not self._own:
            x, y = (self._rng.uniform(16, 24) for _ in "xy")
            await client.send("move_to", x=x, y=y, tasks="back")
            await client.send("drop", item=self._rng.choice(["coin", "melon"]))
