"""The texts by which records are found and grouped."""

import hashlib
import math

_LONGEST_GROUP = 128  # characters, which a database's index has room for


def key_text(value: object) -> str:
    """Return a key, or the value that a ranking is divided by, as it is stored."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return (
            str(int(value) if float(value).is_integer() else value) if math.isfinite(value) else ""
        )
    return value if isinstance(value, str) else ""


def joined_key(*parts: object) -> str:
    """Return one key for several values, or an empty text if any is empty."""
    texts = [key_text(each).replace("\\", "\\\\").replace("/", "\\/") for each in parts]
    return "/".join(texts) if all(texts) else ""


def group_text(value: object) -> str:
    text = key_text(value)
    return text if len(text) <= _LONGEST_GROUP else hashlib.sha256(text.encode()).hexdigest()
