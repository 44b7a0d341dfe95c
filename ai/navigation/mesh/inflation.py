"""Inflates obstacles by a body's radius, so that the body can be routed as a point."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import drop_collinear_points

SNAP = 1e-6  # coordinates snap to this, which closes hairline seams and removes slivers
MARGIN = 2 * SNAP  # extra inflation, so that snapping never brings a body nearer than its radius
DOOR_MARGIN = 1e-4  # so that a door overlaps whatever it was drawn to touch
# The distance that a route keeps from a portal. The polygon's corners are at most twice as far.
PORTAL_CLEARANCE = 0.1
SIDES = {"octagon": 8, "hexagon": 6}


def walkable_area(
    ground: BaseGeometry,
    radius: float,
    outline: str = "octagon",
    holes: Sequence[BaseGeometry] = (),
) -> list[shapely.Polygon]:
    """Return the connected areas where a body's centre may be, the largest first.

    `holes` are cut out as they are, without inflation.
    """
    ground = shapely.set_precision(ground, SNAP)
    if radius > 0 and not ground.is_empty:
        floating = shapely.set_precision(ground, 0)
        shrunk = floating.difference(
            _inflate_walls(floating, _body_outline(radius + MARGIN, outline))
        )
        ground = shapely.set_precision(drop_collinear_points(shrunk, SNAP / 1000), SNAP)
    if holes:
        ground = ground.difference(shapely.union_all(holes), grid_size=SNAP)
    parts = [part for part in shapely.get_parts(ground) if part.area > 0]
    return sorted(parts, key=lambda part: -part.area)


def inflate_door(door: BaseGeometry, radius: float, outline: str = "octagon") -> BaseGeometry:
    """Return the area where a body's centre may not be while the door is closed."""
    if radius <= SNAP:  # an octagon so small would only add corners
        return door.buffer(DOOR_MARGIN, join_style="mitre")
    walls = _inflate_walls(door, _body_outline(radius + DOOR_MARGIN, outline))
    return door.union(walls).simplify(SNAP / 1000)


def inflate_portal(x: float, y: float, radius: float) -> shapely.Polygon:
    """Return the area to avoid round a portal. Only a body's centre counts, so size does not."""
    radius += PORTAL_CLEARANCE
    sides = max(
        math.ceil(math.pi / math.acos(radius / (radius + PORTAL_CLEARANCE))), SIDES["octagon"]
    )
    return shapely.Polygon(np.array([x, y]) + _circumscribed(radius, sides))


def _body_outline(radius: float, outline: str) -> NDArray[np.float64]:
    """Return the polygon that encloses a body's circle.

    Two of its sides face along x, and an octagon has two more along y, so that a corridor drawn on
    a grid admits every body that is narrower than it.
    """
    return _circumscribed(radius, SIDES[outline])


def _circumscribed(radius: float, sides: int) -> NDArray[np.float64]:
    angles = (np.arange(sides) + 0.5) * math.tau / sides
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) / math.cos(math.pi / sides)
    return np.asarray(radius * corners)


def _inflate_walls(ground: BaseGeometry, body: NDArray[np.float64]) -> BaseGeometry:
    """Return the Minkowski sum of the ground's outline and the body: a convex hull per wall."""
    rings = shapely.get_rings(shapely.get_parts(ground))
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    walls = np.stack([points[:-1], points[1:]], axis=1)[ring_of[:-1] == ring_of[1:]]
    swept = (walls[:, :, None, :] + body).reshape(len(walls), -1, 2)
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(swept)))
