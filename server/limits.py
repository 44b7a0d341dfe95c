"""How fast a client may talk."""

import time
from typing import NamedTuple


class Rate(NamedTuple):
    per_second: float
    burst: int


COMMANDS = Rate(50, 100)  # past these a command is refused
CHAT = Rate(2, 10)  # say, whisper and invite together
SHOUTS = Rate(0.5, 3)
DROPS = Rate(2, 10)
TRADES = Rate(5, 20)
EQUIPPING = Rate(5, 40)  # equip and unequip together
WALLS = Rate(0.1, 2)
RESYNCS = Rate(1, 3)
FRAMES = Rate(200, 500)  # websocket frames of any kind; past this the client is dropped


class Allowance:
    """A token bucket."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._left = float(rate.burst)
        self._at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._left + (now - self._at) * self._rate.per_second, self._rate.burst)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
