"""TODO."""

from enum import IntEnum

from world.jit import Byte, Int32, Row
from world.state.fields import Ticks


class SquadOrder(IntEnum):
    KEEP = 0  # to its place in the formation
    ATTACK = 1
    FLANK = 2
    STAND = 3


class StandingOrder(Row):
    order: Byte
    subject: int
    role: int  # a name, or 0 for all


class SquadMemberState(Row):
    """Of a squad's member."""

    order: Byte
    place: Int32  # in the formation; the leader's is 0
    subject: int  # of its order; see `ai.core.subjects`
    victim: int  # a handle, as it was last told
    engaged: int  # whom it was going for at the last tick
    flank_until: Ticks
    kept_at: Ticks  # when it last made for its place; -1 as it goes round a flank
    back: float  # how far behind the head of the squad that was
    x: float  # its place; or as it goes round, its direction from its victim
    y: float


class SquadState(Row):
    """Of a squad. Its body is the head of its formation, which walks for all."""

    leader: int  # a handle
    count: int  # of those in touch
    order_count: int
    formation: int  # a name, or 0 for its kind's
    spacing: float  # likewise
    base_x: float  # where it was mustered
    base_y: float
    heading_x: float
    heading_y: float
