"""What the last saves had, for writing again if the database loses them, as a failover can.

A checkpoint needs no place here, since the zone's next one replaces it.
"""

import time
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

KEPT_SECONDS = 300.0
MAX_KEPT = 10_000

Key = TypeVar("Key")
Value = TypeVar("Value")


class _Entry(NamedTuple, Generic[Value]):
    serial: int  # of the save that had it, or that will
    at: float
    value: Value


class SaveJournal(Generic[Key, Value]):
    """Only the latest value of each key."""

    def __init__(self) -> None:
        self._entries = OrderedDict[Key, _Entry[Value]]()
        self.forgotten = 0  # the latest serial of which it has dropped anything

    def add(self, serial: int, values: Mapping[Key, Value]) -> None:
        """Serials must not fall."""
        for key, value in values.items():
            self._entries[key] = _Entry(serial, time.monotonic(), value)
            self._entries.move_to_end(key)

    def get(self, key: Key) -> Value | None:
        return self._entries[key].value if key in self._entries else None

    def since(self, serial: int) -> dict[Key, _Entry[Value]]:
        """Those of later saves."""
        return dict(
            takewhile(lambda pair: pair[1].serial > serial, reversed(self._entries.items()))
        )

    def drop(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self._entries.pop(key, None)

    def trim(self, committed: int) -> None:
        """What no committed save has had yet is always kept."""
        entries, old = self._entries, time.monotonic() - KEPT_SECONDS
        while entries and (first := next(iter(entries.values()))).serial <= committed:
            if first.at > old and len(entries) <= MAX_KEPT:
                break
            self.forgotten = entries.popitem(last=False)[1].serial
