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

from protocol.websocket_frames import MAX_HEADER_BYTES, MAX_PAYLOAD_BYTES, prepend_header
from world.jit import Byte, Slots, Table, inlined, kernel, new_table, write_bytes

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


class FrameSender:
    """Sends batches of frames. Each column of `batch` has a viewer's slot, and where its frame
    starts and ends in `out`."""

    def __init__(self, out: Table[Byte], batch: Slots[int]) -> None:
        self._out, self._batch = np.asarray(out), np.asarray(batch)
        self.writers = new_table(int, self._batch.shape[1])  # by slot
        self._reached = new_table(int, len(self.writers))
        self._send = _send.bind(
            _writable, self.writers, out, self._out.ctypes.data, batch, self._reached
        )

    def send(self, count: int) -> list[tuple[int, bytes]]:
        """Send the first `count` frames. Return the slot and the frame of each that has no writer,
        or of which nothing was sent."""
        if not self._send(count):
            return []
        untouched, reached = [], self._reached[:count]
        for index in np.flatnonzero(reached < self._batch[2, :count]).tolist():
            slot, start, end = self._batch[:, index].tolist()
            if reached[index] < 0:
                untouched.append((slot, self._out[start:end].tobytes()))
            else:
                _queues[self.writers[slot]](self._out[reached[index] : end].tobytes())
        return untouched


@kernel
def _send(
    writable: Table[int],
    writers: Table[int],
    out: Table[Byte],
    address: int,
    batch: Slots[int],
    reached: Table[int],
    count: int,
) -> int:
    """Return how many frames were not sent whole."""
    unsent = count
    for index in range(count):
        writer, at, end = writers[batch[0, index]], batch[1, index], batch[2, index]
        reached[index] = -1
        is_writable = writer != NO_WRITER and writable[writer % MAX_DESCRIPTORS] == writer
        if not is_writable or end - at > MAX_PAYLOAD_BYTES:
            continue
        at = _prepend_header(out, at, end - at)
        written = write_bytes(writer % MAX_DESCRIPTORS, address + at, end - at)
        if written > 0:
            reached[index] = at + written
            unsent -= reached[index] == end
    return unsent
