"""YAML models of variables, stats and brain parameters."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from world.core.values import MAX_NUMBER, ValueType
from world.parsing.error_messages import describe_value
from world.parsing.schema import Name, Spec

MAX_VARIABLES = 64  # for one kind, counting its stats and its brain's variables
MAX_PUBLIC_VARIABLES = 16  # with `seen_by: everyone`, for one kind
MAX_PARAMETERS = 64
BUILT_IN_STATS = "speed", "max_health", "power"


def _scalar(value: Any) -> Any:
    if not isinstance(value, bool | int | float | str):
        raise ValueError(f"should be a number, true, false or text, not {describe_value(value)}")
    if not isinstance(value, str) and not (abs(value) <= MAX_NUMBER and math.isfinite(value)):
        raise ValueError(f"should be within ±{MAX_NUMBER:g}, not {describe_value(value)}")
    return value


def _number_or_name(value: Any) -> Any:
    """Accept a number or a name. A quoted number counts as a number, as it does for other keys."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError(f"should be a number or a name, not {describe_value(value)}")
    try:
        number = float(value)
    except (ValueError, OverflowError):
        if set(str(value)) & set("+*/(") or " - " in str(value):
            raise ValueError("should be a number or a name, and cannot be an expression") from None
        return _scalar(value)
    return _scalar(number)


def _bare_default(value: Any) -> Any:
    return value if isinstance(value, dict | VariableSpec) else {"default": value}


_AS_IT_IS = PlainSerializer(lambda value: value)
Scalar = Annotated[
    bool | float | str,
    PlainValidator(_scalar, json_schema_input_type=bool | float | str),
    _AS_IT_IS,
]
NumberOrName = Annotated[
    float | str, PlainValidator(_number_or_name, json_schema_input_type=float | str), _AS_IT_IS
]


class VariableSpec(Spec):
    placeholder = {"default": 0}

    default: Scalar | None = None
    """The starting value: a number, `true`, `false`, text, or `nobody` for an entity. It can be
    written alone: `age: 0`.
    """
    type: Literal["number", "truth", "text", "entity", "place", "item"] | None = None
    """The variable's type. It is needed only when the default does not show the type."""
    one_of: Annotated[list[Name], Field(max_length=256)] = []
    """For a text, the only values that rules may write for it, so that a misspelt value is reported
    as an error.
    """
    seen_by: Literal["nobody", "owner", "everyone"] = "nobody"
    """Which clients receive the variable. A player is its own `owner`, and a summoned mob's owner
    is its summoner.
    """
    saved: bool = True
    """Whether a player keeps the value between logins. An entity is saved only if it is one of the
    player's own summons.
    """
    keep: bool = False
    """Whether a mob keeps the value when it resets."""
    resets: Literal["daily", "weekly"] | None = None
    """Returns the variable to its default at each [reset](../topics/real-time.md#resets), even
    while its player is offline.
    """
    min: NumberOrName | None = None
    """The lowest value: a number, or the name of another of the body's variables or stats."""
    max: NumberOrName | None = None
    """The highest value: a number, or the name of another of the body's variables or stats."""
    regen: NumberOrName = 0
    """The amount added once a second while the body is alive: a number, which may be negative, or
    the name of another of the body's variables or stats.
    """

    @model_validator(mode="after")
    def _of_one_type(self) -> Self:
        if self.default is None and self.type is None:
            raise ValueError("needs a default, such as 0, false or nobody")
        if self.type is None and str(self.default).lower() in ("yes", "no", "on", "off"):
            raise ValueError(f"write true or false; if {self.default!r} is text, give `type: text`")
        if self.default is not None and self.type not in (None, self._type_of_default()):
            raise ValueError(f"the default {self.default!r} does not fit the type {self.type}")
        if self.one_of and (
            self.value_type is not ValueType.TEXT or self.default not in self.one_of
        ):
            raise ValueError("`one_of` is only for a text variable, and must include the default")
        if self.bounds and self.value_type is not ValueType.NUMBER:
            raise ValueError(f"only a number has {next(iter(self.bounds))}")
        if isinstance(self.min, float) and isinstance(self.max, float) and self.min > self.max:
            raise ValueError(f"min is above max: {self.min:g} and {self.max:g}; swap them")
        return self

    @property
    def value_type(self) -> ValueType:
        return ValueType[(self.type or self._type_of_default()).upper()]

    @property
    def bounds(self) -> dict[str, float | str]:
        limits = {"min": self.min, "max": self.max, "regen": self.regen or None}
        return {key: value for key, value in limits.items() if value is not None}

    def _type_of_default(self) -> str:
        if self.default == "nobody":
            return self.type if self.type in ("text", "place") else "entity"
        if self.type == "item" and isinstance(self.default, str):
            return self.type
        return {bool: "truth", str: "text"}.get(type(self.default), "number")


class StatSpec(VariableSpec):
    """A stat has the same keys as a variable, but it must be a number and cannot have `regen`. Its
    default is its base value.
    """

    @model_validator(mode="after")
    def _a_plain_number(self) -> Self:
        if self.value_type is not ValueType.NUMBER:
            raise ValueError("a stat is a number; declare anything else under `vars`")
        if self.regen:
            raise ValueError("a stat has no regen; what is spent and regained goes under `vars`")
        if self.resets:
            raise ValueError("a stat does not reset; declare this under `vars`")
        return self


Declared = TypeVar("Declared", bound=VariableSpec)


def merge_variables(
    base: Mapping[str, Declared], own: Mapping[str, Declared]
) -> dict[str, Declared]:
    """Return `base` overlaid with `own`. A redeclaration of the same type changes only the keys
    that it sets.
    """
    found = dict(base)
    for name, variable in own.items():
        if name in base and base[name].value_type is variable.value_type:
            changes = {key: getattr(variable, key) for key in variable.model_fields_set}
            variable = base[name].model_copy(update=changes)
        found[name] = variable
    return found


_Variable = Annotated[
    VariableSpec,
    BeforeValidator(_bare_default, json_schema_input_type=VariableSpec | bool | float | str),
]
_Stat = Annotated[StatSpec, BeforeValidator(_bare_default, json_schema_input_type=StatSpec | float)]
VariableSpecs = Annotated[dict[Name, _Variable], Field(max_length=MAX_VARIABLES)]
StatSpecs = Annotated[dict[Name, _Stat], Field(max_length=MAX_VARIABLES)]
Parameters = Annotated[dict[Name, Scalar | None], Field(max_length=MAX_PARAMETERS)]
