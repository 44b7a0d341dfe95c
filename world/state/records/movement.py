"""The records of how bodies turn, steer, sense, fly and keep ranks.

A zone has each of these tables only if its content needs it: one slot, or none. In all of them,
zeros mean that nothing has happened yet.
"""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import FloatTicks, StoredAs, Ticks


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


class PatrolState(Row):
    """Of a patrol."""

    own: int  # the name of the route that it was given, of its spawn's
    route: int  # that it is on
    backwards: bool


class Sweep(Row):
    """Of a player. See `world.movement.sweeps`."""

    path: Int32  # 1 more than its index in `sweep_points`, or 0 while it has none
    count: Int32  # of its points
    portal: Int32  # that it has stepped into in this step, or NONE


class SweepPoint(Row):
    x: float
    y: float
    is_jump: bool  # it came here at once, through nothing in between


class Body(Row):
    """A position, and the leg that gives it: one straight walk. At rest, from and to are equal."""

    x: float
    y: float
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    start: FloatTicks
    end: FloatTicks


class RouteState(Row):
    stage: int
    wanted: bool  # a search is due. Until it is made, the old route is still walked.
    queued: bool  # for its present goal
    route_queues: Annotated[Byte, StoredAs("lanes")]  # a bit for each that it has a place in
    asked_at: Ticks
    goal_x: float
    goal_y: float
    end_x: float  # the goal, or the nearest reachable point to it
    end_y: float
    shortfall: float  # how far apart those two were
    partial: bool
    has_via: bool  # it ends at a doorway, from which the next piece will be sought
    via_x: float
    via_y: float
    next_waypoint: int
    waypoint_count: int


class RouteQueue(Row):
    """A ring of rows that wait for a search, and what is left of this tick's budget for them."""

    head: int
    count: int
    work_left: int
