"""Opening and closing the server's port."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from websockets.asyncio.server import Server as Listener
from websockets.asyncio.server import serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from protocol.wire import MAX_MESSAGE_BYTES
from server.net.admission import Admission
from server.net.connection import CLOSE_SECONDS, Connection, select_subprotocol
from server.net.file_limit import FileLimitGuard

HANDSHAKE_SECONDS = 5
KEEPALIVE_SECONDS = 15  # between pings, and also the timeout for a pong
ACCEPT_BACKLOG = 1024


class ListenError(OSError):
    """The port cannot be bound."""


async def listen(
    host: str,
    port: int,
    admission: Admission,
    answer: Callable[[Connection, Request], Response | Awaitable[Response] | None],
    handle_connection: Callable[[Connection], Awaitable[None]],
    descriptors: FileLimitGuard | None = None,
) -> Listener:
    """Bind the port and return a listener that has not started serving yet.

    A request for which `answer` returns None is upgraded to a websocket.
    """

    class Accepted(Connection):
        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            super().connection_made(transport)
            if descriptors and not descriptors.admits(transport.get_extra_info("socket").fileno()):
                self.transport.abort()

    async def handle_until_closed(connection: Connection) -> None:
        await handle_connection(connection)
        if connection.ended.done():  # or the library would send its own close frame at once
            await connection.wait_closed()

    ours: dict[str, Any] = {  # untyped, as the library's hints allow only its own connections
        "handler": handle_until_closed,
        "process_request": answer,
        "create_connection": partial(Accepted, admission),
    }
    try:
        return await serve(
            **ours,
            host=host,
            port=port,
            select_subprotocol=select_subprotocol,
            compression=None,  # compression makes a send ten times as expensive
            max_size=MAX_MESSAGE_BYTES,
            open_timeout=HANDSHAKE_SECONDS,
            ping_interval=KEEPALIVE_SECONDS,
            ping_timeout=KEEPALIVE_SECONDS,
            close_timeout=CLOSE_SECONDS,
            server_header=None,
            backlog=ACCEPT_BACKLOG,
            start_serving=False,
        )
    except OSError as error:
        # The library's own message repeats the address.
        reason = os.strerror(code) if (code := error.errno or 0) > 0 else error.strerror or error
        raise ListenError(f"cannot listen on {host}:{port}: {reason}") from error


def bound_port(listener: Listener) -> int:
    return int(next(iter(listener.sockets)).getsockname()[1])


def stop_listening(listener: Listener) -> None:
    for connection in listener.all_connections:
        assert isinstance(connection, Connection)
        connection.end("stopping", "the server is stopping", CloseCode.GOING_AWAY)
    listener.close(close_connections=False)


async def close(listener: Listener) -> None:
    stop_listening(listener)
    # a silent connection would delay this until its handshake timed out
    with suppress(TimeoutError):
        await asyncio.wait_for(listener.wait_closed(), 1.5 * CLOSE_SECONDS)
