"""Declaring the words of the brain language: a name, typed parameters and a line of help.

The function's name is the word, and its docstring is the help. The compiler and its messages, the
dispatch in compiled code, the scripting API and the reference page all derive from the declaration.
A word whose name begins with an underscore is internal to the compiler, and a world cannot use it.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from world.core.roles import Role
from world.core.values import ValueType
from world.jit import Kernel


class WordFlag(Flag):
    NONE = 0
    INSTANT = auto()  # an action that takes no time
    SPOKEN = auto()  # instant, but a rule that only speaks replaces tasks, as a timed one does
    ENDLESS = auto()  # an action that never ends by itself
    NEEDS_BODY = auto()  # a word that has no meaning for a trigger
    ZERO_IF_DEAD = auto()  # a term that is 0, rather than unknown, for a dead entity
    SHADOWABLE = auto()  # a term hidden by any variable or fact of the same name, even after a dot
    SQUADS_TOO = auto()  # an action that needs a body, but that a squad can do too
    PROJECTILE_ONLY = auto()  # an action that only a projectile can do
    TRANSIENT = auto()  # an instant action that leaves nothing lasting
    SENDS_EVENTS = auto()  # an action that raises one of `SENT_EVENTS` in other entities


class Parameter(NamedTuple):
    name: str
    type: ValueType
    default: str | None = None  # in the brain language
    field: str = ""  # the field of `Task` in which an action receives it


@dataclass(frozen=True)
class Word:
    name: str
    parameters: tuple[Parameter, ...]
    help: str
    run: Callable[..., Any]
    result: ValueType | None = None  # only for a term
    check: Callable[..., Any] | None = None  # only for an action
    flags: WordFlag = WordFlag.NONE

    def __str__(self) -> str:
        names = [
            each.name + (f"={each.default}" if each.default else "") for each in self.parameters
        ]
        return f"{self.name}({', '.join(names)})" if names or not self.result else self.name

    def needs_exact(self, parameter: Parameter) -> bool:
        """Return whether an out-of-range argument must fail because clamping changes its meaning.

        A count must be exact, for example, while a number of seconds can be clamped.
        """
        return parameter.name == "count" or (self.name, parameter.name) == ("signal", "amount")

    @property
    def is_instant(self) -> bool:
        return WordFlag.INSTANT in self.flags

    @property
    def skips_dirty_flag(self) -> bool:
        """Whether the action leaves nothing to save.

        Any other action marks its actor and its subject dirty; see `world.entities.dirty_flags`.
        """
        return not self.is_instant or WordFlag.TRANSIENT in self.flags

    def allows_role(self, role: Role) -> bool:
        """Return whether an entity with that role can do this action.

        The compiler checks the further limits on what the zone itself can do.
        """
        if WordFlag.PROJECTILE_ONLY in self.flags:
            return role is Role.PROJECTILE
        if role is Role.SQUAD and WordFlag.SQUADS_TOO in self.flags:
            return True
        return role < Role.PROJECTILE or WordFlag.NEEDS_BODY not in self.flags


ParameterType = ValueType | tuple[ValueType, str]  # a type, or a type and a default
WordDecorator = Callable[[Callable[..., Any]], Word]


def action(
    flags: WordFlag, check: Callable[..., Any] | None = None, /, **parameters: ParameterType
) -> WordDecorator:
    """Declare an action `(zone, row, task) -> Outcome`, which is called while it returns RUNNING.

    The action sets `zone.act_at[row]` to the time of its next call; the default is the next tick.
    `check` has the same signature and must change nothing. It is called when the task starts, and
    before a player's command is accepted.

    Arguments arrive in the task's fields. An entity or a place is in `subject`. A name or a text is
    in `choice`, and a second one is in `subject`. Numbers fill `amount`, `x` and `y` in that order,
    except that parameters called x and y, or dx and dy, go to `x` and `y`.
    """
    with_fields = tuple(_assign_task_fields(build_parameters(parameters)))
    checker = check and _action_kernel(check)
    return lambda run: declare_word(
        run, with_fields, _action_kernel(run), check=checker, flags=flags
    )


def term(
    result: ValueType, flags: WordFlag = WordFlag.NONE, /, **parameters: ParameterType
) -> WordDecorator:
    """Declare a term `(zone, row, first, second) -> float`: a value for conditions and arguments.

    `row` is the entity being read: the thinking mob, or the one before the dot in `target.health`.
    """
    if len(parameters) > 2:
        raise TypeError("a term has at most two parameters")
    declared = build_parameters(parameters)
    return lambda run: declare_word(
        run, declared, Kernel(run, result=float), result=result, flags=flags
    )


def collect_words(*modules: ModuleType) -> dict[str, Word]:
    """Return the modules' words sorted by name. A word's position is its number in compiled
    code."""
    words = [each for module in modules for each in vars(module).values() if isinstance(each, Word)]
    return {word.name: word for word in sorted(words, key=lambda word: word.name)}


def public_words(words: dict[str, Word]) -> dict[str, Word]:
    return {name: word for name, word in words.items() if not name.startswith("_")}


def build_parameters(declared: dict[str, ParameterType]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(name, *each) if isinstance(each, tuple) else Parameter(name, each)
        for name, each in declared.items()
    )


def declare_word(
    function: Callable[..., Any],
    parameters: tuple[Parameter, ...],
    run: Callable[..., Any],
    **extra: Any,
) -> Word:
    help_line = " ".join(inspect.cleandoc(function.__doc__ or "").split())
    return Word(function.__name__.rstrip("_"), parameters, help_line, run, **extra)


@cache  # since actions share checks
def _action_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    return Kernel(function, result=int)


def _assign_task_fields(parameters: tuple[Parameter, ...]) -> Iterator[Parameter]:
    free = ["subject", "choice", "amount", "x", "y"]
    for parameter in parameters:
        if parameter.type in (ValueType.NUMBER, ValueType.AMOUNT, ValueType.TRUTH):
            axis = parameter.name.removeprefix("d")
            fitting = [axis] if axis in ("x", "y") else ["amount", "x", "y"]
        else:
            is_body = parameter.type in (ValueType.ENTITY, ValueType.PLACE)
            fitting = ["subject"] if is_body else ["choice", "subject"]
        field = next((each for each in fitting if each in free), None)
        if field is None:
            raise TypeError(f"a task has no field left for the parameter {parameter.name}")
        free.remove(field)
        yield parameter._replace(field=field)
