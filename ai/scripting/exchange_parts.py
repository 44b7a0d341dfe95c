"""The parts of a script's `exchange`. This file imports nothing of the engine."""

from typing import Any, NamedTuple

ITSELF: Any = "itself"  # the mob that the script was called for
VOID: Any = "void"


class ScriptPart(NamedTuple):
    item: str
    number: float
    giver: Any
    to: Any


def move(item: str, count: float = 1, giver: Any = ITSELF, to: Any = ITSELF) -> ScriptPart:
    """From one holder to another."""
    return ScriptPart(item, count, giver, to)


def create(item: str, count: float = 1, to: Any = ITSELF) -> ScriptPart:
    """Out of nothing."""
    return ScriptPart(item, count, VOID, to)


def destroy(item: str, count: float = 1, giver: Any = ITSELF) -> ScriptPart:
    """Into nothing."""
    return ScriptPart(item, count, giver, VOID)
