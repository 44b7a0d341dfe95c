"""The little of a websocket frame's layout that is handled past the library, where its own cost
for each would tell. RFC 6455, section 5.2."""

import struct

BINARY, TEXT = 0x82, 0x81  # the first byte of a final frame
MASKED = 0x80  # in the second
MASK_BYTES = 4


def header_for(first: int, size: int) -> bytes:
    """Unmasked."""
    if size < 126:
        return struct.pack("!BB", first, size)
    if size < 65536:
        return struct.pack("!BBH", first, 126, size)
    return struct.pack("!BBQ", first, 127, size)


def size_on_the_wire(message: bytes) -> int:
    """Of one from the server, of up to 64 kB."""
    return len(message) + (2 if len(message) < 126 else 4)


def payload_of(data: bytes, at: int) -> tuple[int, int]:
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
