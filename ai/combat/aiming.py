"""Target leading for projectiles. The shooter assumes that its victim keeps moving as it is now."""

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
    """Return the point to shoot at. An exact aim with no intercept uses the victim's position."""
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
    motion = zone.target_motions[0, row]
    is_turning = motion.of == zone.entities[victim].handle and zone.clock.tick < motion.until
    if ability.acceleration and is_turning:
        vx, vy = vx + motion.ax * seconds / 2, vy + motion.ay * seconds / 2
    return victim_body.x + vx * seconds, victim_body.y + vy * seconds


@kernel
def track_acceleration(zone: AiZone, row: int, victim: int) -> None:
    """Update the shooter's estimate of its victim's acceleration.

    A body's velocity changes only between legs. So the estimate is the last change in velocity,
    divided by the time since the change before it. It expires once the victim has gone straight for
    twice that time.
    """
    motion, (vx, vy) = zone.target_motions[0, row], velocity_of(zone, victim)
    ticks, is_known = zone.clock.tick - motion.at, motion.of == zone.entities[victim].handle
    if length(vx - motion.vx, vy - motion.vy) > 1e-3 or not is_known:
        seconds = max(ticks / zone.catalog.settings.tick_rate, QUICKEST_TURN)
        motion.ax, motion.ay = (vx - motion.vx) / seconds, (vy - motion.vy) / seconds
        motion.until = zone.clock.tick + 2 * ticks if is_known else 0
        motion.of, motion.at = zone.entities[victim].handle, zone.clock.tick
        motion.vx, motion.vy = vx, vy
