"""Pydantic's validation errors in a designer's words: the limit, what was found, and the fix."""

import re
import reprlib

from pydantic_core import ErrorDetails

from world.parsing.diagnostics import did_you_mean

# Keyed by the first word of the error's type, as in `float_parsing` or `dict_type`.
_TYPES = {
    "model": "a mapping of `key: value`",
    "dict": "a mapping of `key: value`",
    "list": "a list, with a dash before each entry",
    "tuple": "a list, with a dash before each entry",
    "float": "a number",
    "finite": "a finite number",
    "int": "a whole number",
    "bool": "true or false",
    "string": "text",
    "datetime": "a date and time, such as 2030-01-07 12:00",
    "timezone": "a date and time with no time zone, such as 2030-01-07 12:00",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def describe_error(error: ErrorDetails) -> str:
    """Say what is wrong with the value. The caller puts the key's name in front."""
    value, limits = error["input"], error.get("ctx", {})
    found = describe_value(value)
    match error["type"]:
        case "value_error":
            return str(limits["error"])
        case "missing":
            return "is missing; add it"
        case "extra_forbidden":
            return "is not a known key; remove it"
        case "greater_than" | "greater_than_equal" | "less_than" | "less_than_equal":
            ((bound, limit),) = limits.items()
            return f"should be {_BOUNDS[bound]} {limit:,.15g}, not {found}"
        case "too_long" | "too_short" | "string_too_long" | "string_too_short":
            return _describe_length(value, limits.get("min_length"), limits.get("max_length"))
        case "literal_error":
            expected = re.sub(r"\b(True|False)\b", lambda word: word[0].lower(), limits["expected"])
            words = re.findall(r"'(\w+)'", expected)
            hint = did_you_mean(value, words) if isinstance(value, str) else ""
            return f"should be {expected}, not {found}{hint}"
        case "string_type" if isinstance(value, dict):
            return f"should be text (quote a line that contains ': '), not {found}"
        case "string_pattern_mismatch" | "string_unicode":
            return f"{found} has a character that cannot be used here; remove it"
        case kind if wanted := _TYPES.get(kind.partition("_")[0]):
            return f"should be {wanted}, not {found}"
    return f"{found} cannot be used here"


def describe_value(value: object) -> str:
    """Format a value for a message: shortened, and with YAML's spelling of true and false."""
    if value is None:
        return "blank"
    return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)


def _describe_length(value: object, least: int | None, most: int | None) -> str:
    if isinstance(value, dict | list | tuple):
        count, one, many = len(value), "entry", "entries"
    else:
        count, one, many = len(str(value)), "character", "characters"
    has = f"has {count:,} {one if count == 1 else many}" if count else "is empty"
    if most is not None:
        return f"{has}, but the limit is {most:,}; remove {count - most:,}"
    assert least is not None
    return f"{has}, but needs at least {least:,} {one if least == 1 else many}"
