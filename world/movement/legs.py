"""Movement as *legs*: straight segments that are walked at a constant speed.

A position is a function of time, so a walking body needs no decisions until its leg ends.
"""

import math
from enum import IntEnum

from world.core.roles import Role
from world.core.ticks import MOMENT
from world.core.vectors import length
from world.events.outbox import PrivateChange, mark_changed
from world.jit import compiled, kernel
from world.movement.sweeps import extend_sweep, is_swept
from world.state.records.entities import EntityState
from world.state.records.movement import Body
from world.state.zone import Zone

MIN_SPEED = 0.001  # the smallest speed that can be sent to clients


class RouteStage(IntEnum):
    """How far an entity has got with its route."""

    IDLE = 0
    WALKING = 1
    ARRIVED = 2


@compiled
def entity_time(zone: Zone, row: int) -> float:
    """Return the time, in ticks, that the entity's tasks have reached.

    When a task ends partway through a tick, the next task gets the rest of that tick.
    """
    return max(zone.clock.tick - 1.0, zone.task_queues[row].now)


@compiled
def position_at(body: Body, time: float) -> tuple[float, float]:
    if time >= body.end:
        return body.to_x, body.to_y
    elapsed, duration = time - body.start, body.end - body.start
    return (
        body.from_x + (body.to_x - body.from_x) * elapsed / duration,
        body.from_y + (body.to_y - body.from_y) * elapsed / duration,
    )


@compiled
def velocity_of(zone: Zone, row: int) -> tuple[float, float]:
    """Return the body's velocity at the start of this step, in units per second."""
    body = zone.bodies[row]
    if body.end <= max(zone.clock.tick - 1.0, body.start) + MOMENT:
        return 0.0, 0.0
    rate = zone.catalog.settings.tick_rate / (body.end - body.start)
    return (body.to_x - body.from_x) * rate, (body.to_y - body.from_y) * rate


@compiled
def leg_speed(entity: EntityState) -> float:
    """Return the speed on the current leg, in units per second, with the terrain's factor."""
    if entity.pace == 1 or not entity.speed:
        return entity.speed
    return max(math.floor(entity.speed * entity.pace * 1000 + 0.5) / 1000, MIN_SPEED)


@compiled
def start_leg(zone: Zone, row: int, x: float, y: float) -> None:
    body, start = zone.bodies[row], entity_time(zone, row)
    body.from_x, body.from_y = position_at(body, start)
    if is_swept(zone, row):
        extend_sweep(zone, row, body.from_x, body.from_y, False)
    body.to_x, body.to_y, body.start = x, y, start
    speed = leg_speed(zone.entities[row]) / zone.catalog.settings.tick_rate
    body.end = start + length(x - body.from_x, y - body.from_y) / speed


@compiled
def set_position(zone: Zone, row: int, x: float, y: float) -> None:
    """Teleport the body to a point, and leave it standing there."""
    body = zone.bodies[row]
    if is_swept(zone, row):
        from_x, from_y = position_at(body, entity_time(zone, row))
        extend_sweep(zone, row, from_x, from_y, False)
        extend_sweep(zone, row, x, y, True)
    body.x = body.from_x = body.to_x = x
    body.y = body.from_y = body.to_y = y
    body.start = body.end = entity_time(zone, row)
    zone.entities[row].pace = 1.0


@kernel
def stop_moving(zone: Zone, row: int) -> None:
    """Stop the body and abandon its route. A projectile, or a body in a knockback, flies on."""
    route, body = zone.routes[row], zone.bodies[row]
    route.stage, route.wanted, route.has_via = RouteStage.IDLE, False, False
    entity = zone.entities[row]
    flies = entity.role == Role.PROJECTILE or (
        entity.stunned and zone.fighters[row].forced_until > 0
    )
    if entity_time(zone, row) < body.end - MOMENT and not flies:
        x, y = position_at(body, entity_time(zone, row))
        set_position(zone, row, x, y)


@compiled
def change_speed(zone: Zone, row: int, speed: float) -> None:
    """Set the speed and restart the leg, since clients compute positions from the current speed."""
    body = zone.bodies[row]
    is_walking = entity_time(zone, row) < body.end - MOMENT
    zone.entities[row].speed = speed
    mark_changed(zone, row, PrivateChange.SPEED)
    if is_walking and speed > 0:
        start_leg(zone, row, body.to_x, body.to_y)
    else:
        x, y = position_at(body, entity_time(zone, row))
        set_position(zone, row, x, y)
    zone.act_at[row] = 0.0
