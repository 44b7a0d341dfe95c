"""The browser client's files. They are read once, so no request path ever reaches the disk."""

import hashlib
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

FOLDER = Path(__file__).with_name("page")
# The package teem-client: the copy that hatch_build.py puts in a wheel, or a checkout's source.
CLIENT = FOLDER.with_name("client")
if not CLIENT.is_dir():
    CLIENT = FOLDER.parents[2] / "clients" / "typescript" / "src"
PLAY, INSPECT = "/page/play/index.html", "/page/inspect/index.html"
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
# With trusted types required and none allowed, the browser refuses to parse any string as markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
SHARED_POLICY = POLICY.replace("connect-src 'self'", "connect-src 'self' ws: wss:")


class StaticFile(NamedTuple):
    body: bytes
    type: str
    policy: str = POLICY

    def response_to(self, request: Request) -> Response:
        tag = f'"{hashlib.blake2b(self.body, digest_size=8).hexdigest()}"'
        is_known = tag in request.headers.get_all("If-None-Match")
        status = HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK
        headers = {
            "Connection": "close",
            "Content-Type": self.type,
            "Content-Length": str(len(self.body)),
            "ETag": tag,
            "Cache-Control": "no-cache",
            "Content-Security-Policy": self.policy,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }
        body = b"" if is_known or request.method == "HEAD" else self.body
        return Response(status, status.phrase, Headers(headers), body)


class Redirect(NamedTuple):
    to: str  # relative, since a proxy may serve the page in a folder

    def response_to(self, request: Request) -> Response:
        headers = Headers({"Connection": "close", "Content-Length": "0", "Location": self.to})
        return Response(HTTPStatus.FOUND, HTTPStatus.FOUND.phrase, headers)


def request_path(request: Request) -> str:
    return request.path.partition("?")[0]


@cache
def page_files(is_shared: bool = False) -> dict[str, StaticFile | Redirect]:
    """Return the static files and redirects, by URL path."""
    files = {
        f"{path}/{file.relative_to(folder).as_posix()}": StaticFile(
            file.read_bytes(), TYPES[file.suffix]
        )
        for path, folder in (("/page", FOLDER), ("/page/client", CLIENT))
        for file in folder.rglob("*")
        if file.suffix in TYPES
    }
    play = files.pop(PLAY)._replace(policy=SHARED_POLICY if is_shared else POLICY)
    pages = {"/": play, "/inspect": files.pop(INSPECT)}
    return {**files, **pages, "/inspect/": Redirect("../inspect")}
