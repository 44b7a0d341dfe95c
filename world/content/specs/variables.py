"""YAML models of variables, stats and brain parameters."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from world.content.specs.renames import RenamableSpec
from world.core.collections import (
    DEFAULT_LIMIT,
    MAX_COLLECTION_SIZE,
    CollectionValue,
    DataType,
    Member,
)
from world.core.containers import MAX_CONTAINER_SLOTS, ItemContainer
from world.core.values import MAX_NUMBER, ValueType
from world.parsing.error_messages import describe_value
from world.parsing.schema import Integer, Name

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


def _default(value: Any) -> Any:
    if isinstance(value, dict):
        return {_scalar(key): _scalar(each) for key, each in value.items()}
    return [*map(_scalar, value)] if isinstance(value, list) else _scalar(value)


def _member(value: Any, of_type: str) -> Member:
    """Check a member of a collection's default, and return it as rules would make it."""
    fitting = {"number": (int, float), "truth": (bool,), "text": (str,), "item": (str,)}
    if type(value) not in fitting.get(of_type, ()):
        raise ValueError(f"the default's {value!r} does not fit the type {of_type}")
    return int(value) if isinstance(value, float) and value.is_integer() else cast("Member", value)


def _bare_default(value: Any) -> Any:
    return value if isinstance(value, dict | VariableSpec) else {"default": value}


_AS_IT_IS = PlainSerializer(lambda value: value)
Scalar = Annotated[
    bool | float | str,
    PlainValidator(_scalar, json_schema_input_type=bool | float | str),
    _AS_IT_IS,
]
Default = Annotated[
    Any,
    PlainValidator(
        _default, json_schema_input_type=bool | float | str | list[Any] | dict[str, Any]
    ),
    _AS_IT_IS,
]
NumberOrName = Annotated[
    float | str, PlainValidator(_number_or_name, json_schema_input_type=float | str), _AS_IT_IS
]


VariableType = Literal[
    "number",
    "truth",
    "text",
    "entity",
    "place",
    "item",
    "character",
    "list",
    "set",
    "map",
    "container",
]


class VariableSpec(RenamableSpec):
    placeholder = {"default": 0}

    default: Default | None = None
    """The starting value: a number, `true`, `false`, text, or `nobody` for an entity. It can be
    written alone: `age: 0`. A collection or a container starts empty, unless this lists what it
    holds.
    """
    type: VariableType | None = None
    """The variable's type: `number`, `truth`, `text`, `entity`, `place`, `item`, `character`, or
    one of the [collections](../topics/collections.md): `list`, `set`, `map` and `container`. It is
    needed only when the default does not show the type.
    """
    of: Literal["number", "truth", "text", "item", "character"] | None = None
    """The type of a list's or a set's members, which is `text` by default, or of a map's values,
    which is `number`.
    """
    key: Literal["number", "text", "item", "character"] = "text"
    """The type of a map's keys."""
    limit: Annotated[Integer, Field(ge=1, le=MAX_COLLECTION_SIZE)] = DEFAULT_LIMIT
    """The most members of a collection, up to 10,000, or slots of a container, up to 1,000."""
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
        self._check_collection()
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
    def data_type(self) -> DataType:
        kind = self.value_type
        if not kind.is_collection or kind is ValueType.CONTAINER:
            return DataType(kind)
        of = self.of or ("number" if kind is ValueType.MAP else "text")
        return DataType(kind, ValueType[of.upper()], ValueType[self.key.upper()])

    @property
    def default_contents(self) -> CollectionValue | ItemContainer:
        """The starting value of a collection or a container."""
        _, of, key, _ = self.data_type
        if self.type in ("list", "set"):
            return CollectionValue.of(
                self.data_type, (_member(e, of.noun) for e in self.default or ())
            )
        pairs = {_member(k, key.noun): _member(v, of.noun) for k, v in (self.default or {}).items()}
        if self.type == "map":
            return CollectionValue.of(self.data_type, pairs.items())
        if not all(type(each) is int and each > 0 for each in pairs.values()):
            raise ValueError("a container's default gives a whole number above 0 for each item")
        return ItemContainer(cast("dict[str, int]", pairs))

    @property
    def saved_default(self) -> Any:
        """The default in the form that a saved character has."""
        return self.default_contents.stored if self.value_type.is_collection else self.default

    @property
    def bounds(self) -> dict[str, float | str]:
        limits = {"min": self.min, "max": self.max, "regen": self.regen or None}
        return {key: value for key, value in limits.items() if value is not None}

    def _check_collection(self) -> None:
        if self.type is None and isinstance(self.default, list | dict):
            raise ValueError("a collection needs its `type`: list, set, map or container")
        allowed = {
            "list": "of limit",
            "set": "of limit",
            "map": "of key limit",
            "container": "limit",
        }
        given = self.model_fields_set & {"of", "key", "limit"}
        if wrong := sorted(given - set(allowed.get(self.type or "", "").split())):
            raise ValueError(f"{self.value_type.value.partition(',')[0]} has no `{wrong[0]}`")
        if self.type == "container" and not self.saved:
            raise ValueError("a container is always saved, or its items would be lost")
        if self.type == "container" and self.resets:
            raise ValueError("a reset would destroy a container's items; refill it on `new_day`")
        if self.type == "container" and self.limit > MAX_CONTAINER_SLOTS:
            raise ValueError(f"a container has at most {MAX_CONTAINER_SLOTS:,} slots")
        is_fitting = self.default is None or self.type == self._type_of_default()
        if self.type in allowed and is_fitting and len(self.default_contents) > self.limit:
            raise ValueError(f"the default has more than the `limit` of {self.limit}")

    def _type_of_default(self) -> str:
        if isinstance(self.default, list):
            return "set" if self.type == "set" else "list"
        if isinstance(self.default, dict):
            return "container" if self.type == "container" else "map"
        if self.default == "nobody":
            return self.type if self.type in ("text", "place", "character") else "entity"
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
        if name in base and base[name].data_type == variable.data_type:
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
