"""A player's commands about its own account. They wait for hashes and the database."""

import asyncio
import logging
from collections.abc import Callable

from protocol.accounts import AccountRequest, ChangePassword, DeleteAccount, NewRecoveryCode, SignUp
from protocol.wire import ProtocolError, encode
from server.auth.accounts import check_new_password, client_credentials
from server.monitoring.metrics import Metrics
from server.net import rate_limits
from server.net.connection import Connection
from server.persistence.autosave import Autosave
from server.persistence.queries.accounts import Account
from server.persistence.store import GuestUpgrade
from server.sessions.command_rate_limits import take_token
from server.sessions.login import LoginService, store_errors_as_refusals
from server.sessions.session import Session

log = logging.getLogger("teem")


class AccountCommands:
    def __init__(self, logins: LoginService, autosave: Autosave, metrics: Metrics) -> None:
        self._logins, self._autosave, self._metrics = logins, autosave, metrics
        self._accounts, self._sessions, self._names = logins.accounts, logins.sessions, logins.names
        self._rates = rate_limits.RateLimiter(rate_limits.ACCOUNT_COMMANDS)
        self._tasks = set[asyncio.Task[None]]()

    def take(self, session: Session, sequence: int, request: AccountRequest) -> None:
        """Raises `BadRequest`."""
        assert session.connection
        take_token(self._rates[session.client.character])
        task = asyncio.create_task(self._answer(session, session.connection, sequence, request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(
        self, session: Session, connection: Connection, sequence: int, request: AccountRequest
    ) -> None:
        refusal, dedup = None, session.client.dedup
        try:
            async with session.chat_lock:  # which keeps it from being handed to another process
                with store_errors_as_refusals():
                    await self._execute(session, connection, request)
        except ProtocolError as error:
            refusal = error.reason, str(error)
        if not (
            self._logins.registry.has(session) and session.client.dedup is dedup
        ):  # else it is a new client
            return
        if refusal:
            self._metrics.refusals[refusal[0]] += 1
            self._logins.registry.get_host(session).refuse(session.client, sequence, *refusal)
        else:
            self._logins.registry.get_host(session).accept(session.client, sequence)

    async def _execute(
        self, session: Session, connection: Connection, request: AccountRequest
    ) -> None:
        if isinstance(request, SignUp):
            await self._sign_up(session, connection, request)
            return
        dedup = session.client.dedup

        def present() -> Connection | None:
            """The client that asked may have dropped and resumed while it waited."""
            return session.connection if session.client.dedup is dedup else None

        account = await self._own_account(session, request)
        if isinstance(request, ChangePassword):
            await self._change_password(session, present, account, request.new_password)
        elif isinstance(request, NewRecoveryCode):
            told = client_credentials(*await self._accounts.renew_code(account))
            (present() or connection).send_now(encode("credentials", told))
        else:
            self._check_out_of_combat(session)
            async with self._names.lock(session.key):
                await self._accounts.delete(account)
                self._sessions.update_stamp(session, None)

    async def _own_account(
        self, session: Session, request: ChangePassword | NewRecoveryCode | DeleteAccount
    ) -> Account:
        """Proved again, since someone else may have come to the keyboard."""
        account = await self._accounts.named(session.key)
        if not account or account.character != session.client.character:
            raise ProtocolError("no_account", "you are a guest")
        if isinstance(request, DeleteAccount) and request.jwt:
            vouched, _ = await self._accounts.find_by_jwt(request.jwt)
            if not vouched or vouched.id != account.id:
                raise ProtocolError("bad_jwt", "that login token is another account's")
        else:
            await self._accounts.verify_again(account, request.password or "")
        return account

    async def _change_password(
        self,
        session: Session,
        present: Callable[[], Connection | None],
        account: Account,
        password: str,
    ) -> None:
        check_new_password(password)
        hashed = await self._accounts.passwords.hashed(password)
        async with self._names.lock(session.key):
            account, code = await self._accounts.set_password(account, hashed)
            told = client_credentials(account, code)
            if connection := present():
                told["resume"] = self._sessions.renew_token(session, account.stamp)
                connection.send_now(encode("credentials", told))
            self._sessions.update_stamp(session, account.stamp)
        facts = {"event": "password_changed", "player": session.name, "id": account.character}
        log.info("%r changed its password", session.name, extra=facts)

    async def _sign_up(self, session: Session, connection: Connection, request: SignUp) -> None:
        if session.has_account:
            raise ProtocolError("has_account", "you have an account already")
        self._check_out_of_combat(session)
        hashed, subject = await self._proof_for(request, connection)
        async with self._names.reserve(session.name, own=session):
            self._check_out_of_combat(session)
            guest = GuestUpgrade(
                session.client.character, self._logins.registry.get_host(session).name
            )
            account, code = await self._accounts.add(
                session.name, connection.peer, hashed, subject, guest
            )
            if not self._logins.registry.has(
                session
            ):  # it left meanwhile, so there is no character to keep
                await self._accounts.delete(account)
                return
            present = self._sessions.sign_up(session, account.character)
        await self._autosave.find(account.character)  # which waits for it to have left its zone
        await self._autosave.try_save()
        if present:
            present.send_now(encode("credentials", client_credentials(account, code)))
            present.end("signed_up", "the account is made; log in to it")

    async def _proof_for(self, request: SignUp, connection: Connection) -> tuple[str, str | None]:
        """A password's hash, or a studio's subject."""
        if request.jwt:
            account, claims = await self._accounts.find_by_jwt(request.jwt)
            if account:
                raise ProtocolError("has_account", "that login has an account already")
            return "", claims.subject
        check_new_password(password := request.password or "")
        self._accounts.spend_registration(connection.peer)
        return await self._accounts.passwords.hashed(password), None

    def _check_out_of_combat(self, session: Session) -> None:
        """Both signing up and deleting take the body out of the world."""
        if not self._logins.registry.has(session) or self._logins.registry.is_draining:
            raise ProtocolError("unavailable", "not now: the server is about to stop")
        if self._sessions.is_in_combat(session):
            raise ProtocolError("in_a_fight", "not while you are in a fight")
