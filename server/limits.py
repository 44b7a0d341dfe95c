"""How fast a client may talk, and log in."""

import time
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Rate(NamedTuple):
    per_second: float
    burst: int

    def times(self, factor: float) -> "Rate":
        return Rate(self.per_second * factor, round(self.burst * factor))


COMMANDS = Rate(50, 100)  # all together; `protocol.commands` has the limits of each
# Whispers, invitations and trade offers together, for each recipient; see `server.social.inboxes`:
FROM_A_CONTACT = Rate(2, 20)
FROM_A_STRANGER = Rate(1, 10)
FROM_AN_ADDRESS = Rate(1.5, 15)
FROM_ALL_STRANGERS = Rate(5, 50)
FIRST_WORDS = Rate(0.1, 3)  # of each stranger, once the others have used that up
FRAMES = Rate(200, 500)  # websocket frames of any kind; past this the client is dropped
# For each address that is not exempt, at the default `max_per_address`:
CONNECTING = Rate(2, 40)
REGISTERING = Rate(1 / 60, 10)  # new accounts; and, apart, new guests
GUESSING = Rate(1 / 6, 20)  # wrong passwords and codes; and, apart, wrong admin tokens
# Wrong passwords for one account. One address can take only a tenth of what all may.
GUESSING_AT_ONE = Rate(1 / 60, 5)  # from each address
GUESSING_FROM_ALL = Rate(1 / 6, 30)
# Once others have used that up, a network that has not been guessing still gets a few tries.
FIRST_GUESSES = Rate(1 / 1800, 2)
FIRST_GUESSES_FROM_ALL = Rate(1 / 2, 300)
MANAGING = Rate(1 / 10, 5)  # a player's commands about its account
MAX_THROTTLED = 50_000  # addresses or accounts that one throttle remembers
LOG_LINES = Rate(5, 100)  # about dropped clients; the metrics count them all
WARNINGS = Rate(1 / 60, 1)  # about one address


class Allowance:
    """A token bucket."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._left = float(rate.burst)
        self._at = time.monotonic()

    def is_spent(self) -> bool:
        now = time.monotonic()
        self._left = min(self._left + (now - self._at) * self._rate.per_second, self._rate.burst)
        self._at = now
        return self._left < 1

    def take(self) -> bool:
        if self.is_spent():
            return False
        self._left -= 1
        return True

    def give_back(self) -> None:
        self._left += 1


def take_from_all(allowances: Sequence[Allowance]) -> bool:
    """Or from none."""
    for index, allowance in enumerate(allowances):
        if not allowance.take():
            for each in allowances[:index]:
                each.give_back()
            return False
    return True


class Throttle:
    """An allowance for each key. Past its limit, it forgets the key that was seen longest ago."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._allowances = rate, OrderedDict[Hashable, Allowance]()

    def __getitem__(self, key: Hashable) -> Allowance:
        allowance = self._allowances.pop(key, None) or Allowance(self._rate)
        self._allowances[key] = allowance
        if len(self._allowances) > MAX_THROTTLED:
            self._allowances.popitem(last=False)
        return allowance
