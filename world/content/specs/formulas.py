"""Field types whose value may be an expression of the brain language."""

import ast
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from world.core.values import MAX_AMOUNT
from world.parsing.error_messages import describe_value
from world.parsing.schema import (
    MAX_SOURCE_CHARS,
    Source,
)

MAX_REQUIREMENTS = 16  # for one ability or item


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


def _requirements(value: Any) -> Any:
    """Turn a condition into a mapping with no texts, and split it at each outer `and`."""
    if isinstance(value, dict):
        return value
    text = str(value).lower() if isinstance(value, bool) else value
    if not isinstance(text, str) or len(text) > MAX_SOURCE_CHARS:
        raise ValueError(f"should be a condition, such as level >= 5, not {describe_value(value)}")
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # reported when compiled
        match ast.parse(text := text.strip(), mode="eval").body:
            case ast.BoolOp(op=ast.And(), values=parts):
                return {ast.get_source_segment(text, each): None for each in parts}
    return {text: None}


# Each condition, with the text of its refusal.
Requirements = Annotated[
    dict[Source, Source | None],
    Field(max_length=MAX_REQUIREMENTS),
    BeforeValidator(_requirements, json_schema_input_type=str | dict[str, str | None]),
]


def refusal_texts(name: str, requirements: dict[str, str | None]) -> dict[str, str]:
    """Return what a player is told for each of the conditions, if it does not hold."""
    return {each: text or f"{name} requires {each}" for each, text in requirements.items()}
