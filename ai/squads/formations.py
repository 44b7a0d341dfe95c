"""Where each member's place is, and walking to it.

A place is so far back along the squad's own trail, and so far to one side. So a formation bends
round corners. A member whose side has no room, just ahead or where it is, drops back to the place
that it would have in a column, and fans out again once it is through.
"""

import math

from ai.core.zone import AiZone, nav_data_of, nearest_nav_point
from ai.movement.path_following import can_walk_straight, current_nav_point, move_towards
from ai.navigation.mesh.point_queries import ANY_ISLAND, NavPoint
from ai.navigation.mesh.raycast import raycast
from ai.queries.scent import get_crumb, oldest_crumb
from ai.steering.locomotion import (
    apply_velocity,
    begin_steering,
    schedule_steering,
    start_straight_leg,
)
from world.core.values import string_id
from world.core.vectors import clamp_length, length, normalized
from world.entities.handles import extras_of
from world.jit import compiled, kernel
from world.movement.facing import look_along
from world.movement.legs import RouteStage, stop_moving, velocity_of

LINE, COLUMN, WEDGE = string_id("line"), string_id("column"), string_id("wedge")
SAMPLES = 5  # of the room beside the way
LOOK_AHEAD = 2.0  # in spacings
CATCH_UP_RATE = 1.5  # it would close the gap to its place this many times a second
SLOT_TOLERANCE = 0.25


@compiled
def spacing_of(zone: AiZone, squad: int) -> float:
    return zone.squad_states[0, squad].spacing or extras_of(zone, squad).spacing


@kernel
def keep_formation(zone: AiZone, row: int, squad: int) -> None:
    rank, body, start = zone.member_states[0, row], zone.bodies[row], current_nav_point(zone, row)
    march_x, march_y = velocity_of(zone, squad)
    march = length(march_x, march_y)
    dx, dy = _update_slot_position(zone, row, squad, march)
    rank.kept_at, off_x, off_y = zone.clock.tick, rank.x - start.x, rank.y - start.y
    distance = length(off_x, off_y)
    if not can_walk_straight(zone, row, start, rank.x, rank.y):
        move_towards(zone, row, rank.x, rank.y)
    elif march < 0.05:
        begin_steering(zone, row)
        if distance <= SLOT_TOLERANCE:
            stop_moving(zone, row)
            look_along(zone, row, dx, dy)
        elif (
            length(body.to_x - rank.x, body.to_y - rank.y) > SLOT_TOLERANCE
            or body.end <= zone.clock.tick
        ):
            start_straight_leg(zone, row, rank.x, rank.y, 1.0)
    else:
        seconds, drive = begin_steering(zone, row), zone.steering_states[0, row]
        vx, vy = dx * march + off_x * CATCH_UP_RATE, dy * march + off_y * CATCH_UP_RATE
        backwards = min(vx * dx + vy * dy, 0.0) * (distance < 3 * spacing_of(zone, squad))
        vx, vy = vx - dx * backwards, vy - dy * backwards  # it waits for its place to come by
        drive.vx, drive.vy = clamp_length(vx, vy, zone.entities[row].speed)
        apply_velocity(zone, row, start, seconds, math.inf)
    schedule_steering(zone, row)


@compiled
def _slot_offset(formation: int, place: int, count: int, spacing: float) -> tuple[float, float]:
    """How far back, and how far to the right."""
    rank, side = (place + 1) // 2 * spacing, 1.0 if place % 2 else -1.0
    if not place or formation == COLUMN:
        return place * spacing, 0.0
    if formation == LINE:
        return 0.0, side * rank
    if formation == WEDGE:
        return 0.7 * rank, 0.7 * side * rank
    angle, radius = math.tau * (place - 1) / (count - 1), spacing * max(1.0, (count - 1) / math.tau)
    return -radius * math.cos(angle), radius * math.sin(angle)


@kernel
def _update_slot_position(zone: AiZone, row: int, squad: int, march: float) -> tuple[float, float]:
    """Into its rank. Returns the way that the formation faces there."""
    rank, squadron, spacing = (
        zone.member_states[0, row],
        zone.squad_states[0, squad],
        spacing_of(zone, squad),
    )
    formation, place = squadron.formation or extras_of(zone, squad).formation, int(rank.place)
    back, side = _slot_offset(formation, place, max(squadron.count, place + 1), spacing)
    room = (
        _side_clearance(
            zone, squad, min(back, 0.0) - LOOK_AHEAD * spacing, max(rank.back, back), side
        )
        if side
        else 1.0
    )
    back += (place * spacing - back) * min(max((0.8 - room) / 0.4, 0.0), 1.0)
    seconds = (zone.clock.tick - rank.kept_at) / zone.catalog.settings.tick_rate
    most = seconds * (march or zone.entities[row].speed)  # so that it need never turn back
    rank.back = min(back, rank.back + most)
    spot, dx, dy = _pose_along_path(zone, squad, rank.back)
    side *= room
    share = raycast(nav_data_of(zone, squad).mesh, spot, -dy * side, dx * side)
    rank.x, rank.y = spot.x - dy * side * share * 0.99, spot.y + dx * side * share * 0.99
    return dx, dy


@compiled
def _side_clearance(zone: AiZone, squad: int, ahead: float, behind: float, side: float) -> float:
    """The least share of that offset that is free, along that stretch. A thin wall between two
    samples is found by the line between them."""
    mesh, room, last_x, last_y = nav_data_of(zone, squad).mesh, 1.0, 0.0, 0.0
    for sample in range(SAMPLES):
        spot, dx, dy = _pose_along_path(
            zone, squad, ahead + (behind - ahead) * sample / (SAMPLES - 1)
        )
        room = min(room, raycast(mesh, spot, -dy * side, dx * side))
        x, y = spot.x - dy * side * room * 0.99, spot.y + dx * side * room * 0.99
        if (
            sample
            and room == 1
            and not can_walk_straight(
                zone, squad, nearest_nav_point(zone, squad, x, y, ANY_ISLAND), last_x, last_y
            )
        ):
            return 0.0
        last_x, last_y = x, y
    return room


@kernel
def _pose_along_path(zone: AiZone, squad: int, back: float) -> tuple[NavPoint, float, float]:
    """The point that far behind the squad's head, or ahead; and the way that it faces there."""
    spacing, squadron = spacing_of(zone, squad), zone.squad_states[0, squad]
    x, y = _point_along_path(zone, squad, back)
    front_x, front_y = _point_along_path(zone, squad, back - spacing)
    rear_x, rear_y = _point_along_path(zone, squad, back + spacing)
    dx, dy = normalized(front_x - rear_x, front_y - rear_y)
    if length(front_x - rear_x, front_y - rear_y) < spacing / 2:
        dx, dy = squadron.heading_x, squadron.heading_y
    return nearest_nav_point(zone, squad, x, y, ANY_ISLAND), dx, dy


@kernel
def _point_along_path(zone: AiZone, squad: int, back: float) -> tuple[float, float]:
    """Behind, on its trail; ahead, on its route. Beyond either, it goes straight on to a wall."""
    body, route, squadron = zone.bodies[squad], zone.routes[squad], zone.squad_states[0, squad]
    x, y, left, sign = body.x, body.y, abs(back), -1.0 if back > 0 else 1.0
    dx = sign * squadron.heading_x
    dy = sign * squadron.heading_y
    newest = zone.trail_states[0, squad].crumb_count - 1
    count = newest + 1 - oldest_crumb(zone, squad)
    if back <= 0:
        count = (1 + route.waypoint_count - route.next_waypoint) * (
            route.stage == RouteStage.WALKING
        )
    for index in range(count):
        to_x, to_y = body.to_x, body.to_y
        if back > 0:
            to_x = float(get_crumb(zone, squad, newest - index).x)
            to_y = float(get_crumb(zone, squad, newest - index).y)
        elif index:
            waypoint = zone.waypoints[route.next_waypoint + index - 1, squad]
            to_x, to_y = waypoint.x, waypoint.y
        stretch = length(to_x - x, to_y - y)
        if stretch >= left and stretch > 0:
            return x + (to_x - x) * left / stretch, y + (to_y - y) * left / stretch
        dx, dy = normalized(to_x - x, to_y - y) if stretch > 0.1 else (dx, dy)
        x, y, left = to_x, to_y, left - stretch
        if back > 0 and not get_crumb(zone, squad, newest - index).linked:
            break
    spot = nearest_nav_point(zone, squad, x, y, ANY_ISLAND)
    left *= 0.99 * raycast(nav_data_of(zone, squad).mesh, spot, dx * left, dy * left)
    return spot.x + dx * left, spot.y + dy * left
