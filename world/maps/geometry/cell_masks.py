"""Converting a grid to polygons. Cell (x, y) is the square from (x, y) to (x + 1, y + 1)."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import drop_collinear_points

MAX_SIDE = 4096
MAX_RUNS = 100_000  # unbroken stretches of cells, over all rows

CellMask = NDArray[np.bool_]  # [y, x]


def mask_to_polygons(cells: CellMask) -> BaseGeometry:
    """Return the area of the true cells. Raises `ValueError` if they form too many runs."""
    lines, ends = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    if len(ends) > 2 * MAX_RUNS:
        raise ValueError(f"has more than {MAX_RUNS:,} unbroken stretches of cells")
    runs = shapely.box(ends[::2], lines[::2], ends[1::2], lines[::2] + 1)
    return drop_collinear_points(shapely.union_all(runs), 0)
