"""Publishing and finding the admin token of a server on the same machine.

A running server keeps a token for that run in a file that only its user can read. The file is named
after the address that the server listens on, so the token is never sent to another address.
"""

import fcntl
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import platformdirs

LOCALHOST = "127.0.0.1", "::1"


class LocalServer(NamedTuple):
    url: str  # with an IP address, since `localhost` might also resolve to another program
    token: str


def runtime_folder() -> Path:
    return Path(os.environ.get("TEEM_RUNTIME_DIR") or platformdirs.user_state_path("teem"))


@contextmanager
def publish_token(token: str, host: str, port: int) -> Iterator[None]:
    """Keep the token in a locked file during the block. Raises `OSError` if it cannot write."""
    found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    runtime_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as held:
        for file in {_token_file(str(each[4][0]), port) for each in found}:
            handle, name = tempfile.mkstemp(dir=file.parent)
            held.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
            os.write(handle, token.encode())
            Path(name).replace(file)
            held.callback(file.unlink, missing_ok=True)
        yield


def find_local_server(url: str) -> LocalServer | None:
    """Return the local server that listens at the URL, or None.

    Only URLs without TLS, whose host is `localhost` or an IP address, can match.
    """
    try:
        parts = urlsplit(url)
        hosts = LOCALHOST if parts.hostname == "localhost" else [parts.hostname or ""]
        addresses, port = [ip_address(each) for each in hosts], parts.port or 80
    except ValueError:
        return None
    for address in addresses if parts.scheme in ("ws", "http") else ():
        name, wildcard = (f"[{address}]", "::") if address.version == 6 else (address, "0.0.0.0")
        for bound in (address, wildcard) if str(address) in LOCALHOST else (address,):
            if token := _read_if_live(_token_file(str(bound), port)):
                return LocalServer(parts._replace(netloc=f"{name}:{port}").geturl(), token)
    return None


def admin_connect_options(url: str, token: str | None) -> dict[str, Any]:
    """Return arguments for websockets' `connect`, by default with a local server's token."""
    if not token and (local := find_local_server(url)):
        url, token = local
    return {"uri": url, "additional_headers": {"Authorization": f"Bearer {token}"} if token else {}}


def _read_if_live(file: Path) -> str | None:
    """Return the file's token if it is still locked. A killed server leaves its file unlocked."""
    with suppress(OSError), file.open() as opened:
        try:
            fcntl.flock(opened, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return opened.read()
    return None


def _token_file(address: str, port: int) -> Path:
    return runtime_folder() / f"{address}-{port}.token"
