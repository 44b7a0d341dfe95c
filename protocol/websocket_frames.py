"""Websocket framing (RFC 6455, section 5.2) for the hot paths that bypass the library.

There are two: the tick's compiled socket writer, and the readers that split a burst of small
frames. Everything else uses `websockets.frames.Frame`.
"""

from typing import Protocol

BINARY = 0x82  # the first byte of a final binary frame
MASKED = 0x80  # in the second byte
MASK_BYTES = 4
MAX_HEADER_BYTES = 4  # the longest header that `prepend_header` writes
MAX_PAYLOAD_BYTES = 0xFFFF  # the longest payload that such a header can describe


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
    """Return the size of the server's frame for a message of up to 64 kB, with its header."""
    return len(message) + (2 if len(message) < 126 else 4)


def payload_span(data: bytes, at: int) -> tuple[int, int]:
    """Return the payload's start and end for the frame at `at`, of which two bytes must be present.

    If the frame is incomplete, the end is past the end of the data, but no later than the true end.
    """
    size, start = data[at + 1] & ~MASKED, at + 2
    if size >= 126:
        start += 2 if size == 126 else 8
        size = int.from_bytes(data[at + 2 : start])
    if data[at + 1] & MASKED:
        start += MASK_BYTES
    return start, start + size
