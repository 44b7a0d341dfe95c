"""TODO."""

from typing import Annotated

from world.jit import Float32, Row
from world.state.fields import StoredAs, Ticks


class SenseState(Row):
    noise_from: int  # a handle
    noise_x: float
    noise_y: float
    noise_at: Ticks
    # When a noise last raised its event:
    alerted_at: Annotated[Ticks, StoredAs("roused_at")]
    warned_of: int  # a shot's handle


class TargetMotion(Row):
    """What a shooter has seen of how its victim moves."""

    of: int  # a handle
    at: Ticks  # when its velocity last changed
    vx: float
    vy: float
    ax: float  # units a second, each second
    ay: float
    until: Ticks  # the tick from which that is taken to be 0


class Dormancy(Row):
    is_far: bool  # from every player
    since: Ticks  # when it fell asleep; or, if it only thinks less, when it last did


class Breadcrumb(Row):
    """A point of a trail of scent."""

    x: Float32
    y: Float32
    tick: Ticks
    linked: bool  # the trail runs here from the one before


class TrailState(Row):
    crumb_count: int  # ever, so the newest is at this less 1, in its ring
    broken: bool  # the next crumb begins a new trail
    x: float  # where it was at the last tick
    y: float
    step_count: int
    thinnings: int  # how often its steps have been halved, for want of room
    retraced_at: Ticks
