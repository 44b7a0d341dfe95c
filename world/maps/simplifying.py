"""Fewer corners, by growing obstacles within a tolerance. No ground is ever added.

Two steps alternate in what they suit. A *chord* bridges a notch or a staircase. A *cap* takes the
place of one side of a round obstacle, by carrying on the sides next to it until they meet.
"""

import cmath
import math
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

SNAP = 1e-6
MAX_ROUNDS = 12  # of caps; each takes up to a third of a round obstacle's corners

Ring = NDArray[np.complex128]  # with the ground on its left, and its first point not repeated


def simplified(ground: BaseGeometry, tolerance: float) -> BaseGeometry:
    """All that it takes from the ground is within the tolerance of an obstacle."""
    allowed = ground.boundary.buffer(tolerance)
    shapely.prepare(allowed)
    ground = _without(ground, [f for ring in _rings(ground) for f in _chords(ring, tolerance)])
    for _ in range(MAX_ROUNDS):
        shapely.prepare(ground)
        caps = [cap for ring in _rings(ground) for cap in _caps(ring, ground, allowed)]
        smaller = _without(ground, caps)
        if shapely.get_num_coordinates(smaller) >= shapely.get_num_coordinates(ground):
            break
        ground = smaller
    return ground


def _rings(ground: BaseGeometry) -> Iterator[Ring]:
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(ground))):
        points = shapely.get_coordinates(ring)[:-1]
        yield points[:, 0] + 1j * points[:, 1]


def _without(ground: BaseGeometry, fills: list[BaseGeometry]) -> BaseGeometry:
    """A fill shares sides with the ground, so it is widened by a hair to leave no sliver."""
    widened = shapely.buffer(np.array(fills, object), SNAP / 8, join_style="bevel")
    left = shapely.set_precision(ground.difference(shapely.union_all(widened)), SNAP)
    return shapely.set_precision(left, 0).simplify(2 * SNAP)


def _chords(ring: Ring, tolerance: float) -> Iterator[BaseGeometry]:
    points, start = [*ring.tolist(), ring[0]], 0
    while start < len(ring):
        end = _furthest_chord(points, start, tolerance)
        if end > start + 1:
            outline = shapely.Polygon([(each.real, each.imag) for each in points[start : end + 1]])
            yield shapely.make_valid(outline)
        start = end


def _furthest_chord(points: list[complex], start: int, tolerance: float) -> int:
    """Its direction must pass on the ground's side of each point, and near enough to it."""
    first, best = points[start + 1] - points[start], start + 1
    least, most, reach = -math.inf, math.inf, 0.0
    for end in range(start + 1, len(points)):
        way = points[end] - points[start]
        angle = cmath.phase(way / first)
        if abs(angle) > 2 or not way:  # it has doubled back
            break
        if least - 1e-12 <= angle <= most and abs(way) >= reach:
            best = end
        least, reach = max(least, angle), max(reach, abs(way))
        most = min(most, angle + math.asin(min(tolerance / abs(way), 1)))
        if least > most:
            break
    return best


def _caps(ring: Ring, ground: BaseGeometry, allowed: BaseGeometry) -> Iterator[BaseGeometry]:
    """None lies on a side next to another's, since each needs those sides as they are."""
    sides = np.roll(ring, -1) - ring
    before, after = np.roll(sides, 1), np.roll(sides, -1)
    turns = np.angle(sides / before), np.angle(after / sides)
    is_round = (turns[0] < 0) & (turns[1] < 0) & (turns[0] + turns[1] > -0.75 * math.pi)
    taken = [-len(ring)]
    for side in np.flatnonzero(is_round).tolist():
        share = (sides[side] / after[side]).imag / (before[side] / after[side]).imag
        corners = ring[side], ring[side] + before[side] * share, ring[side] + sides[side]
        cap = shapely.Polygon([(each.real, each.imag) for each in corners])
        is_apart = side > taken[-1] + 1 and not (side == len(ring) - 1 and 0 in taken[:2])
        if (
            is_apart
            and allowed.covers(cap)
            and ground.covers(shapely.Point(cap.exterior.coords[1]))
        ):
            taken.append(side)
            yield cap
