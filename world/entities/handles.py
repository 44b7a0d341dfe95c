"""The three ways to refer to an entity, and basic lookups on it.

A *row* is an index into the zone's tables, and is reused. A *handle* combines a row with a
generation that changes with each life, so a stale handle finds nothing. An *id* is for clients. A
mob's id is twice its handle. A player's id is an odd number that the server chose, which survives
death and does not depend on the zone.
"""

from world.catalog.defs.kinds import KindDef, KindExtrasDef
from world.core.constants import NONE
from world.core.roles import Role
from world.core.vectors import length
from world.jit import compiled, prefetch
from world.state.zone import Zone

ROW_BITS = 20
NOBODY = 0  # the null handle


@compiled
def row_of(zone: Zone, handle: int) -> int:
    """Return the row of a living entity, or NONE."""
    row = handle & ((1 << ROW_BITS) - 1)
    if handle <= NOBODY or row >= len(zone.entities) or zone.entities[row].handle != handle:
        return NONE
    return row


@compiled
def row_even_if_dead(zone: Zone, handle: int) -> int:
    """Like `row_of`, but also find a dead player, or a dead mob that has not been removed yet."""
    row = handle & ((1 << ROW_BITS) - 1)
    if handle <= NOBODY or row >= len(zone.entities) or last_handle(zone, row) != handle:
        return NONE
    return row if zone.entities[row].id or zone.entities[row].handle else NONE


@compiled
def last_handle(zone: Zone, row: int) -> int:
    """Return the entity's handle or, if it is dead, the handle that it had when it died."""
    return (int(zone.entities[row].generation) << ROW_BITS) | row


@compiled
def renew_handle(zone: Zone, row: int) -> None:
    zone.entities[row].generation += 1
    zone.entities[row].handle = last_handle(zone, row)
    zone.clock.top_generation = max(zone.clock.top_generation, zone.entities[row].generation)


@compiled
def client_id(zone: Zone, handle: int) -> int:
    """Return the id that clients know the entity by, or 0 if the entity is gone."""
    row = row_even_if_dead(zone, handle)
    return 0 if row == NONE else zone.entities[row].id


@compiled
def prefetch_row(zone: Zone, row: int) -> None:
    """Prefetch the records that nearly all work on an entity reads."""
    prefetch(zone.entities[row])
    prefetch(zone.brain_states[row])
    prefetch(zone.bodies[row])
    prefetch(zone.task_queues[row])
    prefetch(zone.tasks[0, row])


@compiled
def kind_of(zone: Zone, row: int) -> KindDef:
    return zone.catalog.kinds[zone.entities[row].kind]


@compiled
def extras_of(zone: Zone, row: int) -> KindExtrasDef:
    return zone.catalog.kind_extras[zone.entities[row].kind]


@compiled
def is_player(zone: Zone, row: int) -> bool:
    return zone.entities[row].role == Role.PLAYER


@compiled
def is_creature(zone: Zone, row: int) -> bool:
    """Return whether the row holds a living player or mob."""
    return row != NONE and zone.entities[row].handle != 0 and zone.entities[row].role <= Role.MOB


@compiled
def distance_between(zone: Zone, row: int, other: int) -> float:
    """Return the distance between two entities' centres."""
    a, b = zone.bodies[row], zone.bodies[other]
    return length(a.x - b.x, a.y - b.y)


@compiled
def gap_between(zone: Zone, row: int, other: int) -> float:
    """Return the distance between two entities' edges."""
    radii = kind_of(zone, row).radius + kind_of(zone, other).radius
    return distance_between(zone, row, other) - radii
