"""Steering behaviours, which move a body with inertia, among other bodies and around walls."""

import math

from ai.actions.movement.basic_moves import can_move
from ai.core.scratch import Force
from ai.core.subjects import subject_position, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, nearest_nav_point
from ai.movement.path_following import can_walk_straight, current_nav_point, move_towards
from ai.navigation.mesh.point_queries import ANY_ISLAND, NavPoint
from ai.steering.forces import steer_by_forces
from ai.steering.locomotion import begin_steering, schedule_steering, steer_period, steering_pace
from world.agents.task_queue import spend_time
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.core.vectors import length, normalized
from world.entities.handles import extras_of, kind_of
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, velocity_of
from world.state.records.brains import Task

TETHER = 5.0  # the distance beyond `within` at which the pull back is strongest
PREDICTION_SECONDS = 2.0
STUCK_SECONDS = 1.5
LOST_SECONDS = 3.0
STUCK_SPEED_SHARE = 0.3


@compiled
def can_be_steered(zone: AiZone, row: int, task: Task) -> Outcome:
    return can_move(zone, row, task) if len(zone.steering_states) else Outcome.NOT_ALLOWED


@action(
    WordFlag.NEEDS_BODY,
    can_be_steered,
    near=(ValueType.PLACE, "home"),
    within=(ValueType.AMOUNT, "20"),
    seconds=(ValueType.AMOUNT, "0"),
)
def flock(zone: AiZone, row: int, task: Task) -> int:
    """Move with nearby allies at full speed (boids), turning back when further than `within` from
    `near`.

    If `near` is `nobody`, the flock roams freely. If `seconds` is above 0, the action ends after
    that time; otherwise it never ends.
    """
    if not zone.entities[row].speed:
        return Outcome.IMMOBILE.value
    if task.x and spend_time(zone, row, task, task.x * zone.catalog.settings.tick_rate):
        return Outcome.DONE.value
    until = zone.act_at[row] if task.x else math.inf
    start, (x, y) = current_nav_point(zone, row), subject_position(zone, row, task.subject)
    pull_x, pull_y = 0.0, 0.0
    if math.isfinite(x) and _is_lost(zone, row, task, start, x, y):
        move_towards(zone, row, x, y)
        schedule_steering(zone, row)
        return Outcome.RUNNING.value
    if math.isfinite(x):
        pull = 1.5 * min(max(length(x - start.x, y - start.y) - task.amount, 0.0) / TETHER, 1.0)
        dx, dy = normalized(x - start.x, y - start.y)
        pull_x, pull_y = dx * pull, dy * pull
    outcome = _steer(zone, row, start, pull_x, pull_y, math.inf, NONE, True)
    zone.act_at[row] = min(zone.act_at[row], until)
    return outcome


@compiled
def _is_lost(zone: AiZone, row: int, task: Task, start: NavPoint, x: float, y: float) -> bool:
    """Return whether the mob has been too far from (x, y) for a while, with a wall in the way.

    `task.y` holds the tick at which it was last near.
    """
    if not task.started or length(x - start.x, y - start.y) <= task.amount:
        task.y = zone.clock.tick
    if zone.clock.tick - task.y <= LOST_SECONDS * zone.catalog.settings.tick_rate:
        return False
    goal, route = nearest_nav_point(zone, row, x, y, ANY_ISLAND), zone.routes[row]
    # There is no way back, so the mob keeps flocking.
    if route.stage == RouteStage.ARRIVED and not route.wanted:
        task.y = zone.clock.tick
        return False
    return not can_walk_straight(zone, row, start, goal.x, goal.y)


@action(
    WordFlag.NEEDS_BODY, can_be_steered, place=ValueType.PLACE, within=(ValueType.AMOUNT, "0.5")
)
def seek(zone: AiZone, row: int, task: Task) -> int:
    """Steer at full speed towards a place or an entity, until at most `within` away.

    While a wall is in the way, the mob follows a route instead.
    """
    return _steer_towards(zone, row, task, False, False)


@action(
    WordFlag.NEEDS_BODY, can_be_steered, place=ValueType.PLACE, within=(ValueType.AMOUNT, "0.3")
)
def arrive(zone: AiZone, row: int, task: Task) -> int:
    """Like `seek`, but slow to a stop at the place, or as close to it as others leave room for."""
    return _steer_towards(zone, row, task, True, False)


@action(
    WordFlag.NEEDS_BODY,
    can_be_steered,
    entity=(ValueType.ENTITY, "target"),
    within=(ValueType.AMOUNT, "0.5"),
)
def pursue(zone: AiZone, row: int, task: Task) -> int:
    """Like `seek`, but steer towards where the entity is going to be."""
    return _steer_towards(zone, row, task, False, True)


@action(
    WordFlag.NEEDS_BODY,
    can_be_steered,
    danger=(ValueType.PLACE, "target"),
    distance=(ValueType.AMOUNT, "15"),
)
def evade(zone: AiZone, row: int, task: Task) -> int:
    """Steer away from where `danger` is going to be, until `distance` away from it."""
    start, (x, y) = current_nav_point(zone, row), subject_position(zone, row, task.subject)
    distance, other = length(x - start.x, y - start.y), subject_row(zone, row, task.subject)
    if distance >= task.amount:
        return Outcome.DONE.value if task.started or math.isfinite(x) else Outcome.NO_TARGET.value
    if not zone.entities[row].speed:
        return Outcome.IMMOBILE.value
    if task.started and _is_cornered(zone, row, task, start.x - x, start.y - y):
        return Outcome.CORNERED.value
    # Predict the danger's position, but not so far ahead that it would pass this mob.
    if other != NONE:
        vx, vy = velocity_of(zone, other)
        seconds = min(
            distance / (zone.entities[row].speed + 2 * length(vx, vy)), PREDICTION_SECONDS
        )
        x, y = x + vx * seconds, y + vy * seconds
    dx, dy = normalized(start.x - x, start.y - y)
    return _steer(zone, row, start, dx if dx or dy else 1.0, dy, math.inf, NONE, False)


@compiled
def _is_cornered(zone: AiZone, row: int, task: Task, away_x: float, away_y: float) -> bool:
    """Return whether the mob has made too little progress in that direction for too long.

    `task.x` accumulates the distance by which it has recently fallen short of a minimum speed.
    """
    vx, vy = velocity_of(zone, row)
    dx, dy = normalized(away_x, away_y)
    speed = zone.entities[row].speed
    ticks = min(zone.clock.tick - zone.steering_states[0, row].steered_at, steer_period(zone))
    min_speed = (
        STUCK_SPEED_SHARE * speed * min(zone.entities[row].pace / steering_pace(zone, row), 1.0)
    )
    task.x = max(
        task.x + (min_speed - vx * dx - vy * dy) * ticks / zone.catalog.settings.tick_rate, 0.0
    )
    return task.x > min_speed * STUCK_SECONDS


@kernel
def _steer_towards(zone: AiZone, row: int, task: Task, slows: bool, leads: bool) -> int:
    start, (x, y) = current_nav_point(zone, row), subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET.value
    speed = zone.entities[row].speed
    if not speed:
        return Outcome.IMMOBILE.value
    if not task.started:
        task.y = 0  # time spent interrupted does not count as time blocked
    other = subject_row(zone, row, task.subject)
    route = zone.routes[row]
    within = task.amount + (
        0.0 if other == NONE else kind_of(zone, row).radius + kind_of(zone, other).radius
    )
    goal = nearest_nav_point(zone, row, x, y, ANY_ISLAND)
    distance = length(goal.x - start.x, goal.y - start.y)
    if not can_walk_straight(zone, row, start, goal.x, goal.y):
        if route.stage == RouteStage.ARRIVED and not route.wanted and route.shortfall > within + 1:
            return Outcome.UNREACHABLE.value
        move_towards(zone, row, goal.x, goal.y)
        schedule_steering(zone, row)
        return Outcome.RUNNING.value
    stopping = max(speed / extras_of(zone, row).agility, 1.0) * 1.5
    if distance <= max(within, 0.1) or (
        slows and task.started and _is_blocked(zone, row, task, distance, stopping)
    ):
        return Outcome.DONE.value
    reach = distance
    if leads and other != NONE:
        (vx, vy), seconds = velocity_of(zone, other), min(distance / speed, PREDICTION_SECONDS)
        if can_walk_straight(zone, row, start, goal.x + vx * seconds, goal.y + vy * seconds):
            goal = NavPoint(goal.triangle, goal.x + vx * seconds, goal.y + vy * seconds)
            reach = max(length(goal.x - start.x, goal.y - start.y), 0.5)
    dx, dy = normalized(goal.x - start.x, goal.y - start.y)
    share = min(distance / stopping, 1.0) if slows else 1.0
    outcome = _steer(zone, row, start, dx * share, dy * share, reach, other, False)
    if distance < within + speed * steer_period(zone) / zone.catalog.settings.tick_rate:
        zone.act_at[row] = 0.0
    return outcome


@compiled
def _is_blocked(zone: AiZone, row: int, task: Task, distance: float, stopping: float) -> bool:
    """Return whether the mob has come no closer for a while.

    `task.x` holds its smallest distance so far, and `task.y` the tick at which it got there.
    """
    if not task.y or distance < task.x - 0.1 or distance > task.x + stopping:
        task.x, task.y = distance, zone.clock.tick
    return zone.clock.tick - task.y > STUCK_SECONDS * zone.catalog.settings.tick_rate


@kernel
def _steer(
    zone: AiZone,
    row: int,
    start: NavPoint,
    x: float,
    y: float,
    reach: float,
    steer_target: int,
    flocks: bool,
) -> int:
    """Steer for one step with (x, y) as the desired direction.

    The mob keeps no distance from `steer_target`.
    """
    desired = zone.scratch.forces[Force.WISH.value]
    desired.x, desired.y = x, y
    zone.scratch.context.steer_target = steer_target
    steer_by_forces(zone, row, start, begin_steering(zone, row), reach, flocks)
    schedule_steering(zone, row)
    return Outcome.RUNNING.value
