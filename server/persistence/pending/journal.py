"""A journal of recent saves, for writing them again if the database loses them in a failover.

Checkpoints are not journalled, since a zone's next checkpoint replaces the last.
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
    serial: int  # of the save that wrote the value, or will write it
    at: float
    value: Value


class SaveJournal(Generic[Key, Value]):
    """The latest value of each key, with the serial of its save."""

    def __init__(self) -> None:
        self._entries = OrderedDict[Key, _Entry[Value]]()
        self.forgotten = 0  # the highest serial that has been trimmed

    def add(self, serial: int, values: Mapping[Key, Value]) -> None:
        """Record values under a serial, which must not be lower than any before it."""
        for key, value in values.items():
            self._entries[key] = _Entry(serial, time.monotonic(), value)
            self._entries.move_to_end(key)

    def get(self, key: Key) -> Value | None:
        return self._entries[key].value if key in self._entries else None

    def serial_of(self, key: Key) -> int:
        return self._entries[key].serial if key in self._entries else 0

    def since(self, serial: int) -> dict[Key, _Entry[Value]]:
        """Return the entries of the saves after `serial`."""
        return dict(
            takewhile(lambda pair: pair[1].serial > serial, reversed(self._entries.items()))
        )

    def drop(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self._entries.pop(key, None)

    def trim(self, committed: int) -> None:
        """Drop entries that are too old or too many. Uncommitted entries are always kept."""
        entries, old = self._entries, time.monotonic() - KEPT_SECONDS
        while entries and (first := next(iter(entries.values()))).serial <= committed:
            if first.at > old and len(entries) <= MAX_KEPT:
                break
            self.forgotten = entries.popitem(last=False)[1].serial
