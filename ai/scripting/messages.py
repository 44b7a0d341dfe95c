"""Structured messages for one player. Within a step a message is JSON, stored like any text."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

MAX_MESSAGE_BYTES = 32_000
MAX_DEPTH = 8
MAX_SAFE_INTEGER = 2**53


def pack_message(name: str, fields: Mapping[str, object], convert: Callable[[Any], object]) -> str:
    """Return a message as JSON. Raises `TypeError` or `ValueError`.

    `convert` is called for each value that JSON cannot hold, and returns its plain form.
    """
    text = json.dumps(
        [name, _to_json(fields, convert, 0)], ensure_ascii=False, separators=(",", ":")
    )
    if len(text.encode()) > MAX_MESSAGE_BYTES:
        raise ValueError(f"a message has at most {MAX_MESSAGE_BYTES:,} bytes")
    return text


def unpack_message(text: str) -> tuple[str, dict[str, Any]]:
    name, fields = json.loads(text)
    return name, fields


def _to_json(value: object, convert: Callable[[Any], object], depth: int) -> object:
    if depth > MAX_DEPTH:
        raise ValueError(f"a message nests at most {MAX_DEPTH} deep")
    match value:
        case None | bool() | str():
            return value
        case int():
            if abs(value) > MAX_SAFE_INTEGER:  # a client would round it
                raise ValueError("a whole number in a message lies within ±2^53")
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return [_to_json(each, convert, depth + 1) for each in value]
        case Mapping():
            return {str(key): _to_json(each, convert, depth + 1) for key, each in value.items()}
    return convert(value)
