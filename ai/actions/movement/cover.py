"""Actions that get out of the line of fire, or out of an area of effect."""

import math

from ai.actions.movement.basic_moves import can_move
from ai.core.subjects import subject_position, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, nav_data_of
from ai.movement.path_following import current_nav_point, follow_route, set_destination
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, island_at, locate
from ai.navigation.mesh.raycast import raycast
from ai.navigation.search.path_buffer import path_length
from ai.navigation.search.pathfinder import NO_ROUTE, find_shortest_route
from ai.queries.danger import gather_casters, is_being_cast_on, is_dangerous, is_in_danger
from ai.queries.line_of_sight import has_line_of_sight
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import MAX_AMOUNT, ValueType
from world.core.vectors import cross, length, normalized
from world.entities.handles import kind_of
from world.entities.random_rolls import roll
from world.jit import compiled, kernel
from world.movement.legs import entity_time, position_at
from world.movement.spatial_grid import release_results
from world.state.records.brains import Task

RINGS, SPOKES = 12, 24  # the pattern of points that are tried for cover
MAX_ROUTES = 8  # half of this many hidden points in each ring have their route measured
MAX_SEARCH = 100.0
CLEARANCE = 0.3  # how far outside an area `step_out` takes a body's centre
DETOUR_FACTOR = 1.5  # the walk to cover may be this many times `within`


@compiled
def can_dodge(zone: AiZone, row: int, task: Task) -> Outcome:
    """Pass once the projectile is gone, so that a rooted mob waits no longer than that."""
    is_over = subject_row(zone, row, task.subject) == NONE
    return Outcome.RUNNING if is_over else can_move(zone, row, task)


@action(
    WordFlag.NEEDS_BODY,
    can_dodge,
    shot=(ValueType.ENTITY, "incoming"),
    distance=(ValueType.AMOUNT, "2"),
)
def dodge(zone: AiZone, row: int, task: Task) -> int:
    """Step sideways out of a projectile's path, or out of the line from any other entity.

    The mob moves at right angles, to the side that it is already nearer to if there is room. With
    nothing to dodge, the action is done at once.
    """
    if not task.started:
        other = subject_row(zone, row, task.subject)
        start = current_nav_point(zone, row)
        mesh = nav_data_of(zone, row).mesh
        if other in (NONE, row):
            return Outcome.DONE.value
        off_x, off_y = start.x - zone.bodies[other].x, start.y - zone.bodies[other].y
        dx, dy = normalized(off_x, off_y) if off_x or off_y else (1.0, 0.0)
        if zone.entities[other].role == Role.PROJECTILE:
            dx, dy = zone.projectile_states[0, other].dx, zone.projectile_states[0, other].dy
        aside = cross(dx, dy, off_x, off_y)
        run = min(task.amount, MAX_AMOUNT) * math.copysign(
            1.0, aside if abs(aside) > 0.05 else roll(zone, row) - 0.5
        )
        near = raycast(mesh, start, -dy * run, dx * run)
        far = raycast(mesh, start, dy * run, -dx * run)
        share = near if near > 0.6 or near >= far else -far
        if abs(share) < 0.25:
            return Outcome.CORNERED.value
        set_destination(zone, row, start.x - dy * run * share, start.y + dx * run * share)
    return follow_route(zone, row)


@compiled
def can_step_out(zone: AiZone, row: int, task: Task) -> Outcome:
    """Pass once the danger is over, so that a rooted mob waits no longer than that."""
    return can_move(zone, row, task) if is_in_danger(zone, row) else Outcome.RUNNING


@action(WordFlag.NEEDS_BODY, can_step_out, within=(ValueType.AMOUNT, "12"))
def step_out(zone: AiZone, row: int, task: Task) -> int:
    """Walk straight to the nearest place that is outside every enemy's area, and stay there.

    That means areas that are being cast and areas on the ground. The action ends when no cast
    threatens the place that the mob left. It fails with `cornered` if there is no safe place
    `within` that distance.
    """
    if not task.started:
        if not is_in_danger(zone, row):
            return Outcome.DONE.value
        x, y = _nearest_safe_point(zone, row, min(task.amount, MAX_SEARCH))
        if math.isinf(x):
            return Outcome.CORNERED.value
        task.x, task.y = zone.bodies[row].x, zone.bodies[row].y
        set_destination(zone, row, x, y)
    outcome = follow_route(zone, row)
    if outcome != Outcome.DONE or not is_being_cast_on(zone, row, task.x, task.y):
        return outcome
    x, y = position_at(zone.bodies[row], entity_time(zone, row))
    zone.act_at[row] = entity_time(zone, row)  # look again next tick
    return Outcome.DONE.value if is_being_cast_on(zone, row, x, y) else Outcome.RUNNING.value


@kernel
def _nearest_safe_point(zone: AiZone, row: int, within: float) -> tuple[float, float]:
    """Return the nearest safe point in a straight line. x is infinite if there is none."""
    mesh, start = nav_data_of(zone, row).mesh, current_nav_point(zone, row)
    casters, rings = gather_casters(zone, row, within + CLEARANCE), 2 * RINGS
    for ring in range(1, rings + 1):
        radius = within * ring / rings
        for spoke in range(SPOKES):
            angle = math.tau * spoke / SPOKES
            dx, dy = radius * math.cos(angle), radius * math.sin(angle)
            x, y = start.x + dx, start.y + dy
            is_safe = not is_dangerous(zone, row, casters, x, y, CLEARANCE)
            if is_safe and raycast(mesh, start, dx, dy) == 1:
                release_results(zone, casters)
                return x, y
    release_results(zone, casters)
    return math.inf, 0.0


@action(
    WordFlag.NEEDS_BODY,
    can_move,
    danger=(ValueType.PLACE, "target"),
    within=(ValueType.AMOUNT, "12"),
)
def take_cover(zone: AiZone, row: int, task: Task) -> int:
    """Walk to the nearest place where a wall hides the mob's whole body from `danger`.

    The search reaches as far as `within`, up to a limit of 100.
    """
    if not task.started:
        danger_x, danger_y = subject_position(zone, row, task.subject)
        if math.isinf(danger_x):
            return Outcome.NO_TARGET.value
        x, y = _nearest_cover(zone, row, danger_x, danger_y, min(task.amount, MAX_SEARCH))
        if math.isinf(x):
            return Outcome.NO_COVER.value
        set_destination(zone, row, x, y)
    return follow_route(zone, row)


@kernel
def _nearest_cover(
    zone: AiZone, row: int, x: float, y: float, within: float
) -> tuple[float, float]:
    """Return the nearest point hidden from (x, y). Its x is infinite if there is none.

    Nearness is the length of the walk, since the closest point in a straight line may be behind a
    long wall.
    """
    nav, start = nav_data_of(zone, row), current_nav_point(zone, row)
    best_x, best_y, least, routes = math.inf, 0.0, DETOUR_FACTOR * within, 0
    if _is_hidden(zone, row, start, x, y):
        return start.x, start.y
    for ring in range(1, RINGS + 1):
        radius, allowed = within * ring / RINGS, routes + MAX_ROUTES // 2
        for spoke in range(SPOKES if radius < least else 0):
            angle = math.tau * (spoke + ring / 2) / SPOKES
            spot = locate(
                nav.mesh, start.x + radius * math.cos(angle), start.y + radius * math.sin(angle)
            )
            if spot.triangle == OFF_MESH or island_at(nav.mesh, spot) != island_at(nav.mesh, start):
                continue
            if routes < allowed and _is_hidden(zone, row, spot, x, y):
                routes += 1
                if (
                    find_shortest_route(nav, start, spot) != NO_ROUTE
                    and path_length(nav.path, start, spot) < least
                ):
                    best_x, best_y, least = spot.x, spot.y, path_length(nav.path, start, spot)
    return best_x, best_y


@compiled
def _is_hidden(zone: AiZone, row: int, spot: NavPoint, x: float, y: float) -> bool:
    share = 0.9 * kind_of(zone, row).radius / max(length(spot.x - x, spot.y - y), 1e-9)
    dx, dy = (y - spot.y) * share, (spot.x - x) * share
    for side in (0.0, 1.0, -1.0):
        if has_line_of_sight(zone, x, y, spot.x + side * dx, spot.y + side * dy):
            return False
    return True
