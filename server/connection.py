"""A websocket that can be written to from the tick, and that cannot hold the loop."""

import asyncio
import socket
import struct
import time

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode
from websockets.protocol import Event, State

from protocol.wire import encode
from server.limits import FRAMES, Allowance

KERNEL_BUFFER_BYTES = 64 * 1024  # left alone, the kernel hides megabytes of a stall
MAX_BACKLOG_BYTES = 1024 * 1024  # unsent, beyond the map
MAX_BACKLOG_SECONDS = 10.0
CLOSE_SECONDS = 1.0  # for a client to read why it was dropped
READ_SLICE_BYTES = 1024


class Connection(ServerConnection):
    ended_by_us: str | None = None  # the reason
    map_bytes = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        raw = transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
        self._frames = Allowance(FRAMES)
        self._backlog_since: float | None = None
        self._aborting = False

    def data_received(self, data: bytes) -> None:
        """In slices, so that a flood is cut off before it has all been parsed."""
        for start in range(0, len(data), READ_SLICE_BYTES):
            if self.ended_by_us:
                return
            super().data_received(data[start : start + READ_SLICE_BYTES])

    def process_event(self, event: Event) -> None:
        if self._frames.take():
            super().process_event(event)
        else:
            self.end("flooding", f"more than {FRAMES.per_second:g} messages a second")

    def send_now(self, message: bytes) -> None:
        """Never waits and never raises. A client that does not keep up is dropped."""
        transport = self.transport
        if self.protocol.state is not State.OPEN or transport.is_closing():
            self._abort_soon()
        elif not (backlog := transport.get_write_buffer_size()):
            self._backlog_since = None
            transport.write(_framed(message))
        elif self._has_stalled(backlog):
            self.ended_by_us = "stalled"
            transport.abort()  # close() would wait for the backlog for ever
        else:
            transport.write(_framed(message))

    def end(self, reason: str, text: str, code: int = CloseCode.POLICY_VIOLATION) -> None:
        """Say why, and close."""
        if self.protocol.state is State.OPEN and not self.transport.is_closing():
            self.ended_by_us = reason
            self.transport.write(_framed(encode("closed", reason, text)))
            self.protocol.fail(code, reason)
            self.send_data()
        self._abort_soon()

    def _abort_soon(self) -> None:
        if not self._aborting:
            self._aborting = True
            self.loop.call_later(CLOSE_SECONDS, self.transport.abort)

    def _has_stalled(self, backlog: int) -> bool:
        self._backlog_since = self._backlog_since or time.monotonic()
        return (
            backlog > MAX_BACKLOG_BYTES + self.map_bytes
            or time.monotonic() - self._backlog_since > MAX_BACKLOG_SECONDS
        )


def _framed(message: bytes) -> bytes:
    """One final, unmasked, binary frame (RFC 6455, section 5.2). `send` costs twice as much."""
    size = len(message)
    if size < 126:
        return struct.pack("!BB", 0x82, size) + message
    if size < 65536:
        return struct.pack("!BBH", 0x82, 126, size) + message
    return struct.pack("!BBQ", 0x82, 127, size) + message
