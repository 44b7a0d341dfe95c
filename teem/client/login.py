"""A bot's connection handling: the handshake, redirects, reconnecting and command encoding."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI

from protocol.wire import MAX_MEMBERS, MAX_MESSAGE_BYTES, NESTING, VERSION, encode, is_too_nested
from teem.client.errors import Disconnected, Refused
from teem.client.local_token import admin_connect_options

MAX_SERVER_MESSAGE_BYTES = 64 * 1024 * 1024
JOIN_SECONDS = 20
PING_SECONDS = 12  # the interval and the timeout: short enough to resume after a dead link
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0  # seconds between reconnection attempts
GUEST_SECONDS = 3  # how long a guest keeps trying a server that refuses connections
HOP_SECONDS = 3  # the timeout for connecting to a process of a cluster, which may be frozen
MAX_HOPS = 5
TRANSIENT_CLOSES = "signed_up", "lost", "closed", "stalled", "moved", "bad_ticket"
TRANSIENT_REFUSALS = "stopping", "draining", "busy", "unavailable", "full", "too_many", "too_fast"


async def open_connection(
    url: str,
    connection_type: type[ClientConnection],
    seconds: float = JOIN_SECONDS,
    admin_token: str | None = None,
) -> ClientConnection:
    try:
        return await connect(
            **admin_connect_options(url, admin_token),
            create_connection=connection_type,
            compression=None,
            proxy=None,
            max_size=MAX_SERVER_MESSAGE_BYTES,
            open_timeout=seconds,
            close_timeout=2,
            ping_interval=PING_SECONDS,
            ping_timeout=PING_SECONDS,
        )
    except InvalidURI:
        raise ValueError(f"{url!r} should be like ws://127.0.0.1:8765/ws") from None
    except ConnectionClosed:
        raise ConnectionResetError(f"{url} cut the connection off unanswered") from None
    except InvalidHandshake as error:
        if isinstance(error.__cause__, EOFError | ConnectionError):
            raise ConnectionResetError(f"{url} cut the connection off unanswered") from None
        if isinstance(error, InvalidStatus) and (
            reason := error.response.headers.get("Teem-Reason")
        ):
            raise Refused(reason, bytes(error.response.body).decode().strip()) from None
        raise ConnectionError(
            f"{url} is not a Teem websocket; those end in /ws ({error})"
        ) from None


Joined = tuple[ClientConnection, dict[str, Any]]  # a connection and its welcome message


async def send_hello(
    connection: ClientConnection,
    hello: dict[str, object],
    on_credentials: Callable[[dict[str, str]], None],
) -> list[Any]:
    """Send the `hello` message and return the server's answer."""
    try:
        present = {key: value for key, value in hello.items() if value is not None}
        await connection.send(encode("hello", {"protocol": VERSION, **present}))
        async with asyncio.timeout(JOIN_SECONDS):
            while True:
                answer = msgpack.unpackb(await connection.recv(decode=False))
                if answer[0] != "credentials":
                    return list(answer)
                on_credentials(answer[1])
    except ConnectionClosed as closed:
        raise Refused(close_reason(closed).reason, close_reason(closed).text) from None


@dataclass
class ClientLogin:
    """A bot's address and credentials, which it keeps in order to join and to reconnect."""

    url: str
    connection_type: type[ClientConnection]
    name: str
    password: str | None = field(repr=False)
    reconnect_seconds: float  # how long to keep trying to reconnect
    admin_token: str | None = field(default=None, repr=False)
    mode: str | None = None
    recovery_code: str | None = field(default=None, repr=False)  # to use; later the latest issued
    jwt: str | None = field(default=None, repr=False)
    device: str | None = field(default=None, repr=False)
    character: str | None = None
    class_name: str | None = None
    is_shared: bool = False  # the server is a cluster, where guests outlive any one process

    async def join(
        self, token: str | None = None, redirect: dict[str, Any] | None = None
    ) -> Joined:
        """Connect and log in, following redirects. Only the original URL is sent a password."""
        for _ in range(MAX_HOPS):
            url = urljoin(self.url, redirect["url"]) if redirect else self.url
            seconds = HOP_SECONDS if redirect or self.is_shared else JOIN_SECONDS
            connection = await open_connection(url, self.connection_type, seconds, self.admin_token)
            proof = {"ticket": redirect["ticket"]} if redirect else self._credentials()
            is_resumable = self.reconnect_seconds > 0 or bool(self.password or self.jwt)
            hello = {"name": self.name, "resume": token, "resumable": is_resumable, **proof}
            hello |= {"character": self.character, "class": self.class_name}
            answer = None
            try:
                answer = await send_hello(
                    connection, {**hello, "short": True}, self.store_credentials
                )
            finally:
                if not answer or answer[0] != "welcome":
                    connection.transport.abort()
            if answer[0] == "welcome":
                self.is_shared, self.name = answer[1].get("shared", False), answer[1]["name"]
                self.character = self.class_name = None  # the name now says it all
                self.mode = "log_in"  # so that reconnecting never recreates a deleted account
                return connection, dict(answer[1])
            if answer[1] != "moved":
                raise Refused(answer[1], answer[2])
            redirect = answer[3]
            self.name = answer[3].get("name", self.name)
        raise Refused("unavailable", f"it was sent on {MAX_HOPS} times; check each --public-url")

    def store_credentials(self, credentials: dict[str, str]) -> None:
        self.mode, self.device = "log_in", credentials.get("device")
        self.recovery_code = credentials.get("recovery_code", self.recovery_code)

    async def follow_redirect(
        self, token: str | None, redirect: dict[str, Any] | None
    ) -> Joined | None:
        """Join at the redirect's address. Return None if the bot should retry its original URL.

        Raises `Disconnected` if the server refuses it for good.
        """
        return await self._try_join(token, Disconnected("lost"), time.monotonic(), redirect)

    async def reconnect(self, token: str, why: Disconnected) -> Joined:
        """Retry with backoff. Raises `Disconnected` on a timeout or a permanent failure."""
        if why.reason not in (*TRANSIENT_CLOSES, *(["stopping"] if self._is_stored else [])):
            raise why
        began, pause = time.monotonic(), FIRST_PAUSE
        with suppress(TimeoutError):
            async with asyncio.timeout(self.reconnect_seconds):
                while not (joined := await self._try_join(token, why, began)):
                    await asyncio.sleep(pause * random.uniform(0.5, 1))  # so a crowd spreads out
                    pause = min(2 * pause, LONGEST_PAUSE)
                return joined
        raise why

    def _credentials(self) -> dict[str, str | None]:
        if not (self.password or self.jwt):
            return {}
        code = self.recovery_code if self.mode == "recover" else None
        credentials = {"password": self.password, "jwt": self.jwt, "device": self.device}
        return credentials | {"mode": self.mode, "recovery_code": code}

    @property
    def _is_stored(self) -> bool:
        return bool(self.password or self.jwt) or self.is_shared

    async def _try_join(
        self,
        token: str | None,
        why: Disconnected,
        began: float,
        redirect: dict[str, Any] | None = None,
    ) -> Joined | None:
        try:
            return await self.join(token, redirect)
        except Refused as refusal:
            if refusal.reason not in (*TRANSIENT_REFUSALS, *TRANSIENT_CLOSES):
                raise Disconnected(refusal.reason, refusal.text) from None
        except ConnectionRefusedError:  # the server has gone, and a guest's character with it
            if not self._is_stored and time.monotonic() > began + GUEST_SECONDS:
                raise why from None
        except OSError:
            pass
        return None


def _is_malformed(value: object) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    members = value.values() if isinstance(value, dict) else value
    has_odd_key = isinstance(value, dict) and not all(isinstance(key, str) for key in value)
    return len(value) > MAX_MEMBERS or has_odd_key or any(map(_is_malformed, members))


def close_reason(closed: ConnectionClosed) -> Disconnected:
    if closed.rcvd and closed.rcvd.code == 1009:
        return Disconnected("oversized", closed.rcvd.reason)
    return Disconnected("closed" if closed.rcvd else "lost", str(closed))


def encode_command(name: str, sequence: int, arguments: dict[str, object]) -> bytes:
    """Encode a command. Raises `Refused` if the server would disconnect the bot for sending it."""
    try:
        message = encode(name, sequence, arguments)
    except (OverflowError, TypeError, ValueError) as error:
        raise Refused("bad_arguments", str(error)) from None
    if len(message) > MAX_MESSAGE_BYTES:
        raise Refused("bad_arguments", f"a command has at most {MAX_MESSAGE_BYTES} bytes")
    if is_too_nested([name, sequence, arguments]):
        raise Refused("bad_arguments", f"a command has {NESTING}")
    if _is_malformed(arguments):
        raise Refused(
            "bad_arguments",
            f"a list or mapping has at most {MAX_MEMBERS} members, and keys are text",
        )
    return message
