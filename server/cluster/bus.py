"""The message bus: requests between processes, over NATS.

Each process listens on `teem.ID`. Ids are random and are read from the database, so worlds can
share a NATS server. A request is the msgpack array `[name, arguments...]`, and its answer is any
one value.

NATS limits a message's size, so a reply is `[piece, rest]`. `piece` is part of the answer's bytes.
Unless it is the last, `rest` is the number to send in a `more` request for the next piece.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from itertools import count
from typing import Any

import msgpack
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError

from protocol.wire import encode
from server.common.observers import Signal

ANSWER_SECONDS = 1.0
RETRY_SECONDS = 1
PING_SECONDS = 2  # two unanswered pings end a connection
HEADROOM_BYTES = 64  # the room in a reply for everything but its piece
REST_SECONDS = 10  # how long the unsent rest of an answer is kept

log = logging.getLogger("teem")


class UnreachableError(Exception):
    """A process did not answer. The request may still have taken effect."""


class Bus:
    def __init__(self, urls: list[str], process: int) -> None:
        self._urls, self._process = urls, process
        self._client, self._has_warned = Client(), False
        self._tasks = set[asyncio.Task[None]]()
        self.handlers: dict[str, Callable[..., Awaitable[object]]] = {"ping": _pong}
        self.connected = Signal[[]]()
        self._rests: dict[int, memoryview] = {}  # by number
        self._numbers = count(1)

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    async def keep_connected(self) -> None:
        """Stay connected to NATS.

        The library reconnects by itself, except after an error that the NATS server reports.
        """
        while True:
            self._client = Client()
            with suppress(NatsError, OSError):
                await self._client.connect(
                    self._urls,
                    error_cb=self._on_failure,
                    reconnected_cb=self._on_success,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=RETRY_SECONDS,
                    ping_interval=PING_SECONDS,
                )
                await self._client.subscribe(f"teem.{self._process}", cb=self._on_request)
                await self._client.flush()
                await self._on_success()
                while not self._client.is_closed:  # noqa: ASYNC110
                    await asyncio.sleep(RETRY_SECONDS)
            await self.close()
            await asyncio.sleep(RETRY_SECONDS)

    async def ask(
        self, process: int, name: str, *arguments: object, seconds: float = ANSWER_SECONDS
    ) -> Any:
        """Send a request and return its answer. A request to this process bypasses NATS."""
        if process == self._process:
            return await self.handlers[name](*arguments)
        piece, rest = await self._request(process, encode(name, *arguments), seconds)
        pieces = [piece]
        while rest:
            piece, rest = await self._request(process, encode("more", rest), REST_SECONDS)
            pieces.append(piece)
        return msgpack.unpackb(b"".join(pieces))

    def notify(self, process: int, name: str, *arguments: object) -> None:
        """Send a request without waiting, and ignore failure.

        Use this only for news that the other process would soon discover by itself.
        """

        async def ask() -> None:
            with suppress(UnreachableError):
                await self.ask(process, name, *arguments)

        self._start(ask())

    async def close(self) -> None:
        with suppress(NatsError, OSError):
            async with asyncio.timeout(ANSWER_SECONDS):
                if self._client.options:  # `connect` has been called
                    await self._client.close()

    async def _request(self, process: int, request: bytes, seconds: float) -> Any:
        if not self.is_connected:  # otherwise the library would send the request when NATS is back
            raise UnreachableError
        try:
            reply = await self._client.request(f"teem.{process}", request, seconds)
        except (NatsError, OSError):
            raise UnreachableError from None
        return msgpack.unpackb(reply.data)

    async def _on_request(self, message: Msg) -> None:
        self._start(self._answer(message))  # the library would handle requests one at a time

    async def _answer(self, message: Msg) -> None:
        try:
            name, *arguments = msgpack.unpackb(message.data)
            if name == "more":
                answer = self._rests.pop(arguments[0])
            else:
                answer = memoryview(msgpack.packb(await self.handlers[name](*arguments)))
            size = self._client.max_payload - HEADROOM_BYTES
            await message.respond(msgpack.packb([answer[:size], self._keep(answer[size:])]))
        except Exception as error:  # the requester only sees a timeout
            log.warning("a request over the bus failed: %r", error, extra={"event": "bus_request"})

    def _keep(self, rest: memoryview) -> int | None:
        if not rest:
            return None
        self._rests[number := next(self._numbers)] = rest
        asyncio.get_running_loop().call_later(REST_SECONDS, self._rests.pop, number, None)
        return number

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _on_failure(self, error: Exception) -> None:
        if not self._has_warned:
            message = "cannot reach NATS, so talk stays within this process until it is back: %s"
            log.warning(message, str(error) or type(error).__name__, extra={"event": "bus_lost"})
        self._has_warned = True

    async def _on_success(self) -> None:
        self._has_warned = False
        self.connected.emit()
        log.info("connected to NATS", extra={"event": "bus_connected"})


async def _pong() -> None:
    pass
