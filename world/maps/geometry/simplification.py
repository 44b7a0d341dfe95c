"""Reducing the ground's corners by growing obstacles within a tolerance.

No ground is added, and no gap is closed. A *chord* bridges a notch or a staircase. A *cap* replaces
one side of a round obstacle, by extending the two neighbouring sides until they meet. Either is
made only if the ground that it fills touches no other wall. The ground therefore keeps its parts,
and each part keeps its holes.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

MAX_ROUNDS = 12  # of caps; each round removes up to half of a round obstacle's corners

Ring = NDArray[np.complex128]  # with the ground on its left, and its first point not repeated


class GroundFill(NamedTuple):
    """A chord or a cap, which covers the sides from corner `start` to corner `end` of one ring."""

    ring: int
    start: int
    end: int
    area: shapely.Polygon
    tip: complex | None = None  # of a cap


def simplify_ground(ground: BaseGeometry, tolerance: float) -> BaseGeometry:
    """Return the simplified ground. It loses only area within `tolerance` of an obstacle or
    edge.
    """
    parts = shapely.get_parts(shapely.orient_polygons(ground))
    outlines, owners = shapely.get_rings(parts, return_index=True)
    rings = [shapely.get_coordinates(each)[:-1].view(complex).ravel() for each in outlines]
    allowed = ground.boundary.buffer(tolerance)
    shapely.prepare(allowed)
    walls = _WallIndex(rings)  # two chords cannot cross unless one of them meets a wall
    rings = _apply_fills(
        rings, [f for at in range(len(rings)) for f in _chords(walls, at, tolerance)]
    )
    for _ in range(MAX_ROUNDS):
        caps = [each for at, ring in enumerate(rings) for each in _caps(at, ring, allowed)]
        if not (caps := _drop_touching(list(filter(_WallIndex(rings).are_clear_of, caps)))):
            break
        rings = _apply_fills(rings, caps)
    simpler = np.array([shapely.LinearRing(_as_points(ring)) for ring in rings])
    polygons = np.asarray(shapely.polygons(simpler, indices=owners)).tolist()
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def _as_points(ring: Ring) -> NDArray[np.float64]:
    return np.column_stack([ring.real, ring.imag])


class _WallIndex:
    def __init__(self, rings: list[Ring]) -> None:
        ends = np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])
        sides = shapely.linestrings(np.stack([_as_points(each) for each in ends], axis=1))
        self.rings, self._sides = rings, shapely.STRtree(np.asarray(sides))
        self._firsts = [0, *accumulate(map(len, rings))]

    def are_clear_of(self, fill: GroundFill) -> bool:
        """Return whether the fill touches no wall but its own sides and their neighbours' near
        ends.
        """
        ring, first = self.rings[fill.ring], self._firsts[fill.ring]
        own = {first + side % len(ring) for side in range(fill.start - 1, fill.end + 1)}
        far_ends = _as_points(ring.take([fill.start - 1, fill.end + 1], mode="wrap"))
        touched = self._sides.query(fill.area, "intersects").tolist()
        return own.issuperset(touched) and not shapely.intersects_xy(fill.area, far_ends).any()


def _drop_touching(fills: list[GroundFill]) -> list[GroundFill]:
    """Drop each fill that touches an earlier one."""
    areas = np.array([each.area for each in fills], object)
    one, other = shapely.STRtree(areas).query(areas, "intersects")
    touching = set(one[one > other].tolist())
    return [each for at, each in enumerate(fills) if at not in touching]


def _apply_fills(rings: list[Ring], fills: list[GroundFill]) -> list[Ring]:
    """Apply the fills to the rings. A room so thin that chords would fill it is left unchanged."""
    changed = [ring.copy() for ring in rings]
    for ring, start, end, _, tip in fills:
        if tip is None:
            changed[ring][start + 1 : end] = np.nan
        else:
            changed[ring][[start, end % len(rings[ring])]] = tip, np.nan
    kept = [ring[~np.isnan(ring)] for ring in changed]
    return [new if len(new) > 2 else old for new, old in zip(kept, rings, strict=True)]


def _chords(walls: _WallIndex, number: int, tolerance: float) -> Iterator[GroundFill]:
    """Yield the longest possible chords of a ring, trying shorter ones where a wall is in the
    way.
    """
    ring = walls.rings[number]
    points, start = [*ring.tolist(), ring[0]], 0
    while start < len(ring):
        ends, reached = list(_chord_ends(points, start, tolerance)), start + 1
        while ends:
            area = shapely.Polygon(_as_points(np.array(points[start : ends[-1] + 1])))
            if walls.are_clear_of(fill := GroundFill(number, start, ends[-1], area)):
                reached = fill.end
                yield fill
                break
            del ends[len(ends) // 2 :]
        start = reached


def _chord_ends(points: list[complex], start: int, tolerance: float) -> Iterator[int]:
    """Yield the corners at which a chord from `start` may end.

    The chord must pass on the ground's side of each corner that it skips, and within the tolerance.
    """
    first = points[start + 1] - points[start]
    least, most, reach = -math.inf, math.inf, 0.0
    for end in range(start + 1, len(points)):
        way = points[end] - points[start]
        if not (first and way) or abs(angle := cmath.phase(way / first)) > 2:  # it doubles back
            break
        if end > start + 1 and least - 1e-12 <= angle <= most and abs(way) >= reach:
            yield end
        least, reach = max(least, angle), max(reach, abs(way))
        most = min(most, angle + math.asin(min(tolerance / abs(way), 1)))
        if least > most:
            break


def _caps(number: int, ring: Ring, allowed: BaseGeometry) -> Iterator[GroundFill]:
    """Yield caps for a ring. No two are adjacent, since a cap needs its neighbouring sides
    intact.
    """
    sides = np.roll(ring, -1) - ring
    before, after = np.roll(sides, 1), np.roll(sides, -1)
    turns = np.angle(sides * before.conj()), np.angle(after * sides.conj())
    is_round = (np.maximum(*turns) < -1e-9) & (turns[0] + turns[1] > -0.75 * math.pi)
    taken: set[int] = set()
    for side in np.flatnonzero(is_round).tolist():
        if taken.isdisjoint((side - 1, (side + 1) % len(ring))):
            share = (sides[side] / after[side]).imag / (before[side] / after[side]).imag
            tip = ring[side] + before[side] * share
            cap = shapely.Polygon(_as_points(np.array([ring[side], tip, ring[side] + sides[side]])))
            if allowed.covers(cap):
                taken.add(side)
                yield GroundFill(number, side, side + 1, cap, tip)
