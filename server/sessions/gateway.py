"""The gateway: reading a client's hello and commands. It only validates and enqueues them."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, cast

from protocol.accounts import ACCOUNT_REQUESTS, read_account_request
from protocol.commands import (
    QUERIES,
    BadRequest,
    Command,
    Ping,
    Request,
    Resync,
    Walls,
    read_request,
    read_sequence,
)
from protocol.hello import Hello, read_hello
from protocol.wire import ProtocolError, decode, encode
from server.auth.bans import MUTE
from server.monitoring.metrics import Metrics
from server.net import rate_limits
from server.net.connection import Connection
from server.sessions.account_commands import AccountCommands
from server.sessions.chat import REQUESTS, ChatService
from server.sessions.command_rate_limits import effective_declaration, is_replaced
from server.sessions.login import LoginService
from server.sessions.session import Session
from server.zones.host import ZoneHost

HELLO_SECONDS = 10
LOGIN_SECONDS = 15  # from the hello
MAX_COMMANDS_BEFORE_LOGIN = 100  # commands that may queue while the login is pending
MAX_COMMANDS_WHILE_PAUSED = 1000  # commands that may queue while no tick runs

log = logging.getLogger("teem")


class Gateway:
    def __init__(
        self,
        logins: LoginService,
        chat: ChatService,
        accounts: AccountCommands,
        clock: Callable[[ZoneHost], float],
        metrics: Metrics,
    ) -> None:
        self.logins, self.chat, self.clock, self.metrics = logins, chat, clock, metrics
        self.accounts = accounts
        self.is_closed = False  # after the last tick, when no command could be answered
        self.batch: list[Connection] = []
        self.logging_in = set[asyncio.Task[None]]()
        self._log_lines = rate_limits.TokenBucket(rate_limits.LOG_LINES)

    def parse_batch(self) -> None:
        """Parse what clients have sent since the last tick."""
        for connection in self.batch:
            connection.parse_unread()
        self.batch.clear()

    async def handle_connection(self, connection: Connection) -> None:
        handler = _ClientHandler(self, connection)
        connection.listen(handler.on_message)
        try:
            reason = await asyncio.shield(connection.ended)
        finally:
            handler.close()
        if reason not in (None, "stopping", "moved", "signed_up"):
            self.metrics.dropped.labels(reason).inc()
            if self._log_lines.take():
                address = str(connection.peer.address)
                facts = {"event": "dropped", "reason": reason, "address": address}
                log.info("dropped a client: %s, from %s", reason, address, extra=facts)


class _ClientHandler:
    def __init__(self, gateway: Gateway, connection: Connection) -> None:
        self._gateway, self._connection = gateway, connection
        self._session: Session | None = None
        self._login: asyncio.Task[None] | None = None
        self._early_commands: list[list[Any]] = []
        self._paused_commands = 0
        self._deadline = connection.loop.call_later(
            HELLO_SECONDS, connection.end, "no_hello", f"say hello within {HELLO_SECONDS} s"
        )

    def _get_host(self, session: Session) -> ZoneHost:
        return self._gateway.logins.registry.get_host(session)

    def on_message(self, data: bytes) -> None:
        message = decode(data)
        if self._session:
            is_paused = self._session.connection and not self._get_host(self._session).pace
            self._paused_commands = self._paused_commands + 1 if is_paused else 0
            if self._paused_commands > MAX_COMMANDS_WHILE_PAUSED:
                raise ProtocolError(
                    "flooding", f"more than {MAX_COMMANDS_WHILE_PAUSED} commands in a pause"
                )
            self._handle_command(self._session, message)
        elif not self._login:
            self._login = asyncio.create_task(self._log_in(read_hello(message)))
            self._gateway.logging_in.add(self._login)
            self._login.add_done_callback(self._gateway.logging_in.discard)
            self._deadline.cancel()
        elif len(self._early_commands) < MAX_COMMANDS_BEFORE_LOGIN:
            read_sequence(message)
            self._early_commands.append(message)
        else:
            raise ProtocolError(
                "flooding", f"more than {MAX_COMMANDS_BEFORE_LOGIN} commands before the welcome"
            )

    def close(self) -> None:
        """Close the session or hold it for a resume, unless another connection has taken it
        over.
        """
        self._deadline.cancel()
        session, connection, sessions = (
            self._session,
            self._connection,
            self._gateway.logins.sessions,
        )
        if self._login:
            self._login.cancel()
        if session and session.connection is connection:
            reason = connection.ended.result() if connection.ended.done() else None
            has_dropped = reason in ("stalled", "stopping") or not (
                reason or connection.closed_normally
            )
            if has_dropped and session.digest:
                sessions.hold_for_resume(session)
            elif reason != "stopping" and sessions.is_in_combat(session):
                sessions.hold_for_resume(session, quit_as=reason or "left")
            else:
                sessions.close(session, reason or "left")

    async def _log_in(self, hello: Hello) -> None:
        self._connection.wants_parts = hello.parts
        try:
            async with asyncio.timeout(LOGIN_SECONDS):
                self._session = await self._gateway.logins.admit(hello, self._connection)
        except ProtocolError as error:
            self._connection.end_with_error(error)
        except TimeoutError:
            self._connection.end("busy", f"the login took more than {LOGIN_SECONDS} s")
        except Exception:
            log.exception("the login of %r failed", hello.name, extra={"event": "login_failed"})
            self._connection.end("unavailable", "the server could not load the character")
        else:
            for message in self._early_commands:
                self._handle_command(self._session, message)
        self._early_commands.clear()

    def _handle_command(self, session: Session, message: list[Any]) -> None:
        gateway, sequence = self._gateway, read_sequence(message)
        if session.connection is not self._connection or gateway.is_closed:
            return
        host = self._get_host(session)
        try:
            # Check for a duplicate first. Refusing a resent command would wrongly tell the client
            # that the original had no effect.
            if message[0] not in QUERIES and self._is_duplicate(session, sequence):
                return
            session.rates.charge_any()
            if message[0] not in QUERIES:
                session.active_at = time.monotonic()
            if message[0] in ACCOUNT_REQUESTS:
                gateway.accounts.handle(
                    session, sequence, read_account_request(message[0], message[2])
                )
                return
            request = read_request(message[0], message[2])
            session.rates.charge(request, host.zone.template.commands)
            if effective_declaration(request, host.zone.template.commands).is_chat and (
                mute := gateway.logins.sanctions.find_for_player(MUTE, session.key, session.address)
            ):
                raise BadRequest("muted", mute.reason or "you are muted")
        except BadRequest as error:
            gateway.metrics.refusals[error.reason] += 1
            host.refuse(session.client, sequence, error.reason, str(error))
            return
        # Pings come in bursts, and all but the first must be answered without waiting for a tick.
        self._connection.batch = None if isinstance(request, Ping) else gateway.batch
        self._dispatch(session, sequence, request)

    def _is_duplicate(self, session: Session, sequence: int) -> bool:
        """Return whether a command was sent before. A duplicate gets the original's answer."""
        dedup = session.client.dedup
        if dedup is None or dedup.take(sequence):
            return False
        if answer := dedup.answer_to(sequence):
            self._get_host(session).send_event(session.client.character, *answer)
        elif not dedup.is_waiting(sequence):
            raise BadRequest("repeated", "it was taken before, and its answer is no longer known")
        return True

    def _dispatch(self, session: Session, sequence: int, request: Request) -> None:
        host, client = self._get_host(session), session.client
        if isinstance(request, Ping):
            client.send(encode("pong", sequence, self._gateway.clock(host)))
        elif isinstance(request, Resync):
            host.resync(client, sequence)
        elif isinstance(request, Walls):
            size = len(host.zone_info.map_message) + len(host.zone_info.walls)
            self._connection.map_bytes = max(self._connection.map_bytes, size)
            client.send(encode("walls", sequence, host.zone_info.walls))
        elif not (
            isinstance(request, REQUESTS)
            and not is_replaced(request, host.zone.template.commands)
            and self._gateway.chat.handle(session, sequence, request)
        ):
            host.queue_command(client, sequence, cast(Command, request))
