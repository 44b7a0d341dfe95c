"""Records of squads, their members and their orders."""

from enum import IntEnum

from world.jit import Byte, Int32, Row
from world.state.fields import Ticks


class SquadOrder(IntEnum):
    KEEP = 0  # keep its place in the formation
    ATTACK = 1
    FLANK = 2
    STAND = 3


class StandingOrder(Row):
    order: Byte
    subject: int
    role: int  # a name, or 0 for all


class SquadMemberState(Row):
    order: Byte
    place: Int32  # its place in the formation; the leader's is 0
    subject: int  # the subject of its order; see `ai.core.subjects`
    victim: int  # the handle of the target that it was last assigned
    engaged: int  # the entity that it was attacking at the last tick
    flank_until: Ticks
    kept_at: Ticks  # when it last moved towards its place; -1 while it flanks
    back: float  # how far that place was behind the head of the squad
    x: float  # its place's position or, while it flanks, its direction from its target
    y: float


class SquadState(Row):
    """A squad's state. The squad's body is the head of its formation, and finds its routes."""

    leader: int  # a handle
    count: int  # the number of members in range
    order_count: int
    formation: int  # a name, or 0 for its kind's default
    spacing: float  # 0 for its kind's default
    base_x: float  # where the squad spawned
    base_y: float
    heading_x: float
    heading_y: float
