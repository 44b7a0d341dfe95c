"""Writing a tick's frames to their sockets from compiled code.

Through Python, each of a thousand writes costs half as much again as the system call itself. So a
socket gets a *writer*, through which it is written to directly while its transport has nothing
queued. Whatever a writer cannot send goes through the transport, which queues it.

File descriptors belong to the process, so the table of writers is global. Descriptors are reused,
so a writer combines the descriptor with a serial number, and a closed writer never reaches another
client.
"""

from collections.abc import Callable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from protocol.websocket_frames import MAX_HEADER_BYTES, MAX_PAYLOAD_BYTES, prepend_header
from world.jit import Byte, Table, inlined, kernel, new_table, write_bytes

NO_WRITER = 0
HEADROOM = MAX_HEADER_BYTES  # bytes that must be free before a frame, for its websocket header
MAX_DESCRIPTORS = 1 << 18  # a socket with a higher descriptor gets no writer

_prepend_header = inlined(prepend_header)
_serials = count(1)
# By descriptor: the socket's writer while direct writes are allowed, and otherwise 0.
_writable = new_table(int, MAX_DESCRIPTORS)
_queues: dict[int, Callable[[bytes], None]] = {}  # by writer


def open_writer(descriptor: int, queue: Callable[[bytes], None]) -> int:
    """Return a new writer for a socket, or `NO_WRITER`.

    It is blocked until `set_writable` is called. `queue` receives the rest of any frame that was
    only partly written.
    """
    if descriptor >= MAX_DESCRIPTORS:
        return NO_WRITER
    writer = next(_serials) * MAX_DESCRIPTORS + descriptor
    _queues[writer] = queue
    return writer


def set_writable(writer: int, is_clear: bool) -> None:
    if writer in _queues:
        _writable[writer % MAX_DESCRIPTORS] = writer * is_clear


def close_writer(writer: int) -> None:
    """Release a writer. Call this before its socket is closed."""
    set_writable(writer, False)
    _queues.pop(writer, None)


def send_frames(
    writers: NDArray[np.int64], out: Table[Byte], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> list[int]:
    """Send each `out[start:end]` to its writer.

    Return the indexes of the frames of which nothing was sent.
    """
    reached, address = np.empty_like(ends), np.asarray(out).ctypes.data
    _send(_writable, writers, out, address, starts, ends, reached)  # type: ignore[arg-type]
    for index in np.flatnonzero((reached >= 0) & (reached < ends)).tolist():
        _queues[writers[index]](out[reached[index] : ends[index]].tobytes())
    untouched: list[int] = np.flatnonzero(reached < 0).tolist()
    return untouched


@kernel
def _send(
    writable: Table[int],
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
            or writable[writer % MAX_DESCRIPTORS] != writer
            or size > MAX_PAYLOAD_BYTES
        ):
            continue
        at = _prepend_header(out, at, size)
        written = write_bytes(writer % MAX_DESCRIPTORS, address + at, ends[index] - at)
        if written > 0:
            reached[index] = at + written
