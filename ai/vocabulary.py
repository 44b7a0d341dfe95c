"""How a word of the brain language is declared: a name, typed parameters and a line of help.

The function's name is the word, and its docstring is the help. The compiler, its error messages and
the dispatch in compiled code all derive from the declaration.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from types import ModuleType
from typing import Any, NamedTuple

from world.compiled import compiled


class Type(Enum):
    NUMBER = "a number"
    TRUTH = "true or false"
    ENTITY = "an entity, such as target"
    PLACE = "an entity or home"
    ITEM = "an item"
    STATE = "a state"
    TEXT = "text in quotes"


class Parameter(NamedTuple):
    name: str
    type: Type
    default: str | None  # in the brain language

    @property
    def field(self) -> str:
        """The field of a `Task` in which an action finds this argument."""
        if self.type is Type.NUMBER:
            return self.name if self.name in ("x", "y") else "amount"
        return "subject" if self.type in (Type.ENTITY, Type.PLACE) else "choice"


@dataclass(frozen=True)
class Word:
    name: str
    parameters: tuple[Parameter, ...]
    help: str
    run: Callable[..., Any]
    result: Type | None = None  # of a term
    check: Callable[..., Any] | None = None  # of an action

    def __str__(self) -> str:
        names = [
            each.name + (f"={each.default}" if each.default else "") for each in self.parameters
        ]
        return f"{self.name}({', '.join(names)})" if names or not self.result else self.name


Declared = Type | tuple[Type, str]  # with a default
Declare = Callable[[Callable[..., Any]], Word]


def action(check: Callable[..., Any] | None = None, /, **parameters: Declared) -> Declare:
    """Declare `(zone, row, task) -> Outcome`, which is called until it stops saying RUNNING.

    It must leave `zone.act_at[row]` at the time when it next needs calling; unless told, that is
    the next tick. `check` has the same form and changes nothing. It is asked when the task starts,
    and before a player's command is accepted.
    """
    return lambda run: _declare(run, parameters, check=check)


def term(result: Type, /, **parameters: Declared) -> Declare:
    """Declare `(zone, row, first, second) -> float`, a value for conditions and arguments."""
    return lambda run: _declare(run, parameters, result=result)


def declared_in(*modules: ModuleType) -> dict[str, Word]:
    """In order of name, which is also each word's number in compiled code."""
    words = [each for module in modules for each in vars(module).values() if isinstance(each, Word)]
    return {word.name: word for word in sorted(words, key=lambda word: word.name)}


def _declare(run: Callable[..., Any], declared: dict[str, Declared], **extra: Any) -> Word:
    parameters = tuple(
        Parameter(name, *each) if isinstance(each, tuple) else Parameter(name, each, None)
        for name, each in declared.items()
    )
    if "result" in extra and len(parameters) > 2:
        raise TypeError(f"the term {run.__name__} has more than two parameters")
    if "check" in extra and len({each.field for each in parameters}) < len(parameters):
        raise TypeError(f"two parameters of {run.__name__} would share a field of the task")
    help_line = " ".join(inspect.cleandoc(run.__doc__ or "").split())
    return Word(run.__name__.rstrip("_"), parameters, help_line, compiled(run), **extra)
