"""Answers every request that is not for the websocket."""

from collections.abc import Callable
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from server.metrics import Metrics

FRONT_PAGE = "This is a Teem server.\n\n/ws       the game's websocket\n/healthz\n/metrics\n"


class Routes:
    def __init__(self, metrics: Metrics, is_ticking: Callable[[], bool]) -> None:
        self._metrics, self._is_ticking = metrics, is_ticking

    def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets the websocket's handshake go ahead."""
        match request.path.partition("?")[0]:
            case "/ws":
                return None
            case "/":
                response = connection.respond(HTTPStatus.OK, FRONT_PAGE)
            case "/healthz" if self._is_ticking():
                response = connection.respond(HTTPStatus.OK, "ok\n")
            case "/healthz":
                response = connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "not ticking\n")
            case "/metrics":
                text = generate_latest(self._metrics.registry).decode()
                response = connection.respond(HTTPStatus.OK, text)
                del response.headers["Content-Type"]  # setting a header adds a second
                response.headers["Content-Type"] = CONTENT_TYPE_PLAIN_0_0_4
            case _:
                response = connection.respond(HTTPStatus.NOT_FOUND, "not found\n")
        if request.method == "HEAD":
            response.body = b""
        return response
