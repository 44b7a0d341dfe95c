"""Placing a player who arrives in a zone, clear of the players who are there already."""

from ai.core.zone import AiZone
from ai.movement.placement import place_near
from world.core.vectors import length
from world.entities.handles import kind_of
from world.entities.role_lists import PLAYERS
from world.jit import compiled, kernel

MAX_TRIES = 8  # after which the place counts as crowded, and the last point will do


@kernel
def place_arrival(zone: AiZone, row: int, x: float, y: float) -> None:
    """Put the player at the point or, if that is taken, within the zone's `arrival_spread`."""
    spread = zone.catalog.settings.arrival_spread
    place_near(zone, row, x, y, 0.0)
    for _ in range(MAX_TRIES if spread > 0 else 0):
        if not _overlaps_a_player(zone, row):
            return
        place_near(zone, row, x, y, spread)


@compiled
def _overlaps_a_player(zone: AiZone, row: int) -> bool:
    body = zone.bodies[row]
    for index in range(zone.list_lengths[PLAYERS]):
        other = zone.lists[PLAYERS, index]
        distance = length(zone.bodies[other].x - body.x, zone.bodies[other].y - body.y)
        if other != row and distance <= kind_of(zone, row).radius + kind_of(zone, other).radius:
            return True
    return False
