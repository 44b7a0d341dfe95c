"""How a word of the brain language is declared: a name, typed parameters and a line of help.

The function's name is the word, and its docstring is the help. The compiler and its messages, the
dispatch in compiled code, the scripts' API and the reference page all derive from the declaration.
A word whose name begins with an underscore is the compiler's own, and cannot be written.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Flag, auto
from types import ModuleType
from typing import Any, NamedTuple

from world.core.roles import Role
from world.core.values import ValueType
from world.jit import compiled


class WordFlag(Flag):
    NONE = 0
    INSTANT = auto()  # an action that takes no time
    SPOKEN = auto()  # one that, though it takes none, waits its turn if a rule does nothing else
    ENDLESS = auto()  # one that never ends by itself
    NEEDS_BODY = auto()  # a word that has no meaning for a trigger
    ZERO_IF_DEAD = auto()  # a term that is 0 for one who has died, and not unknown
    SHADOWABLE = auto()  # a term that anyone's variable or fact of its name hides, even after a dot
    SQUADS_TOO = auto()  # a bodily action that a squad can do too
    PROJECTILE_ONLY = auto()  # an action for a projectile, and nobody else
    TRANSIENT = auto()  # an instant action that leaves nothing lasting
    SENDS_EVENTS = (
        auto()
    )  # an action that raises one of `world.events.event_types.SENT_EVENTS` in others


class Parameter(NamedTuple):
    name: str
    type: ValueType
    default: str | None = None  # in the brain language
    field: str = ""  # of the `Task` in which an action finds it


@dataclass(frozen=True)
class Word:
    name: str
    parameters: tuple[Parameter, ...]
    help: str
    run: Callable[..., Any]
    result: ValueType | None = None  # of a term
    check: Callable[..., Any] | None = None  # of an action
    traits: WordFlag = WordFlag.NONE

    def __str__(self) -> str:
        names = [
            each.name + (f"={each.default}" if each.default else "") for each in self.parameters
        ]
        return f"{self.name}({', '.join(names)})" if names or not self.result else self.name

    def needs_exact(self, parameter: Parameter) -> bool:
        """Whether to clamp that number would change the result, as it would not of seconds."""
        return parameter.name == "count" or (self.name, parameter.name) == ("signal", "amount")

    @property
    def is_instant(self) -> bool:
        return WordFlag.INSTANT in self.traits

    @property
    def is_transient(self) -> bool:
        """Of an action. Any other makes its doer and its subject dirty; see `world.entities.dirty_flags`."""
        return not self.is_instant or WordFlag.TRANSIENT in self.traits

    def allows_role(self, role: Role) -> bool:
        """Of an action. The zone's own limits are the compiler's to know."""
        if WordFlag.PROJECTILE_ONLY in self.traits:
            return role is Role.PROJECTILE
        if role is Role.SQUAD and WordFlag.SQUADS_TOO in self.traits:
            return True
        return role < Role.PROJECTILE or WordFlag.NEEDS_BODY not in self.traits


ParameterSpec = ValueType | tuple[ValueType, str]  # with a default
WordDecorator = Callable[[Callable[..., Any]], Word]


def action(
    traits: WordFlag, check: Callable[..., Any] | None = None, /, **parameters: ParameterSpec
) -> WordDecorator:
    """Declare `(zone, row, task) -> Outcome`, which is called until it stops saying RUNNING.

    It must leave `zone.act_at[row]` at the time when it next needs calling; unless told, that is
    the next tick. `check` has the same form and changes nothing. It is asked when the task starts,
    and before a player's command is accepted.

    The task has the entity or place in `subject`, the name or text in `choice` and a second in
    `subject`, and the numbers in `amount`, `x` and `y`, in that order unless they are called x and
    y, or dx and dy.
    """
    fielded = tuple(_assign_task_fields(build_parameters(parameters)))
    return lambda run: declare_word(run, fielded, compiled(run), check=check, traits=traits)


def term(
    result: ValueType, traits: WordFlag = WordFlag.NONE, /, **parameters: ParameterSpec
) -> WordDecorator:
    """Declare `(zone, row, first, second) -> float`, a value for conditions and arguments.

    `row` is whom it is asked of: the thinker, or the entity before the dot in `target.health`.
    """
    if len(parameters) > 2:
        raise TypeError("a term has at most two parameters")
    given = build_parameters(parameters)
    return lambda run: declare_word(run, given, compiled(run), result=result, traits=traits)


def collect_words(*modules: ModuleType) -> dict[str, Word]:
    """In order of name, which is also each word's number in compiled code."""
    words = [each for module in modules for each in vars(module).values() if isinstance(each, Word)]
    return {word.name: word for word in sorted(words, key=lambda word: word.name)}


def public_words(words: dict[str, Word]) -> dict[str, Word]:
    return {name: word for name, word in words.items() if not name.startswith("_")}


def build_parameters(declared: dict[str, ParameterSpec]) -> tuple[Parameter, ...]:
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
