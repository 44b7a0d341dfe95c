"""The parts of a script's `exchange`. This module imports nothing of the engine."""

from typing import Any, NamedTuple

ITSELF: Any = "itself"  # the mob that the script was called for
VOID: Any = "void"


class ScriptPart(NamedTuple):
    item: str
    number: float
    giver: Any
    to: Any


def move(item: str, count: float = 1, giver: Any = ITSELF, to: Any = ITSELF) -> ScriptPart:
    """Return a part that moves items from `giver` to `to`."""
    return ScriptPart(item, count, giver, to)


def create(item: str, count: float = 1, to: Any = ITSELF) -> ScriptPart:
    """Return a part that creates new items for `to`."""
    return ScriptPart(item, count, VOID, to)


def destroy(item: str, count: float = 1, giver: Any = ITSELF) -> ScriptPart:
    """Return a part that takes items from `giver` and destroys them."""
    return ScriptPart(item, count, giver, VOID)
