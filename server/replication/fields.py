"""The fields of an entity that are replicated to clients, besides its id, kind, name and leg.

To replicate one more, declare it at the end of this file:

    @replicated(ValueType.TRUTH, seen_by="everyone")
    def stunned(zone: AiZone, row: int) -> bool:
        return zone.entities[row].stunned

Change detection, encoding and the checksum follow from the declaration, and clients get the value
as `entity.fields["stunned"]`.

The protocol gives the fields in `protocol.wire.RECORD_FIELDS` fixed positions in the enter and
change records. Any other field travels as a variable named "@stunned". A client that has never
heard of the field stores and sums it like any variable, so its checksums still match.
"""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple, TypeVar

from ai.core.zone import AiZone
from protocol.wire import RECORD_FIELDS, SPEED_SCALE
from world.core.roles import Role
from world.core.values import ValueType
from world.jit import Kernel, Slots, compiled, inlined, kernel
from world.movement.facing import heading_of
from world.movement.legs import leg_speed

FieldReader = Callable[[AiZone, int], float]
FieldSampler = Kernel[[AiZone, Slots[float], int], None]
RecordReader = Callable[[AiZone, int], tuple[int, ...]]
Reader = TypeVar("Reader", bound=FieldReader)


class ReplicatedField(NamedTuple):
    """A field that travels as a variable."""

    name: str
    value_type: ValueType
    seen_by: str
    roles: Collection[Role]
    sample: FieldSampler  # copies every entity's value into one slot of a table
    is_used_in: Callable[[AiZone], bool] | None  # None if every zone has the field


NAMED_FIELDS: list[ReplicatedField] = []
_record_readers: dict[str, Callable[[AiZone, int], int]] = {}


def replicated(
    value_type: ValueType = ValueType.NUMBER,
    *,
    seen_by: Literal["owner", "everyone"] = "everyone",
    roles: Collection[Role] = (Role.PLAYER, Role.MOB),
    only_in: Callable[[AiZone], bool] | None = None,
) -> Callable[[Reader], Reader]:
    """Declare a field by the compiled function that reads it. The function's name is the field's.

    The function returns what a variable of `value_type` would hold, such as a handle for an entity
    or an id for a text. A record field is a whole number that everyone sees of every entity, so it
    takes no options.

    A field with `only_in` costs nothing in the zones that fail that test. It is also left out for a
    kind whose variables leave no room for it.
    """

    def declare(read: Reader) -> Reader:
        name = inlined(read).__name__
        if name in RECORD_FIELDS:
            _record_readers[name] = read  # type: ignore[assignment]
        else:
            sample = _make_sampler(read, roles)
            NAMED_FIELDS.append(ReplicatedField(name, value_type, seen_by, roles, sample, only_in))
        return read

    return declare


def make_record_reader() -> RecordReader:
    """Return a compiled function that reads an entity's record fields, in wire order."""
    return _join_readers([_record_readers[name] for name in RECORD_FIELDS])


def _join_readers(readers: Sequence[Callable[[AiZone, int], int]]) -> RecordReader:
    """Chain the readers into one function, since compiled code cannot loop over functions."""
    read_first = readers[0]
    if len(readers) == 1:
        return inlined(lambda zone, row: (read_first(zone, row),))
    read_rest = _join_readers(readers[1:])
    return inlined(lambda zone, row: (read_first(zone, row), *read_rest(zone, row)))


def _make_sampler(read: FieldReader, roles: Collection[Role]) -> FieldSampler:
    role_bits = sum(1 << role for role in set(roles))

    def sample(zone: AiZone, samples: Slots[float], slot: int) -> None:
        for row in range(zone.clock.rows_used):
            if zone.entities[row].id and role_bits >> zone.entities[row].role & 1:
                samples[slot, row] = read(zone, row)

    sample.__name__ = sample.__qualname__ = f"sample_{read.__name__}"  # kernels link by name
    return kernel(sample)


@compiled
def to_fixed_point(value: float, scale: int) -> int:
    return math.floor(value * scale + 0.5)


@replicated()
def health(zone: AiZone, row: int) -> int:
    """Rounded up, so that only the dead show 0."""
    return math.ceil(zone.entities[row].health)


@replicated()
def max_health(zone: AiZone, row: int) -> int:
    return math.ceil(zone.entities[row].max_health)


@replicated()
def speed(zone: AiZone, row: int) -> int:
    """The speed of the current leg, including the effect of terrain."""
    return to_fixed_point(leg_speed(zone.entities[row]), SPEED_SCALE)


@replicated(only_in=lambda zone: len(zone.facings) > 0)
def facing(zone: AiZone, row: int) -> int:
    """In whole degrees from the x axis towards the y axis, from 0 to 359."""
    x, y = heading_of(zone, row)
    return to_fixed_point(math.degrees(math.atan2(y, x)), 1) % 360
