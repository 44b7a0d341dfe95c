"""Annotations that say what a field holds, so that saving and reloading need no list of fields.

A field is stored under its name. To rename one in code, keep the old name for stored data:

    leader: Annotated[int, StoredAs("boss")]
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, get_args, get_type_hints

import numpy as np

from world.core.constants import NONE
from world.jit import Row
from world.jit.rows import dtype_of

GONE = -100  # as a task's rule or step during a reload: the new content no longer has it
EDITED = -7  # as the cause of a state change: a rule that a reload has since changed


class Holds(Enum):
    TEXT = auto()  # may be the string id of a text created during play, which must then be saved
    TICKS = auto()  # a time or a duration, which a new `tick_rate` rescales
    EVENT = auto()  # an event's bit, which another version of the engine may number differently


@dataclass(frozen=True)
class IndexOf:
    """An index into the content, which an edit or another version of the engine may move."""

    category: str
    gone: int  # the value to use if the content no longer has the thing


@dataclass(frozen=True)
class NameOf:
    """The string id of a name in the content, which a `was` may rename."""

    namespace: str  # see `world.content.resolved.namespaces`


@dataclass(frozen=True)
class StoredAs:
    name: str


Text = Annotated[int, np.int64, Holds.TEXT]
Value = Annotated[float, np.float64, Holds.TEXT]  # a value of any type; see `world.core.values`
Ticks = Annotated[int, np.int64, Holds.TICKS]
Ticks32 = Annotated[int, np.int32, Holds.TICKS]
FloatTicks = Annotated[float, np.float64, Holds.TICKS]
EventBit = Annotated[int, np.int64, Holds.EVENT]
KindIndex = Annotated[int, np.int32, IndexOf("kinds", 0)]
ActionIndex = Annotated[int, np.int32, IndexOf("actions", 0)]
StateIndex = Annotated[int, np.int32, IndexOf("states", NONE)]
RuleIndex = Annotated[int, np.int32, IndexOf("rules", GONE)]
CauseIndex = Annotated[int, np.int32, IndexOf("rules", EDITED)]
StepIndex = Annotated[int, np.int32, IndexOf("steps", GONE)]


def field_annotations(cell: Any) -> Iterator[tuple[str | None, object]]:
    """Yield (field, annotation) for a table's cell type. The field is None for a scalar cell."""
    is_record = not get_args(cell) and issubclass(cell, Row)
    hints = get_type_hints(cell, include_extras=True).items() if is_record else [(None, cell)]
    for field, hint in hints:
        yield from ((field, mark) for mark in get_args(hint) if not isinstance(mark, type))


@cache
def stored_dtype(cell: Any) -> np.dtype[Any]:
    """Return the cell's dtype, with each field under its stored name."""
    dtype = dtype_of(cell)
    if not dtype.fields:
        return dtype
    renamed = {
        field: mark.name for field, mark in field_annotations(cell) if isinstance(mark, StoredAs)
    }
    return np.dtype(
        {
            "names": [renamed.get(name, name) for name in dtype.fields],
            "formats": [each[0] for each in dtype.fields.values()],
            "offsets": [each[1] for each in dtype.fields.values()],
            "itemsize": dtype.itemsize,
        }
    )
