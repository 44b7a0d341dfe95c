"""Finds the admin token that a command sends to a server."""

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
        help="The server's admin token. Found automatically for a server on this machine.",
    ),
]


def find_admin_token(url: str, explicit: str) -> str | None:
    """Return the explicit token, or else a local Docker container's.

    None means that each connection should look for a local server's token file.
    """
    if not (explicit.isascii() and explicit.strip().isprintable()):
        raise typer.BadParameter("should be printable ASCII", param_hint="--token")
    return explicit.strip() or (None if find_local_server(url) else _from_container(url))


def _from_container(url: str) -> str | None:
    """Ask a local container for its token, since this user cannot read the file inside it."""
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
