"""Which way a body faces.

A heading is a unit vector. It is rotated and compared with dot and cross products, so there is no
angle that wraps around. Since y grows downwards, a positive cross product is to the right.
"""

from world.core.ticks import MOMENT
from world.core.vectors import cross, length, normalized, turned_towards
from world.entities.handles import extras_of
from world.jit import compiled, kernel
from world.state.zone import Zone

ON_TARGET = 0.9848  # the cosine of 10 degrees


@compiled
def heading_of(zone: Zone, row: int) -> tuple[float, float]:
    """Return the body's heading. A body that has never turned faces east."""
    if len(zone.facings) and (zone.facings[0, row].x or zone.facings[0, row].y):
        return zone.facings[0, row].x, zone.facings[0, row].y
    return 1.0, 0.0


@compiled
def bearing_to(zone: Zone, row: int, x: float, y: float) -> tuple[float, float]:
    """Return the cosine and sine of the angle from the body's heading to a point.

    The body's own position counts as straight ahead.
    """
    body, (heading_x, heading_y) = zone.bodies[row], heading_of(zone, row)
    dx, dy = normalized(x - body.x, y - body.y)
    if not (dx or dy):
        return 1.0, 0.0
    return heading_x * dx + heading_y * dy, cross(heading_x, heading_y, dx, dy)


@compiled
def look_along(zone: Zone, row: int, dx: float, dy: float) -> None:
    """Start turning to face a direction, even while walking in another."""
    if len(zone.facings) and length(dx, dy) > 1e-9:
        facing = zone.facings[0, row]
        facing.want_x, facing.want_y = normalized(dx, dy)
        facing.held_at = zone.clock.tick


@compiled
def set_heading(zone: Zone, row: int, dx: float, dy: float) -> None:
    look_along(zone, row, dx, dy)
    if len(zone.facings):
        facing = zone.facings[0, row]
        facing.x, facing.y = facing.want_x, facing.want_y


@compiled
def finish_turn(zone: Zone, row: int) -> None:
    """If the body turns instantly, complete its turn now instead of at the end of the tick."""
    if len(zone.facings) and extras_of(zone, row).turn_cos == -1:
        facing = zone.facings[0, row]
        facing.x, facing.y = facing.want_x, facing.want_y


@compiled
def can_aim_at(zone: Zone, row: int, x: float, y: float) -> bool:
    """Return whether the body faces the point closely enough, or can turn instantly."""
    if not len(zone.facings) or extras_of(zone, row).turn_cos == -1:
        return True
    return bearing_to(zone, row, x, y)[0] >= ON_TARGET


@compiled
def is_in_field_of_view(zone: Zone, row: int, x: float, y: float) -> bool:
    return not len(zone.facings) or bearing_to(zone, row, x, y)[0] >= extras_of(zone, row).fov_cos


@kernel
def update_facings(zone: Zone) -> None:
    """Turn each body, at its turn rate, towards where it walks or where its task has it look."""
    tick = zone.clock.tick
    for row in range(zone.clock.rows_used):
        facing, body = zone.facings[0, row], zone.bodies[row]
        has_walked = body.end > tick - 1 + MOMENT and (body.to_x, body.to_y) != (
            body.from_x,
            body.from_y,
        )
        if has_walked and facing.held_at != tick:
            facing.want_x, facing.want_y = normalized(
                body.to_x - body.from_x, body.to_y - body.from_y
            )
        if facing.x != facing.want_x or facing.y != facing.want_y:
            extras, (x, y) = extras_of(zone, row), heading_of(zone, row)
            facing.x, facing.y = turned_towards(
                x, y, facing.want_x, facing.want_y, extras.turn_cos, extras.turn_sin
            )
