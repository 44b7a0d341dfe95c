"""Launching projectiles, and moving each one by a tick.

The whole of a tick's path is tested against walls and against each body's own movement, so no
projectile is too fast, and nothing is too thin, to collide. A leg runs to the wall or to the end of
the range, so a straight flight costs clients one record.
"""

import math

from ai.combat.aiming import aim_point
from ai.combat.damage import (
    apply_projectile_hit,
    apply_projectile_splash,
    roll_for_anyone,
    roll_hit,
)
from ai.combat.ground_areas import has_room_for_area, lay_area
from ai.core.zone import AiZone
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, locate
from ai.navigation.mesh.raycast import raycast
from ai.navigation.mesh.wall_slide import SKIN_WIDTH
from ai.perception.aggro import scan_period
from ai.queries.ballistics import (
    WARNING_SECONDS,
    can_hit,
    is_on_course_for,
    projectile_ability,
    projectile_range,
)
from ai.queries.line_of_sight import can_see, has_line_of_sight
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.roles import Role
from world.core.vectors import length, normalized, rotated, time_to_touch, turned_towards
from world.entities.handles import NOBODY, extras_of, kind_of, row_of
from world.entities.random_rolls import roll
from world.entities.role_lists import PROJECTILES
from world.events.event_queue import listens_for, raise_event
from world.events.event_types import ANY, INCOMING, TOUCHED
from world.gameplay.factions import side_of_kind
from world.gameplay.kill_credit import owner_id
from world.gameplay.lifecycle import create_entity, die
from world.jit import compiled, kernel
from world.movement.areas import Placement
from world.movement.facing import heading_of, set_heading
from world.movement.history import position_seen, rewind_reach
from world.movement.legs import position_at, set_position, start_leg
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results

TICK_EPSILON = 1e-6  # of a tick
HOMING_TOLERANCE = 0.9995  # a homing projectile keeps its leg while its aim's cosine is above this


@compiled
def has_room_for_projectile(zone: AiZone) -> bool:
    return zone.list_lengths[PROJECTILES] < zone.catalog.settings.max_projectiles


@kernel
def launch_projectile(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> bool:
    """Fire a projectile at the victim, or at where it stood if it is gone.

    Damage and healing are computed now, since the shooter may be dead by the time of the hit.
    Returns False if a formula fails.
    """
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

    hit = roll_hit(zone, row, ability, it) if it else roll_for_anyone(zone, row, ability)
    if math.isnan(hit.damage):
        return False

    projectile = create_entity(zone, ability.projectile, NONE)
    set_position(zone, projectile, body.x, body.y)
    zone.entities[projectile].home_x, zone.entities[projectile].home_y = body.x, body.y
    zone.relations[projectile].owner = owner_id(zone, zone.entities[row].handle)
    flight = zone.projectile_states[0, projectile]
    zone.brain_states[projectile].target = flight.victim = it
    flight.shooter, flight.side = zone.entities[row].handle, side_of_kind(kind)
    flight.ability, flight.helps = ability.name, ability.helpful
    flight.damage, flight.heals, flight.result = hit
    flight.dx, flight.dy, flight.launched_at = dx, dy, zone.clock.tick
    flight.rewind = fighter.cast_rewind
    flight.left = projectile_range(zone, row, ability, row if victim == NONE else victim)
    # It is thrown at a place, so it stops there.
    if ability.area and kind_of(zone, projectile).brain == NONE:
        flight.left = min(flight.left, length(x - body.x, y - body.y))
    flight.homed_at = flight.touched = flight.is_spent = False
    return True


@kernel
def update_projectiles(zone: AiZone) -> None:
    for index in range(zone.list_lengths[PROJECTILES]):
        row = zone.lists[PROJECTILES, index]
        if zone.entities[row].handle:
            _update_projectile(zone, row)


@kernel
def detonate(zone: AiZone, row: int, touched: int) -> None:
    """Apply the ability to its area, or else to the touched body, and remove the projectile."""
    index = projectile_ability(zone, row)
    if index != NONE and zone.catalog.abilities[index].duration_ticks and has_room_for_area(zone):
        _lay_area(zone, row, zone.catalog.abilities[index])
    elif index != NONE and zone.catalog.abilities[index].area:
        apply_projectile_splash(zone, row, zone.catalog.abilities[index])
    elif index != NONE and touched != NONE:
        apply_projectile_hit(zone, row, zone.catalog.abilities[index], touched)
    die(zone, row, NOBODY, False)


@compiled
def _lay_area(zone: AiZone, row: int, ability: AbilityDef) -> None:
    flight, body = zone.projectile_states[0, row], zone.bodies[row]
    area = lay_area(zone, ability, Placement(body.x, body.y, flight.dx, flight.dy))
    area.source, area.owner, area.side = flight.shooter, zone.relations[row].owner, flight.side
    area.damage, area.heals = flight.damage, flight.heals


@kernel
def _update_projectile(zone: AiZone, row: int) -> None:
    flight, body = zone.projectile_states[0, row], zone.bodies[row]
    start, tick = locate(zone.sight_mesh, body.x, body.y), zone.clock.tick
    # It is off the mesh if a door has closed on it.
    if flight.is_spent or start.triangle == OFF_MESH:
        die(zone, row, NOBODY, False)
        return
    # The flight gets the whole tick, however much of it the projectile's tasks have used.
    zone.task_queues[row].now = tick - 1.0
    has_turned = flight.homed_at == tick and _home_in(zone, row)
    stride = zone.entities[row].speed / zone.catalog.settings.tick_rate
    run = min(stride, flight.left)
    free = run * raycast(zone.sight_mesh, start, flight.dx * run, flight.dy * run)
    other, share = _find_first_hit(zone, row, stride, free / stride)
    if other != NONE or free < stride:
        run = share * stride if other != NONE else max(free - SKIN_WIDTH * (free < run), 0.0)
        flight.left -= run
        set_position(zone, row, body.x + flight.dx * run, body.y + flight.dy * run)
        _handle_impact(zone, row, other)
        return
    if has_turned or body.end < tick:
        _begin_leg(zone, row, start)
    if (tick - flight.launched_at) % scan_period(zone) == 0:
        _warn_targets(zone, row)
    flight.left -= stride


@compiled
def _home_in(zone: AiZone, row: int) -> bool:
    flight, body, extras = zone.projectile_states[0, row], zone.bodies[row], extras_of(zone, row)
    homing_target = row_of(zone, flight.homing_target)
    if homing_target == NONE:
        return False
    x, y = normalized(zone.bodies[homing_target].x - body.x, zone.bodies[homing_target].y - body.y)
    if not (x or y) or x * flight.dx + y * flight.dy > HOMING_TOLERANCE:
        return False
    flight.dx, flight.dy = turned_towards(
        flight.dx, flight.dy, x, y, extras.turn_cos, extras.turn_sin
    )
    return True


@compiled
def _begin_leg(zone: AiZone, row: int, start: NavPoint) -> None:
    flight, body = zone.projectile_states[0, row], zone.bodies[row]
    dx, dy = flight.dx * flight.left, flight.dy * flight.left
    share = raycast(zone.sight_mesh, start, dx, dy)
    set_position(zone, row, body.x, body.y)
    start_leg(zone, row, body.x + dx * share, body.y + dy * share)
    set_heading(zone, row, flight.dx, flight.dy)


@compiled
def _find_first_hit(zone: AiZone, row: int, stride: float, latest: float) -> tuple[int, float]:
    """Return the first body hit, or NONE, and the fraction of the tick at which it is hit.

    Hits later than `latest` are ignored. The projectile's brain gets a `touched` event here for any
    other bodies that are hit at the same moment.
    """
    flight, body, grid, first_hit = (
        zone.projectile_states[0, row],
        zone.bodies[row],
        zone.grid,
        NONE,
    )
    half = stride * latest / 2
    reach = half + kind_of(zone, row).radius + zone.catalog.settings.max_step_distance
    reach += rewind_reach(zone, flight.rewind)
    first = query_radius(
        zone, body.x + flight.dx * half, body.y + flight.dy * half, reach, ANY_MARK
    )
    for index in range(first, grid.result_count.count):
        share = _time_of_impact(zone, row, grid.gathered[index], stride)
        if share <= latest:
            first_hit, latest = grid.gathered[index], share
    for index in range(first, grid.result_count.count * (first_hit != NONE)):
        other = grid.gathered[index]
        if (
            other != first_hit
            and _time_of_impact(zone, row, other, stride) <= latest + TICK_EPSILON
        ):
            raise_event(zone, row, TOUCHED, ANY, zone.entities[other].handle, 0.0)
    release_results(zone, first)
    return first_hit, latest


@kernel
def _time_of_impact(zone: AiZone, row: int, other: int, stride: float) -> float:
    """Return the fraction of this tick at which the projectile hits `other`, or infinity.

    A projectile that has pierced a body passes through every body that it already overlaps.
    """
    flight, body = zone.projectile_states[0, row], zone.bodies[row]
    dx, dy = flight.dx * stride, flight.dy * stride
    from_x, from_y = position_seen(zone, other, flight.rewind)
    to_x, to_y = position_at(zone.bodies[other], float(zone.clock.tick))
    if flight.rewind:
        to_x, to_y = position_seen(zone, other, flight.rewind - 1)
    room = kind_of(zone, row).radius + kind_of(zone, other).radius
    share = time_to_touch(
        body.x - from_x, body.y - from_y, dx - to_x + from_x, dy - to_y + from_y, room
    )
    is_passing = flight.touched == zone.entities[other].handle or (
        flight.touched and share < TICK_EPSILON
    )
    if share > 1 or is_passing or not can_hit(zone, row, other):
        return math.inf
    x, y = from_x + (to_x - from_x) * share, from_y + (to_y - from_y) * share
    return (
        share
        if has_line_of_sight(zone, body.x + dx * share, body.y + dy * share, x, y)
        else math.inf
    )


@compiled
def _handle_impact(zone: AiZone, row: int, other: int) -> None:
    """Handle a hit on a body or, if `other` is NONE, on a wall or the end of the range.

    If the projectile's brain listens for `touched`, the brain decides. Otherwise it detonates.
    """
    flight = zone.projectile_states[0, row]
    if listens_for(zone, row, TOUCHED):
        flight.touched = NOBODY if other == NONE else zone.entities[other].handle
        flight.is_spent = other == NONE
        raise_event(zone, row, TOUCHED, ANY, flight.touched, 0.0)
    else:
        detonate(zone, row, other)


@compiled
def _warn_targets(zone: AiZone, row: int) -> None:
    """Raise `incoming` in the mobs that see this projectile coming. A mob tracks one at a time."""
    flight, body, grid = zone.projectile_states[0, row], zone.bodies[row], zone.grid
    run = min(
        zone.entities[row].speed * WARNING_SECONDS, length(body.to_x - body.x, body.to_y - body.y)
    )
    x, y = body.x + flight.dx * run / 2, body.y + flight.dy * run / 2
    first = query_radius(
        zone, x, y, run / 2 + 2 * zone.catalog.settings.max_step_distance + math.sqrt(run), ANY_MARK
    )
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        if zone.entities[other].role != Role.MOB or not is_on_course_for(zone, row, other):
            continue
        known = row_of(zone, zone.senses[0, other].warned_of)
        is_new = known != row and (known == NONE or not is_on_course_for(zone, known, other))
        if is_new and can_hit(zone, row, other) and can_see(zone, other, row):
            zone.senses[0, other].warned_of = zone.entities[row].handle
            raise_event(zone, other, INCOMING, ANY, zone.entities[row].handle, 0.0)
    release_results(zone, first)
