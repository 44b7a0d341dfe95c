"""Finding or creating the account for a hello's password, recovery code or JWT."""

from typing import TYPE_CHECKING

from protocol.hello import Hello, check_name, fold_name
from protocol.wire import ProtocolError, encode
from server.auth.accounts import Accounts, check_new_password, client_credentials
from server.net.connection import Connection
from server.persistence.queries.accounts import Account, NameTakenError
from server.sessions.name_reservations import NameReservations

if TYPE_CHECKING:
    from server.auth.jwts import JwtClaims

NO_ACCOUNT = "no account has that name"


class Authenticator:
    def __init__(self, accounts: Accounts, names: NameReservations) -> None:
        self._accounts, self._names = accounts, names

    async def authenticate(
        self, named: Account | None, hello: Hello, connection: Connection
    ) -> Account:
        """Return the authenticated account, or raise `ProtocolError`.

        `named` is the existing account with the hello's name, if any.
        """
        if hello.jwt:
            return await self._by_jwt(hello.jwt, hello, connection)
        assert hello.password
        if named is None and hello.mode in ("log_in", "recover"):
            raise ProtocolError("no_account", NO_ACCOUNT)
        if hello.mode in ("sign_up", "recover"):
            check_new_password(hello.password)
        if named is None:
            account, code = await self._sign_up(hello.password, hello, connection)
        elif hello.mode == "sign_up":
            raise ProtocolError("name_taken", "an account has that name")
        elif hello.recovery_code:
            self._accounts.verify_code(named, hello.recovery_code, connection.peer)
            hashed = await self._accounts.passwords.hashed(hello.password)
            account, code = await self._accounts.set_password(named, hashed)
        else:
            await self._accounts.verify(named, hello.password, connection.peer, hello.device)
            account, code = named, None
        if hello.mode:  # send them now, as the login may still be refused or redirected
            connection.send_now(encode("credentials", client_credentials(account, code)))
        return account

    async def _sign_up(
        self, password: str, hello: Hello, connection: Connection
    ) -> tuple[Account, str | None]:
        accounts, peer = self._accounts, connection.peer
        try:
            async with self._names.reserve(hello.name):
                accounts.spend_registration(peer)
                hashed = await accounts.passwords.hashed(password)
                return await accounts.add(hello.name, peer, hashed)
        except (ProtocolError, NameTakenError):
            if hello.mode or not (account := await accounts.find_by_name(fold_name(hello.name))):
                raise
        await accounts.verify(account, password, peer)  # another login created it meanwhile
        return account, None

    async def _by_jwt(self, jwt: str, hello: Hello, connection: Connection) -> Account:
        """Find or create a JWT's account.

        The studio vouches for each new account, so Teem's registration setting and rate limit do
        not apply.
        """
        account, claims = await self._accounts.find_by_jwt(jwt)
        if account:
            return account
        if hello.mode == "log_in" and not claims.name:
            raise ProtocolError("no_account", "choose a name for your character")
        if claims.name and hello.mode != "sign_up":
            try:
                return await self._add_from_jwt(check_name(claims.name), claims, connection)
            except ProtocolError:
                if hello.mode == "log_in":  # the client should ask the player for a name
                    raise
        return await self._add_from_jwt(hello.name, claims, connection)

    async def _add_from_jwt(
        self, name: str, claims: "JwtClaims", connection: Connection
    ) -> Account:
        async with self._names.reserve(name):
            return (await self._accounts.add(name, connection.peer, subject=claims.subject))[0]
