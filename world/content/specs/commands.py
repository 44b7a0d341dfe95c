"""YAML models of the commands that a world adds for its players."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import Scalar
from world.core.values import MAX_AMOUNT, MAX_ARGUMENTS, MAX_TEXT_CHARS, ValueType
from world.parsing.schema import Actions, Expression, Integer, Name, Number, OneOrMore, Source, Spec

MAX_COMMANDS = 256
MAX_CASES = 64
MAX_LETS = 16
MAX_RATE = 50  # a second; the same as the limit on all of a client's commands together

_TYPES = {"whole": ValueType.NUMBER, "own_item": ValueType.ITEM, "mob": ValueType.KIND}

Bound = Annotated[Number, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]


class ArgumentSpec(Spec):
    placeholder = {"type": "number"}

    type: Literal[
        "number",
        "whole",
        "truth",
        "text",
        "entity",
        "place",
        "item",
        "own_item",
        "ability",
        "effect",
        "mob",
        "door",
        "character",
        "quest",
        "shop",
    ] = "text"
    """The argument's type, which can be written alone: `count: whole`. An `entity` must be alive
    and in view. An `item` is any item's name. An `own_item` is an item that the player holds; for a
    `single` item, it is one particular instance. A `character` is the name of any account's
    character, online or not.
    """
    one_of: Annotated[list[Name], Field(max_length=256)] = []
    """The only texts or names that are accepted. The list can be written alone: `side: [left,
    right]`.
    """
    default: Scalar | None = None
    """The value to use if the client leaves the argument out. An argument with no default is
    required. For an entity, a place or a character, the only default allowed is `nobody`.
    """
    min: Bound | None = None
    """The smallest number allowed, 0 by default. For a text, the shortest length."""
    max: Bound | None = None
    """The largest number allowed, 10⁹ by default. For a text, the greatest length, up to 500."""

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        is_worded = self.value_type is ValueType.TEXT or self.value_type.is_name
        if self.one_of and not is_worded:
            raise ValueError(f"`one_of` is for a text or a name, not for the type {self.type}")
        if self.model_fields_set & {"min", "max"} and self.type not in ("number", "whole", "text"):
            raise ValueError("only a number or a text has min and max")
        if self.least > self.most:
            raise ValueError(f"min is {self.least:g}, which is above max")
        return self

    @property
    def value_type(self) -> ValueType:
        return _TYPES.get(self.type) or ValueType[self.type.upper()]

    @property
    def least(self) -> float:
        return self.min or 0

    @property
    def most(self) -> float:
        limit = MAX_TEXT_CHARS if self.type == "text" else MAX_AMOUNT
        return limit if self.max is None else min(self.max, limit)


def _bare_type(value: Any) -> Any:
    if isinstance(value, list):
        return {"one_of": value}
    return value if isinstance(value, dict | ArgumentSpec) else {"type": value}


_Argument = Annotated[
    ArgumentSpec, BeforeValidator(_bare_type, json_schema_input_type=ArgumentSpec | str | list[str])
]


class CommandRuleSpec(Spec):
    """One rule of a command."""

    published_as = "Case"
    placeholder = {"do": ""}

    when: Expression | None = None
    """A condition on the player and the arguments, which must be true for this rule to run."""
    do: Actions
    """The actions that the player performs."""


class TransactionSpec(RenamableSpec):
    """The keys that commands and transactions share."""

    args: Annotated[dict[Name, _Argument], Field(max_length=MAX_ARGUMENTS)] = {}
    """The command's arguments, by name. Its conditions and actions can use these names."""
    let: Annotated[dict[Name, Expression], Field(max_length=MAX_LETS)] = {}
    """Names for values that the rules use, such as records. Each keeps the value that it has before
    anything is changed. A command with `let` is a [transaction](../topics/records.md#transactions).
    """
    rules: Annotated[list[CommandRuleSpec], Field(max_length=MAX_CASES)] = []
    """A list of rules, each with `when` and `do`. The first rule whose condition is true handles
    the command. If there is no such rule, the command is refused.
    """
    when: Expression | None = None
    """The condition for `do`. Together they form a last rule, after those in `rules`."""
    do: Actions | None = None
    """The actions that the player performs. If the command has neither `do` nor `rules`, the script
    action of the same name handles it.
    """

    @property
    def texts(self) -> list[str]:
        """Every condition and sequence of actions."""
        cases = (text for each in self.rules for text in (each.when, each.do))
        return [each for each in (self.when, self.do, *cases) if each]


class CommandSpec(TransactionSpec):
    help: Source = ""
    """A line of help for clients to show."""
    cooldown: Expression | None = None
    """Seconds after the command is accepted until it can be accepted again: a number or an
    expression.
    """
    real_time: bool = False
    """Whether the `cooldown` also runs while the player is offline or the server is down."""
    rate: Annotated[Number, Field(ge=0.001, le=MAX_RATE)] = 5
    """How many times a second a client may send the command, whether or not it is accepted."""
    burst: Annotated[Integer, Field(ge=1, le=2 * MAX_RATE)] = 10
    """How many times a client may send the command in one burst."""
    chat: bool = False
    """Whether mutes and the rate limit of chat apply to the command, as they should if it passes a
    player's words on. They always do if it has the action `chat`.
    """
    zone: Annotated[OneOrMore[Name], Field(max_length=256)] = []
    """The zone, or the zones, that have the command. By default, all do."""
    while_dead: bool = False
    """Whether a dead or stunned player may use the command."""

    @cached_property
    def is_chat(self) -> bool:
        return self.chat or any(re.search(r"\bchat *\(", each) for each in self.texts)

    def is_in(self, zone: str) -> bool:
        return not self.zone or zone in self.zone
