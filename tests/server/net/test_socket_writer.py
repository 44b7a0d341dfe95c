"""Frames that are written straight to a socket."""

import asyncio
import socket

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from server.net.socket_writer import (
    HEADROOM,
    NO_WRITER,
    FrameSender,
    close_writer,
    open_writer,
    set_writable,
)
from tests.support.servers import serving


def send(writer, frame):
    """Returns whether the line took it."""
    out = np.frombuffer(bytearray(HEADROOM) + frame, np.uint8)
    sender = FrameSender(out, np.array([[0], [HEADROOM], [len(out)]]))
    sender.writers[0] = writer
    return not sender.send(1)


def on_the_wire(frame):
    return Frame(Opcode.BINARY, frame).serialize(mask=False)


@given(st.sampled_from([1, 125, 126, 127, 255, 256, 65_535]) | st.integers(1, 65_535))
def test_what_is_written_and_what_is_queued_make_one_websocket_frame(size):
    frame, queued = (bytes(range(251)) * 262)[:size], []
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setblocking(False)
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        writer = open_writer(ours.fileno(), queued.append)
        set_writable(writer, True)
        assert send(writer, frame)
        close_writer(writer)
        assert theirs.recv(100_000) + b"".join(queued) == on_the_wire(frame)
    assert queued or size < 65_535


def test_a_blocked_or_closed_socket_is_not_written_to_though_its_descriptor_is_reused():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        old = open_writer(ours.fileno(), pytest.fail)
        assert not send(old, b"blocked")
        set_writable(old, True)
        close_writer(old)
        new = open_writer(ours.fileno(), pytest.fail)
        set_writable(new, True)
        set_writable(old, True)
        assert not (send(old, b"shut") or send(NO_WRITER, b"none") or send(new, bytes(65_536)))
        assert send(new, b"mine")
        close_writer(new)
        assert theirs.recv(100) == on_the_wire(b"mine")


@pytest.mark.parametrize("piece", [1, 5, 1000])
async def test_commands_are_read_however_their_frames_are_formed_and_split(piece):
    def say(sequence, length):
        return msgpack.packb(["say", sequence, {"text": "x" * length}])

    padded = say(5, 1)  # with a length in 8 bytes, which is wasteful but which parsers take
    frames = [
        Frame(Opcode.BINARY, say(1, 1)),
        Frame(Opcode.PING, b"?"),
        Frame(Opcode.BINARY, say(2, 400)),
        Frame(Opcode.BINARY, say(3, 1)[:4], fin=False),
        Frame(Opcode.CONT, say(3, 1)[4:]),
        Frame(Opcode.BINARY, say(4, 1)),
    ]
    data = b"".join(each.serialize(mask=True) for each in frames)
    data += b"\x82\xff" + len(padded).to_bytes(8) + bytes(4) + padded
    data += Frame(Opcode.BINARY, say(6, 1)).serialize(mask=True)
    async with serving() as server, connect(server.url, proxy=None) as client:
        await client.send(msgpack.packb(["hello", {"protocol": 1, "name": "ada"}]))
        await client.recv()
        (session,) = server.registry
        for start in range(0, len(data), piece):
            session.connection.data_received(data[start : start + piece])
            session.connection.parse_unread()
        accepted = []
        async with asyncio.timeout(20):
            while len(accepted) < 6:
                message = msgpack.unpackb(await client.recv())
                events = message[5] if message[0] in ("view", "delta") else []
                accepted += [each[1] for each in events if each[0] == "accepted"]
    assert accepted == [1, 2, 3, 4, 5, 6]
