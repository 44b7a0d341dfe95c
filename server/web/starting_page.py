"""Answering on the game's port while the engine is still being compiled."""

import asyncio
import threading
from concurrent.futures import Future
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from server.net.listener import HANDSHAKE_SECONDS, bound_port

_PAGE = Path(__file__).with_name("starting.html")


class StartingPage:
    """Listens from a thread of its own, until it is closed. Raises `OSError` if it cannot."""

    def __init__(self, host: str, port: int) -> None:
        self.share = 0.0  # of the compiling that is done
        self._closing, bound = Future[None](), Future[int]()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(host, port, bound)), daemon=True
        )
        self._thread.start()
        self.port = bound.result()

    def close(self) -> None:
        self._closing.set_result(None)
        self._thread.join()

    async def _serve(self, host: str, port: int, bound: Future[int]) -> None:
        try:
            listener = await serve(
                ServerConnection.wait_closed,  # never called, since no request is upgraded
                host,
                port,
                process_request=self._answer,
                open_timeout=HANDSHAKE_SECONDS,
                server_header=None,
            )
        except Exception as error:
            bound.set_exception(error)
            return
        bound.set_result(bound_port(listener))
        await asyncio.wrap_future(self._closing)
        listener.server.close()  # without waiting for a browser's idle connections

    def _answer(self, connection: ServerConnection, request: Request) -> Response:
        path, status = urlsplit(request.path).path, HTTPStatus.SERVICE_UNAVAILABLE
        if path == "/livez":
            response = connection.respond(HTTPStatus.OK, "ok\n")
        elif path in ("/", "/inspect"):
            response = connection.respond(status, _PAGE.read_text("utf-8"))
            del response.headers["Content-Type"]
            response.headers["Content-Type"] = "text/html; charset=utf-8"
        else:
            response = connection.respond(status, f"starting: {self.share:.0%} compiled\n")
            response.headers["Teem-Reason"] = "unavailable"
        response.headers["Cache-Control"] = "no-store"
        if request.method == "HEAD":
            response.body = b""
        return response
