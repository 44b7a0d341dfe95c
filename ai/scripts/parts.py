"""The parts of a script's `exchange`. This file imports nothing of the engine."""

from typing import Any, NamedTuple

ITSELF: Any = "itself"  # the mob that the script was called for
VOID: Any = "void"


class Part(NamedTuple):
    item: str
    number: float
    giver: Any
    to: Any


def move(item: str, count: float = 1, giver: Any = ITSELF, to: Any = ITSELF) -> Part:
    """From one holder to another."""
    return Part(item, count, giver, to)


def create(item: str, count: float = 1, to: Any = ITSELF) -> Part:
    """Out of nothing."""
    return Part(item, count, VOID, to)


def destroy(item: str, count: float = 1, giver: Any = ITSELF) -> Part:
    """Into nothing."""
    return Part(item, count, giver, VOID)
