"""Tests of points and straight walks against a zone's regions and portals."""

import math
from typing import NamedTuple

from world.catalog.defs.places import RegionDef
from world.core.constants import NONE
from world.core.vectors import cross, length, time_to_touch
from world.jit import compiled
from world.state.zone import Zone

EPSILON = 1e-7  # in units; borders closer than this along a walk count as one place


class WalkSegment(NamedTuple):
    """A straight walk, or a point. A position along it is a fraction from 0 to 1."""

    x: float
    y: float
    to_x: float
    to_y: float


@compiled
def is_in_region(zone: Zone, region: RegionDef, x: float, y: float) -> bool:
    if not (region.left <= x <= region.right and region.top <= y <= region.bottom):
        return False
    if region.radius:
        return length(x - region.x, y - region.y) <= region.radius
    inside, corners = region.corner_count == 0, zone.catalog.corners
    for index in range(region.corner_count):  # count the edges that a ray to the right crosses
        a = corners[region.first_corner + index]
        b = corners[region.first_corner + (index + 1) % region.corner_count]
        if (a.y > y) != (b.y > y) and x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y):
            inside = not inside
    return inside


@compiled
def next_border_crossing(
    zone: Zone, region: RegionDef, segment: WalkSegment, was_inside: bool
) -> float:
    """Return the fraction at which the walk first crosses the region's border, or infinity.

    The crossing is an exit if `was_inside`, and otherwise an entry.
    """
    if not _overlaps_box(segment, region.left, region.top, region.right, region.bottom):
        return 0.0 if was_inside else math.inf
    x, y, to_x, to_y = segment
    fraction, tolerance = 0.0, EPSILON / max(length(to_x - x, to_y - y), EPSILON)
    while fraction < 1:  # between two intersections, testing one point is enough
        crossing = _next_intersection(zone, region, segment, fraction + tolerance)
        until = crossing if crossing < 1 - tolerance else 1.0
        half = (fraction + until) / 2
        if is_in_region(zone, region, x + (to_x - x) * half, y + (to_y - y) * half) != was_inside:
            return fraction
        fraction = until
    return 1.0 if is_in_region(zone, region, to_x, to_y) != was_inside else math.inf


@compiled
def first_portal(
    zone: Zone, segment: WalkSegment, from_x: float, from_y: float
) -> tuple[int, float]:
    """Return the first portal that the walk enters from outside all portals, and the fraction.

    Returns NONE and infinity if there is none. `from_x, from_y` is where the body came from, which
    is the segment's start unless the body teleported.
    """
    x, y, to_x, to_y = segment
    first, soonest = NONE, math.inf
    for index in range(len(zone.catalog.portals) * ((from_x, from_y) != (to_x, to_y))):
        portal = zone.catalog.portals[index]
        reach = portal.radius + EPSILON
        if (
            _overlaps_box(
                segment, portal.x - reach, portal.y - reach, portal.x + reach, portal.y + reach
            )
            and length(from_x - portal.x, from_y - portal.y) > portal.radius
        ):
            fraction = time_to_touch(x - portal.x, y - portal.y, to_x - x, to_y - y, portal.radius)
            if length(to_x - portal.x, to_y - portal.y) <= portal.radius:
                fraction = min(fraction, 1.0)
            if fraction <= 1 and fraction < soonest:
                at_x, at_y = from_x + (to_x - x) * fraction, from_y + (to_y - y) * fraction
                if not _is_in_portal(zone, at_x, at_y):
                    first, soonest = index, fraction
    return first, soonest


@compiled
def _is_in_portal(zone: Zone, x: float, y: float) -> bool:
    """Return whether the point is inside a portal, and not just on its edge."""
    for portal in zone.catalog.portals:
        if length(x - portal.x, y - portal.y) < portal.radius - EPSILON:
            return True
    return False


@compiled
def _overlaps_box(
    segment: WalkSegment, left: float, top: float, right: float, bottom: float
) -> bool:
    """Return whether the segment's bounding box overlaps the given box."""
    x, y, to_x, to_y = segment
    is_across = min(x, to_x) <= right and max(x, to_x) >= left
    return is_across and min(y, to_y) <= bottom and max(y, to_y) >= top


@compiled
def _next_intersection(zone: Zone, region: RegionDef, segment: WalkSegment, after: float) -> float:
    """Return the first fraction past `after` where the walk's line meets the region's outline.

    It may report an intersection that is not real, which does no harm.
    """
    x, y, dx, dy = segment.x, segment.y, segment.to_x - segment.x, segment.to_y - segment.y
    soonest, square = math.inf, dx * dx + dy * dy
    if after >= 1:
        return soonest
    if region.radius:
        nearest = ((region.x - x) * dx + (region.y - y) * dy) / square
        gap = length(x + dx * nearest - region.x, y + dy * nearest - region.y)
        half = math.sqrt(max(region.radius**2 - gap**2, 0.0) / square)
        return _sooner(_sooner(soonest, nearest - half, after), nearest + half, after)
    for index in range(region.corner_count):
        a = zone.catalog.corners[region.first_corner + index]
        b = zone.catalog.corners[region.first_corner + (index + 1) % region.corner_count]
        turn = cross(dx, dy, b.x - a.x, b.y - a.y)
        if turn and -EPSILON <= cross(a.x - x, a.y - y, dx, dy) / turn <= 1 + EPSILON:
            soonest = _sooner(soonest, cross(a.x - x, a.y - y, b.x - a.x, b.y - a.y) / turn, after)
    if dx:
        soonest = _sooner(soonest, (region.left - x) / dx, after)
        soonest = _sooner(soonest, (region.right - x) / dx, after)
    if dy:
        soonest = _sooner(soonest, (region.top - y) / dy, after)
        soonest = _sooner(soonest, (region.bottom - y) / dy, after)
    return soonest


@compiled
def _sooner(soonest: float, fraction: float, after: float) -> float:
    return fraction if after < fraction < soonest else soonest
