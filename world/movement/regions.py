"""The named areas and the portals of a zone, and where a straight walk meets them."""

import math
from typing import NamedTuple

from world.catalog.defs.places import RegionDef
from world.core.constants import NONE
from world.core.vectors import cross, length, time_to_touch
from world.jit import compiled
from world.state.zone import Zone

EPSILON = 1e-7  # units; borders nearer than this along a walk are at the same place


class WalkSegment(NamedTuple):
    """A straight walk, or a point. A place on it is a share, from 0 to 1."""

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
    zone: Zone, region: RegionDef, stretch: WalkSegment, was_inside: bool
) -> float:
    """Where the walk first leaves the region, or else first enters it; or infinity."""
    if not _overlaps_box(stretch, region.left, region.top, region.right, region.bottom):
        return 0.0 if was_inside else math.inf
    x, y, to_x, to_y = stretch
    share, hair = 0.0, EPSILON / max(length(to_x - x, to_y - y), EPSILON)
    while share < 1:  # between two meetings with the outline, one point tells for all
        meeting = _next_intersection(zone, region, stretch, share + hair)
        until = meeting if meeting < 1 - hair else 1.0
        half = (share + until) / 2
        if is_in_region(zone, region, x + (to_x - x) * half, y + (to_y - y) * half) != was_inside:
            return share
        share = until
    return 1.0 if is_in_region(zone, region, to_x, to_y) != was_inside else math.inf


@compiled
def first_portal(
    zone: Zone, stretch: WalkSegment, from_x: float, from_y: float
) -> tuple[int, float]:
    """That it steps into from outside them all, and where; or NONE and infinity. It came from that
    point, which is the stretch's start unless it jumped."""
    x, y, to_x, to_y = stretch
    first, soonest = NONE, math.inf
    for index in range(len(zone.catalog.portals) * ((from_x, from_y) != (to_x, to_y))):
        portal = zone.catalog.portals[index]
        reach = portal.radius + EPSILON
        if (
            _overlaps_box(
                stretch, portal.x - reach, portal.y - reach, portal.x + reach, portal.y + reach
            )
            and length(from_x - portal.x, from_y - portal.y) > portal.radius
        ):
            share = time_to_touch(x - portal.x, y - portal.y, to_x - x, to_y - y, portal.radius)
            if length(to_x - portal.x, to_y - portal.y) <= portal.radius:
                share = min(share, 1.0)
            if share <= 1 and share < soonest:
                at_x, at_y = from_x + (to_x - x) * share, from_y + (to_y - y) * share
                if not _is_in_portal(zone, at_x, at_y):
                    first, soonest = index, share
    return first, soonest


@compiled
def _is_in_portal(zone: Zone, x: float, y: float) -> bool:
    """And not merely on its rim."""
    for portal in zone.catalog.portals:
        if length(x - portal.x, y - portal.y) < portal.radius - EPSILON:
            return True
    return False


@compiled
def _overlaps_box(
    stretch: WalkSegment, left: float, top: float, right: float, bottom: float
) -> bool:
    """The box round the stretch does."""
    x, y, to_x, to_y = stretch
    is_across = min(x, to_x) <= right and max(x, to_x) >= left
    return is_across and min(y, to_y) <= bottom and max(y, to_y) >= top


@compiled
def _next_intersection(zone: Zone, region: RegionDef, stretch: WalkSegment, after: float) -> float:
    """Of the walk's line with the region's outline. A false one does no harm."""
    x, y, dx, dy = stretch.x, stretch.y, stretch.to_x - stretch.x, stretch.to_y - stretch.y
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
def _sooner(soonest: float, share: float, after: float) -> float:
    return share if after < share < soonest else soonest
