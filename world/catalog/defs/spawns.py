"""TODO."""

from enum import IntEnum

from world.jit import Row


class SpawnDef(Row):
    kind: int
    count: int
    anywhere: bool
    x: float
    y: float
    spread: float
    respawn_ticks: int  # or NEVER
    first_route: int  # in `Catalog.spawn_routes`
    route_count: int
    faces: bool
    facing_x: float  # a point
    facing_y: float


class PatrolOrder(IntEnum):
    """Which waypoint of a patrol comes next."""

    LOOP = 0
    BACK_AND_FORTH = 1
    RANDOM = 2


class PatrolDef(Row):
    name: int
    order: int
    first_stop: int
    stop_count: int


class PatrolStopDef(Row):
    x: float
    y: float
    subtask: int  # a sequence, or NONE


class SquadSlotDef(Row):
    """What one berth is to a squad."""

    squad: int  # these two are berths, or NONE
    following: int  # the next in rank
    role: int  # a name, or 0


class SquadSpawnDef(Row):
    spawn_slot: int  # of a squad
