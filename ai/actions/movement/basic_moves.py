"""The basic movement actions: walk, wander, approach, follow, flee, teleport and go home."""

import math

from ai.actions.checks import has_creature
from ai.core.subjects import subject_position, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, island_of, nav_data_of, nav_point_of
from ai.movement.chase import move_into_range
from ai.movement.path_following import follow_route, random_point_near, set_destination
from ai.movement.placement import restore_spawn_facing, teleport_near
from ai.navigation.mesh.raycast import raycast
from ai.queries.line_of_sight import has_line_to_point
from ai.queries.reach import can_reach_from, is_near_point, is_out_of_view
from ai.steering.attractors import attractor_force, attractor_score
from world.agents.task_queue import spend_time, suspend_task
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.core.vectors import clamp_length, length, normalized
from world.entities.handles import NOBODY, is_creature
from world.entities.random_rolls import roll, roll_in_disc
from world.events.event_queue import raise_event
from world.events.event_types import ANY, GOT_HOME
from world.gameplay.combat import add_health
from world.gameplay.lifecycle import reset_encounter
from world.jit import compiled
from world.movement.legs import RouteStage, entity_time, position_at
from world.state.records.brains import Task

# The directions to try: straight away from the danger first, then further and further to each side.
FLEE_TURNS = tuple(
    (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    for degrees in (0, 30, -30, 60, -60, 90, -90, 135, -135)
)
MIN_FLEE_DISTANCE = 0.25
# A follower walks this much closer than it must, so that it does not stop and start at every step.
FOLLOW_SLACK = 1.0
WANDER_CANDIDATES = 4  # points that a wanderer chooses among, in a zone with attractors

_BODY_OR_SQUAD = WordFlag.NEEDS_BODY | WordFlag.SQUADS_TOO


@compiled
def can_move(zone: AiZone, row: int, task: Task) -> Outcome:
    return Outcome.RUNNING if zone.entities[row].speed > 0 else Outcome.IMMOBILE


@action(_BODY_OR_SQUAD, can_move, x=ValueType.NUMBER, y=ValueType.NUMBER)
def move_to(zone: AiZone, row: int, task: Task) -> int:
    """Walk to the point (`x`, `y`), or to the nearest point that can be reached."""
    if not task.started:
        set_destination(zone, row, task.x, task.y)
    return follow_route(zone, row)


@action(_BODY_OR_SQUAD, can_move, radius=ValueType.AMOUNT, around=(ValueType.PLACE, "home"))
def wander(zone: AiZone, row: int, task: Task) -> int:
    """Walk to a random point within `radius` of a place."""
    if not task.started:
        mesh, (x, y) = nav_data_of(zone, row).mesh, subject_position(zone, row, task.subject)
        if math.isinf(x):
            return Outcome.NO_TARGET.value
        island = island_of(zone, row)
        best = -math.inf
        for _ in range(WANDER_CANDIDATES if len(zone.catalog.attractors) else 1):
            to_x, to_y = random_point_near(zone, row, mesh, island, x, y, task.amount)
            score = attractor_score(zone, row, to_x, to_y) if len(zone.catalog.attractors) else 0.0
            score += roll(zone, row) / 2 if len(zone.catalog.attractors) else 0.0
            if score > best:
                best = score
                set_destination(zone, row, to_x, to_y)
    return follow_route(zone, row)


@compiled
def can_approach(zone: AiZone, row: int, task: Task) -> Outcome:
    """Check that the mob can move, or is already near enough that it does not need to."""
    if zone.entities[row].speed > 0:
        return Outcome.RUNNING
    other, body = subject_row(zone, row, task.subject), zone.bodies[row]
    if other != NONE:
        is_near = can_reach_from(zone, row, body.x, body.y, other, task.amount)
    else:
        x, y = subject_position(zone, row, task.subject)
        is_near = task.amount > 0 and is_near_point(zone, row, x, y, task.amount)
    return Outcome.RUNNING if is_near else Outcome.IMMOBILE


@action(
    _BODY_OR_SQUAD,
    can_approach,
    place=ValueType.PLACE,
    within=(ValueType.AMOUNT, "0"),
    seconds=(ValueType.AMOUNT, "0"),
)
def approach(zone: AiZone, row: int, task: Task) -> int:
    """Walk to a place or after an entity, until at most `within` away with no wall between.

    If `seconds` is above 0, the action ends after that time at the latest. It fails with
    `unreachable` if the closest that the mob can get is behind a wall. `approach(home)` does not
    reset the mob.
    """
    seconds = task.x
    if seconds and spend_time(zone, row, task, seconds * zone.catalog.settings.tick_rate):
        return Outcome.DONE.value
    other, body = subject_row(zone, row, task.subject), zone.bodies[row]
    if other != NONE:
        return move_into_range(zone, row, other, task.amount)
    x, y = subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET.value
    if not task.started:
        set_destination(zone, row, x, y)
    if task.amount and is_near_point(zone, row, x, y, task.amount):
        return Outcome.DONE.value
    outcome, route = follow_route(zone, row), zone.routes[row]
    is_short = outcome == Outcome.DONE and route.shortfall > 1e-3
    if is_short and not has_line_to_point(zone, body.to_x, body.to_y, route.goal_x, route.goal_y):
        return Outcome.UNREACHABLE.value
    zone.act_at[row] = entity_time(zone, row) if task.amount or seconds else zone.act_at[row]
    return outcome


@compiled
def can_follow(zone: AiZone, row: int, task: Task) -> Outcome:
    other = subject_row(zone, row, task.subject)
    if not is_creature(zone, other) or other == row or is_out_of_view(zone, row, other):
        return Outcome.NO_TARGET
    return can_move(zone, row, task)


@action(_BODY_OR_SQUAD, can_follow, entity=ValueType.ENTITY, gap=(ValueType.AMOUNT, "2"))
def follow(zone: AiZone, row: int, task: Task) -> Outcome:
    """Stay within `gap` of an entity's edge until that entity is gone.

    The mob's `home` moves along with the mob.
    """
    other, entity = subject_row(zone, row, task.subject), zone.entities[row]
    if other == NONE:
        return Outcome.DONE
    if is_out_of_view(zone, row, other):
        return Outcome.NO_TARGET
    stands = zone.routes[row].stage == RouteStage.IDLE and not zone.routes[row].wanted
    move_into_range(
        zone,
        row,
        other,
        task.amount if stands else max(task.amount - FOLLOW_SLACK, task.amount / 2),
    )
    entity.home_x, entity.home_y = position_at(zone.bodies[row], float(zone.clock.tick))
    zone.act_at[row] = entity_time(zone, row)
    return Outcome.RUNNING


@action(
    WordFlag.INSTANT, has_creature, entity=ValueType.ENTITY, x=ValueType.NUMBER, y=ValueType.NUMBER
)
def teleport(zone: AiZone, row: int, task: Task) -> Outcome:
    """Move an entity instantly to a point, or to the nearest point where it fits.

    Its tasks continue from there.
    """
    other = subject_row(zone, row, task.subject)
    suspend_task(zone, other)
    teleport_near(zone, other, task.x, task.y)
    zone.act_at[other] = 0.0
    return Outcome.DONE


@action(_BODY_OR_SQUAD, can_move, danger=ValueType.PLACE, distance=(ValueType.AMOUNT, "10"))
def flee(zone: AiZone, row: int, task: Task) -> int:
    """Run up to `distance` along the straight line that ends furthest from `danger`."""
    if not task.started:
        danger_x, danger_y = subject_position(zone, row, task.subject)
        if math.isinf(danger_x):
            return Outcome.NO_TARGET.value
        if not start_fleeing(zone, row, danger_x, danger_y, task.amount):
            return Outcome.CORNERED.value
    return follow_route(zone, row)


@compiled
def start_fleeing(zone: AiZone, row: int, danger_x: float, danger_y: float, run: float) -> bool:
    mesh, body = nav_data_of(zone, row).mesh, zone.bodies[row]
    start = nav_point_of(zone, row)
    away_x, away_y = body.x - danger_x, body.y - danger_y
    if length(away_x, away_y) < 1e-6:
        away_x, away_y = roll_in_disc(zone, row, 1.0)
    # Attractors bend the direction, but never back towards the danger.
    if len(zone.catalog.attractors):
        away_x, away_y = normalized(away_x, away_y)
        pull_x, pull_y = attractor_force(zone, row, body.x, body.y)
        pull_x, pull_y = clamp_length(pull_x, pull_y, 0.95)
        away_x, away_y = away_x + pull_x, away_y + pull_y
    scale, furthest = run / max(length(away_x, away_y), 1e-9), -1.0
    for cos, sin in FLEE_TURNS:
        dx, dy = (away_x * cos - away_y * sin) * scale, (away_x * sin + away_y * cos) * scale
        share = raycast(mesh, start, dx, dy)
        x, y = start.x + dx * share, start.y + dy * share
        if (
            run * share >= min(MIN_FLEE_DISTANCE, run)
            and length(x - danger_x, y - danger_y) > furthest
        ):
            furthest = length(x - danger_x, y - danger_y)
            set_destination(zone, row, x, y)
            if share == 1:
                break  # a wider turn cannot end further away
    return furthest >= 0


@action(_BODY_OR_SQUAD)
def go_home(zone: AiZone, row: int, task: Task) -> Outcome:
    """Reset and walk home, ignoring attacks, and arrive at full health.

    A mob that cannot walk home teleports there.
    """
    entity, route = zone.entities[row], zone.routes[row]
    if not task.started:
        reset_encounter(zone, row)
        entity.evading = True
        if entity.speed > 0:
            set_destination(zone, row, entity.home_x, entity.home_y)
    if (route.wanted or route.stage != RouteStage.IDLE) and follow_route(
        zone, row
    ) == Outcome.RUNNING:
        return Outcome.RUNNING
    body = zone.bodies[row]
    if length(body.to_x - entity.home_x, body.to_y - entity.home_y) > 1e-3:
        # This lands beside home if a door has closed over it.
        teleport_near(zone, row, entity.home_x, entity.home_y)
    add_health(zone, row, entity.max_health)
    restore_spawn_facing(zone, row, False)
    raise_event(zone, row, GOT_HOME, ANY, NOBODY, 0.0)
    return Outcome.DONE
