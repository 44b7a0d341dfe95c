"""Field types whose value may be an expression of the brain language."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from world.core.values import MAX_AMOUNT
from world.parsing.error_messages import describe_value
from world.parsing.schema import (
    MAX_SOURCE_CHARS,
)


def _formula(value: Any) -> Any:
    try:
        number = None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None and isinstance(value, str) and len(value) <= MAX_SOURCE_CHARS:
        return value
    if number is None or not 0 <= number <= MAX_AMOUNT:
        wanted = f"a number from 0 to {MAX_AMOUNT:,}, or an expression"
        raise ValueError(f"should be {wanted}, not {describe_value(value)}")
    return number


Formula = Annotated[
    float | str,
    PlainValidator(_formula, json_schema_input_type=float | str),
    PlainSerializer(lambda value: value),
]


def _chance(value: Any) -> Any:
    chance = _formula(value)
    if not isinstance(chance, str) and chance > 1:
        raise ValueError(f"should be a chance from 0 to 1, such as 0.25, not {chance:g}")
    return chance


Chance = Annotated[
    float | str,
    PlainValidator(_chance, json_schema_input_type=float | str),
    PlainSerializer(lambda value: value),
]
