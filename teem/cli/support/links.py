"""The addresses that a command prints for a browser."""

import secrets
import sys
from urllib.parse import quote

from server.net.admission import parse_address


def is_loopback(host: str) -> bool:
    return host == "localhost" or parse_address(host).is_loopback


def new_token() -> str:
    return secrets.token_urlsafe(18)


def format_address(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def print_links(*lines: str) -> None:
    """Print lines in one write. `print` makes two, so a log line could precede the newline."""
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    sys.stdout.flush()


def page_link(host: str, port: int, page: str = "", token: str | None = None) -> str:
    """Return a page's URL. The token goes in the fragment, which browsers do not send."""
    here = "localhost" if host in ("0.0.0.0", "::", "") else host
    return f"{format_address('http', here, port)}/{page}" + (
        f"#token={quote(token, '')}" if token else ""
    )
