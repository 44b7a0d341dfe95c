"""Where to shoot. The shooter takes it that its victim goes on as it is going."""

import math

from ai.core.zone import AiZone
from ai.queries.ballistics import intercept_seconds
from world.catalog.defs.abilities import AbilityDef, AimMode
from world.core.vectors import length
from world.jit import kernel
from world.movement.legs import velocity_of

QUICKEST_TURN = 0.15  # seconds


@kernel
def aim_point(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> tuple[float, float]:
    """With no exact intercept, it is the victim's own place."""
    body, victim_body, seconds = zone.bodies[row], zone.bodies[victim], 0.0
    if ability.aim == AimMode.EXACT:
        seconds = intercept_seconds(zone, row, ability, victim)
        seconds = seconds if seconds < math.inf else 0.0
    elif ability.aim == AimMode.ESTIMATE:
        seconds = (
            length(victim_body.x - body.x, victim_body.y - body.y)
            / zone.catalog.kinds[ability.projectile].speed
        )
    vx, vy = velocity_of(zone, victim)
    sighting = zone.target_motions[0, row]
    is_turning = sighting.of == zone.entities[victim].handle and zone.clock.tick < sighting.until
    if ability.acceleration and is_turning:
        vx, vy = vx + sighting.ax * seconds / 2, vy + sighting.ay * seconds / 2
    return victim_body.x + vx * seconds, victim_body.y + vy * seconds


@kernel
def track_acceleration(zone: AiZone, row: int, victim: int) -> None:
    """A body turns only from leg to leg. So its acceleration is the last change in its velocity
    over the time since the one before, until it has gone straight for twice that long."""
    sighting, (vx, vy) = zone.target_motions[0, row], velocity_of(zone, victim)
    ticks, is_known = zone.clock.tick - sighting.at, sighting.of == zone.entities[victim].handle
    if length(vx - sighting.vx, vy - sighting.vy) > 1e-3 or not is_known:
        seconds = max(ticks / zone.catalog.settings.tick_rate, QUICKEST_TURN)
        sighting.ax, sighting.ay = (vx - sighting.vx) / seconds, (vy - sighting.vy) / seconds
        sighting.until = zone.clock.tick + 2 * ticks if is_known else 0
        sighting.of, sighting.at = zone.entities[victim].handle, zone.clock.tick
        sighting.vx, sighting.vy = vx, vy
