"""Serving a world's assets. They are held in memory by URL, so no request reaches the disk.

The websocket library drops an HTTP response that is not sent within a second, which a large file on
a slow link is not. So a download takes the socket over, and goes at its client's pace.
"""

import asyncio
import socket
from collections.abc import Awaitable
from contextlib import suppress
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from server.net.admission import Admission
from server.net.connection import Connection
from world.looks.assets import Asset

PIECE_BYTES = 32 * 1024  # this much fits in a socket's buffer
PIECE_SECONDS = 10  # a client that takes longer over one piece is dropped


def _response(asset: Asset, request: Request) -> Response:
    headers = {
        "Connection": "close",
        "Content-Type": asset.content_type,
        "Content-Length": str(len(asset.body)),
        "Cache-Control": "public, max-age=31536000, immutable",  # the URL is a hash of the body
        "Access-Control-Allow-Origin": "*",  # a game's own page may be on another site
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "X-Content-Type-Options": "nosniff",
    }
    body = b"" if request.method == "HEAD" else asset.body
    return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, Headers(headers), body)


class Downloads:
    """Each download counts as a connection of its client's address until it ends."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._tasks = set[asyncio.Task[None]]()

    def answer(
        self, connection: Connection, request: Request, asset: Asset
    ) -> Response | Awaitable[Response]:
        response = _response(asset, request)
        return self._start(connection, response) if len(response.body) > PIECE_BYTES else response

    async def _start(self, connection: Connection, response: Response) -> Response:
        """Begin to send the response, and leave the library a closed connection to answer."""
        own = connection.transport.get_extra_info("socket").dup()
        own.setblocking(False)
        connection.transport.abort()
        task = asyncio.create_task(self._send(own, str(connection.peer.address), response))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await connection.wait_closed()
        return response

    async def _send(self, own: socket.socket, address: str, response: Response) -> None:
        loop, peer = asyncio.get_running_loop(), self._admission.on_connect(address)
        head = Response(response.status_code, response.reason_phrase, response.headers).serialize()
        body = memoryview(response.body)
        pieces = (body[at : at + PIECE_BYTES] for at in range(0, len(body), PIECE_BYTES))
        try:
            with own, suppress(OSError):  # includes the timeout
                for piece in (memoryview(head), *pieces):
                    async with asyncio.timeout(PIECE_SECONDS):
                        await loop.sock_sendall(own, piece)
                    await asyncio.sleep(0)  # or a fast client would hold up the tick
        finally:
            self._admission.on_disconnect(peer)
