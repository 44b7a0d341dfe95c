"""Loopback ports that no other test process will take."""

import socket
from contextlib import ExitStack, suppress


def _reserved_ports():
    """Yield ports from blocks of 100, each locked by a UDP socket on its first port."""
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
    """Return a port for a server that must restart on the same one.

    It is below the ephemeral range, so no client and no bind to port 0 can take it meanwhile.
    """
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")
