"""A player's commands about its own account. They wait for hashes and the database."""

import asyncio
import logging
from collections.abc import Callable

from protocol.accounts import AccountRequest, ChangePassword, DeleteAccount, NewRecoveryCode, SignUp
from protocol.wire import ProtocolError, encode
from server import limits
from server.access.accounts import check_new_password, credentials_of
from server.access.logins import Logins, store_errors_as_refusals
from server.access.seat import Seat
from server.connection import Connection
from server.metrics import Metrics
from server.rates import spend
from server.storage.accounts import Account
from server.storage.keeper import Keeper
from server.storage.store import Guest

log = logging.getLogger("teem")


class AccountCommands:
    def __init__(self, logins: Logins, keeper: Keeper, metrics: Metrics) -> None:
        self._logins, self._keeper, self._metrics = logins, keeper, metrics
        self._accounts, self._seats, self._names = logins.accounts, logins.seats, logins.names
        self._rates = limits.RateLimiter(limits.ACCOUNT_COMMANDS)
        self._tasks = set[asyncio.Task[None]]()

    def take(self, seat: Seat, sequence: int, request: AccountRequest) -> None:
        """Raises `BadRequest`."""
        assert seat.connection
        spend(self._rates[seat.client.character])
        task = asyncio.create_task(self._answer(seat, seat.connection, sequence, request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(
        self, seat: Seat, connection: Connection, sequence: int, request: AccountRequest
    ) -> None:
        refusal, ledger = None, seat.client.ledger
        try:
            async with seat.talking:  # which keeps it from being handed to another process
                with store_errors_as_refusals():
                    await self._obey(seat, connection, request)
        except ProtocolError as error:
            refusal = error.reason, str(error)
        if not (
            self._logins.registry.has(seat) and seat.client.ledger is ledger
        ):  # else it is a new client
            return
        if refusal:
            self._metrics.refusals[refusal[0]] += 1
            self._logins.registry.host_of(seat).refuse(seat.client, sequence, *refusal)
        else:
            self._logins.registry.host_of(seat).accept(seat.client, sequence)

    async def _obey(self, seat: Seat, connection: Connection, request: AccountRequest) -> None:
        if isinstance(request, SignUp):
            await self._sign_up(seat, connection, request)
            return
        ledger = seat.client.ledger

        def present() -> Connection | None:
            """The client that asked may have dropped and resumed while it waited."""
            return seat.connection if seat.client.ledger is ledger else None

        account = await self._own_account(seat, request)
        if isinstance(request, ChangePassword):
            await self._change_password(seat, present, account, request.new_password)
        elif isinstance(request, NewRecoveryCode):
            told = credentials_of(*await self._accounts.renew_code(account))
            (present() or connection).send_now(encode("credentials", told))
        else:
            self._check_calm(seat)
            async with self._names.lock(seat.key):
                await self._accounts.delete(account)
                self._seats.note_stamp(seat, None)

    async def _own_account(
        self, seat: Seat, request: ChangePassword | NewRecoveryCode | DeleteAccount
    ) -> Account:
        """Proved again, since someone else may have come to the keyboard."""
        account = await self._accounts.named(seat.key)
        if not account or account.character != seat.client.character:
            raise ProtocolError("no_account", "you are a guest")
        if isinstance(request, DeleteAccount) and request.jwt:
            vouched, _ = await self._accounts.vouched_for(request.jwt)
            if not vouched or vouched.id != account.id:
                raise ProtocolError("bad_jwt", "that login token is another account's")
        else:
            await self._accounts.verify_again(account, request.password or "")
        return account

    async def _change_password(
        self, seat: Seat, present: Callable[[], Connection | None], account: Account, password: str
    ) -> None:
        check_new_password(password)
        hashed = await self._accounts.passwords.hashed(password)
        async with self._names.lock(seat.key):
            account, code = await self._accounts.set_password(account, hashed)
            told = credentials_of(account, code)
            if connection := present():
                told["resume"] = self._seats.renew_token(seat, account.stamp)
                connection.send_now(encode("credentials", told))
            self._seats.note_stamp(seat, account.stamp)
        facts = {"event": "password_changed", "player": seat.name, "id": account.character}
        log.info("%r changed its password", seat.name, extra=facts)

    async def _sign_up(self, seat: Seat, connection: Connection, request: SignUp) -> None:
        if seat.has_account:
            raise ProtocolError("has_account", "you have an account already")
        self._check_calm(seat)
        hashed, subject = await self._proof_for(request, connection)
        async with self._names.claiming(seat.name, own=seat):
            self._check_calm(seat)
            guest = Guest(seat.client.character, self._logins.registry.host_of(seat).name)
            account, code = await self._accounts.add(
                seat.name, connection.peer, hashed, subject, guest
            )
            if not self._logins.registry.has(
                seat
            ):  # it left meanwhile, so there is no character to keep
                await self._accounts.delete(account)
                return
            present = self._seats.sign_up(seat, account.character)
        await self._keeper.find(account.character)  # which waits for it to have left its zone
        await self._keeper.try_to_save()
        if present:
            present.send_now(encode("credentials", credentials_of(account, code)))
            present.end("signed_up", "the account is made; log in to it")

    async def _proof_for(self, request: SignUp, connection: Connection) -> tuple[str, str | None]:
        """A password's hash, or a studio's subject."""
        if request.jwt:
            account, claims = await self._accounts.vouched_for(request.jwt)
            if account:
                raise ProtocolError("has_account", "that login has an account already")
            return "", claims.subject
        check_new_password(password := request.password or "")
        self._accounts.spend_registration(connection.peer)
        return await self._accounts.passwords.hashed(password), None

    def _check_calm(self, seat: Seat) -> None:
        """Both signing up and deleting take the body out of the world."""
        if not self._logins.registry.has(seat) or self._logins.registry.is_draining:
            raise ProtocolError("unavailable", "not now: the server is about to stop")
        if self._seats.is_fighting(seat):
            raise ProtocolError("in_a_fight", "not while you are in a fight")
