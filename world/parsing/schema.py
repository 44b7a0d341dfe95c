"""The base class and field types that all YAML models share.

The docstring under a model's field is its description in the reference page and the JSON Schema.
"""

import reprlib
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

from world.core.values import MAX_AMOUNT

MAX_COORDINATE = 100_000
MAX_SECONDS = 10_000_000
MAX_SOURCE_CHARS = 2000
MAX_NAME_CHARS = 64
SPLIT_AT_COMMA = (
    "YAML split this at a comma, because it stands inside [ ] or { }. "
    'Put it in quotes, as in "move_to(3, 4)"'
)

Member = TypeVar("Member")


def _reject_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _expression(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _actions(value: Any) -> Any:
    """Join a YAML list of actions into one text, with an action on each line."""
    if not isinstance(value, list):
        return value
    if any(not isinstance(part, str) for part in value):
        raise ValueError("each action should be text; quote one that contains ': '")
    unclosed = [part.count("(") - part.count(")") for part in value]
    if any(unclosed) and not sum(unclosed):
        raise ValueError(SPLIT_AT_COMMA)
    return "\n".join(value)


def number_tuple(*names: str) -> BeforeValidator:
    """Return a validator for a list of fixed length with named parts, such as [x, y]."""

    def check(value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(names):
            raise ValueError(f"should be [{', '.join(names)}], not {reprlib.repr(value)}")
        return value

    return BeforeValidator(check)


Number = Annotated[float, BeforeValidator(_reject_bool)]
Integer = Annotated[int, BeforeValidator(_reject_bool)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]
Coordinate = Annotated[Number, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Distance = Annotated[Number, Field(ge=0, le=MAX_COORDINATE)]
Length = Annotated[Number, Field(gt=0, le=MAX_COORDINATE)]
Reach = Annotated[Number, Field(ge=0, le=1000)]
Seconds = Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
Period = Annotated[Number, Field(gt=0, le=MAX_SECONDS)]
Amount = Annotated[Number, Field(ge=0, le=MAX_AMOUNT)]
Count = Annotated[Integer, Field(ge=0, le=MAX_AMOUNT)]
Point = Annotated[tuple[Coordinate, Coordinate], number_tuple("x", "y")]
ONE_OR_MORE = BeforeValidator(_as_list, json_schema_input_type=str | list[str])
OneOrMore = Annotated[list[Member], ONE_OR_MORE]
Source = Annotated[str, Field(max_length=MAX_SOURCE_CHARS)]
Expression = Annotated[
    Source, BeforeValidator(_expression, json_schema_input_type=str | bool | float)
]
Actions = Annotated[Source, BeforeValidator(_actions, json_schema_input_type=str | list[str])]


class Spec(BaseModel):
    """A mapping with known keys. A key with a blank value counts as left out."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    # Data that replaces an invalid entry, so that the rest of the world can still be checked.
    placeholder: ClassVar[dict[str, Any]] = {}
    # Overrides `public_name` for the class that sets it, and not for its subclasses.
    published_as: ClassVar[str]

    @classmethod
    def public_name(cls) -> str:
        """Return the name used in the JSON Schema and in `repr`.

        Stored zones identify rules by their `repr`, so this name must never change.
        """
        return str(vars(cls).get("published_as", cls.__name__.removesuffix("Spec")))

    def __repr_name__(self) -> str:
        return self.public_name()

    @classmethod
    @cache
    def fields_by_key(cls) -> dict[str, FieldInfo]:
        """Return the fields by YAML key. A key that is a Python keyword differs from its field
        name.
        """
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, data: Any) -> Any:
        if not isinstance(data, dict | None):
            return data
        return {
            str(key): value
            for key, value in (data or {}).items()
            if value is not None or key not in cls.fields_by_key()
        }
