"""Letting a projectile go."""

import math

from ai.landing import compute_amounts
from ai.shots.aiming import aim_point, projectile_range
from ai.zone import AiZone
from world.catalog import NONE, AbilityDef
from world.chance import roll
from world.compiled import compiled, kernel
from world.entities import NOBODY, kind_of
from world.facing import heading_of
from world.legs import set_position
from world.lists import PROJECTILES
from world.lives import create_entity
from world.owners import owner_id
from world.vectors import length, normalized, rotated


@compiled
def has_room_for_projectile(zone: AiZone) -> bool:
    return zone.list_lengths[PROJECTILES] < zone.catalog.settings.max_projectiles


@kernel
def launch_projectile(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> bool:
    """With no victim left, it goes to where that stood. What it will do is worked out now, since
    the shooter may be dead by then. Returns False if a formula fails."""
    if not has_room_for_projectile(zone):
        return True
    body, fighter, kind = zone.bodies[row], zone.fighters[row], kind_of(zone, row)
    x, y, it = fighter.cast_x, fighter.cast_y, NOBODY
    if victim != NONE:
        (x, y), it = aim_point(zone, row, ability, victim), zone.entities[victim].handle
    dx, dy = normalized(x - body.x, y - body.y)
    dx, dy = (dx, dy) if dx or dy else heading_of(zone, row)
    if ability.spread:
        angle = ability.spread * (2 * roll(zone, row) - 1)
        dx, dy = rotated(dx, dy, math.cos(angle), math.sin(angle))

    noted = zone.scratch.problem_count.count
    damage, heals = compute_amounts(zone, row, ability, it)
    if math.isnan(damage):
        if it != NOBODY:
            return False
        damage, heals, zone.scratch.problem_count.count = 0.0, 0.0, noted  # see `land_shot`

    projectile = create_entity(zone, ability.projectile, NONE)
    set_position(zone, projectile, body.x, body.y)
    zone.entities[projectile].home_x, zone.entities[projectile].home_y = body.x, body.y
    zone.relations[projectile].owner = owner_id(zone, zone.entities[row].handle)
    flight = zone.projectile_states[0, projectile]
    zone.brain_states[projectile].target = flight.victim = it
    flight.shooter, flight.side = zone.entities[row].handle, kind.faction & ~kind.enemies
    flight.ability, flight.helps = ability.name, ability.helpful
    flight.damage, flight.heals = damage, heals
    flight.dx, flight.dy, flight.launched_at = dx, dy, zone.clock.tick
    flight.left = projectile_range(zone, row, ability, row if victim == NONE else victim)
    if ability.area and kind_of(zone, projectile).brain == NONE:  # it is thrown at a place
        flight.left = min(flight.left, length(x - body.x, y - body.y))
    flight.homed_at = flight.touched = flight.is_spent = False
    return True
