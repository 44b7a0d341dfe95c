"""The subprotocol `teem.json`, as docs/reference/protocol.md states it."""

import itertools
import json
import struct
from contextlib import asynccontextmanager

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from harness.processes import serving_process
from protocol.json_codec import from_json
from protocol.wire import ProtocolError

WORLD = """
format: 1
name: Yard
player: {health: 200, speed: 5, faction: heroes, items: {melon: 2}}
items:
  melon: {heals: 40}
mobs:
  ox: {health: 60, speed: 4}
zones:
  yard:
    map: {size: [30, 20], obstacles: [{rect: [12, 0, 2, 12]}]}
    entry: [5, 5]
    spawns: [{mob: ox, at: [20, 15]}]
"""
NAMES = (f"ada{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "world.yaml").write_text(WORLD)
    with serving_process(folder, "--exempt", "127.0.0.1") as process:
        yield process.url


@pytest.fixture
def name():
    """A character outlasts its connection by a tick, so no two tests share a name."""
    return next(NAMES)


class Peer:
    def __init__(self, socket):
        self.socket, self.is_json = socket, socket.subprotocol == "teem.json"

    async def send(self, *message):
        await self.socket.send((json.dumps if self.is_json else msgpack.packb)(message))

    async def receive(self):
        data = await self.socket.recv()
        assert isinstance(data, str) == self.is_json
        if self.is_json:
            # Python reads NaN and Infinity, which a browser does not.
            return json.loads(data, parse_constant=pytest.fail)
        return msgpack.unpackb(data)

    async def next(self, name):
        while (message := await self.receive())[0] != name:
            assert message[0] != "closed", message
        return message

    async def answer(self, sequence):
        while True:
            for event in (await self.next("delta"))[5]:
                if event[0] in ("accepted", "refused") and event[1] == sequence:
                    return event

    async def ending(self):
        reason = None
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                message = await self.receive()
                if message[0] == "closed":
                    reason = message[1]
                elif message[0] == "delta":  # an answer means that no end is coming
                    assert not [each for each in message[5] if each[0] in ("accepted", "refused")]
        if reason:
            assert closed.value.rcvd.reason == reason
        return reason, closed.value.rcvd.code


@asynccontextmanager
async def connected(url, name=None, subprotocols=("teem.json",)):
    async with connect(url, subprotocols=subprotocols, proxy=None, max_queue=None) as socket:
        peer = Peer(socket)
        assert peer.is_json == bool(subprotocols)
        if name:
            await peer.send("hello", {"protocol": 1, "name": name})
            peer.welcome, peer.map, peer.view = [
                await peer.next(each) for each in ("welcome", "map", "view")
            ]
        yield peer


async def test_json_and_msgpack_show_the_same_game(url):
    async with connected(url, "text") as text, connected(url, "binary", None) as binary:
        own = {"id": None, "name": None}
        assert text.welcome[1] | own == binary.welcome[1] | own
        assert text.map == binary.map

        async def watch(peer):
            """Both start at the same event, so they cover the same ticks."""
            frames = []
            while True:
                frame = await peer.next("delta")
                said = [event[2] for event in frame[5] if event[0] == "said"]
                if frames or "from here" in said:
                    events = [event for event in frame[5] if event[0] == "said"]
                    frames.append([*frame[:5], events, *frame[6:]])
                if len(frames) == 3 * peer.welcome[1]["tick_rate"]:
                    return frames

        await text.send("say", 1, {"text": "from here"})
        await text.send("say", 2, {"text": 'é "\\ 🐺'})
        await text.send("move_to", 3, {"x": 20, "y": 5.5})
        frames = await watch(text)
        assert frames == await watch(binary)
        events = [event for frame in frames for event in frame[5]]
        assert ["said", text.welcome[1]["id"], 'é "\\ 🐺'] in events
        assert any(frame[3] for frame in frames)


async def test_walls_are_a_flat_list_of_the_same_numbers(url, name):
    async with connected(url, name) as text, connected(url, name + "b", None) as binary:
        for peer in text, binary:
            await peer.send("walls", 7, {})
        packed = (await binary.next("walls"))[2]
        numbers = [number for wall in struct.iter_unpack("<4d", packed) for number in wall]
        assert numbers
        assert await text.next("walls") == ["walls", 7, numbers]


MALFORMED = {
    "garbage": "}{",
    "nothing": "",
    "cut short": '["stop", 1, {',
    "two messages": '["stop", 1, {}]["stop", 2, {}]',
    "not an array": '{"stop": 1}',
    "deep arrays": "[" * 2000 + "]" * 2000,
    "deep maps": '{"":' * 800 + "1" + "}" * 800,
    "9 levels": '["stop", 1, {"a": ' + "[" * 7 + "]" * 7 + "}]",
    "17 members": json.dumps(["stop", 1, {"a": [0] * 17}]),
    "65 arrays and maps": json.dumps(["stop", 1, {"a": [[[]] * 15] * 3 + [[[]] * 13]}]),
    "NaN as a sequence": '["stop", NaN, {}]',
    "a fraction as a sequence": '["stop", 1.5, {}]',
    "2^53 as a sequence": f'["stop", {2**53}, {{}}]',
    "a huge sequence": f'["stop", {"9" * 4000}, {{}}]',
    "msgpack": msgpack.packb(["stop", 1, {}]),
    "a huge place": f'["move_to", 1, {{"x": {"9" * 4000}, "y": 1}}]',
    "a huge target": f'["attack", 1, {{"target": {2**64}}}]',
    "a lone surrogate as text": r'["say", 1, {"text": "\ud800"}]',
    "a lone surrogate as a key": r'["stop", 1, {"\udfff": 1}]',
}

BAD_ARGUMENTS = {
    "8 levels": '["stop", 1, {"a": ' + "[" * 6 + "]" * 6 + "}]",
    "16 members": json.dumps(["stop", 1, {"a": [0] * 16}]),
    "64 arrays and maps": json.dumps(["stop", 1, {"a": [[[]] * 15] * 3 + [[[]] * 12]}]),
    "overflow": '["move_to", 1, {"x": 1e999, "y": 1}]',
    "NaN": '["move_to", 1, {"x": NaN, "y": 1}]',
    "Infinity": '["move_to", 1, {"x": -Infinity, "y": 1}]',
}


@pytest.mark.parametrize("case", MALFORMED)
async def test_bad_json_closes_as_malformed(url, name, case):
    async with connected(url, name) as peer:
        await peer.socket.send(MALFORMED[case])
        assert await peer.ending() == ("malformed", 1008)


@pytest.mark.parametrize("case", BAD_ARGUMENTS)
async def test_good_json_with_bad_arguments_is_refused(url, name, case):
    async with connected(url, name) as peer:
        await peer.socket.send(BAD_ARGUMENTS[case])
        assert (await peer.answer(1))[:3] == ["refused", 1, "bad_arguments"]
        await peer.send("stop", 2, {})
        assert (await peer.answer(2))[0] == "accepted"


def test_the_error_for_bad_json_says_what_is_wrong_and_where():
    with pytest.raises(ProtocolError, match="not JSON: Expecting ',' delimiter: line 1 column 9"):
        from_json(b'["stop" 1, {}]')


async def test_a_lone_surrogate_in_the_hello_is_malformed(url):
    async with connected(url) as peer:
        await peer.send("hello", {"protocol": 1, "name": "\ud800"})
        assert await peer.ending() == ("malformed", 1008)


async def test_text_without_the_subprotocol_is_malformed(url):
    async with connected(url, subprotocols=None) as peer:
        await peer.socket.send('["hello", {"protocol": 1, "name": "ada"}]')
        assert await peer.ending() == ("malformed", 1008)


async def test_the_size_limit_is_4096_bytes(url, name):
    async with connected(url, name) as peer:
        await peer.socket.send('["stop", 1, {}]'.ljust(4096))
        assert (await peer.answer(1))[0] == "accepted"
        await peer.socket.send('["stop", 2, {}]'.ljust(4097))
        assert await peer.ending() == (None, 1009)
