"""Fuzzy sets. Each set is a trapezoid, whose corners may coincide or lie at infinity."""

import math
from enum import IntEnum

from world.jit import Table, compiled

Corners = tuple[float, float, float, float]


class Hedge(IntEnum):
    """Bit flags for the words that modify a degree of membership."""

    VERY = 1
    SOMEWHAT = 2
    NOT = 4


def trapezoid_corners(points: list[float]) -> Corners:
    """Return the four corners of a set, given the points that a world's file lists for it."""
    first, last = points[0], points[-1]
    if len(points) != 2:
        return first, points[(len(points) - 1) // 2], points[len(points) // 2], last
    if first < last:
        return first, last, math.inf, math.inf
    return -math.inf, -math.inf, last, first


@compiled
def membership(x: float, a: float, b: float, c: float, d: float) -> float:
    if not a <= x <= d:
        return 0.0
    if x < b:
        return (x - a) / (b - a)
    return 1.0 if x <= c else (d - x) / (d - c)


@compiled
def hedged_membership(stack: Table[float], at: int, hedges: int) -> float:
    """Return the membership of `stack[at]` in the set whose corners follow it, after the hedges.

    An unknown number gives 0 even with NOT: it is neither in the set nor out of it.
    """
    degree = membership(stack[at], stack[at + 1], stack[at + 2], stack[at + 3], stack[at + 4])
    if hedges & Hedge.VERY.value:
        degree *= degree
    if hedges & Hedge.SOMEWHAT.value:
        degree = math.sqrt(degree)
    return 1 - degree if hedges & Hedge.NOT.value and not math.isnan(stack[at]) else degree
