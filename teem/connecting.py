"""A bot's side of the websocket: opening it, the hello, and commands that would end it."""

import asyncio
from typing import Any

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidURI

from protocol.wire import MAX_MEMBERS, MAX_MESSAGE_BYTES, VERSION, encode
from teem.errors import Disconnected, Refused

MAX_SERVER_MESSAGE_BYTES = 64 * 1024 * 1024
JOIN_SECONDS = 20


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
        )
    except InvalidURI:
        raise ValueError(f"{url!r} should be like ws://127.0.0.1:8765/ws") from None
    except InvalidHandshake as error:
        raise ConnectionError(
            f"{url} is not a Teem websocket; those end in /ws ({error})"
        ) from None


async def greet(connection: ClientConnection, name: str) -> dict[str, Any]:
    try:
        await connection.send(encode("hello", {"protocol": VERSION, "name": name}))
        answer = msgpack.unpackb(
            await asyncio.wait_for(connection.recv(decode=False), JOIN_SECONDS)
        )
    except ConnectionClosed as closed:
        raise Refused(why_closed(closed).reason, why_closed(closed).text) from None
    if answer[0] != "welcome":
        raise Refused(answer[1], answer[2])
    return dict(answer[1])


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
    if _is_malformed(arguments):
        raise Refused(
            "bad_arguments",
            f"a list or mapping has at most {MAX_MEMBERS} members, and keys are text",
        )
    return message
