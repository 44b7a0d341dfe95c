"""A bot's side of the websocket: joining, coming back, and commands that would end it."""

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
PING_SECONDS = 12  # and again for the answer: a dead link is noticed while it can still be resumed
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0  # seconds between tries to come back
GUEST_SECONDS = 3
HOP_SECONDS = 3  # to reach a process of a shared world, which may be frozen
MAX_HOPS = 5
TRANSIENT_CLOSES = "signed_up", "lost", "closed", "stalled", "moved", "bad_ticket"
TRANSIENT_REFUSALS = "stopping", "draining", "busy", "unavailable", "full", "too_many", "too_fast"


async def open_connection(
    url: str,
    kind: type[ClientConnection],
    seconds: float = JOIN_SECONDS,
    admin_token: str | None = None,
) -> ClientConnection:
    try:
        return await connect(
            **admin_connect_options(url, admin_token),
            create_connection=kind,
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


Joined = tuple[ClientConnection, dict[str, Any]]  # and its welcome


async def send_hello(
    connection: ClientConnection,
    hello: dict[str, object],
    on_credentials: Callable[[dict[str, str]], None],
) -> list[Any]:
    """Returns the server's answer."""
    try:
        given = {key: value for key, value in hello.items() if value is not None}
        await connection.send(encode("hello", {"protocol": VERSION, **given}))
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
    url: str
    kind: type[ClientConnection]
    name: str
    password: str | None = field(repr=False)
    reconnect_seconds: float  # seconds for which to try to come back
    admin_token: str | None = field(default=None, repr=False)
    mode: str | None = None
    recovery_code: str | None = field(default=None, repr=False)  # to use; then the latest given
    jwt: str | None = field(default=None, repr=False)
    device: str | None = field(default=None, repr=False)
    is_shared: bool = False  # the world has other processes, and guests outlast any one

    async def join(
        self, token: str | None = None, redirect: dict[str, Any] | None = None
    ) -> Joined:
        """At its first address, or one that it is sent on to. Only the first gets a password."""
        for _ in range(MAX_HOPS):
            url = urljoin(self.url, redirect["url"]) if redirect else self.url
            seconds = HOP_SECONDS if redirect or self.is_shared else JOIN_SECONDS
            connection = await open_connection(url, self.kind, seconds, self.admin_token)
            proof = {"ticket": redirect["ticket"]} if redirect else self._credentials()
            is_resumable = self.reconnect_seconds > 0 or bool(self.password or self.jwt)
            hello = {"name": self.name, "resume": token, "resumable": is_resumable, **proof}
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
                self.mode = "log_in"  # so that coming back never makes a deleted account again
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
        """None if it should go back to its first address. Raises `Disconnected`."""
        return await self._try_join(token, Disconnected("lost"), time.monotonic(), redirect)

    async def reconnect(self, token: str, why: Disconnected) -> Joined:
        """Raises `Disconnected` if it cannot, or should not."""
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
        told = {"password": self.password, "jwt": self.jwt, "device": self.device}
        return told | {"mode": self.mode, "recovery_code": code}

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
    """Raises `Refused` in place of sending what the server would end the connection for."""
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
