"""Turns the routing of a round body into the routing of a point, by growing the obstacles."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

GRID = 1e-6  # coordinates snap to this, which closes hairline seams and removes slivers
MARGIN = 2 * GRID  # extra growth, so that snapping never brings a body nearer than its radius

# The octagon round a circle of radius 1. Its flat sides face along the axes, so that a corridor
# drawn on a grid admits every body that is narrower than it.
_ANGLES = (np.arange(8) + 0.5) * math.tau / 8
_OCTAGON = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / math.cos(math.tau / 16)


def standing_room(ground: BaseGeometry, radius: float) -> list[shapely.Polygon]:
    """The connected parts of where a body's centre may be, the largest first."""
    ground = shapely.set_precision(ground, GRID)
    if radius > 0 and not ground.is_empty:
        floating = shapely.set_precision(ground, 0)
        shrunk = floating.difference(_grown_walls(floating, radius + MARGIN))
        ground = shapely.set_precision(shrunk.simplify(GRID / 1000), GRID)
    parts = [part for part in shapely.get_parts(ground) if part.area > 0]
    return sorted(parts, key=lambda part: -part.area)


def _grown_walls(ground: BaseGeometry, radius: float) -> BaseGeometry:
    """The Minkowski sum of the ground's outline and the octagon: a convex hull for each wall."""
    rings = shapely.get_rings(shapely.get_parts(ground))
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    walls = np.stack([points[:-1], points[1:]], axis=1)[ring_of[:-1] == ring_of[1:]]
    swept = (walls[:, :, None, :] + radius * _OCTAGON).reshape(len(walls), -1, 2)
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(swept)))
