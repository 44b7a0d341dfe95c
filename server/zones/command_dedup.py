"""Remembers a client's recent commands, so that one that is sent twice takes effect once."""

from typing import Any

MAX_REMEMBERED = 256


class CommandDedup:
    def __init__(self, applied: int = -1) -> None:
        self.applied = applied  # the highest sequence number that has been answered
        self._forgotten = applied  # sequence numbers up to this one count as already seen
        self._answers: dict[int, tuple[Any, ...] | None] = {}  # None until the command has run

    def take(self, sequence: int) -> bool:
        """Record a sequence number. Return False if it has been seen before."""
        if sequence in self._answers or sequence <= self._forgotten:
            return False
        self._answers[sequence] = None
        if len(self._answers) > MAX_REMEMBERED:
            oldest = next(iter(self._answers))
            self._forgotten = max(self._forgotten, oldest)
            del self._answers[oldest]
        return True

    def answer(self, event: tuple[Any, ...]) -> None:
        if self.is_waiting(event[1]):
            self._answers[event[1]], self.applied = event, max(self.applied, event[1])

    def is_waiting(self, sequence: int) -> bool:
        return sequence in self._answers and self._answers[sequence] is None

    def answer_to(self, sequence: int) -> tuple[Any, ...] | None:
        return self._answers.get(sequence)
