"""Knockbacks, pulls and charges.

A forced move is one straight leg, which ends at the first wall or shut door. For as long as it
lasts, the body counts as stunned and has the speed `FORCED_SPEED`. So no task or command can cut it
short, and clients draw it like any other leg.
"""

import math

from ai.core.zone import AiZone, nav_data_of
from ai.movement.path_following import current_nav_point
from ai.navigation.mesh.raycast import raycast
from ai.navigation.mesh.wall_slide import SKIN_WIDTH
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NEVER, NONE
from world.core.ticks import MOMENT
from world.core.vectors import length, normalized
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import is_creature, kind_of, row_of
from world.gameplay.immunities import KNOCKBACK_TAG, resists
from world.gameplay.stats import SPEED, base_stat, refresh_stats
from world.jit import kernel
from world.movement.areas import Placement
from world.movement.legs import start_leg, stop_moving

CONTACT_GAP = 0.1  # where a pull or a charge stops, between the two bodies' edges


@kernel
def push_body(zone: AiZone, user: int, ability: AbilityDef, other: int, origin: Placement) -> None:
    """Apply an ability's knockback or pull to `other`. `user` is a handle, and may have died."""
    row, body = row_of(zone, user), zone.bodies[other]
    if other == row or not is_creature(zone, other) or base_stat(zone, other, SPEED) <= 0:
        return
    if resists(zone, other, KNOCKBACK_TAG, user, ability.name):
        return
    apart = length(body.x - origin.x, body.y - origin.y)
    dx, dy = normalized(body.x - origin.x, body.y - origin.y)
    if ability.push > 0:
        dx, dy = (dx, dy) if dx or dy else (origin.dx, origin.dy)
        _force_move(zone, other, dx, dy, ability.push)
        return
    if row != NONE and (ability.around_self or not ability.area):
        apart -= kind_of(zone, row).radius + kind_of(zone, other).radius + CONTACT_GAP
    _force_move(zone, other, -dx, -dy, min(-ability.push, apart))


@kernel
def charge(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> None:
    """Rush up to the victim. With none, rush to where the ability was aimed."""
    body, fighter = zone.bodies[row], zone.fighters[row]
    if ability.around_self:
        _force_move(zone, row, fighter.cast_dx, fighter.cast_dy, ability.area)
        return
    x, y, short = fighter.cast_x, fighter.cast_y, 0.0
    if victim != NONE and not ability.area:
        x, y = zone.bodies[victim].x, zone.bodies[victim].y
        short = kind_of(zone, row).radius + kind_of(zone, victim).radius + CONTACT_GAP
    dx, dy = normalized(x - body.x, y - body.y)
    _force_move(zone, row, dx, dy, length(x - body.x, y - body.y) - short)


@kernel
def _force_move(zone: AiZone, row: int, dx: float, dy: float, distance: float) -> None:
    """Send the body along a unit vector, for up to `distance`. This replaces any forced move."""
    if distance <= SKIN_WIDTH or not zone.entities[row].handle:
        return
    start, body = current_nav_point(zone, row), zone.bodies[row]
    share = raycast(nav_data_of(zone, row).mesh, start, dx * distance, dy * distance)
    run = distance * share - SKIN_WIDTH * (share < 1)
    if run <= SKIN_WIDTH:
        return
    zone.fighters[row].forced_until = NEVER
    refresh_stats(zone, row)
    stop_moving(zone, row)
    zone.entities[row].pace = 1.0
    start_leg(zone, row, start.x + dx * run, start.y + dy * run)
    # A step moves bodies from the tick before its own, so the next one is the first that is free.
    zone.fighters[row].forced_until = math.ceil(body.end - MOMENT) + 1
    mark_maybe_dirty(zone, row)
