"""Turning a velocity into legs.

A body is always on its leg, so clients are never wrong about its position. The drift is the
distance from there to where its desired velocity would have taken it. A new leg begins only when
the drift is too large.
"""

import math

from ai.core.zone import AiZone, nav_data_of
from ai.movement.path_following import apply_terrain_speed
from ai.navigation.mesh.point_queries import NavPoint, undo_inset
from ai.navigation.mesh.raycast import raycast
from ai.navigation.mesh.wall_slide import SKIN_WIDTH, slide_move
from world.core.ticks import MOMENT
from world.core.vectors import length, normalized
from world.entities.handles import extras_of
from world.jit import compiled, kernel
from world.movement.legs import (
    RouteStage,
    entity_time,
    position_at,
    start_leg,
    stop_moving,
    velocity_of,
)

STEERS_PER_SECOND = 5
LEG_SECONDS = 3.0  # the longest that a steered leg lasts
SPEED_STEPS = 16  # speeds are whole sixteenths of full speed, so that few changes need to be sent


@compiled
def steer_period(zone: AiZone) -> int:
    return max(zone.catalog.settings.tick_rate // STEERS_PER_SECOND, 1)


@compiled
def schedule_steering(zone: AiZone, row: int) -> None:
    """Schedule the body's next update for its turn, or for the end of its leg if that is sooner."""
    period, tick, end = steer_period(zone), zone.clock.tick, zone.bodies[row].end
    turn = float(tick + period - (tick + row) % period)
    zone.act_at[row] = min(turn, end) if end > tick else turn


@kernel
def start_straight_leg(zone: AiZone, row: int, x: float, y: float, pace: float) -> None:
    """Start a leg that is known to be clear, at the share `pace` of full speed.

    The leg ends early at a terrain border.
    """
    entity, share = zone.entities[row], 1.0
    from_x, from_y = position_at(zone.bodies[row], entity_time(zone, row))
    entity.pace = 1.0
    if len(zone.catalog.terrains):
        share = apply_terrain_speed(zone, row, from_x, from_y, x - from_x, y - from_y)
    entity.pace *= pace
    start_leg(zone, row, from_x + (x - from_x) * share, from_y + (y - from_y) * share)


@compiled
def begin_steering(zone: AiZone, row: int) -> float:
    """Drop any route without stopping the body. Returns the seconds that this update covers."""
    steering, route, period = zone.steering_states[0, row], zone.routes[row], steer_period(zone)
    ticks, steering.steered_at = zone.clock.tick - steering.steered_at, zone.clock.tick
    if ticks > 2 * period or ticks == zone.clock.tick or route.stage != RouteStage.IDLE:
        steering.vx, steering.vy = velocity_of(zone, row)
        steering.drift_x = steering.drift_y = steering.stuck = 0.0
        ticks = period
    route.stage, route.wanted, route.has_via = RouteStage.IDLE, False, False
    return ticks / zone.catalog.settings.tick_rate


@kernel
def apply_velocity(zone: AiZone, row: int, start: NavPoint, seconds: float, reach: float) -> None:
    """Move the body by the `vx` and `vy` of its steering state. A new leg is at most `reach`
    long."""
    steering, body, rate = (
        zone.steering_states[0, row],
        zone.bodies[row],
        zone.catalog.settings.tick_rate,
    )
    full, speed = zone.entities[row].speed, length(steering.vx, steering.vy)
    leg_x, leg_y = normalized(body.to_x - body.from_x, body.to_y - body.from_y)
    is_walking = body.end > zone.clock.tick + MOMENT
    leg_speed = full * steering_pace(zone, row) if is_walking else 0.0
    steering.drift_x += (steering.vx - leg_x * leg_speed) * seconds
    steering.drift_y += (steering.vy - leg_y * leg_speed) * seconds
    is_on_course = length(steering.drift_x, steering.drift_y) <= extras_of(zone, row).tolerance
    pace = min(math.floor(speed / full * SPEED_STEPS + 0.5) / SPEED_STEPS, 1.0)
    if not (is_walking and is_on_course):
        steering.drift_x = steering.drift_y = 0.0
        run = min(max(full * pace * LEG_SECONDS, 1.0), reach)
        if not (
            pace
            and _start_steered_leg(zone, row, start, run, pace, speed * steer_period(zone) / rate)
        ):
            stop_moving(zone, row)
    is_stopped = length(body.to_x - start.x, body.to_y - start.y) < 0.01
    steering.stuck = steering.stuck + seconds if is_stopped else 0.0


@compiled
def steering_pace(zone: AiZone, row: int) -> float:
    """Return the share of full speed at which the body's leg began, before terrain is applied."""
    return zone.steering_states[0, row].pace or 1.0


@compiled
def _start_steered_leg(
    zone: AiZone, row: int, start: NavPoint, run: float, pace: float, least: float
) -> bool:
    """Start a leg along the body's velocity, and return whether the body can move.

    If a wall is too near for a step of `least`, the body slides along the wall.
    """
    steering, mesh = zone.steering_states[0, row], nav_data_of(zone, row).mesh
    (dx, dy), (x, y) = (
        normalized(steering.vx, steering.vy),
        position_at(zone.bodies[row], entity_time(zone, row)),
    )
    x, y = undo_inset(start, x, y)
    free = run * raycast(mesh, start, dx * run, dy * run)
    if free == run or free > max(least / 4, 4 * SKIN_WIDTH):
        to_x, to_y = (
            x + dx * (free - SKIN_WIDTH * (free < run)),
            y + dy * (free - SKIN_WIDTH * (free < run)),
        )
    else:
        to_x, to_y = slide_move(mesh, x, y, dx, dy, min(run, max(2 * least, 0.1)))
    if to_x == x and to_y == y:
        return False
    steering.pace = pace
    start_straight_leg(zone, row, to_x, to_y, pace)
    return True
