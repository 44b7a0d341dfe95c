"""Plane vectors, as pairs of floats."""

import math

from world.compiled import compiled


@compiled
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@compiled
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive if b points to the left of a."""
    return ax * by - ay * bx
