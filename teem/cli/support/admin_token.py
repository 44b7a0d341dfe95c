"""Which admin token a command presents."""

import shutil
import subprocess
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

import typer

from teem.client.local_token import LOCALHOST, find_local_server

IMAGE_LABEL = "org.opencontainers.image.title=Teem"  # as in the Dockerfile
DOCKER_SECONDS = 10

AdminToken = Annotated[
    str,
    typer.Option(
        "--token",
        envvar="TEEM_ADMIN_TOKEN",
        help="The server's admin token. That of a server on this machine is found.",
    ),
]


def find_admin_token(url: str, given: str) -> str | None:
    """None leaves each connection to look for the file of a local server."""
    if not (given.isascii() and given.strip().isprintable()):
        raise typer.BadParameter("should be printable ASCII", param_hint="--token")
    return given.strip() or (None if find_local_server(url) else _from_container(url))


def _from_container(url: str) -> str | None:
    """Its file is out of this user's reach, but whoever may use Docker can ask for it."""
    with suppress(ValueError, OSError, subprocess.SubprocessError):
        parts = urlsplit(url)
        if parts.hostname in ("localhost", *LOCALHOST) and shutil.which("docker"):
            filters = f"--filter=label={IMAGE_LABEL}", f"--filter=publish={parts.port or 80}"
            (container,) = _docker("ps", "--quiet", *filters).split()
            return _docker("exec", container, "teem", "admin", "token")
    return None


def _docker(*arguments: str) -> str:
    command = "docker", *arguments
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, timeout=DOCKER_SECONDS
    )
    return done.stdout.strip()
