"""Actions that follow a trail: another entity's scent, or the mob's own footsteps."""

import math

from ai.actions.movement.basic_moves import can_move
from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, nearest_nav_point
from ai.movement.path_following import (
    can_walk_straight,
    current_nav_point,
    follow_route,
    set_destination,
)
from ai.navigation.mesh.point_queries import ANY_ISLAND, NavPoint
from ai.queries.reach import can_reach_from
from ai.queries.scent import find_freshest_crumb, get_crumb, oldest_crumb, scent_strength
from ai.steering.locomotion import apply_velocity, begin_steering, schedule_steering
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.core.vectors import length, normalized
from world.entities.handles import extras_of, is_creature, kind_of
from world.gameplay.threat import set_last_seen, threat_slot
from world.jit import compiled
from world.movement.legs import entity_time
from world.state.records.brains import Task

GIVE_UP_SECONDS = 1.5  # allowed beyond the time that the walk to a trail point should take


@compiled
def can_track(zone: AiZone, row: int, task: Task) -> Outcome:
    if not is_creature(zone, subject_row(zone, row, task.subject)):
        return Outcome.NO_TARGET
    return (
        can_move(zone, row, task)
        if len(zone.crumbs) and len(zone.steering_states)
        else Outcome.NO_SCENT
    )


@action(
    WordFlag.NEEDS_BODY,
    can_track,
    entity=(ValueType.ENTITY, "target"),
    within=(ValueType.AMOUNT, "1"),
)
def track(zone: AiZone, row: int, task: Task) -> Outcome:
    """Follow an entity's scent trail, without pathfinding, until at most `within` away from it.

    The action fails with `no_scent` where the trail has faded, breaks off, or leads where the mob
    cannot go.
    """
    other, start = subject_row(zone, row, task.subject), current_nav_point(zone, row)
    if other == NONE or not zone.entities[row].speed:
        return Outcome.NO_TARGET if other == NONE else Outcome.IMMOBILE
    if can_reach_from(zone, row, start.x, start.y, other, task.amount):
        return Outcome.DONE
    # The task keeps the number of its next trail point in `x`, and the tick by which it should
    # arrive there in `y`.
    before = int(task.x) if task.started else NONE
    number = _next_point(zone, row, other, start, before)
    if number == NONE or (number == before and zone.clock.tick > task.y):
        return Outcome.NO_SCENT
    x, y = _trail_point(zone, other, number)
    steering = zone.steering_states[0, row]
    speed = zone.entities[row].speed
    distance = length(x - start.x, y - start.y)
    if number != before or number == zone.trail_states[0, other].crumb_count:
        seconds = distance / (speed * min(zone.entities[row].pace, 1.0)) + GIVE_UP_SECONDS
        deadline = zone.clock.tick + seconds * zone.catalog.settings.tick_rate
        task.x, task.y = number, deadline if number != before or not steering.stuck else task.y
    slot = threat_slot(zone, row, zone.entities[other].handle)
    if slot != NONE:
        set_last_seen(zone, row, slot, x, y)
    seconds, (dx, dy) = begin_steering(zone, row), normalized(x - start.x, y - start.y)
    steering.vx, steering.vy = dx * speed, dy * speed
    apply_velocity(zone, row, start, seconds, distance)
    schedule_steering(zone, row)
    return Outcome.RUNNING


@compiled
def _trail_point(zone: AiZone, other: int, number: int) -> tuple[float, float]:
    """Return a trail point's position. The point after the last crumb is the entity itself."""
    if number == zone.trail_states[0, other].crumb_count:
        return zone.bodies[other].x, zone.bodies[other].y
    return float(get_crumb(zone, other, number).x), float(get_crumb(zone, other, number).y)


@compiled
def _next_point(zone: AiZone, row: int, other: int, start: NavPoint, number: int) -> int:
    """Return the number of the trail point to head for, or NONE if the trail is lost.

    That is the freshest point within `smell` that the mob can walk straight to. If there is none,
    the mob keeps its current point until it gets there.
    """
    trail, smell = zone.trail_states[0, other], extras_of(zone, row).smell
    if number == NONE:
        number = find_freshest_crumb(zone, row, other)
    if number < oldest_crumb(zone, other) or (
        number < trail.crumb_count and not scent_strength(zone, other, number)
    ):
        return NONE
    for later in range(trail.crumb_count - trail.broken, number, -1):
        x, y = _trail_point(zone, other, later)
        if length(x - start.x, y - start.y) <= smell and can_walk_straight(zone, row, start, x, y):
            return later
    x, y = _trail_point(zone, other, number)
    nearest = nearest_nav_point(zone, row, x, y, ANY_ISLAND)
    is_off_mesh = length(nearest.x - x, nearest.y - y) > 1.5 * kind_of(zone, row).nav_radius + 0.1
    if (
        number >= trail.crumb_count
        or is_off_mesh
        or length(nearest.x - start.x, nearest.y - start.y) > 0.5
    ):
        return number
    continues = (
        get_crumb(zone, other, number + 1).linked
        if number + 1 < trail.crumb_count
        else not trail.broken
    )
    return number + 1 if continues else NONE


@compiled
def can_retrace(zone: AiZone, row: int, task: Task) -> Outcome:
    return can_move(zone, row, task) if len(zone.footsteps) else Outcome.NOT_ALLOWED


@action(WordFlag.NEEDS_BODY, can_retrace)
def retrace(zone: AiZone, row: int, task: Task) -> Outcome:
    """Walk back the way the mob came, to its home or to where it left its patrol.

    This does not reset the mob.
    """
    trail, entity, route = zone.trail_states[0, row], zone.entities[row], zone.routes[row]
    trail.retraced_at = zone.clock.tick
    if not task.started or follow_route(zone, row) == Outcome.DONE:
        if task.started and task.amount == math.inf:
            return Outcome.DONE if route.shortfall < 1 else Outcome.UNREACHABLE
        trail.step_count -= task.started and trail.step_count > 0
        if trail.step_count:
            step = zone.footsteps[trail.step_count - 1, row]
            set_destination(zone, row, step.x, step.y)
        else:
            set_destination(zone, row, entity.home_x, entity.home_y)
        task.amount = 0.0 if trail.step_count else math.inf  # infinity marks the last stretch
    # Run every tick, so that the walk back records no new footsteps.
    zone.act_at[row] = entity_time(zone, row)
    return Outcome.RUNNING
