"""Loopback ports that no other test process will take."""

import socket
from contextlib import ExitStack, suppress


def _reserved_ports():
    """Blocks of ports that no other process takes from. A UDP socket on the first is the lock."""
    with ExitStack() as locks:
        for first in range(12_000, 32_700, 100):
            lock = locks.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            try:
                lock.bind(("127.0.0.1", first))
            except OSError:
                lock.close()
            else:
                yield from range(first, first + 100)


_PORTS = _reserved_ports()


def free_port():
    """For a server that must come back on the same one. It is below those that the system gives
    to clients and to port 0, so none of them can take it meanwhile."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")
