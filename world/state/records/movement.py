"""Records of positions, facing, steering, routes and patrols."""

from typing import Annotated

from world.jit import Byte, Float32, Int32, Row
from world.state.fields import FloatTicks, StoredAs, Ticks


class Facing(Row):
    x: float  # the heading, as a unit vector
    y: float
    want_x: float  # the heading that it is turning towards
    want_y: float
    held_at: Ticks  # the last tick in which a task set that heading, overriding the way it walks


class SteeringState(Row):
    """The velocity that steering wants. The body's leg changes only when the drift is too large."""

    vx: float  # units per second
    vy: float
    drift_x: float  # from the position on its leg to the position that this velocity would give
    drift_y: float
    pace: float  # the fraction of its full speed at which its leg began
    steered_at: Ticks
    stuck: float  # seconds without progress


class PatrolState(Row):
    own: int  # the name of the route that it was assigned from its spawn's routes
    route: int  # the name of the route that it is on
    backwards: bool


class Sweep(Row):
    """A player's recent path. See `world.movement.sweeps`."""

    path: Int32  # its index in `sweep_points` plus 1, or 0 while it has none
    count: Int32  # the number of points
    portal: Int32  # the portal that the player entered in this step, or NONE


class SweepPoint(Row):
    x: float
    y: float
    is_jump: bool  # the player teleported here, crossing nothing on the way


class Body(Row):
    """A position, and the straight leg that it follows from. At rest, `from` equals `to`."""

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
    wanted: bool  # a search is due; until it runs, the body follows the old route
    queued: bool  # a search is queued for the current goal
    route_queues: Annotated[Byte, StoredAs("lanes")]  # a bit for each queue that it is in
    asked_at: Ticks
    goal_x: float
    goal_y: float
    end_x: float  # the goal, or the nearest reachable point to it
    end_y: float
    shortfall: float  # the distance between the goal and the end
    partial: bool
    has_via: bool  # the route ends at a doorway, from which the next part will be searched
    via_x: float
    via_y: float
    next_waypoint: int
    waypoint_count: int


class RouteQueue(Row):
    """A ring buffer of rows that wait for a path search, and its remaining budget this tick."""

    head: int
    count: int
    work_left: int


class PastPosition(Row):
    """Where a body was at the end of a recent tick. See `world.movement.history`."""

    tick: Ticks
    handle: int
    x: Float32
    y: Float32
