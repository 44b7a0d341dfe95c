"""The few msgpack types that a frame needs. Each function returns the offset of the next byte."""

import numpy as np

from world.jit import Byte, Table, compiled

NIL, FALSE, TRUE = 0xC0, 0xC2, 0xC3


@compiled
def pack_int(out: Table[Byte], at: int, value: int) -> int:
    if -32 <= value < 128:
        out[at] = value & 0xFF
        return at + 1
    if value > 0:
        tag, bits = 0xCC, value  # uint 8; the tags of wider types follow it
    else:
        tag, bits = 0xD0, -2 * value - 1  # int 8
    size = 1
    while size < 8 and bits >> (8 * size):
        tag, size = tag + 1, size * 2
    return _pack_tagged(out, at, tag, value, size)


@compiled
def pack_number(out: Table[Byte], at: int, value: float) -> int:
    """Write a number within ±2^53, as an integer if it is whole."""
    if value == int(value):
        return pack_int(out, at, int(value))
    return _pack_tagged(out, at, 0xCB, int(np.float64(value).view(np.int64)), 8)


@compiled
def pack_array(out: Table[Byte], at: int, count: int) -> int:
    """Write only the header of an array, which must have fewer than 65,536 members."""
    if count < 16:
        out[at] = 0x90 | count
        return at + 1
    return _pack_tagged(out, at, 0xDC, count, 2)


@compiled
def copy_packed(out: Table[Byte], at: int, source: Table[Byte], start: int, end: int) -> int:
    for index in range(start, end):
        out[at] = source[index]
        at += 1
    return at


@compiled
def pack_constant(out: Table[Byte], at: int, packed: tuple[int, ...]) -> int:
    for byte in packed:
        out[at] = byte
        at += 1
    return at


@compiled
def _pack_tagged(out: Table[Byte], at: int, tag: int, value: int, size: int) -> int:
    out[at] = tag
    for index in range(size):
        out[at + size - index] = (value >> (8 * index)) & 0xFF
    return at + 1 + size
