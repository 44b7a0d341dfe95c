"""Token buckets, and the rate limits on messages, connections and logins."""

import time
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Rate(NamedTuple):
    per_second: float
    burst: int

    def times(self, factor: float) -> "Rate":
        return Rate(self.per_second * factor, round(self.burst * factor))


COMMANDS = Rate(50, 100)  # for all commands together; per-command limits are in `protocol.commands`
# Whispers, invitations and trade offers together, for each recipient. See
# `server.sessions.spam_filter`.
FROM_A_CONTACT = Rate(2, 20)
FROM_A_STRANGER = Rate(1, 10)
FROM_AN_ADDRESS = Rate(1.5, 15)
FROM_ALL_STRANGERS = Rate(5, 50)
FIRST_CONTACT = Rate(0.1, 3)  # per stranger, once `FROM_ALL_STRANGERS` is used up
FRAMES = Rate(200, 500)  # websocket frames of any kind; past this the client is dropped
# For each address that is not exempt, at the default `max_per_address`:
CONNECTIONS = Rate(2, 40)
REGISTRATIONS = Rate(1 / 60, 10)  # new accounts; new guests have a separate bucket
FAILED_LOGINS = Rate(1 / 6, 20)  # wrong passwords and codes; admin tokens are counted separately
# Wrong passwords for one account. One address can use only a tenth of the account's rate.
FAILED_LOGINS_PER_SOURCE = Rate(1 / 60, 5)  # from each address
FAILED_LOGINS_PER_ACCOUNT = Rate(1 / 6, 30)
# Once the account's limit is used up, a network that has not been guessing still gets a few tries.
RESERVE_LOGINS_PER_SITE = Rate(1 / 1800, 2)
RESERVE_LOGINS_PER_ACCOUNT = Rate(1 / 2, 300)
ACCOUNT_COMMANDS = Rate(1 / 10, 5)  # a player's commands about its account
MAX_LIMITER_KEYS = 50_000  # addresses or accounts that one limiter remembers
LOG_LINES = Rate(5, 100)  # about dropped clients; the metrics count them all
WARNINGS = Rate(1 / 60, 1)  # about one address


class TokenBucket:
    """Allows `rate.burst` actions at once, and refills at `rate.per_second`."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._tokens = float(rate.burst)
        self._refilled_at = time.monotonic()

    def is_empty(self) -> bool:
        now = time.monotonic()
        self._tokens = min(
            self._tokens + (now - self._refilled_at) * self._rate.per_second, self._rate.burst
        )
        self._refilled_at = now
        return self._tokens < 1

    def take(self) -> bool:
        if self.is_empty():
            return False
        self._tokens -= 1
        return True

    def refund(self) -> None:
        self._tokens += 1


def take_from_all(buckets: Sequence[TokenBucket]) -> bool:
    """Take a token from every bucket, or from none if any is empty. Return whether it did."""
    for index, bucket in enumerate(buckets):
        if not bucket.take():
            for each in buckets[:index]:
                each.refund()
            return False
    return True


class RateLimiter:
    """A token bucket for each key. Past `MAX_LIMITER_KEYS`, the least recently used is dropped."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._buckets = rate, OrderedDict[Hashable, TokenBucket]()

    def __getitem__(self, key: Hashable) -> TokenBucket:
        bucket = self._buckets.pop(key, None) or TokenBucket(self._rate)
        self._buckets[key] = bucket
        if len(self._buckets) > MAX_LIMITER_KEYS:
            self._buckets.popitem(last=False)
        return bucket
