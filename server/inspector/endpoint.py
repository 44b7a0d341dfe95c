"""The inspector's websocket endpoint.

A client opens with `["hello", {"token": ...}]`. After that a request is `[name, sequence,
{arguments}]`, and its answer is `["done", sequence, result]` or `["failed", sequence, text]`. The
page asks for each frame, so a slow page is sent fewer.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from protocol.commands import read_sequence
from protocol.wire import ProtocolError, decode, encode
from server.inspector.requests.controls import InspectorControls
from server.inspector.requests.queries import InspectorQueries
from server.inspector.sources.base import InspectorSource
from server.net.admission import Admission
from server.net.connection import Connection
from server.net.rate_limits import LOG_LINES, TokenBucket
from world.parsing.diagnostics import unknown_name

PATH = "/inspect/ws"
HELLO_SECONDS = 5
MAX_INSPECTORS = 8
MAX_UNANSWERED = 16
MAX_ANSWER_BYTES = 16_000_000  # a large map, with its overlays
# After a frame, wait this many times as long as it took, so one inspector uses a fifth of a core.
REST_FACTOR = 4

log = logging.getLogger("teem")

_checked = validate_call(config=ConfigDict(allow_inf_nan=False))


class InspectorEndpoint:
    def __init__(self, source: InspectorSource, admission: Admission) -> None:
        self.source, self._admission = source, admission
        self._log_lines = TokenBucket(LOG_LINES)

    async def handle_connection(self, connection: Connection) -> None:
        client = _InspectorClient(self.source, connection, partial(self._admit, connection))
        try:
            await asyncio.shield(connection.ended)
        finally:
            client.close()

    def _admit(self, connection: Connection, hello: list[Any]) -> None:
        match hello:
            case ["hello", {"token": str(token)}]:
                is_authorised = self._admission.check_admin_token(connection.peer, token)
            case _:
                is_authorised = False
        if self._log_lines.take():
            address = str(connection.peer.address)
            log_fields = {"event": "inspector", "address": address, "admitted": is_authorised}
            outcome = "came" if is_authorised else "was refused"
            log.info("an inspector %s, from %s", outcome, address, extra=log_fields)
        if not is_authorised:
            raise ProtocolError("bad_token", "this needs the operator's token")
        if not self.source.zones:
            raise ProtocolError("standby", "this process is a standby, and runs no zone yet")
        if self.source.client_count >= MAX_INSPECTORS:
            raise ProtocolError("full", f"at most {MAX_INSPECTORS} inspectors can be open")


class _InspectorClient:
    def __init__(
        self, source: InspectorSource, connection: Connection, admit: Callable[[list[Any]], None]
    ) -> None:
        self._source, self._connection, self._admit = source, connection, admit
        self._queries = queries = InspectorQueries(source)
        controls = InspectorControls(source)
        self._requests: dict[str, Callable[..., Awaitable[object]]] = {
            each.__name__: each for each in (*queries.requests, *controls.requests)
        }
        self._is_admitted = False
        self._tasks = set[asyncio.Task[None]]()
        self._deadline = connection.loop.call_later(
            HELLO_SECONDS, connection.end, "no_hello", f"give the token within {HELLO_SECONDS} s"
        )
        connection.listen(self._on_message)

    def close(self) -> None:
        self._deadline.cancel()
        self._source.client_count -= self._is_admitted
        self._queries.close()
        for each in self._tasks:
            each.cancel()

    def _on_message(self, data: bytes) -> None:
        message = decode(data)
        if not self._is_admitted:
            self._admit(message)
            self._deadline.cancel()
            self._is_admitted, self._connection.map_bytes = True, MAX_ANSWER_BYTES
            self._source.client_count += 1
            self._requests = {name: _checked(each) for name, each in self._requests.items()}
            self._connection.send_now(encode("welcome", self._source.about()))
        elif len(self._tasks) >= MAX_UNANSWERED:
            raise ProtocolError("flooding", f"more than {MAX_UNANSWERED} requests are unanswered")
        else:
            task = asyncio.create_task(self._answer(read_sequence(message), message[0], message[2]))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _answer(self, sequence: int, name: str, arguments: Any) -> None:
        queries = self._queries
        await asyncio.sleep(queries.rests_until - time.monotonic() if name == "look" else 0)
        began = time.thread_time()
        try:
            if name not in self._requests:
                raise ValueError(unknown_name("request", name[:20], self._requests))
            answer = "done", sequence, await self._requests[name](**arguments)
        except ValidationError as error:
            first = error.errors()[0]
            answer = "failed", sequence, f"{first['loc'][0]}: {first['msg']}"
        except (TypeError, ValueError) as error:
            answer = "failed", sequence, str(error)
        except Exception as error:  # an error in an overlay must not leave the page waiting
            log.exception("the inspector's %r failed", name, extra={"event": "inspector_failed"})
            answer = "failed", sequence, f"the server failed: {error!r}"
        self._connection.send_now(encode(*answer))
        if name == "look":
            queries.rests_until = time.monotonic() + min(
                REST_FACTOR * (time.thread_time() - began), 0.5
            )
