"""2D vector maths on pairs of floats."""

import math

from world.jit import compiled


@compiled
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@compiled
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Return the cross product, which is positive if b points to the left of a (with y up)."""
    return ax * by - ay * bx


@compiled
def normalized(dx: float, dy: float) -> tuple[float, float]:
    """Return the unit vector, or (0, 0) if the vector is too short to have a direction."""
    size = length(dx, dy)
    return (dx / size, dy / size) if size > 1e-9 else (0.0, 0.0)


@compiled
def clamp_length(dx: float, dy: float, limit: float) -> tuple[float, float]:
    size = length(dx, dy)
    return (dx * limit / size, dy * limit / size) if size > limit else (dx, dy)


@compiled
def rotated(dx: float, dy: float, cos: float, sin: float) -> tuple[float, float]:
    return dx * cos - dy * sin, dx * sin + dy * cos


@compiled
def turned_towards(
    x: float, y: float, goal_x: float, goal_y: float, cos: float, sin: float
) -> tuple[float, float]:
    """Rotate a unit vector the short way towards another, by at most the angle of `cos`, `sin`."""
    if cos == -1 or x * goal_x + y * goal_y >= cos:
        return goal_x, goal_y
    x, y = rotated(x, y, cos, sin if cross(x, y, goal_x, goal_y) >= 0 else -sin)
    return normalized(x, y)


@compiled
def time_to_touch(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """Return when a moving point first comes within `radius` of the origin, or else infinity."""
    outside, closing = x * x + y * y - radius * radius, -(x * vx + y * vy)
    if outside <= 0:
        return 0.0
    square = closing * closing - (vx * vx + vy * vy) * outside
    return outside / (closing + math.sqrt(square)) if closing > 0 and square >= 0 else math.inf
