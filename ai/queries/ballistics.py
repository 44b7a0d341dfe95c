"""Projectile queries: what a projectile can hit, its course, and where it meets a moving target."""

import math

from ai.core.zone import AiZone
from world.catalog.defs.abilities import AbilityDef
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.vectors import time_to_touch
from world.entities.handles import is_creature, kind_of, row_even_if_dead
from world.gameplay.factions import are_allies, is_on_side
from world.jit import compiled, kernel
from world.movement.legs import velocity_of

WARNING_SECONDS = 1.5
NEAR_MISS = 0.3

OVERSHOOT = 1.5  # a projectile's default range, as a multiple of its ability's range


@compiled
def projectile_ability(zone: AiZone, projectile: int) -> int:
    """Return the catalog index of the projectile's ability, or NONE if the world no longer
    has it."""
    return find_by_name(zone.catalog.abilities, zone.projectile_states[0, projectile].ability)


@kernel
def can_hit(zone: AiZone, projectile: int, row: int) -> bool:
    """Return whether the projectile can hit that body.

    A helpful projectile hits only the shooter's allies. Any other passes through them.
    """
    flight = zone.projectile_states[0, projectile]
    shooter = row_even_if_dead(zone, flight.shooter)
    if not is_creature(zone, row) or row == shooter or zone.entities[row].evading:
        return False
    if shooter == NONE:
        is_ally = is_on_side(zone, row, flight.side, zone.relations[projectile].owner)
    else:
        is_ally = are_allies(zone, shooter, row) and zone.entities[row].handle != flight.victim
        is_ally |= zone.entities[row].handle == flight.victim and flight.helps
    return is_ally == flight.helps


@kernel
def is_on_course_for(zone: AiZone, projectile: int, row: int) -> bool:
    """Return whether a harmful projectile will soon hit the body, or nearly hit it.

    Both are assumed to keep their velocities, and walls are ignored.
    """
    flight, a, b = zone.projectile_states[0, projectile], zone.bodies[projectile], zone.bodies[row]
    speed, (vx, vy) = zone.entities[projectile].speed, velocity_of(zone, row)
    room = kind_of(zone, projectile).radius + kind_of(zone, row).radius + NEAR_MISS
    seconds = time_to_touch(
        a.x - b.x, a.y - b.y, flight.dx * speed - vx, flight.dy * speed - vy, room
    )
    return seconds <= min(WARNING_SECONDS, flight.left / speed) and not flight.helps


@compiled
def time_to_intercept(x: float, y: float, vx: float, vy: float, speed: float) -> float:
    """Return the earliest time at which a projectile from the origin can meet a moving point.

    The point is at x, y with velocity vx, vy. The result is infinite if they cannot meet. This form
    of the quadratic's root also works when the two speeds are equal.
    """
    apart, receding = x * x + y * y, x * vx + y * vy
    square = receding * receding - (vx * vx + vy * vy - speed * speed) * apart
    if apart == 0:
        return 0.0
    if square < 0 or math.sqrt(square) <= receding:
        return math.inf
    return apart / (math.sqrt(square) - receding)


@compiled
def projectile_range(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> float:
    own = zone.catalog.kind_extras[ability.projectile].range
    reach = ability.range + kind_of(zone, row).radius + kind_of(zone, victim).radius
    return max(own, reach) if own else OVERSHOOT * reach


@kernel
def intercept_seconds(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> float:
    """Return the seconds of flight to the exact intercept, or infinity if it is out of range."""
    body = zone.bodies[row]
    victim_body = zone.bodies[victim]
    speed = zone.catalog.kinds[ability.projectile].speed
    vx, vy = velocity_of(zone, victim)
    seconds = time_to_intercept(victim_body.x - body.x, victim_body.y - body.y, vx, vy, speed)
    return seconds if seconds * speed <= projectile_range(zone, row, ability, victim) else math.inf
