"""Formations: where each member's slot is, and walking to it.

A slot is a distance back along the squad's own trail and a distance to one side, so a formation
bends round corners. If a member's side is blocked, where it is or just ahead, the member drops back
to the slot that it would have in a column. It fans out again once it is through.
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
SAMPLES = 5  # points at which the clearance beside the path is tested
LOOK_AHEAD = 2.0  # in spacings
CATCH_UP_RATE = 1.5  # per second: the catch-up speed is this times the distance to the slot
SLOT_TOLERANCE = 0.25


@compiled
def spacing_of(zone: AiZone, squad: int) -> float:
    return zone.squad_states[0, squad].spacing or extras_of(zone, squad).spacing


@kernel
def keep_formation(zone: AiZone, row: int, squad: int) -> None:
    member, body, start = zone.member_states[0, row], zone.bodies[row], current_nav_point(zone, row)
    march_x, march_y = velocity_of(zone, squad)
    march_speed = length(march_x, march_y)
    dx, dy = _update_slot_position(zone, row, squad, march_speed)
    member.kept_at, off_x, off_y = zone.clock.tick, member.x - start.x, member.y - start.y
    distance = length(off_x, off_y)
    if not can_walk_straight(zone, row, start, member.x, member.y):
        move_towards(zone, row, member.x, member.y)
    elif march_speed < 0.05:
        begin_steering(zone, row)
        if distance <= SLOT_TOLERANCE:
            stop_moving(zone, row)
            look_along(zone, row, dx, dy)
        elif (
            length(body.to_x - member.x, body.to_y - member.y) > SLOT_TOLERANCE
            or body.end <= zone.clock.tick
        ):
            start_straight_leg(zone, row, member.x, member.y, 1.0)
    else:
        seconds, steering = begin_steering(zone, row), zone.steering_states[0, row]
        vx, vy = dx * march_speed + off_x * CATCH_UP_RATE, dy * march_speed + off_y * CATCH_UP_RATE
        backwards = min(vx * dx + vy * dy, 0.0) * (distance < 3 * spacing_of(zone, squad))
        vx, vy = vx - dx * backwards, vy - dy * backwards  # wait for the slot to come past
        steering.vx, steering.vy = clamp_length(vx, vy, zone.entities[row].speed)
        apply_velocity(zone, row, start, seconds, math.inf)
    schedule_steering(zone, row)


@compiled
def _slot_offset(formation: int, slot: int, count: int, spacing: float) -> tuple[float, float]:
    """Return how far a slot is behind the head of the formation, and how far to its right."""
    offset, side = (slot + 1) // 2 * spacing, 1.0 if slot % 2 else -1.0
    if not slot or formation == COLUMN:
        return slot * spacing, 0.0
    if formation == LINE:
        return 0.0, side * offset
    if formation == WEDGE:
        return 0.7 * offset, 0.7 * side * offset
    angle, radius = math.tau * (slot - 1) / (count - 1), spacing * max(1.0, (count - 1) / math.tau)
    return -radius * math.cos(angle), radius * math.sin(angle)


@kernel
def _update_slot_position(
    zone: AiZone, row: int, squad: int, march_speed: float
) -> tuple[float, float]:
    """Update the slot position in the member's state. Returns the formation's direction there."""
    member, squad_state, spacing = (
        zone.member_states[0, row],
        zone.squad_states[0, squad],
        spacing_of(zone, squad),
    )
    formation, slot = squad_state.formation or extras_of(zone, squad).formation, int(member.place)
    back, side = _slot_offset(formation, slot, max(squad_state.count, slot + 1), spacing)
    room = (
        _side_clearance(
            zone, squad, min(back, 0.0) - LOOK_AHEAD * spacing, max(member.back, back), side
        )
        if side
        else 1.0
    )
    back += (slot * spacing - back) * min(max((0.8 - room) / 0.4, 0.0), 1.0)
    seconds = (zone.clock.tick - member.kept_at) / zone.catalog.settings.tick_rate
    # So that the member never has to turn back.
    most = seconds * (march_speed or zone.entities[row].speed)
    member.back = min(back, member.back + most)
    spot, dx, dy = _pose_along_path(zone, squad, member.back)
    side *= room
    share = raycast(nav_data_of(zone, squad).mesh, spot, -dy * side, dx * side)
    member.x, member.y = spot.x - dy * side * share * 0.99, spot.y + dx * side * share * 0.99
    return dx, dy


@compiled
def _side_clearance(zone: AiZone, squad: int, ahead: float, behind: float, side: float) -> float:
    """Return the smallest share of the offset `side` that is clear along a stretch of the path.

    The line between each pair of samples is tested too, to find thin walls.
    """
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
    """Return the point `back` behind the squad's head, and the path's direction there.

    A negative `back` is ahead of the head.
    """
    spacing, squad_state = spacing_of(zone, squad), zone.squad_states[0, squad]
    x, y = _point_along_path(zone, squad, back)
    front_x, front_y = _point_along_path(zone, squad, back - spacing)
    rear_x, rear_y = _point_along_path(zone, squad, back + spacing)
    dx, dy = normalized(front_x - rear_x, front_y - rear_y)
    if length(front_x - rear_x, front_y - rear_y) < spacing / 2:
        dx, dy = squad_state.heading_x, squad_state.heading_y
    return nearest_nav_point(zone, squad, x, y, ANY_ISLAND), dx, dy


@kernel
def _point_along_path(zone: AiZone, squad: int, back: float) -> tuple[float, float]:
    """Return the point `back` behind the head on its trail, or ahead on its route if negative.

    Past the end of either, the path continues straight until it meets a wall.
    """
    body, route, squad_state = zone.bodies[squad], zone.routes[squad], zone.squad_states[0, squad]
    x, y, left, sign = body.x, body.y, abs(back), -1.0 if back > 0 else 1.0
    dx = sign * squad_state.heading_x
    dy = sign * squad_state.heading_y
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
