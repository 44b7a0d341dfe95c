"""The framing of the hot paths agrees with the websockets library."""

import pytest
from websockets.frames import Frame, Opcode

from protocol.websocket_frames import (
    MAX_HEADER_BYTES,
    MAX_PAYLOAD_BYTES,
    frame_size,
    payload_span,
    prepend_header,
)

SIZES = 0, 1, 125, 126, 255, 256, MAX_PAYLOAD_BYTES


@pytest.mark.parametrize("size", SIZES)
def test_a_header_is_the_one_that_the_library_writes(size):
    out = bytearray(MAX_HEADER_BYTES + size)
    expected = Frame(Opcode.BINARY, bytes(size)).serialize(mask=False)
    assert out[prepend_header(out, MAX_HEADER_BYTES, size) :] == expected
    assert frame_size(bytes(size)) == len(expected)


@pytest.mark.parametrize("mask", [False, True])
@pytest.mark.parametrize("size", [*SIZES, MAX_PAYLOAD_BYTES + 1])
def test_the_payload_of_a_frame_from_the_library_is_found(size, mask):
    data = b"before" + Frame(Opcode.BINARY, bytes(size)).serialize(mask=mask)
    assert payload_span(data, len(b"before")) == (len(data) - size, len(data))
