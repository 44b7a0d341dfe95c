"""A bot's side of the websocket: joining, coming back, and commands that would end it."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI

from protocol.wire import MAX_MEMBERS, MAX_MESSAGE_BYTES, NESTING, VERSION, encode, is_too_nested
from teem.errors import Disconnected, Refused

MAX_SERVER_MESSAGE_BYTES = 64 * 1024 * 1024
JOIN_SECONDS = 20
PING_SECONDS = 12  # and again for the answer: a dead link is noticed while it can still be resumed
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0  # seconds between tries to come back
GUEST_SECONDS = 3
PASSING_ENDS = "lost", "closed", "stalled"
PASSING_REFUSALS = "stopping", "draining", "busy", "unavailable", "full", "too_many", "too_fast"


async def open_connection(url: str, kind: type[ClientConnection]) -> ClientConnection:
    try:
        return await connect(
            url,
            create_connection=kind,
            compression=None,
            proxy=None,
            max_size=MAX_SERVER_MESSAGE_BYTES,
            open_timeout=JOIN_SECONDS,
            close_timeout=2,
            ping_interval=PING_SECONDS,
            ping_timeout=PING_SECONDS,
        )
    except InvalidURI:
        raise ValueError(f"{url!r} should be like ws://127.0.0.1:8765/ws") from None
    except InvalidHandshake as error:
        if isinstance(error, InvalidStatus) and (
            reason := error.response.headers.get("Teem-Reason")
        ):
            raise Refused(reason, bytes(error.response.body).decode().strip()) from None
        raise ConnectionError(
            f"{url} is not a Teem websocket; those end in /ws ({error})"
        ) from None


async def greet(connection: ClientConnection, hello: dict[str, object]) -> dict[str, Any]:
    try:
        await connection.send(encode("hello", {"protocol": VERSION, **hello}))
        answer = msgpack.unpackb(
            await asyncio.wait_for(connection.recv(decode=False), JOIN_SECONDS)
        )
    except ConnectionClosed as closed:
        raise Refused(why_closed(closed).reason, why_closed(closed).text) from None
    if answer[0] != "welcome":
        raise Refused(answer[1], answer[2])
    return dict(answer[1])


@dataclass(frozen=True)
class Login:
    url: str
    kind: type[ClientConnection]
    name: str
    password: str | None = field(repr=False)
    patience: float  # seconds for which to try to come back

    async def join(self, token: str | None = None) -> tuple[ClientConnection, dict[str, Any]]:
        """The connection and its welcome."""
        connection = await open_connection(self.url, self.kind)
        given = {
            "name": self.name,
            "password": self.password,
            "resume": token,
            "resumable": self.patience > 0,
        }
        try:
            return connection, await greet(
                connection, {k: v for k, v in given.items() if v is not None}
            )
        except BaseException:
            connection.transport.abort()
            raise

    async def come_back(
        self, token: str, why: Disconnected
    ) -> tuple[ClientConnection, dict[str, Any]]:
        """Raises `Disconnected` if it cannot, or should not."""
        if why.reason not in (*PASSING_ENDS, *(["stopping"] if self.password else [])):
            raise why
        began, pause = time.monotonic(), FIRST_PAUSE
        with suppress(TimeoutError):
            async with asyncio.timeout(self.patience):
                while not (joined := await self._try(token, why, began)):
                    await asyncio.sleep(
                        pause * random.uniform(0.5, 1)
                    )  # so that a crowd spreads out
                    pause = min(2 * pause, LONGEST_PAUSE)
                return joined
        raise why

    async def _try(
        self, token: str, why: Disconnected, began: float
    ) -> tuple[ClientConnection, dict[str, Any]] | None:
        try:
            return await self.join(token)
        except Refused as refusal:
            if refusal.reason not in (*PASSING_REFUSALS, *PASSING_ENDS):
                raise (
                    why
                    if refusal.reason == "expired"
                    else Disconnected(refusal.reason, refusal.text)
                ) from None
        except ConnectionRefusedError:  # the server has gone, and a guest's character with it
            if not self.password and time.monotonic() > began + GUEST_SECONDS:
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


def why_closed(closed: ConnectionClosed) -> Disconnected:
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
