"""Local avoidance, for kinds with `gives_way`, while they follow a route.

A body scores sample velocities by how far each is from its preferred velocity, and by how soon each
would cause a collision. Bodies choose in turn and see the earlier choices, so two that meet do not
mirror each other. Two rules prevent jams. A body avoids only the bodies that are nearer than itself
to its own next waypoint, so the first in a queue always moves. And a body that is blocked by others
that will not make way loses patience, and pushes through.

A detour is one leg, from whose end there is a clear line to the next waypoint, so the route stays
valid.
"""

import math

from ai.core.subjects import subject_row
from ai.core.zone import AiZone, nav_data_of
from ai.movement.path_following import can_walk_straight, current_nav_point, start_next_leg
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, locate
from ai.steering.locomotion import start_straight_leg
from ai.steering.neighbours import MAX_NEIGHBOURS, find_neighbours
from world.core.constants import NONE
from world.core.vectors import length, normalized, rotated, time_to_touch
from world.entities.handles import extras_of, kind_of
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, set_position, velocity_of

CHECKS_PER_SECOND = 10
HORIZON_SECONDS = 1.2  # a collision later than this costs nothing
DETOUR_SECONDS = 0.8
PATIENCE_SECONDS = 2.5
CORNER_REACH = 3.0  # this near a waypoint, a body heads for the next one if it can
MARGIN = 0.05
REVERSAL_PENALTY = 1.0  # the penalty for swerving back on itself, which would look like jitter
MAX_TRIES = 5  # how many of the best velocities are tested against walls
# Each is a cosine, a sine and a share of full speed. Right turns come first, and win a tie.
SAMPLE_VELOCITIES = (
    *(
        (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), pace)
        for pace in (1.0, 0.625, 0.3125)
        for degrees in (0, 15, -15, 35, -35, 65, -65)
    ),
    (1.0, 0.0, 0.0),
)


@kernel
def avoid_collisions(zone: AiZone) -> None:
    tick, period = zone.clock.tick, max(zone.catalog.settings.tick_rate // CHECKS_PER_SECOND, 1)
    for row in range(zone.clock.rows_used):
        entity, route = zone.entities[row], zone.routes[row]
        if entity.handle and extras_of(zone, row).gives_way and route.stage == RouteStage.WALKING:
            is_due = (tick + row) % period == 0 or zone.bodies[row].start >= tick - 1
            if is_due and entity.speed and not (entity.evading or route.wanted):
                _choose_velocity(zone, row, period / zone.catalog.settings.tick_rate)
                zone.act_at[row] = min(zone.act_at[row], zone.bodies[row].end)


@kernel
def _choose_velocity(zone: AiZone, row: int, seconds: float) -> None:
    route = zone.routes[row]
    body = zone.bodies[row]
    steering = zone.steering_states[0, row]
    start = current_nav_point(zone, row)
    is_on_route = _is_on_route(zone, row)
    first = route.next_waypoint - is_on_route
    aim = _pick_waypoint(zone, row, start, first) if first < route.waypoint_count else NONE
    if aim == NONE:
        return
    x, y = zone.waypoints[aim, row].x, zone.waypoints[aim, row].y
    count = _find_bodies_ahead(zone, row, x, y)
    if aim == route.waypoint_count - 1 and _is_crowded_out(zone, row, count):
        set_position(zone, row, start.x, start.y)
        route.stage, route.end_x, route.end_y = RouteStage.ARRIVED, start.x, start.y
        return
    (dx, dy), (vx, vy) = normalized(x - start.x, y - start.y), velocity_of(zone, row)
    speed, is_fresh = zone.entities[row].speed, body.start >= entity_time(zone, row)
    if _penalty(zone, row, count, dx * speed, dy * speed, dx, dy) < 0.01:
        steering.stuck = 0.0
        if not (is_on_route and aim == first):
            route.next_waypoint = aim
            start_next_leg(zone, row)
        return
    for index in range(len(SAMPLE_VELOCITIES)):
        cos, sin, pace = SAMPLE_VELOCITIES[index]
        ux, uy = rotated(dx * pace * speed, dy * pace * speed, cos, sin)
        bias = 0.02 * (sin < 0) + REVERSAL_PENALTY * (index > 0 and ux * vx + uy * vy < 0)
        zone.scratch.penalties[index] = _penalty(zone, row, count, ux, uy, dx, dy) + bias
    present = math.inf if is_fresh else _penalty(zone, row, count, vx, vy, dx, dy)
    is_direct = is_on_route and aim == first and zone.entities[row].pace >= 1
    _take_best_velocity(zone, row, start, aim, present - (0.05 if is_direct else 0.15))
    _update_stuck_time(zone, row, count, dx, dy, seconds)


@compiled
def _is_on_route(zone: AiZone, row: int) -> bool:
    """Return whether the body's leg ends at a waypoint of its route, and so is not a detour."""
    body, index = zone.bodies[row], zone.routes[row].next_waypoint - 1
    if index < 0:
        return False
    return (zone.waypoints[index, row].x, zone.waypoints[index, row].y) == (body.to_x, body.to_y)


@compiled
def _pick_waypoint(zone: AiZone, row: int, start: NavPoint, first: int) -> int:
    """Return the index of the waypoint to head for, or NONE.

    Near a corner it takes a later waypoint if it can, so that bodies do not queue for one point.
    """
    waypoint, aim = zone.waypoints[first, row], NONE
    if can_walk_straight(zone, row, start, waypoint.x, waypoint.y):
        aim = first
    for index in range(first + 1, zone.routes[row].waypoint_count):
        if length(waypoint.x - start.x, waypoint.y - start.y) > CORNER_REACH:
            break
        waypoint = zone.waypoints[index, row]
        aim = index if can_walk_straight(zone, row, start, waypoint.x, waypoint.y) else aim
    return aim


@compiled
def _find_bodies_ahead(zone: AiZone, row: int, x: float, y: float) -> int:
    """Fill `Scratch.nearest` with the neighbours that are nearer to the point. Returns their count.

    The entity that the body is walking to is left out.
    """
    body, nearest, count = zone.bodies[row], zone.scratch.nearest, 0
    reach = 2 * (zone.entities[row].speed * HORIZON_SECONDS / 2 + kind_of(zone, row).radius) + 1
    own, target = length(x - body.x, y - body.y), subject_row(zone, row, zone.tasks[0, row].subject)
    for index in range(find_neighbours(zone, row, reach, MAX_NEIGHBOURS)):
        near = nearest[index]
        theirs = length(x - body.x - near.dx, y - body.y - near.dy)
        if (theirs < own or (theirs == own and near.row < row)) and near.row != target:
            near.vx, near.vy = velocity_of(zone, near.row)
            near.radii = kind_of(zone, row).radius + kind_of(zone, near.row).radius + MARGIN
            nearest[count], count = near, count + 1
    return count


@compiled
def _is_crowded_out(zone: AiZone, row: int, count: int) -> bool:
    """Return whether the body is stuck against another that has stopped short of the same goal."""
    route = zone.routes[row]
    if zone.steering_states[0, row].stuck < 0.2:
        return False
    if route.partial or route.has_via or subject_row(zone, row, zone.tasks[0, row].subject) != NONE:
        return False
    for index in range(count):
        near = zone.scratch.nearest[index]
        theirs = zone.routes[near.row]
        has_stopped = theirs.stage != RouteStage.WALKING and not (near.vx or near.vy)
        has_same_goal = length(theirs.goal_x - route.goal_x, theirs.goal_y - route.goal_y) < 0.5
        if has_stopped and has_same_goal and near.square < (near.radii + 0.3) ** 2:
            return True
    return False


@kernel
def _penalty(
    zone: AiZone, row: int, count: int, vx: float, vy: float, dx: float, dy: float
) -> float:
    """Score a velocity: 0 for full speed along dx, dy with nobody in the way, and 1 for
    standing."""
    speed, worst = zone.entities[row].speed, 0.0
    for index in range(count):
        near = zone.scratch.nearest[index]
        closing_x, closing_y = vx - near.vx, vy - near.vy
        seconds = time_to_touch(-near.dx, -near.dy, closing_x, closing_y, near.radii)
        if seconds == 0:  # they overlap already, so what counts is how fast that gets worse
            closing = length(closing_x, closing_y)
            if near.square >= 1e-12:
                closing = (closing_x * near.dx + closing_y * near.dy) / math.sqrt(near.square)
            worst = max(worst, min(4 * closing / speed, 1.5))
        elif seconds < HORIZON_SECONDS:
            worst = max(worst, (1 - seconds / HORIZON_SECONDS) ** 2)
    caution = 4 * max(1 - zone.steering_states[0, row].stuck / PATIENCE_SECONDS, 0.05)
    return length(vx / speed - dx, vy / speed - dy) + caution * worst


@compiled
def _take_best_velocity(zone: AiZone, row: int, start: NavPoint, aim: int, to_beat: float) -> None:
    route, body, penalties = zone.routes[row], zone.bodies[row], zone.scratch.penalties
    x, y = zone.waypoints[aim, row].x, zone.waypoints[aim, row].y
    distance, (dx, dy) = length(x - start.x, y - start.y), normalized(x - start.x, y - start.y)
    for attempt in range(MAX_TRIES + 1):
        best = len(SAMPLE_VELOCITIES) - 1  # standing, which no wall can prevent
        for index in range(len(SAMPLE_VELOCITIES) * (attempt < MAX_TRIES)):
            best = index if penalties[index] < penalties[best] else best
        if penalties[best] >= to_beat:
            return
        cos, sin, pace = SAMPLE_VELOCITIES[best]
        run = min(
            zone.entities[row].speed * pace * DETOUR_SECONDS, distance * (0.9 if best else 1.0)
        )
        ux, uy = rotated(dx * run, dy * run, cos, sin)
        if sin and not _is_safe_detour(zone, row, start, start.x + ux, start.y + uy, aim):
            penalties[best] = math.inf
            continue
        route.next_waypoint = aim
        if not best:
            start_next_leg(zone, row)
        elif pace:
            start_straight_leg(zone, row, start.x + ux, start.y + uy, pace)
        elif body.end <= zone.clock.tick or (body.to_x, body.to_y) != (body.from_x, body.from_y):
            set_position(zone, row, start.x, start.y)
            body.end = body.start + 2 * PATIENCE_SECONDS * zone.catalog.settings.tick_rate
        return


@compiled
def _is_safe_detour(zone: AiZone, row: int, start: NavPoint, x: float, y: float, aim: int) -> bool:
    end, waypoint = locate(nav_data_of(zone, row).mesh, x, y), zone.waypoints[aim, row]
    if end.triangle == OFF_MESH or not can_walk_straight(zone, row, start, x, y):
        return False
    return can_walk_straight(zone, row, end, waypoint.x, waypoint.y)


@compiled
def _update_stuck_time(
    zone: AiZone, row: int, count: int, dx: float, dy: float, seconds: float
) -> None:
    """Update how long the body has been stuck. Queueing behind bodies going its way counts
    little."""
    steering, (vx, vy) = zone.steering_states[0, row], velocity_of(zone, row)
    if vx * dx + vy * dy > 0.25 * zone.entities[row].speed:
        steering.stuck = max(steering.stuck - seconds / 2, 0.0)
        return
    is_a_queue, route = True, zone.routes[row]
    for index in range(min(count, 3)):
        near = zone.scratch.nearest[index]
        theirs = zone.routes[near.row]
        towards = (theirs.goal_x - zone.bodies[row].x) * dx + (
            theirs.goal_y - zone.bodies[row].y
        ) * dy
        is_alike = (
            towards > 0 or length(theirs.goal_x - route.goal_x, theirs.goal_y - route.goal_y) < 1
        )
        is_a_queue &= theirs.stage == RouteStage.WALKING and is_alike
    steering.stuck += seconds / 20 if is_a_queue else seconds
