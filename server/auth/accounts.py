"""Creating accounts, and verifying and changing their credentials.

This module does not know who is playing. Every refusal is a `ProtocolError`.
"""

from typing import TYPE_CHECKING

from protocol.hello import MIN_PASSWORD_CHARS, fold_name
from protocol.wire import ProtocolError
from server.auth.login_rate_limits import LoginRateLimiter
from server.auth.passwords import PasswordHashPool
from server.auth.tokens import (
    device_token,
    matches_digest,
    new_recovery_code,
    new_stamp,
    normalise_code,
    token_digest,
)
from server.common.settings import ServerSettings
from server.net import rate_limits
from server.net.admission import Admission, Peer, subscriber_network
from server.persistence.autosave import Autosave
from server.persistence.queries.accounts import Account, TooManyCharactersError
from server.persistence.store import GuestUpgrade

if TYPE_CHECKING:
    from server.auth.jwts import JwtClaims


class Accounts:
    def __init__(self, settings: ServerSettings, autosave: Autosave, admission: Admission) -> None:
        self._settings, self._autosave, self._admission = settings, autosave, admission
        self._store, self.passwords = autosave.store, PasswordHashPool()
        self._jwts = None
        if settings.jwt_key:
            from server.auth.jwts import JwtVerifier  # its libraries are slow to import

            self._jwts = JwtVerifier(settings.jwt_key, settings.jwt_audience, settings.jwt_issuer)
        self._registration_limiter = admission.new_limiter(rate_limits.REGISTRATIONS)
        self._login_limiter = LoginRateLimiter(admission)

    async def find_by_name(self, key: str) -> Account | None:
        """Return the account that has a character of that name."""
        return await self.owner_of(await self.find_character(key))

    async def find_character(self, key: str) -> Account | None:
        return await self._autosave.ask(self._store.account, key)

    async def owner_of(self, character: Account | None) -> Account | None:
        if character is None or character.owner is None:
            return character
        return next(iter(await self.characters_of(character)), None)

    async def characters_of(self, any_one: Account) -> list[Account]:
        """Return the characters of an account, given any of them. The first is the account."""
        return await self._autosave.ask(self._store.characters_of, any_one.owner or any_one.id)

    async def add_character(
        self, account: Account, name: str, class_name: str, most: int
    ) -> Account:
        """Create a further character, whose name the caller has reserved."""
        try:
            return await self._autosave.ask(
                self._store.add_character, account.id, name, class_name, most
            )
        except TooManyCharactersError:
            text = f"an account can have no more characters than {most}"
            raise ProtocolError("too_many_characters", text) from None

    async def find_lookalike(self, name: str) -> Account | None:
        return await self._autosave.ask(self._store.account_like, name)

    async def find_by_jwt(self, jwt: str) -> tuple[Account | None, "JwtClaims"]:
        if not self._jwts:
            raise ProtocolError("bad_jwt", "this server was started with no --jwt-key")
        claims = self._jwts.read(jwt)
        return await self._autosave.ask(self._store.account_by_subject, claims.subject), claims

    def spend_registration(self, peer: Peer) -> None:
        if not self._settings.registration:
            raise ProtocolError("no_account", "there is no such account, and none can be made")
        if peer.group and not self._registration_limiter[peer.group].take():
            what = "too many new accounts have come"
            raise ProtocolError("too_fast", self._admission.report_limit(peer, what))

    async def add(
        self,
        name: str,
        peer: Peer | None,
        hashed: str = "",
        subject: str | None = None,
        guest: GuestUpgrade | None = None,
    ) -> tuple[Account, str | None]:
        """Create an account whose name the caller has reserved.

        Return it with its recovery code, which is None for an account that logs in by JWT.
        """
        code = None if subject else new_recovery_code()
        home = str(subscriber_network(peer.address)) if peer else ""
        fields = (
            name,
            fold_name(name),
            hashed,
            home,
            _digest(code) if code else None,
            subject,
            guest,
        )
        return await self._autosave.ask(self._store.add_account, *fields), code

    async def verify(
        self, account: Account, password: str, peer: Peer, device: str | None = None
    ) -> None:
        await self._check(
            account, password, self._login_limiter.take_for_login(account, peer, device)
        )
        if (home := str(subscriber_network(peer.address))) != account.home:
            self._autosave.set_home(account.id, home)

    async def verify_again(self, account: Account, password: str) -> None:
        """Check the password of a player who is already logged in to the account."""
        await self._check(account, password, self._login_limiter.take_for_player(account))

    def verify_code(self, account: Account, code: str, peer: Peer) -> None:
        """Raise `ProtocolError` unless the recovery code is right.

        A code is too long to guess, so the right one is accepted even when the rate limit is used
        up.
        """
        if matches_digest(normalise_code(code), account.recovery or b""):
            return
        self._login_limiter.take_for_code(peer)
        raise ProtocolError("wrong_code", "that is not the account's recovery code")

    async def set_password(self, account: Account, hashed: str) -> tuple[Account, str]:
        """Set the password's hash, or "" for none.

        Return the account and a new recovery code. The code changes because anyone who knew the old
        password could have obtained the old code.
        """
        return await self._change(account, account._replace(password=hashed, stamp=new_stamp()))

    async def renew_code(self, account: Account) -> tuple[Account, str]:
        return await self._change(account, account)

    async def delete(self, account: Account) -> None:
        """Delete an account with all its characters, or one further character."""
        for each in await self._autosave.ask(self._store.delete_account, account.id):
            self._autosave.drop_unsaved(each.character, each.name)

    async def _change(self, before: Account, after: Account) -> tuple[Account, str]:
        code = new_recovery_code()
        after = after._replace(recovery=_digest(code))
        if not await self._autosave.ask(self._store.change_account, before, after):
            raise ProtocolError("changed", "the account has just been changed by someone else")
        return after, code

    async def _check(
        self, account: Account, password: str, taken: list[rate_limits.TokenBucket]
    ) -> None:
        is_wrong = False
        try:
            hashed = account.password
            is_wrong = not (hashed and await self.passwords.verify(password, hashed))
        finally:
            for each in () if is_wrong else taken:
                each.refund()
        if is_wrong:
            raise ProtocolError("wrong_password", "that is not the account's password")


def check_new_password(password: str) -> None:
    if len(password) < MIN_PASSWORD_CHARS:
        text = f"a new password has at least {MIN_PASSWORD_CHARS} characters"
        raise ProtocolError("bad_password", text)


def client_credentials(account: Account, code: str | None = None) -> dict[str, str]:
    """Return the credentials that the client should store: a device token and a recovery code."""
    device = {"device": device_token(account.password)} if account.password else {}
    return device | ({"recovery_code": code} if code else {})


def _digest(code: str) -> bytes:
    return token_digest(normalise_code(code))
