"""Records of hearing, target motion, dormancy and scent trails."""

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
    warned_of: int  # the handle of an incoming projectile


class TargetMotion(Row):
    """What a shooter has observed of its target's motion."""

    of: int  # a handle
    at: Ticks  # when its velocity last changed
    vx: float
    vy: float
    ax: float  # acceleration, in units per second squared
    ay: float
    until: Ticks  # the tick from which the acceleration is assumed to be 0


class Dormancy(Row):
    is_far: bool  # it is far from every player
    since: Ticks  # when it fell asleep or, if it only thinks less often, when it last thought


class Breadcrumb(Row):
    """One point of a scent trail."""

    x: Float32
    y: Float32
    tick: Ticks
    linked: bool  # the trail continues here from the previous crumb


class TrailState(Row):
    crumb_count: int  # the total ever laid, so the newest is at this minus 1 in the ring buffer
    broken: bool  # the next crumb begins a new trail
    x: float  # where it was at the last tick
    y: float
    step_count: int
    thinnings: int  # how many times its footsteps have been halved to make room
    retraced_at: Ticks
