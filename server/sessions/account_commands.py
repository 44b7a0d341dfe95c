"""A player's commands about their own account.

Each runs as a task, since it waits for password hashing and the database.
"""

import asyncio
import logging
from collections.abc import Callable

from protocol.accounts import (
    AccountRequest,
    ChangePassword,
    CharacterRequest,
    CreateCharacter,
    DeleteAccount,
    DeleteCharacter,
    ListCharacters,
    NewRecoveryCode,
    SignUp,
)
from protocol.wire import ProtocolError, encode
from server.auth.accounts import check_new_password, client_credentials
from server.monitoring.metrics import Metrics
from server.net import rate_limits
from server.net.connection import Connection
from server.persistence.autosave import Autosave
from server.persistence.queries.accounts import Account
from server.persistence.store import GuestUpgrade
from server.sessions.character_commands import CharacterCommands
from server.sessions.command_rate_limits import take_token
from server.sessions.login import LoginService, store_errors_as_refusals
from server.sessions.session import Session

log = logging.getLogger("teem")


class AccountCommands:
    def __init__(self, logins: LoginService, autosave: Autosave, metrics: Metrics) -> None:
        self._logins, self._autosave, self._metrics = logins, autosave, metrics
        self._accounts, self._sessions, self._names = logins.accounts, logins.sessions, logins.names
        self._rates = rate_limits.RateLimiter(rate_limits.ACCOUNT_COMMANDS)
        self._listing_rates = rate_limits.RateLimiter(rate_limits.ACCOUNT_COMMANDS)
        self._characters = CharacterCommands(logins, autosave)
        self._tasks = set[asyncio.Task[None]]()

    def handle(self, session: Session, sequence: int, request: AccountRequest) -> None:
        """Start carrying out an account command.

        Raise `BadRequest` if it is over the rate limit.
        """
        assert session.connection
        rates = self._listing_rates if isinstance(request, ListCharacters) else self._rates
        take_token(rates[session.client.character])
        task = asyncio.create_task(self._answer(session, session.connection, sequence, request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(
        self, session: Session, connection: Connection, sequence: int, request: AccountRequest
    ) -> None:
        refusal, dedup = None, session.client.dedup
        try:
            async with session.chat_lock:  # the lock delays any handoff to another process
                with store_errors_as_refusals():
                    await self._execute(session, connection, request)
        except ProtocolError as error:
            refusal = error.reason, str(error)
        # A different dedup means that a new client has taken over the session.
        if not (self._logins.registry.has(session) and session.client.dedup is dedup):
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

        def current_connection() -> Connection | None:
            """Return the requester's current connection, which may have resumed in the meantime."""
            return session.connection if session.client.dedup is dedup else None

        account = await self._own_account(session, request)
        if isinstance(request, CharacterRequest):
            if isinstance(request, CreateCharacter):
                await self._characters.create(session, account, request)
            elif isinstance(request, DeleteCharacter):
                await self._characters.delete(session, account, request.name)
            characters = await self._characters.describe(account)
            (current_connection() or connection).send_now(encode("characters", characters))
        elif isinstance(request, ChangePassword):
            await self._change_password(session, current_connection, account, request.new_password)
        elif isinstance(request, NewRecoveryCode):
            credentials = client_credentials(*await self._accounts.renew_code(account))
            (current_connection() or connection).send_now(encode("credentials", credentials))
        else:
            self._check_out_of_combat(session)
            async with self._names.lock(session.key):
                await self._accounts.delete(account)
                self._sessions.update_stamp(session, None)

    async def _own_account(self, session: Session, request: AccountRequest) -> Account:
        """Return the account. For a change that cannot be undone, check the credentials again.

        Someone else may be at the keyboard by now.
        """
        named = await self._accounts.find_character(session.key)
        is_own = named and named.character == session.client.character
        if not (is_own and (account := await self._accounts.owner_of(named))):
            raise ProtocolError("no_account", "you are a guest")
        if isinstance(request, ListCharacters | CreateCharacter):
            return account
        if isinstance(request, DeleteAccount | DeleteCharacter) and request.jwt:
            jwt_account, _ = await self._accounts.find_by_jwt(request.jwt)
            if not jwt_account or jwt_account.id != account.id:
                raise ProtocolError("bad_jwt", "that login token is another account's")
        else:
            await self._accounts.verify_again(account, request.password or "")
        return account

    async def _change_password(
        self,
        session: Session,
        current_connection: Callable[[], Connection | None],
        account: Account,
        password: str,
    ) -> None:
        check_new_password(password)
        hashed = await self._accounts.passwords.hashed(password)
        async with self._names.lock(session.key):
            account, code = await self._accounts.set_password(account, hashed)
            credentials = client_credentials(account, code)
            if connection := current_connection():
                credentials["resume"] = self._sessions.renew_token(session, account.stamp)
                connection.send_now(encode("credentials", credentials))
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
            if not self._logins.registry.has(session):  # the guest has left: no character to keep
                await self._accounts.delete(account)
                return
            current_connection = self._sessions.sign_up(session, account.character)
        await self._autosave.find(account.character)  # waits for the character to leave its zone
        await self._autosave.try_save()
        if current_connection:
            current_connection.send_now(encode("credentials", client_credentials(account, code)))
            current_connection.end("signed_up", "the account is made; log in to it")

    async def _proof_for(self, request: SignUp, connection: Connection) -> tuple[str, str | None]:
        """Return the new account's password hash and JWT subject. Only one of the two is set."""
        if request.jwt:
            account, claims = await self._accounts.find_by_jwt(request.jwt)
            if account:
                raise ProtocolError("has_account", "that login has an account already")
            return "", claims.subject
        check_new_password(password := request.password or "")
        self._accounts.spend_registration(connection.peer)
        return await self._accounts.passwords.hashed(password), None

    def _check_out_of_combat(self, session: Session) -> None:
        """Refuse during combat or shutdown, since signing up and deleting both remove the body."""
        if not self._logins.registry.has(session) or self._logins.registry.is_draining:
            raise ProtocolError("unavailable", "not now: the server is about to stop")
        if self._sessions.is_in_combat(session):
            raise ProtocolError("in_a_fight", "not while you are in a fight")
