"""The records of how bodies turn, steer, sense, fly and keep ranks.

A zone has each of these tables only if its content needs it: one slot, or none. In all of them,
zeros mean that nothing has happened yet.
"""

from enum import IntEnum
from typing import Annotated

from world.compiled import Byte, Float32, Int32, Row
from world.fields import StoredAs, Ticks


class Facing(Row):
    x: float  # of length 1
    y: float
    want_x: float  # what it is turning to
    want_y: float
    held_at: Ticks  # the last tick in which a task chose that, in place of the way that it walks


class SteeringState(Row):
    """Of a body that steers. Its leg follows this only when it has drifted too far."""

    vx: float  # units a second
    vy: float
    drift_x: float  # from where its leg has it, to where that velocity would
    drift_y: float
    pace: float  # the share of its full speed at which its leg began
    steered_at: Ticks
    stuck: float  # seconds for which it has got nowhere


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


class ProjectileState(Row):
    shooter: int  # a handle
    victim: int  # whom it was aimed at
    ability: int  # a name
    helps: bool
    damage: float  # these two as they were worked out at the launch
    heals: float
    side: int  # the shooter's faction, for after its death
    dx: float  # of length 1
    dy: float
    left: float  # units of its range
    launched_at: Ticks
    # Whom it homes in on in the tick `homed_at`:
    homing_target: Annotated[int, StoredAs("quarry")]
    homed_at: Ticks
    touched: int  # the last body that it met, which it passes through
    is_spent: bool  # it has met a wall or its range, and its brain has one think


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
    subject: int  # of its order; see `ai.subjects`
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


class PatrolState(Row):
    """Of a patrol."""

    own: int  # the name of the route that it was given, of its spawn's
    route: int  # that it is on
    backwards: bool


class Sweep(Row):
    """Of a player. See `world.sweeps`."""

    path: Int32  # 1 more than its index in `sweep_points`, or 0 while it has none
    count: Int32  # of its points
    portal: Int32  # that it has stepped into in this step, or NONE


class SweepPoint(Row):
    x: float
    y: float
    is_jump: bool  # it came here at once, through nothing in between
