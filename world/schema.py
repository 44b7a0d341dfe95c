"""What all of a world's models share: a base class, field types, and errors in plain words."""

import reprlib
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from world.faults import Fault, Keys, WorldError, unknown

MAX_COORDINATE = 100_000
MAX_SECONDS = 10_000_000
MAX_AMOUNT = 1_000_000_000
SPLIT_AT_COMMA = (
    "YAML split this at a comma, because it stands inside [ ] or { }. "
    'Put it in quotes, as in "move_to(3, 4)"'
)

Member = TypeVar("Member")


def _not_a_truth(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def numbers(*names: str) -> BeforeValidator:
    """For a list with a fixed meaning, such as [x, y]."""

    def check(value: Any) -> Any:
        if not isinstance(value, list) or len(value) != len(names):
            raise ValueError(f"should be [{', '.join(names)}], not {reprlib.repr(value)}")
        return value

    return BeforeValidator(check)


Number = Annotated[float, BeforeValidator(_not_a_truth)]
Whole = Annotated[int, BeforeValidator(_not_a_truth)]
Name = Annotated[str, Field(min_length=1, max_length=64)]
Coordinate = Annotated[Number, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Distance = Annotated[Number, Field(ge=0, le=MAX_COORDINATE)]
Length = Annotated[Number, Field(gt=0, le=MAX_COORDINATE)]
Seconds = Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
Amount = Annotated[Number, Field(ge=0, le=MAX_AMOUNT)]
Point = Annotated[tuple[Coordinate, Coordinate], numbers("x", "y")]
OneOrMore = Annotated[list[Member], BeforeValidator(_as_list)]


class Model(BaseModel):
    """A mapping with known keys. A key with nothing after it counts as left out."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, data: Any) -> Any:
        if not isinstance(data, dict | None):
            return data
        return {
            str(key): value
            for key, value in (data or {}).items()
            if value is not None or key not in cls.model_fields
        }


Checked = TypeVar("Checked", bound=Model)


def validate(model: type[Checked], data: Any, fault_at: Callable[[Keys, str], Fault]) -> Checked:
    """Build the model, or raise `WorldError` with every fault in the data."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [fault_at(each["loc"], _in_words(each, model)) for each in error.errors()]
        raise WorldError(*faults) from None


def _in_words(error: ErrorDetails, root: type[Model]) -> str:
    names = [key for key in error["loc"] if isinstance(key, str) and key != "[key]"]
    name = names[-1] if names else "the file"
    match error["type"]:
        case "extra_forbidden" if name.endswith(")"):
            return f"{name!r}: {SPLIT_AT_COMMA}"
        case "extra_forbidden" if ":" in name:
            return f"unknown key {name!r}; put a space after the colon"
        case "extra_forbidden":
            return unknown("key", name, _keys_at(root, error["loc"][:-1]))
        case "missing":
            return f"{name!r} is missing" + (f" from {names[-2]!r}" if len(names) > 1 else "")
        case "value_error":
            return f"{name}: {error['ctx']['error']}"
        case "model_type" | "dict_type":
            problem = "should be a mapping of `key: value`"
        case "float_parsing" | "float_type" | "int_parsing" | "int_type":
            problem = "should be a number"
        case "too_long" | "too_short":
            return f"{name}: {error['msg'].replace(' after validation', '').lower()}"
        case _:
            problem = error["msg"].removeprefix("Input ").removeprefix("String ")
    return f"{name}: {problem}, not {reprlib.repr(error['input'])}"


def _keys_at(model: type[Model], keys: Keys) -> list[str]:
    """The keys that the mapping at this place may have."""
    hint: Any = model
    for key in keys:
        is_model = isinstance(hint, type) and issubclass(hint, Model)
        hint = hint.model_fields[key].annotation if is_model else hint.__args__[-1]
        while getattr(hint, "__origin__", list) not in (list, dict) or _is_optional(hint):
            hint = hint.__args__[0]
    return list(hint.model_fields)


def _is_optional(hint: Any) -> bool:
    return type(None) in getattr(hint, "__args__", ())
