"""Naming entities.

A *row* is an index into the zone's tables, and is reused. A *handle* is a row with the generation
of one life, so a stale one finds nothing. An *id* is for clients: a mob's is twice its handle, and
a player's is an odd number that the server chose, which outlasts death and owes nothing to a zone.
"""

from world.catalog import NONE, PLAYER, Kind
from world.compiled import compiled
from world.vectors import length
from world.zone import Zone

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
def renew_handle(zone: Zone, row: int) -> None:
    entity = zone.entities[row]
    entity.generation += 1
    entity.handle = (entity.generation << ROW_BITS) | row


@compiled
def kind_of(zone: Zone, row: int) -> Kind:
    return zone.catalog.kinds[zone.entities[row].kind]


@compiled
def is_player(zone: Zone, row: int) -> bool:
    return zone.entities[row].kind == PLAYER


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
