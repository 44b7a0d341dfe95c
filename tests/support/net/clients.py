"""An in-process server with settings, a raw protocol client, and a proxy that can lose data."""

import asyncio
from contextlib import asynccontextmanager, suppress
from functools import cache
from http.client import parse_headers
from io import BytesIO

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from harness.processes import RUN_TOKEN
from protocol.wire import encode
from server.app.game_server import GameServer
from server.common.settings import LOOPBACK, ServerSettings
from server.persistence.restore import restore_realm
from server.persistence.store import Store
from teem import Bot, Refused
from tests.support.arena import bake, world_data

TIMEOUT_SECONDS = 20  # after which a test has hung
TOKEN = "the-operators-own-token"
PASSWORD = "correct horse"
WORLD = world_data(
    player={"items": {"melon": 9}, "vars": {"bumps": {"default": 0, "seen_by": "owner"}}},
    commands={"bump": {"rate": 50, "burst": 100, "do": "bumps += 1"}},
    tick_rate=50,
)
BUMP = {"name": "bump"}


@cache
def templates():
    return bake(WORLD)


@asynccontextmanager
async def serving(db=":memory:", world=None, recorder=None, **settings):
    """Run a server.

    Its clients are exempt from the per-address limits, unless `exempt` is given.
    """
    store, settings = Store(str(db)), {"exempt": LOOPBACK, "run_token": RUN_TOKEN} | settings
    server = GameServer(
        restore_realm(store, world or templates(), 1), store, ServerSettings(**settings), recorder
    )
    async with server.running("127.0.0.1", 0) as port:
        server.port, server.url = port, f"ws://127.0.0.1:{port}/ws"
        yield server


def players(server):
    return sorted(each.name for each in server.realm.zones[0].players.values())


async def eventually(condition):
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value


async def ticks(server, count=3):
    for _ in range(count):
        await server.tick_loop.next_reports()


async def refusal(server, name, password=None):
    with pytest.raises(Refused) as refused:
        async with Bot.connect(server.url, name, password):
            pass
    return refused.value.reason


class RawClient:
    """A client that sends exactly what a test gives it.

    `outcome` is "welcome", or the reason for which it was refused.
    """

    socket = welcome = credentials = None

    @classmethod
    async def join(cls, server, name, source="127.0.0.1", headers=None, **hello):
        self = cls()
        try:
            self.socket = await open_socket(server, source, headers)
        except InvalidStatus as error:
            self.outcome = error.response.headers["Teem-Reason"]
            return self
        await self.send("hello", {"protocol": 1, "name": name, **hello})
        kind, payload = (await self.next("welcome", "closed", "credentials"))[:2]
        if kind == "credentials":
            self.credentials = payload
            kind, payload = (await self.next("welcome", "closed"))[:2]
        self.outcome, self.welcome = (kind, payload) if kind == "welcome" else (payload, None)
        return self

    async def send(self, *message):
        await self.socket.send(encode(*message))

    async def next(self, *names):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while (message := msgpack.unpackb(await self.socket.recv()))[0] not in names:
                pass
        return message

    async def event(self, *names):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while True:
                for event in (await self.next("view", "delta"))[5]:
                    if event[0] in names:
                        return event

    async def ask(self, name, sequence, arguments):
        await self.send(name, sequence, arguments)
        while (answer := await self.event("accepted", "refused"))[1] != sequence:
            pass
        return answer

    async def close(self):
        if self.socket:
            await self.socket.close()

    def drop(self):
        self.socket.transport.abort()


async def open_socket(server, source="127.0.0.1", headers=None, path="/ws"):
    return await connect(
        f"ws://127.0.0.1:{server.port}{path}",
        proxy=None,
        local_addr=(source, 0),
        additional_headers=headers,
        max_queue=None,
    )


async def outcome(server, name, *args, **hello):
    """Join and disconnect at once. Return "welcome", or the reason for the refusal."""
    client = await RawClient.join(server, name, *args, **hello)
    await client.close()
    return client.outcome


async def admin(server, *request):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    async with await open_socket(server, headers=headers, path="/admin") as socket:
        with suppress(ConnectionClosed):
            await socket.send(encode(*request))
        return msgpack.unpackb(await asyncio.wait_for(socket.recv(), TIMEOUT_SECONDS))


async def get(port, path, source="127.0.0.1", headers=None, **options):
    """Make an HTTP request, and return the status, the headers and the body."""
    reader, writer = await asyncio.open_connection(
        "127.0.0.1", port, local_addr=(source, 0), **options
    )
    headers = {"Host": f"127.0.0.1:{port}", "Connection": "close", **(headers or {})}
    lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    writer.write("\r\n".join([*lines, "", ""]).encode())
    answer = BytesIO(await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS))
    writer.close()
    return int(answer.readline().split()[1]), parse_headers(answer), answer.read().decode()


class LossyProxy:
    """A TCP proxy to `server`. It discards data in each direction that is in `losing`."""

    def __init__(self, server):
        self.server, self.losing, self.is_down = server, set(), False
        self.lost, self._ends = b"", {"client": [], "server": []}

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}/ws"
        return self

    async def __aexit__(self, *error):
        self._listener.close()
        self.cut()

    def cut(self, *sides, stay_down=False):
        """Abort the connections on the given sides, or on both.

        A side that is not cut sees nothing.
        """
        self.is_down, self.losing = stay_down, set()
        for side in sides or self._ends:
            while self._ends[side]:
                self._ends[side].pop().transport.abort()

    async def _carry(self, from_client, to_client):
        if self.is_down:
            to_client.transport.abort()
            return
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server.port)
        self._ends["client"].append(to_client)
        self._ends["server"].append(to_server)
        await asyncio.gather(
            self._pump("up", from_client, to_server), self._pump("down", from_server, to_client)
        )

    async def _pump(self, direction, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if direction in self.losing:
                    self.lost += data
                elif not writer.is_closing():
                    writer.write(data)
            if direction == "down":
                writer.close()


async def first_event(bot, of_type):
    """Wait until the bot has had an event of that type, and return the first."""
    return await eventually(lambda: next((e for e in bot.events if isinstance(e, of_type)), None))
