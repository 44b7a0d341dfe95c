"""Requests between processes, over NATS.

Each process listens on `teem.ID`. Ids are random, and are learnt from the database, so worlds can
share a NATS. A request is the msgpack array `[name, arguments...]`, and its answer any one value.
NATS limits a message's size, so a reply is `[piece, rest]`: some of the answer's bytes, and unless
they are the last, the number by which to ask for `more`.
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
from server.common.signals import Signal

ANSWER_SECONDS = 1.0
RETRY_SECONDS = 1
PING_SECONDS = 2  # two unanswered pings end a connection
HEADROOM_BYTES = 64  # in a message, beside its piece
REST_SECONDS = 10  # for which the rest of an answer is kept

log = logging.getLogger("teem")


class UnreachableError(Exception):
    """The request may still have had its effect."""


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
        """The library reconnects by itself, except after an error that the server reports."""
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
                await self._client.subscribe(f"teem.{self._process}", cb=self._take)
                await self._on_success()
                while not self._client.is_closed:  # noqa: ASYNC110
                    await asyncio.sleep(RETRY_SECONDS)
            await self.close()
            await asyncio.sleep(RETRY_SECONDS)

    async def ask(
        self, process: int, name: str, *arguments: object, seconds: float = ANSWER_SECONDS
    ) -> Any:
        """Its own process needs no NATS."""
        if process == self._process:
            return await self.handlers[name](*arguments)
        piece, rest = await self._request(process, encode(name, *arguments), seconds)
        pieces = [piece]
        while rest:
            piece, rest = await self._request(process, encode("more", rest), REST_SECONDS)
            pieces.append(piece)
        return msgpack.unpackb(b"".join(pieces))

    def notify(self, process: int, name: str, *arguments: object) -> None:
        """About something that it would find out for itself, a little later."""

        async def ask() -> None:
            with suppress(UnreachableError):
                await self.ask(process, name, *arguments)

        self._start(ask())

    async def close(self) -> None:
        with suppress(NatsError, OSError):
            async with asyncio.timeout(ANSWER_SECONDS):
                if self._client.options:  # it has been asked to connect
                    await self._client.close()

    async def _request(self, process: int, request: bytes, seconds: float) -> Any:
        if not self.is_connected:  # or the library would send it whenever NATS is back
            raise UnreachableError
        try:
            reply = await self._client.request(f"teem.{process}", request, seconds)
        except (NatsError, OSError):
            raise UnreachableError from None
        return msgpack.unpackb(reply.data)

    async def _take(self, message: Msg) -> None:
        self._start(self._answer(message))  # the library would have each wait for the last

    async def _answer(self, message: Msg) -> None:
        try:
            name, *arguments = msgpack.unpackb(message.data)
            if name == "more":
                answer = self._rests.pop(arguments[0])
            else:
                answer = memoryview(msgpack.packb(await self.handlers[name](*arguments)))
            size = self._client.max_payload - HEADROOM_BYTES
            await message.respond(msgpack.packb([answer[:size], self._keep(answer[size:])]))
        except Exception as error:  # the asker learns of it only by its timeout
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
            told = "cannot reach NATS, so talk stays within this process until it is back: %s"
            log.warning(told, str(error) or type(error).__name__, extra={"event": "bus_lost"})
        self._has_warned = True

    async def _on_success(self) -> None:
        self._has_warned = False
        self.connected.emit()
        log.info("connected to NATS", extra={"event": "bus_connected"})


async def _pong() -> None:
    pass
