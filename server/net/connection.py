"""A websocket connection that the tick can write to, and that cannot block the event loop."""

import asyncio
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any

from websockets import http11
from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import Event, State
from websockets.speedups import apply_mask
from websockets.typing import Subprotocol

from protocol.json_codec import SUBPROTOCOL, from_json, to_json
from protocol.websocket_frames import BINARY, MASK_BYTES, MASKED, payload_span
from protocol.wire import MAX_MESSAGE_BYTES, MAX_PART_BYTES, ProtocolError, encode
from server.net.admission import Admission, Peer
from server.net.rate_limits import FRAMES, TokenBucket
from server.net.socket_writer import NO_WRITER, close_writer, open_writer, set_writable

KERNEL_BUFFER_BYTES = 64 * 1024  # by default the kernel would buffer megabytes, hiding a stall
MAX_BACKLOG_BYTES = 1024 * 1024  # of unsent data, on top of the map's size
MAX_BACKLOG_SECONDS = 10.0
READ_REASON_SECONDS = 5.0  # for a client to read `closed`, before the close frame follows
OWN_CLOSE_SECONDS = 0.1  # for a client that has read `closed` to close first
CLOSE_SECONDS = 1.0  # for a client to read the close frame
MAX_UNREAD_BYTES = 1024  # input that may wait for the next tick to be parsed
MAX_REQUEST_BYTES = 32 * 1024  # the library would accept a megabyte of headers
MAX_EARLY_BYTES = 16 * 1024  # input that may follow an HTTP request before it is answered
MAX_LATE_BYTES = 64 * 1024  # input discarded after closing, while awaiting the client's close

http11.MAX_LINE_LENGTH = MAX_REQUEST_BYTES  # a site's cookies are one line, and may be over 8 kB

LAST_PING = b"closed"  # it follows that message, so its pong shows that the client has read both

JSON_GROWTH = 3  # how many times larger a map can be as text

_LIBRARY_REASONS: dict[int, str] = {
    CloseCode.MESSAGE_TOO_BIG: "oversized",
    CloseCode.INTERNAL_ERROR: "stalled",  # no answer to a ping
}


class Connection(ServerConnection):
    """A client's websocket.

    Messages go to a callback as they are parsed, which avoids waking a task for each one.
    """

    map_bytes = 0
    writer = NO_WRITER  # see `server.net.socket_writer`
    uses_json = False
    wants_parts = False
    batch: "list[Connection] | None" = None  # the queue for deferred parsing; None parses at once

    peer: Peer

    def __init__(self, admission: Admission, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._admission = admission

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        raw = transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
        # The result is the reason if the server ended the connection, and otherwise None.
        self.ended: asyncio.Future[str | None] = self.loop.create_future()
        # Separate flags, so that messages parsed along with a close frame are still delivered.
        self._is_finished = self._ignores_input = False
        self._frame_bucket = TokenBucket(FRAMES)
        self._unread = self._partial = self._fragments = b""
        self._is_in_fragments = False
        self._request_bytes = self._late_bytes = 0
        self._on_message: Callable[[bytes], None] | None = None
        self._backlog_since = 0.0
        self._delayed_close: tuple[int, str] | None = None  # the code and reason, yet to be sent
        self.peer = self._admission.on_connect(
            (transport.get_extra_info("peername") or ["0.0.0.0"])[0]
        )
        if self._admission.is_over_hard_limit(self.peer):
            self.transport.abort()

    @property
    def closed_normally(self) -> bool:
        """Whether the client closed deliberately, with code 1000 or 1001.

        A browser's bare `close()` sends no code and does not count, since any script or library may
        have called it.
        """
        close = self.protocol.close_rcvd
        return close is not None and close.code in (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._admission.on_disconnect(self.peer)
        self._finish(None)

    def data_received(self, data: bytes) -> None:
        """Buffer input, to be parsed in one batch with all other clients' at the next tick.

        A command cannot apply before then, and parsing it alone, on cold CPU caches, costs several
        times as much.
        """
        if self._is_finished:
            self._late_bytes += len(data)
            if self._late_bytes > MAX_LATE_BYTES:
                self.transport.pause_reading()
                self._send_close()
            elif self._delayed_close:
                self._unread += data
                self.parse_unread()
            return
        was_empty, self._unread = not self._unread, self._unread + data
        if self.batch is None or len(self._unread) > MAX_UNREAD_BYTES:
            self.parse_unread()
        elif was_empty:
            self.batch.append(self)

    def eof_received(self) -> None:
        self.parse_unread()
        super().eof_received()

    def parse_unread(self) -> None:
        """Parse the buffered input one frame at a time, so that a flood is cut off early.

        A binary message in a single frame is unmasked here, because the library's parser would cost
        more than running the command.
        """
        if not self._on_message:
            self._parse_request()
            return
        data, self._unread, at = self._partial + self._unread, b"", 0
        while at + 2 <= len(data) and self._is_parsing:
            start, end = payload_span(data, at)
            if not data[at + 1] & MASKED or end - start > MAX_MESSAGE_BYTES:
                end = start  # the library rejects the frame from its header alone
            if end > len(data):
                break
            if data[at] != BINARY or end == start or self._is_in_fragments:
                super().data_received(data[at:end])
            elif self._admit_frame():
                self._deliver(apply_mask(data[start:end], data[start - MASK_BYTES : start]))
            at = end
        self._partial = data[at:] if self._is_parsing else b""

    @property
    def _is_parsing(self) -> bool:
        return not self._is_finished or self._delayed_close is not None

    def _parse_request(self) -> None:
        """Parse the HTTP request line by line, so that later input waits until it is answered."""
        while self._unread and self.request is None and not self.protocol.handshake_exc:
            header, newline, self._unread = self._unread.partition(b"\n")
            self._request_bytes += len(header)
            super().data_received(header + newline)
        if len(self._unread) > MAX_EARLY_BYTES or self._request_bytes > MAX_REQUEST_BYTES:
            self.transport.abort()

    def send_data(self) -> None:
        """Flush output and detect a close.

        The library calls this after anything that may have closed the connection.
        """
        super().send_data()
        self._update_writable()
        if self.protocol.state in (State.CLOSING, State.CLOSED):
            sent, self._delayed_close = self.protocol.close_sent, None
            ours = sent is not None and not self.protocol.close_rcvd_then_sent
            self._finish(_LIBRARY_REASONS.get(sent.code, "malformed") if sent and ours else None)

    def process_event(self, event: Event) -> None:
        if not self._admit_frame():
            if isinstance(event, Frame) and (event.opcode, event.data) == (Opcode.PONG, LAST_PING):
                self.loop.call_later(OWN_CLOSE_SECONDS, self._send_close)
            return
        if not isinstance(event, Frame) or event.opcode not in DATA_OPCODES:
            super().process_event(event)
        elif event.opcode is Opcode.TEXT and not self.uses_json:
            self.end("malformed", f"send binary messages of msgpack, or ask for {SUBPROTOCOL}")
        else:
            self._add_fragment(event)

    def listen(self, on_message: Callable[[bytes], None]) -> None:
        """Pass every message to `on_message`, including those that have already arrived.

        The callback may raise `ProtocolError` to end the connection.
        """
        self._on_message, self.uses_json = on_message, self.subprotocol == SUBPROTOCOL
        if not (self.uses_json or self._is_finished):
            self.writer = open_writer(self.transport.get_extra_info("socket").fileno(), self._queue)
        self.parse_unread()

    def send_now(self, message: bytes) -> None:
        """Send a message without waiting or raising. A client that cannot keep up is dropped."""
        if self._is_finished:
            return
        if not (backlog := self.transport.get_write_buffer_size()):
            self._backlog_since = 0.0
        elif self._has_stalled(backlog):
            self._finish("stalled")
            self.transport.abort()  # close() would wait for the backlog for ever
            return
        # The library's `send` is a coroutine, and would wait for the backlog to drain.
        opcode, data = (
            (Opcode.TEXT, to_json(message)) if self.uses_json else (Opcode.BINARY, message)
        )
        if self.wants_parts and len(data) > MAX_PART_BYTES:
            self._send_parts(data)
        else:
            self._queue(Frame(opcode, data).serialize(mask=False))

    def _send_parts(self, data: bytes) -> None:
        """Send a message as several. They are binary, since a cut may fall inside a character."""
        parts = [data[at : at + MAX_PART_BYTES] for at in range(0, len(data), MAX_PART_BYTES)]
        header = encode("parts", len(parts))
        frames = [
            Frame(Opcode.TEXT, to_json(header)) if self.uses_json else Frame(Opcode.BINARY, header),
            *(Frame(Opcode.BINARY, each) for each in parts),
        ]
        self._queue(b"".join(each.serialize(mask=False) for each in frames))

    def end_with_error(self, error: ProtocolError) -> None:
        self.end(error.reason, str(error), details=error.details)

    def end(
        self,
        reason: str,
        text: str,
        code: int = CloseCode.POLICY_VIOLATION,
        details: Sequence[object] = (),
    ) -> None:
        """Send the client the reason, and close the connection.

        Godot discards the messages that it reads along with a close frame. So ours is held back
        until the client has closed, has shown that it has read the reason, or has run out of time.
        """
        self._ignores_input = True
        is_open = self.protocol.state is State.OPEN
        if is_open:
            self.send_now(encode("closed", reason, text, *details))
        if self._is_finished:
            return
        if not is_open:
            self._finish(reason)
            return
        seconds = CLOSE_SECONDS / 2 if code == CloseCode.GOING_AWAY else READ_REASON_SECONDS
        self._finish(reason, seconds + CLOSE_SECONDS)
        self._delayed_close = code, reason
        self.protocol.send_ping(LAST_PING)
        self.send_data()
        self.loop.call_later(seconds, self._send_close)

    def _send_close(self) -> None:
        close, self._delayed_close = self._delayed_close, None
        if close and self.protocol.state is State.OPEN:
            self.protocol.fail(*close)
            self.send_data()
            self.loop.call_later(CLOSE_SECONDS, self.transport.abort)

    def _add_fragment(self, frame: Frame) -> None:
        """Collect one fragment of a message. The library has checked the order and total size."""
        self._fragments += frame.data
        self._is_in_fragments = not frame.fin
        if frame.fin:
            message, self._fragments = self._fragments, b""
            self._deliver(message)

    def _admit_frame(self) -> bool:
        if not self._frame_bucket.take():
            if self._ignores_input:  # a flood is not read on while we wait for its close
                self._send_close()
            else:
                self.end("flooding", f"more than {FRAMES.per_second:g} messages a second")
        return not self._ignores_input

    def _deliver(self, message: bytes) -> None:
        assert self._on_message
        try:
            self._on_message(from_json(message) if self.uses_json else message)
        except ProtocolError as error:
            self.end_with_error(error)

    def _queue(self, data: bytes) -> None:
        self.transport.write(data)
        self._update_writable()

    def _update_writable(self) -> None:
        """Allow direct writes only while the transport's queue is empty, to keep frames in
        order.
        """
        if self.writer and not self._is_finished:
            is_clear = not self.transport.get_write_buffer_size()
            set_writable(self.writer, is_clear)
            if is_clear:
                self._backlog_since = 0.0

    def _finish(self, reason: str | None, abort_seconds: float = CLOSE_SECONDS) -> None:
        if not self._is_finished:
            self._is_finished = True
            close_writer(self.writer)
            self.ended.set_result(reason)
            self.loop.call_later(abort_seconds, self.transport.abort)

    def _has_stalled(self, backlog: int) -> bool:
        self._backlog_since = self._backlog_since or time.monotonic()
        return (
            backlog > MAX_BACKLOG_BYTES + self.map_bytes * (JSON_GROWTH if self.uses_json else 1)
            or time.monotonic() - self._backlog_since > MAX_BACKLOG_SECONDS
        )


def select_subprotocol(_: ServerConnection, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    """Choose the JSON subprotocol if it is offered.

    The library's default would refuse a client that offers no subprotocol.
    """
    return next((each for each in offered if each == SUBPROTOCOL), None)
