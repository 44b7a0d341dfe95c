"""The subject of an action or a term: an entity or a place, encoded as one integer.

A positive subject is an entity's handle. SELF, TARGET and LEADER are resolved each time they are
read. Below those, the negative of a handle means that entity's home. Below all handles, the number
is a packed point.
"""

import math

from world.core.constants import NONE
from world.entities.handles import NOBODY, last_handle, row_even_if_dead, row_of
from world.entities.squad_membership import squad_leader, squad_of
from world.jit import compiled, kernel
from world.state.zone import Zone

SELF = -1
TARGET = -2
LEADER = -3

_POINTS = 1 << 52
_POINT_BITS = 25  # for each coordinate
_POINT_SCALE = 128  # steps per map unit
_POINT_LIMIT = (1 << (_POINT_BITS - 1)) - 1


@compiled
def subject_handle(zone: Zone, row: int, subject: int) -> int:
    if subject == TARGET:
        return zone.brain_states[row].target
    if subject == LEADER:
        return _leader_handle(zone, row)
    return last_handle(zone, row) if subject == SELF else subject


@kernel
def _leader_handle(zone: Zone, row: int) -> int:
    leader = NONE if zone.relations[row].has_remote_leader else zone.relations[row].leader
    if leader < 0 and squad_of(zone, row) != NONE:
        leader = squad_leader(zone, squad_of(zone, row))
    return NOBODY if leader < 0 or leader == row else zone.entities[leader].handle


@compiled
def is_point(subject: int) -> bool:
    """Return whether the subject is a fixed place, which may be a home, and not an entity."""
    return subject < LEADER


@compiled
def subject_row(zone: Zone, row: int, subject: int) -> int:
    """Return the row of the living entity that the subject now refers to, or NONE."""
    return row_of(zone, subject_handle(zone, row, subject))


@kernel
def subject_position(zone: Zone, row: int, subject: int) -> tuple[float, float]:
    """Return the subject's position, even if it has just died. x is infinite if it has gone."""
    if subject <= -_POINTS:
        return unpack_point(subject)
    other = row_even_if_dead(
        zone, -subject if subject < LEADER else subject_handle(zone, row, subject)
    )
    if other == NONE:
        return math.inf, 0.0
    if subject < LEADER:
        return zone.entities[other].home_x, zone.entities[other].home_y
    return zone.bodies[other].x, zone.bodies[other].y


@compiled
def pack_point(x: float, y: float) -> int:
    """Encode a point as a subject, to the nearest 1/128 unit. Returns NOBODY if it is not
    finite."""
    if not (math.isfinite(x) and math.isfinite(y)):
        return NOBODY
    return -(_POINTS + (_quantise(x) << _POINT_BITS) + _quantise(y))


@compiled
def unpack_point(subject: int) -> tuple[float, float]:
    """The reverse of `pack_point`."""
    packed = -subject - _POINTS
    x, y = packed >> _POINT_BITS, packed & ((1 << _POINT_BITS) - 1)
    return (x - _POINT_LIMIT) / _POINT_SCALE, (y - _POINT_LIMIT) / _POINT_SCALE


@compiled
def _quantise(coordinate: float) -> int:
    scaled = min(max(coordinate * _POINT_SCALE, -_POINT_LIMIT), _POINT_LIMIT)
    return math.floor(scaled + 0.5) + _POINT_LIMIT
