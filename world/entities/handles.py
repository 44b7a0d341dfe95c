"""Naming entities.

A *row* is an index into the zone's tables, and is reused. A *handle* is a row with the generation
of one life, so a stale one finds nothing. An *id* is for clients: a mob's is twice its handle, and
a player's is an odd number that the server chose, which outlasts death and owes nothing to a zone.
"""

from world.catalog.defs.kinds import KindDef, KindExtrasDef
from world.core.constants import NONE
from world.core.roles import Role
from world.core.vectors import length
from world.jit import compiled, prefetch
from world.state.zone import Zone

ROW_BITS = 20
NOBODY = 0  # the handle of no entity


@compiled
def row_of(zone: Zone, handle: int) -> int:
    """The row of a living entity, or NONE."""
    row = handle & ((1 << ROW_BITS) - 1)
    if handle <= NOBODY or row >= len(zone.entities) or zone.entities[row].handle != handle:
        return NONE
    return row


@compiled
def row_even_if_dead(zone: Zone, handle: int) -> int:
    """As `row_of`, but also of a player who lies dead, or of a mob that is not yet buried."""
    row = handle & ((1 << ROW_BITS) - 1)
    if handle <= NOBODY or row >= len(zone.entities) or last_handle(zone, row) != handle:
        return NONE
    return row if zone.entities[row].id or zone.entities[row].handle else NONE


@compiled
def last_handle(zone: Zone, row: int) -> int:
    """The handle that it has, or had when it fell."""
    return (int(zone.entities[row].generation) << ROW_BITS) | row


@compiled
def renew_handle(zone: Zone, row: int) -> None:
    zone.entities[row].generation += 1
    zone.entities[row].handle = last_handle(zone, row)
    zone.clock.top_generation = max(zone.clock.top_generation, zone.entities[row].generation)


@compiled
def client_id(zone: Zone, handle: int) -> int:
    """What clients call it; 0 if it has gone."""
    row = row_even_if_dead(zone, handle)
    return 0 if row == NONE else zone.entities[row].id


@compiled
def prefetch_row(zone: Zone, row: int) -> None:
    """What nearly any work on an entity reads."""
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
    """Whether the row is that of a living player or mob."""
    return row != NONE and zone.entities[row].handle != 0 and zone.entities[row].role <= Role.MOB


@compiled
def distance_between(zone: Zone, row: int, other: int) -> float:
    """From centre to centre."""
    a, b = zone.bodies[row], zone.bodies[other]
    return length(a.x - b.x, a.y - b.y)


@compiled
def gap_between(zone: Zone, row: int, other: int) -> float:
    """From edge to edge."""
    radii = kind_of(zone, row).radius + kind_of(zone, other).radius
    return distance_between(zone, row, other) - radii
