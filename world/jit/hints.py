"""The annotations that compiled code understands."""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from world.jit.rows import Row, Slots, Table

DIMENSIONS: dict[Any, int] = {Table: 1, Slots: 2}


# The annotations of a `Tables` or a named tuple.
fields_of: Callable[[type], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


def is_a(hint: Any, cls: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, cls)


def cell_of(hint: Any) -> Any:
    """Return what a `Table` or `Slots` holds. Any other annotation is returned as it is."""
    return get_args(hint)[0] if get_origin(hint) in DIMENSIONS else hint


def members_of(hint: Any) -> list[Any] | None:
    """Return the members' annotations for a tuple or a named tuple, and otherwise None."""
    if get_origin(hint) is tuple:
        return list(get_args(hint))
    return list(fields_of(hint).values()) if is_a(hint, tuple) else None


@cache
def is_concrete(hint: Any) -> bool:
    """Return whether an annotation stands for exactly one type of compiled code."""
    if get_origin(hint) in (tuple, Table, Slots):
        return all(map(is_concrete, get_args(hint)))
    if hint is None or get_origin(hint) is Annotated or hasattr(hint, "block_layout"):
        return True
    return is_a(hint, Row | int | float | tuple | np.number)
