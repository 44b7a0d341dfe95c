"""Whom a projectile can touch, and whom it is on course for."""

from ai.zone import AiZone
from world.catalog import NONE, find_by_name
from world.compiled import compiled, kernel
from world.entities import is_creature, kind_of, row_even_if_dead
from world.legs import velocity_of
from world.sides import are_allies
from world.vectors import time_to_touch

WARNING_SECONDS = 1.5
NEAR_MISS = 0.3


@compiled
def projectile_ability(zone: AiZone, projectile: int) -> int:
    """Its index in the catalog; NONE if the world no longer has it."""
    return find_by_name(zone.catalog.abilities, zone.projectile_states[0, projectile].ability)


@kernel
def can_hit(zone: AiZone, projectile: int, row: int) -> bool:
    """A helpful one touches only the shooter's allies, and any other passes through them."""
    flight = zone.projectile_states[0, projectile]
    shooter = row_even_if_dead(zone, flight.shooter)
    if not is_creature(zone, row) or row == shooter or zone.entities[row].evading:
        return False
    if shooter == NONE:
        owner = zone.relations[projectile].owner
        is_ally = kind_of(zone, row).faction & flight.side != 0
        is_ally |= owner != 0 and owner in (zone.entities[row].id, zone.relations[row].owner)
    else:
        is_ally = are_allies(zone, shooter, row) and zone.entities[row].handle != flight.victim
        is_ally |= zone.entities[row].handle == flight.victim and flight.helps
    return is_ally == flight.helps


@kernel
def is_on_course_for(zone: AiZone, projectile: int, row: int) -> bool:
    """If both go on as they are going. Walls are not looked for."""
    flight, a, b = zone.projectile_states[0, projectile], zone.bodies[projectile], zone.bodies[row]
    speed, (vx, vy) = zone.entities[projectile].speed, velocity_of(zone, row)
    room = kind_of(zone, projectile).radius + kind_of(zone, row).radius + NEAR_MISS
    seconds = time_to_touch(
        a.x - b.x, a.y - b.y, flight.dx * speed - vx, flight.dy * speed - vy, room
    )
    return seconds <= min(WARNING_SECONDS, flight.left / speed) and not flight.helps
