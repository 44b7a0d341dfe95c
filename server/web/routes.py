"""HTTP routing: answering each request, or letting it upgrade to a websocket."""

import json
import logging
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from websockets.http11 import Request, Response

from server.common.settings import ServerSettings
from server.monitoring.metrics import Metrics
from server.net.admission import Address, Admission
from server.net.connection import Connection
from server.sim.realm import Realm
from server.web.downloads import Downloads
from server.web.static_files import StaticFile, page_files, request_path
from world.looks.assets import Asset

PUBLIC_SOCKETS = "/ws", "/inspect/ws"  # websockets that open without the admin token
REFUSALS = {
    "full": (HTTPStatus.SERVICE_UNAVAILABLE, "the server has as many connections as it takes"),
    "too_many": (HTTPStatus.TOO_MANY_REQUESTS, "too many connections are open"),
    "too_fast": (HTTPStatus.TOO_MANY_REQUESTS, "connections come too often"),
    "bad_origin": (HTTPStatus.FORBIDDEN, "pages of that origin may not connect"),
    "bad_token": (
        HTTPStatus.UNAUTHORIZED,
        "this needs the server's token, TEEM_ADMIN_TOKEN; after many wrong ones, wait a minute",
    ),
}

log = logging.getLogger("teem")


class HttpRoutes:
    def __init__(
        self,
        settings: ServerSettings,
        admission: Admission,
        metrics: Metrics,
        health_problem: Callable[[], str | None],
        realm: Realm,
    ) -> None:
        self._settings, self._admission, self._metrics = settings, admission, metrics
        self._health_problem, self._realm, self._files = (
            health_problem,
            realm,
            page_files(settings.is_shared),
        )
        self._downloads, self._has_warned = Downloads(admission), False

    def answer(
        self, connection: Connection, request: Request
    ) -> Response | Awaitable[Response] | None:
        """Return the response to a request, or None to let the websocket handshake proceed."""
        self._admission.identify(connection.peer, request.headers)
        if reason := self._refusal_reason(connection, request):
            self._metrics.requests_refused.labels(reason).inc()
            status, text = REFUSALS[reason]
            if status is HTTPStatus.TOO_MANY_REQUESTS:
                text = self._admission.report_limit(connection.peer, text)
            response = connection.respond(status, f"{text}\n")
            response.headers["Teem-Reason"] = reason
            if status is HTTPStatus.UNAUTHORIZED:
                response.headers["WWW-Authenticate"] = "Bearer"
        elif request_path(request) in (*PUBLIC_SOCKETS, "/admin"):
            return None
        elif asset := self._asset(request):
            return self._downloads.answer(connection, request, asset)
        else:
            response = self._page(connection, request)
        if request.method == "HEAD":
            response.body = b""
        return response

    def _asset(self, request: Request) -> Asset | None:
        return self._realm.templates[0].compiler.world.art.assets.get(request_path(request)[1:])

    def _refusal_reason(self, connection: Connection, request: Request) -> str | None:
        path, peer, headers = request_path(request), connection.peer, request.headers
        if path in PUBLIC_SOCKETS:
            is_forwarded = "X-Forwarded-For" in headers
            if is_forwarded and not self._settings.trusted_proxies and not self._has_warned:
                self._has_warned = True
                _warn_of_proxy(peer.address)
            origins = {each.casefold() for each in headers.get_all("Origin")}
            if self._settings.origins and not origins.issubset(self._settings.origins):
                text = f"a page of {min(origins)[:200]!r} was refused, as it is not among --origins"
                self._admission.warn("bad_origin", peer, text)
                return "bad_origin"
            return self._admission.refusal_reason(peer)
        if self._asset(request) and self._admission.is_over_hard_limit(peer):
            return "too_many"  # behind a proxy, the address was not known when it connected
        is_lenient = self._settings.is_dev_mode and peer.address.is_loopback
        needs_token = path == "/admin" or (path == "/metrics" and not is_lenient)
        return "bad_token" if needs_token and not peer.is_operator else None

    def _page(self, connection: Connection, request: Request) -> Response:
        match request_path(request):
            case path if path in self._files:
                return self._files[path].response_to(request)
            case "/about":
                about: dict[str, object] = {
                    "world": self._realm.spec.name,
                    "guests": self._settings.guests,
                    "registration": self._settings.registration,
                }
                if classes := self._realm.spec.classes:
                    about["classes"] = {name: each.help for name, each in classes.items()}
                return StaticFile(json.dumps(about).encode(), "application/json").response_to(
                    request
                )
            case "/healthz" if health_problem := self._health_problem():
                return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"{health_problem}\n")
            case "/healthz" | "/livez":
                return connection.respond(HTTPStatus.OK, "ok\n")
            case "/metrics":
                text = generate_latest(self._metrics.registry).decode()
                response = connection.respond(HTTPStatus.OK, text)
                del response.headers["Content-Type"]  # assigning alone would add a second header
                response.headers["Content-Type"] = CONTENT_TYPE_PLAIN_0_0_4
                return response
        return connection.respond(HTTPStatus.NOT_FOUND, "not found\n")


def _warn_of_proxy(address: Address) -> None:
    log.warning(
        "a client came with X-Forwarded-For. If %s is your proxy, start the server with "
        "--trusted-proxies %s (TEEM_TRUSTED_PROXIES), or all its clients count as one",
        address,
        address,
        extra={"event": "untrusted_proxy"},
    )
