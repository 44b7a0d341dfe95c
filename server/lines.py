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

from protocol.frames import MAX_HEADER_BYTES, MAX_PAYLOAD_BYTES, prepend_header
from world.compiled import Byte, Table, inlined, kernel, new_table

NO_LINE = 0
HEADROOM = MAX_HEADER_BYTES  # bytes that must be free before a frame, for its websocket header
DESCRIPTORS = 1 << 18  # a socket with a higher one has no line

_write: Any = numba.types.ExternalFunction("write", numba.intp(numba.intc, numba.intp, numba.intp))
_prepend_header = inlined(prepend_header)
_serials = count(1)
_clear = new_table(int, DESCRIPTORS)  # by descriptor: its line, while that may be written to
_queues: dict[int, Callable[[bytes], None]] = {}  # by line


def open_line(descriptor: int, queue: Callable[[bytes], None]) -> int:
    """`queue` is given the rest of a frame that was written in part. It begins blocked."""
    if descriptor >= DESCRIPTORS:
        return NO_LINE
    line = next(_serials) * DESCRIPTORS + descriptor
    _queues[line] = queue
    return line


def set_clear(line: int, is_clear: bool) -> None:
    if line in _queues:
        _clear[line % DESCRIPTORS] = line * is_clear


def shut_line(line: int) -> None:
    """Before its socket is closed."""
    set_clear(line, False)
    _queues.pop(line, None)


def send_frames(
    lines: NDArray[np.int64], out: Table[Byte], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> list[int]:
    """Each `out[start:end]` to its line. Returns the indexes of those that were left untouched."""
    reached, address = np.empty_like(ends), np.asarray(out).ctypes.data
    _send(_clear, lines, out, address, starts, ends, reached)  # type: ignore[arg-type]
    for index in np.flatnonzero((reached >= 0) & (reached < ends)).tolist():
        _queues[lines[index]](out[reached[index] : ends[index]].tobytes())
    untouched: list[int] = np.flatnonzero(reached < 0).tolist()
    return untouched


@kernel
def _send(
    clear: Table[int],
    lines: Table[int],
    out: Table[Byte],
    address: int,
    starts: Table[int],
    ends: Table[int],
    reached: Table[int],
) -> None:
    for index in range(len(lines)):
        line, at, size = lines[index], starts[index], ends[index] - starts[index]
        reached[index] = -1
        if line == NO_LINE or clear[line % DESCRIPTORS] != line or size > MAX_PAYLOAD_BYTES:
            continue
        at = _prepend_header(out, at, size)
        written = _write(line % DESCRIPTORS, address + at, ends[index] - at)
        if written > 0:
            reached[index] = at + written
