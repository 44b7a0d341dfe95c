"""Plane vectors, as pairs of floats."""

import math

from world.jit import compiled


@compiled
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@compiled
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive if b points to the left of a."""
    return ax * by - ay * bx


@compiled
def normalized(dx: float, dy: float) -> tuple[float, float]:
    """Of length 1; or 0, 0 for one too short to have a direction."""
    size = length(dx, dy)
    return (dx / size, dy / size) if size > 1e-9 else (0.0, 0.0)


@compiled
def clamp_length(dx: float, dy: float, most: float) -> tuple[float, float]:
    size = length(dx, dy)
    return (dx * most / size, dy * most / size) if size > most else (dx, dy)


@compiled
def rotated(dx: float, dy: float, cos: float, sin: float) -> tuple[float, float]:
    return dx * cos - dy * sin, dx * sin + dy * cos


@compiled
def turned_towards(
    x: float, y: float, goal_x: float, goal_y: float, cos: float, sin: float
) -> tuple[float, float]:
    """The short way, by at most the angle with that cosine and sine. Both are of length 1."""
    if cos == -1 or x * goal_x + y * goal_y >= cos:
        return goal_x, goal_y
    x, y = rotated(x, y, cos, sin if cross(x, y, goal_x, goal_y) >= 0 else -sin)
    return normalized(x, y)


@compiled
def time_to_touch(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """When a point at x, y with that velocity first comes that near the origin; or infinity."""
    outside, closing = x * x + y * y - radius * radius, -(x * vx + y * vy)
    if outside <= 0:
        return 0.0
    square = closing * closing - (vx * vx + vy * vy) * outside
    return outside / (closing + math.sqrt(square)) if closing > 0 and square >= 0 else math.inf
