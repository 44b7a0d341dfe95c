"""The decorators that mark a script's functions. This module imports nothing of the engine."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

MARKS = "__teem_marks__"


class ScriptMark(NamedTuple):
    routine_type: str
    event: str = ""
    mobs: tuple[str, ...] = ()


def condition(function: Function) -> Function:
    """Make `function(mob, ...)` a word for `when`. It can read the world, but not change it."""
    return _add_mark(function, ScriptMark("condition"))


def action(function: Function) -> Function:
    """Make `function(mob, ...)` a word for `do`."""
    return _add_mark(function, ScriptMark("action"))


def game(rules: Function) -> Function:
    """Make a class with `turn`, `moves`, `play` and `score` a game for `ponder`."""
    return _add_mark(rules, ScriptMark("game"))


def on(event: str, mob: str | Sequence[str] = ()) -> Callable[[Function], Function]:
    """Call `function(mob, event)` when the event reaches a mob of the given kinds.

    With no kinds, the function is called when the event reaches the zone.
    """
    if not isinstance(event, str):
        raise TypeError('name the event, as in @on("death", mob="wolf")')
    mobs = (mob,) if isinstance(mob, str) else tuple(mob)
    return lambda function: _add_mark(function, ScriptMark("handler", event, mobs))


def _add_mark(function: Function, mark: ScriptMark) -> Function:
    setattr(function, MARKS, (*vars(function).get(MARKS, ()), mark))
    return function
