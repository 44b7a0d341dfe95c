"""Websocket framing (RFC 6455, section 5.2) for the hot paths that bypass the library.

There are two: the tick's compiled socket writer, and the readers that split a burst of small
frames. Everything else uses `websockets.frames.Frame`.
"""

from typing import Protocol

BINARY = 0x82  # the first byte of a final binary frame
MASKED = 0x80  # in the second byte
MASK_BYTES = 4
MAX_HEADER_BYTES = 4  # that `prepend_header` writes
MAX_PAYLOAD_BYTES = 0xFFFF  # that such a header can describe


class WritableBytes(Protocol):
    def __setitem__(self, index: int, value: int, /) -> None: ...


def prepend_header(out: WritableBytes, at: int, size: int) -> int:
    """Write an unmasked binary frame's header before the payload at `at`. Returns its start.

    The server compiles this function, so it must not allocate.
    """
    if size >= 126:
        out[at - 2], out[at - 1], at, size = size >> 8, size & 0xFF, at - 2, 126
    out[at - 2], out[at - 1] = BINARY, size
    return at - 2


def frame_size(message: bytes) -> int:
    """Of one from the server, of up to 64 kB."""
    return len(message) + (2 if len(message) < 126 else 4)


def payload_span(data: bytes, at: int) -> tuple[int, int]:
    """Where it starts and ends, for the frame that begins there and has at least two bytes.

    If the frame is not whole yet, the end is past that of the data, and no later than the true one.
    """
    size, start = data[at + 1] & ~MASKED, at + 2
    if size >= 126:
        start += 2 if size == 126 else 8
        size = int.from_bytes(data[at + 2 : start])
    if data[at + 1] & MASKED:
        start += MASK_BYTES
    return start, start + size
