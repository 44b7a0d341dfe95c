"""Turns the routing of a round body into the routing of a point, by growing the obstacles."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import drop_collinear_points

SNAP = 1e-6  # coordinates snap to this, which closes hairline seams and removes slivers
MARGIN = 2 * SNAP  # extra growth, so that snapping never brings a body nearer than its radius
DOOR_MARGIN = 1e-4  # so that a door overlaps whatever it was drawn to touch
PORTAL_CLEARANCE = (
    0.1  # that a route keeps from a portal; its corners stand as far out again, at most
)
SIDES = {"octagon": 8, "hexagon": 6}


def walkable_area(
    ground: BaseGeometry,
    radius: float,
    outline: str = "octagon",
    holes: Sequence[BaseGeometry] = (),
) -> list[shapely.Polygon]:
    """The connected parts of where a body's centre may be, the largest first.

    `holes` are cut out as they are, and not grown.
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
    """Where a body's centre may not be while it is shut."""
    if radius <= SNAP:  # an octagon so small would only add corners
        return door.buffer(DOOR_MARGIN, join_style="mitre")
    walls = _inflate_walls(door, _body_outline(radius + DOOR_MARGIN, outline))
    return door.union(walls).simplify(SNAP / 1000)


def inflate_portal(x: float, y: float, radius: float) -> shapely.Polygon:
    """Only a body's centre counts for a portal, so this is the same for every size."""
    radius += PORTAL_CLEARANCE
    sides = max(
        math.ceil(math.pi / math.acos(radius / (radius + PORTAL_CLEARANCE))), SIDES["octagon"]
    )
    return shapely.Polygon(np.array([x, y]) + _circumscribed(radius, sides))


def _body_outline(radius: float, outline: str) -> NDArray[np.float64]:
    """The polygon round the circle. Two of its sides face along x, and an octagon has two more
    along y, so that a corridor drawn on a grid admits every body that is narrower than it."""
    return _circumscribed(radius, SIDES[outline])


def _circumscribed(radius: float, sides: int) -> NDArray[np.float64]:
    angles = (np.arange(sides) + 0.5) * math.tau / sides
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) / math.cos(math.pi / sides)
    return np.asarray(radius * corners)


def _inflate_walls(ground: BaseGeometry, body: NDArray[np.float64]) -> BaseGeometry:
    """The Minkowski sum of the ground's outline and the body: a convex hull for each wall."""
    rings = shapely.get_rings(shapely.get_parts(ground))
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    walls = np.stack([points[:-1], points[1:]], axis=1)[ring_of[:-1] == ring_of[1:]]
    swept = (walls[:, :, None, :] + body).reshape(len(walls), -1, 2)
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(swept)))
