"""Catalog records of spawns, patrols and squad slots."""

from enum import IntEnum

from world.jit import Row


class SpawnDef(Row):
    kind: int
    count: int
    is_reserved: bool  # its slots are filled only by the `spawn` action
    anywhere: bool
    x: float
    y: float
    spread: float
    respawn_ticks: int  # or NEVER
    first_route: int  # in `Catalog.spawn_routes`
    route_count: int
    faces: bool
    facing_x: float  # the point that it faces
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
    subtask: int  # the sequence of actions to run at this stop, or NONE


class SquadSlotDef(Row):
    """One spawn slot's place in a squad."""

    squad: int  # the squad's spawn slot, or NONE
    following: int  # the spawn slot of the next member in rank order, or NONE
    role: int  # a name, or 0


class SquadSpawnDef(Row):
    spawn_slot: int  # the squad's own spawn slot
