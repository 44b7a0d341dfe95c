"""The trails that bodies leave.

A scent trail fades. A mob's footsteps, which are the corners of its path from home, do not. A
squad's own trail is the path that its formation follows.
"""

from ai.core.zone import AiZone
from ai.navigation.search.area_costs import terrain_ahead
from ai.queries.scent import get_crumb
from world.core.roles import Role
from world.core.vectors import cross, length, normalized
from world.entities.handles import extras_of
from world.jit import compiled, kernel

CRUMB_GAP = 1.0  # the least distance between crumbs on a straight trail
STRAIGHT_TRAIL_SHARE = 0.7  # the share of the ring buffer that a straight trail fills
SHARP_TURN = 0.4  # the sine of the angle
HOME_RADIUS = 0.5


@kernel
def update_trails(zone: AiZone) -> None:
    """Extend every trail. Call this once positions are those at the end of the step."""
    for row in range(zone.clock.rows_used):
        entity = zone.entities[row]
        if not entity.handle:
            continue
        if len(zone.crumbs) and (extras_of(zone, row).scent_ticks or entity.role == Role.SQUAD):
            _leave_scent(zone, row)
        if len(zone.footsteps) and entity.role == Role.MOB:
            _record_footsteps(zone, row)


@compiled
def _leave_scent(zone: AiZone, row: int) -> None:
    trail, body, entity = zone.trail_states[0, row], zone.bodies[row], zone.entities[row]
    rate, is_squad = zone.catalog.settings.tick_rate, entity.role == Role.SQUAD
    has_jumped = (
        length(body.x - trail.x, body.y - trail.y) > 0.5 + 2 * entity.speed * entity.pace / rate
    )
    is_lost = not is_squad and not _holds_scent(zone, row)
    if trail.crumb_count and not trail.broken and (has_jumped or is_lost):
        _drop_crumb(zone, row, trail.x, trail.y)
    trail.broken |= has_jumped or is_lost or not trail.crumb_count
    trail.x, trail.y = body.x, body.y
    if is_lost:
        return
    last = get_crumb(zone, row, trail.crumb_count - 1)
    trail_length = entity.speed * extras_of(zone, row).scent_ticks / rate
    gap = max(
        CRUMB_GAP * (2 if is_squad else 1), trail_length / (STRAIGHT_TRAIL_SHARE * len(zone.crumbs))
    )
    if trail.broken or length(body.x - last.x, body.y - last.y) >= gap:
        has_turned = not trail.broken and _has_turned(
            zone, row, last.x, last.y, gap / 4, SHARP_TURN
        )
        _drop_crumb(
            zone, row, body.from_x if has_turned else body.x, body.from_y if has_turned else body.y
        )
    elif _has_turned(zone, row, last.x, last.y, gap / 4, SHARP_TURN):
        _drop_crumb(zone, row, body.from_x, body.from_y)
    elif body.end < zone.clock.tick:  # standing still keeps the last crumb fresh
        last.tick = zone.clock.tick


@compiled
def _holds_scent(zone: AiZone, row: int) -> bool:
    if not len(zone.catalog.terrains):
        return True
    label, _ = terrain_ahead(
        zone.area_costs.terrain, zone.bodies[row].x, zone.bodies[row].y, 1e-6, 0.0
    )
    return zone.catalog.terrain_costs[label, zone.entities[row].kind].holds_scent


@compiled
def _drop_crumb(zone: AiZone, row: int, x: float, y: float) -> None:
    trail = zone.trail_states[0, row]
    crumb = get_crumb(zone, row, trail.crumb_count)
    crumb.x, crumb.y, crumb.tick, crumb.linked = x, y, zone.clock.tick, not trail.broken
    trail.crumb_count, trail.broken = trail.crumb_count + 1, False


@compiled
def _has_turned(zone: AiZone, row: int, x: float, y: float, gap: float, sine: float) -> bool:
    """Return whether the body has just turned a corner at least `gap` from (x, y).

    That is, it began a leg in this step, and the leg does not lead straight away from the point.
    """
    body = zone.bodies[row]
    if body.start < zone.clock.tick - 1 or length(body.from_x - x, body.from_y - y) < gap:
        return False
    came_x, came_y = normalized(body.from_x - x, body.from_y - y)
    goes_x, goes_y = normalized(body.to_x - body.from_x, body.to_y - body.from_y)
    return (
        abs(cross(came_x, came_y, goes_x, goes_y)) > sine or came_x * goes_x + came_y * goes_y < 0
    )


@compiled
def _record_footsteps(zone: AiZone, row: int) -> None:
    """Record a corner of the mob's path from home.

    When the list is full, every second entry is dropped, so that the start is never lost.
    """
    trail, body, entity = zone.trail_states[0, row], zone.bodies[row], zone.entities[row]
    x, y = entity.home_x, entity.home_y
    if length(body.x - x, body.y - y) < HOME_RADIUS:
        trail.step_count = trail.thinnings = 0
        return
    if trail.step_count:
        x = zone.footsteps[trail.step_count - 1, row].x
        y = zone.footsteps[trail.step_count - 1, row].y
    if trail.retraced_at == zone.clock.tick or not _has_turned(
        zone, row, x, y, 1.0 + trail.thinnings, 0.1
    ):
        return
    if trail.step_count == len(zone.footsteps):
        trail.step_count, trail.thinnings = trail.step_count // 2, trail.thinnings + 1
        for slot in range(trail.step_count):
            zone.footsteps[slot, row] = zone.footsteps[2 * slot + 1, row]
    step = zone.footsteps[trail.step_count, row]
    step.x, step.y, trail.step_count = body.from_x, body.from_y, trail.step_count + 1
