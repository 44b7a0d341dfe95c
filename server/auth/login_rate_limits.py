"""Rate limits on wrong passwords, designed so that an attacker cannot lock the owner out."""

import hmac
from collections.abc import Iterator
from ipaddress import ip_network

from protocol.wire import ProtocolError
from server.auth.tokens import device_token
from server.net import rate_limits
from server.net.admission import Admission, Peer, subscriber_network
from server.persistence.queries.accounts import Account

FROM_THE_ADDRESS = "too many wrong passwords have come"
FOR_THE_ACCOUNT = (
    "too many wrong passwords have come for this account; wait a minute, or use its recovery code"
)
SITE_PREFIXES = {4: 32, 6: 48}  # one subscriber can have a whole /48 of IPv6


class LoginRateLimiter:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._by_address = admission.new_limiter(rate_limits.FAILED_LOGINS)
        self._by_source = rate_limits.RateLimiter(rate_limits.FAILED_LOGINS_PER_SOURCE)
        self._by_account = rate_limits.RateLimiter(rate_limits.FAILED_LOGINS_PER_ACCOUNT)
        self._first_by_site = rate_limits.RateLimiter(rate_limits.RESERVE_LOGINS_PER_SITE)
        self._first_by_account = rate_limits.RateLimiter(rate_limits.RESERVE_LOGINS_PER_ACCOUNT)

    def take_for_login(
        self, account: Account, peer: Peer, device: str | None
    ) -> list[rate_limits.TokenBucket]:
        """Charge one login attempt, or raise `ProtocolError`.

        Return the buckets charged, to be refunded if the password is right.
        """
        for buckets in self._bucket_sets(account, peer, device):
            if rate_limits.take_from_all(buckets):
                return buckets
        raise self._refusal(peer)

    def take_for_player(self, account: Account) -> list[rate_limits.TokenBucket]:
        """Charge one password attempt by a logged-in player, as `take_for_login` does.

        The bucket is separate, so a stolen session cannot use up the owner's login attempts.
        """
        bucket = self._by_source[account.id, "in play"]
        if not bucket.take():
            raise ProtocolError("too_fast", FOR_THE_ACCOUNT)
        return [bucket]

    def take_for_code(self, peer: Peer) -> None:
        if peer.group and not self._by_address[peer.group].take():
            raise self._refusal(peer)

    def _bucket_sets(
        self, account: Account, peer: Peer, device: str | None
    ) -> Iterator[list[rate_limits.TokenBucket]]:
        known = device_token(account.password).encode()
        if account.password and hmac.compare_digest((device or "").encode(), known):
            yield [self._by_source[account.id, known]]
        address, home = peer.address, str(subscriber_network(peer.address))
        own = [self._by_address[peer.group]] if peer.group else []
        own.append(self._by_source[account.id, home, peer.is_operator])
        yield own if home == account.home else [*own, self._by_account[account.id]]
        site = ip_network((address, SITE_PREFIXES[address.version]), strict=False)
        yield [*own, self._first_by_site[account.id, site], self._first_by_account[account.id]]

    def _refusal(self, peer: Peer) -> ProtocolError:
        if peer.group and self._by_address[peer.group].is_empty():
            return ProtocolError("too_fast", self._admission.report_limit(peer, FROM_THE_ADDRESS))
        return ProtocolError("too_fast", FOR_THE_ACCOUNT)
