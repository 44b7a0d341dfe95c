"""Limits on wrong passwords, such that whoever guesses cannot lock the owner out."""

import hmac
from collections.abc import Iterator
from ipaddress import ip_network

from protocol.wire import ProtocolError
from server import limits
from server.access.doorman import Doorman, Visitor, home_of
from server.access.tokens import device_token
from server.storage.accounts import Account

FROM_THE_ADDRESS = "too many wrong passwords have come"
FOR_THE_ACCOUNT = (
    "too many wrong passwords have come for this account; wait a minute, or use its recovery code"
)
SITE_PREFIXES = {4: 32, 6: 48}  # one subscriber can have a whole /48 of IPv6


class GuessLimiter:
    def __init__(self, doorman: Doorman) -> None:
        self._doorman = doorman
        self._by_address = doorman.throttle(limits.GUESSING)
        self._by_source = limits.Throttle(limits.GUESSING_AT_ONE)
        self._by_account = limits.Throttle(limits.GUESSING_FROM_ALL)
        self._first_by_site = limits.Throttle(limits.FIRST_GUESSES)
        self._first_by_account = limits.Throttle(limits.FIRST_GUESSES_FROM_ALL)

    def take_for_login(
        self, account: Account, visitor: Visitor, device: str | None
    ) -> list[limits.Allowance]:
        """Returns what it took, to be given back for a right password. Raises `ProtocolError`."""
        for allowances in self._ways_in(account, visitor, device):
            if limits.take_from_all(allowances):
                return allowances
        raise self._refusal(visitor)

    def take_for_player(self, account: Account) -> list[limits.Allowance]:
        """Likewise, of one who is playing it. A stolen session then uses up no login's tries."""
        allowance = self._by_source[account.id, "in play"]
        if not allowance.take():
            raise ProtocolError("too_fast", FOR_THE_ACCOUNT)
        return [allowance]

    def take_for_code(self, visitor: Visitor) -> None:
        if visitor.group and not self._by_address[visitor.group].take():
            raise self._refusal(visitor)

    def _ways_in(
        self, account: Account, visitor: Visitor, device: str | None
    ) -> Iterator[list[limits.Allowance]]:
        known = device_token(account.password).encode()
        if account.password and hmac.compare_digest((device or "").encode(), known):
            yield [self._by_source[account.id, known]]
        address, home = visitor.address, str(home_of(visitor.address))
        own = [self._by_address[visitor.group]] if visitor.group else []
        own.append(self._by_source[account.id, home, visitor.is_operator])
        yield own if home == account.home else [*own, self._by_account[account.id]]
        site = ip_network((address, SITE_PREFIXES[address.version]), strict=False)
        yield [*own, self._first_by_site[account.id, site], self._first_by_account[account.id]]

    def _refusal(self, visitor: Visitor) -> ProtocolError:
        if visitor.group and self._by_address[visitor.group].is_spent():
            return ProtocolError("too_fast", self._doorman.report_limit(visitor, FROM_THE_ADDRESS))
        return ProtocolError("too_fast", FOR_THE_ACCOUNT)
