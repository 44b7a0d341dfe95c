"""The commands that a world adds, as its files give them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.variables import Scalar
from world.core.values import MAX_AMOUNT, MAX_ARGUMENTS, MAX_TEXT_CHARS, ValueType
from world.parsing.schema import Actions, Expression, Integer, Name, Number, Source, Spec

MAX_COMMANDS = 256
MAX_CASES = 64
MAX_RATE = 50  # as of all a client's commands together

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
    ] = "text"
    """It may stand alone: `count: whole`. An entity must be alive and in view. An `item` is a name,
    and an `own_item` is one that the player holds: of a single, that very one."""
    one_of: Annotated[list[Name], Field(max_length=256)] = []
    """The only texts or names that it takes. A list may stand alone: `side: [left, right]`."""
    default: Scalar | None = None
    """Without one it is required. For an entity or a place, only `nobody`."""
    min: Bound | None = None
    """Of a number; 0 by default. Of a text, its least length."""
    max: Bound | None = None
    """Of a number; 10⁹ by default. Of a text, its greatest length, up to 500."""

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
    """A condition, on the player and the arguments."""
    do: Actions
    """The player's actions."""


class CommandSpec(Spec):
    help: Source = ""
    """A line for clients to show."""
    args: Annotated[dict[Name, _Argument], Field(max_length=MAX_ARGUMENTS)] = {}
    """Its arguments, by name. Rules use them as words."""
    rules: Annotated[list[CommandRuleSpec], Field(max_length=MAX_CASES)] = []
    """Each has `when` and `do`. The first that holds answers it; if none does, it is refused."""
    when: Expression | None = None
    """With `do`, a last rule."""
    do: Actions | None = None
    """With neither this nor `rules`, the script's action of the same name answers it."""
    cooldown: Expression | None = None
    """Seconds from when it is accepted until it can be again: a number or an expression."""
    rate: Annotated[Number, Field(ge=0.001, le=MAX_RATE)] = 5
    """How many a client may send a second, accepted or not."""
    burst: Annotated[Integer, Field(ge=1, le=2 * MAX_RATE)] = 10
    """And how many at once."""
    while_dead: bool = False
    """Whether a dead or stunned player may give it."""
