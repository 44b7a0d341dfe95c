"""Writing a tick's frames to their sockets from compiled code.

By way of Python, each of a thousand writes costs half as much again as the system's own work. A
socket that has nothing queued in its transport is given a *line*, and is then written to directly.
Whatever a line does not take goes by the transport, which queues it.

Descriptors are the process's, so this table is too. They are reused, so a line is a descriptor with
a serial, and one that has been shut reaches nobody.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from protocol.websocket_frames import MAX_HEADER_BYTES, MAX_PAYLOAD_BYTES, prepend_header
from world.jit import Byte, Table, inlined, kernel, new_table

NO_WRITER = 0
HEADROOM = MAX_HEADER_BYTES  # bytes that must be free before a frame, for its websocket header
MAX_DESCRIPTORS = 1 << 18  # a socket with a higher one has no line

_write: Any = numba.types.ExternalFunction("write", numba.intp(numba.intc, numba.intp, numba.intp))
_prepend_header = inlined(prepend_header)
_serials = count(1)
_writable = new_table(int, MAX_DESCRIPTORS)  # by descriptor: its line, while that may be written to
_queues: dict[int, Callable[[bytes], None]] = {}  # by line


def open_writer(descriptor: int, queue: Callable[[bytes], None]) -> int:
    """`queue` is given the rest of a frame that was written in part. It begins blocked."""
    if descriptor >= MAX_DESCRIPTORS:
        return NO_WRITER
    writer = next(_serials) * MAX_DESCRIPTORS + descriptor
    _queues[writer] = queue
    return writer


def set_writable(writer: int, is_clear: bool) -> None:
    if writer in _queues:
        _writable[writer % MAX_DESCRIPTORS] = writer * is_clear


def close_writer(writer: int) -> None:
    """Before its socket is closed."""
    set_writable(writer, False)
    _queues.pop(writer, None)


def send_frames(
    writers: NDArray[np.int64], out: Table[Byte], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> list[int]:
    """Each `out[start:end]` to its line. Returns the indexes of those that were left untouched."""
    reached, address = np.empty_like(ends), np.asarray(out).ctypes.data
    _send(_writable, writers, out, address, starts, ends, reached)  # type: ignore[arg-type]
    for index in np.flatnonzero((reached >= 0) & (reached < ends)).tolist():
        _queues[writers[index]](out[reached[index] : ends[index]].tobytes())
    untouched: list[int] = np.flatnonzero(reached < 0).tolist()
    return untouched


@kernel
def _send(
    clear: Table[int],
    writers: Table[int],
    out: Table[Byte],
    address: int,
    starts: Table[int],
    ends: Table[int],
    reached: Table[int],
) -> None:
    for index in range(len(writers)):
        writer, at, size = writers[index], starts[index], ends[index] - starts[index]
        reached[index] = -1
        if (
            writer == NO_WRITER
            or clear[writer % MAX_DESCRIPTORS] != writer
            or size > MAX_PAYLOAD_BYTES
        ):
            continue
        at = _prepend_header(out, at, size)
        written = _write(writer % MAX_DESCRIPTORS, address + at, ends[index] - at)
        if written > 0:
            reached[index] = at + written
