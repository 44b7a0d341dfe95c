"""What the server does for clients with small buffers, hasty closes and no integers."""

import asyncio
import json
from contextlib import asynccontextmanager

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from protocol.wire import decode, encode
from server.net import connection
from tests.support.servers import serving

CODECS = {
    "msgpack": (None, msgpack.packb, msgpack.unpackb),
    "json": (["teem.json"], json.dumps, json.loads),
}


@pytest.mark.parametrize("codec", CODECS)
async def test_a_whole_number_may_be_written_as_a_float_anywhere(codec):
    subprotocols, pack, unpack = CODECS[codec]
    commands = {"poke": {"args": {"whom": "entity"}, "do": "say(whom.name)"}}
    async with (
        serving(commands=commands) as server,
        connect(server.url, subprotocols=subprotocols, proxy=None, max_queue=None) as client,
    ):
        await client.send(pack(["hello", {"protocol": 1.0, "name": "ada"}]))
        own = float(unpack(await client.recv())[1]["id"])
        await client.send(pack(["drop", 1.0, {"item": "melon", "count": 2.0}]))
        await client.send(pack(["steer", 2.0, {"dx": 1.0, "dy": 0.0, "tick": 1.0}]))
        await client.send(pack(["command", 3.0, {"name": "poke", "arguments": {"whom": own}}]))
        await client.send(pack(["drop", 4.0, {"item": "melon", "count": 1.5}]))
        answers = {}
        while len(answers) < 4:
            message = unpack(await client.recv())
            events = message[5] if message[0] in ("view", "delta") else []
            answers |= {repr(e[1]): e[0] for e in events if e[0] in ("accepted", "refused")}
    assert answers == {"1": "accepted", "2": "accepted", "3": "accepted", "4": "refused"}


def test_only_floats_that_are_exactly_integers_become_integers():
    numbers = [-3.0, 2.0**53 - 1, 2.0**53, 0.5, float("inf"), True]
    assert repr(decode(encode("x", {"in": numbers}))[1]["in"]) == repr(
        [-3, 2**53 - 1, *numbers[2:]]
    )


@pytest.mark.parametrize("codec", CODECS)
async def test_a_long_message_comes_in_parts_only_to_a_client_that_asks(codec):
    subprotocols, pack, unpack = CODECS[codec]
    circles = [{"circle": [2 + 2 * x, 2 + 2 * y, 0.3]} for x in range(40) for y in range(12)]
    zone = {"map": {"size": [200, 40], "obstacles": circles}, "routing": {"method": "astar"}}
    options = {"subprotocols": subprotocols, "proxy": None, "max_queue": None}
    async with (
        serving(wolves=[], zone=zone) as server,
        connect(server.url, max_size=65_535, **options) as small,
        connect(server.url, **options) as large,
    ):
        await small.send(pack(["hello", {"protocol": 1, "name": "ada", "parts": True}]))
        await large.send(pack(["hello", {"protocol": 1, "name": "bo"}]))
        for each in small, large:
            assert unpack(await each.recv())[0] == "welcome"
        name, count = unpack(await small.recv())
        joined = b"".join([await small.recv() for _ in range(count)])
        assert (name, joined) == ("parts", await large.recv(decode=False))
        assert (unpack(joined)[0], unpack(await small.recv())[0]) == ("map", "view")


class ManualClient:
    """A websocket client that sends nothing, not even a pong, until `flush` is called."""

    def __init__(self, url, reader, writer):
        self.protocol, self._reader, self._writer = ClientProtocol(parse_uri(url)), reader, writer
        self._events = []

    def flush(self):
        self._writer.write(b"".join(self.protocol.data_to_send()))

    async def next(self):
        while not self._events:
            data = await self._reader.read(65_536)
            assert data, "the server hung up without a close frame"
            self.protocol.receive_data(data)
            self._events = self.protocol.events_received()
        return self._events.pop(0)


@asynccontextmanager
async def refused_client():
    """Yield a client that has read `closed` and the ping after it."""
    async with serving() as server:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        client = ManualClient(server.url, reader, writer)
        client.protocol.send_request(client.protocol.connect())
        client.flush()
        await client.next()
        client.protocol.send_binary(encode("hello", {"protocol": 99, "name": "ada"}))
        client.flush()
        assert msgpack.unpackb((await client.next()).data)[:2] == ["closed", "wrong_protocol"]
        assert (await client.next()).opcode is Opcode.PING
        yield client
        writer.close()


async def test_the_server_waits_for_the_clients_own_close(monkeypatch):
    monkeypatch.setattr(connection, "READ_REASON_SECONDS", 600)
    async with refused_client() as client:
        client.protocol.data_to_send()  # the pong is never sent
        client.protocol.send_binary(encode("stop", 1, {}))
        client.protocol.send_close(1000, "mine")
        client.flush()
        await client.next()
        assert client.protocol.close_rcvd.reason == "mine"


@pytest.mark.parametrize("conduct", ["answers the ping", "floods", "is silent"])
async def test_the_server_closes_if_the_client_does_not(conduct, monkeypatch):
    monkeypatch.setattr(connection, "READ_REASON_SECONDS", 0.2 if conduct == "is silent" else 600)
    async with refused_client() as client:
        if conduct == "floods":
            client.protocol.data_to_send()
            for _ in range(5000):
                client.protocol.send_frame(Frame(Opcode.BINARY, b"x"))
        if conduct != "is silent":
            client.flush()
        await client.next()
        close = client.protocol.close_rcvd
        assert (close.code, close.reason) == (1008, "wrong_protocol")
