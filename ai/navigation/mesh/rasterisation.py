"""Finds the cells of a grid that each of many triangles or line segments touches."""

import numpy as np
from numpy.typing import NDArray

from world.core.cell_grid import CellGrid

PADDING = 1e-9  # of a cell's side, so that rounding never loses a cell that is only touched


def rasterise(
    cells: CellGrid, points: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return pairs of a shape and a cell that it touches, in the order of the shapes.

    `points` is indexed [shape, corner, axis], and the shapes are convex. The work is proportional
    to the number of pairs, however long and slanted a shape is.
    """
    x, y = (points[..., 0] - cells.left) / cells.side, (points[..., 1] - cells.top) / cells.side
    shapes, lines = _spans(y.min(axis=1), y.max(axis=1), int(cells.lines))
    top, bottom = lines - 2 * PADDING, lines + 1 + 2 * PADDING
    left, right = np.full(len(lines), np.inf), np.full(len(lines), -np.inf)
    for corner in range(points.shape[1]):
        ax, ay, bx, by = (each[shapes, at] for at in (corner - 1, corner) for each in (x, y))
        is_in_line = (np.maximum(ay, by) >= top) & (np.minimum(ay, by) <= bottom)
        rise = np.where(ay == by, 1, by - ay)
        for bound, if_level in ((top, 0), (bottom, 1)):
            share = np.where(ay == by, if_level, np.clip((bound - ay) / rise, 0, 1))
            end = ax + share * (bx - ax)
            np.minimum(left, end, out=left, where=is_in_line)
            np.maximum(right, end, out=right, where=is_in_line)
    spans, columns = _spans(left, right, int(cells.columns))
    return shapes[spans], lines[spans] * int(cells.columns) + columns


def _spans(
    lows: NDArray[np.float64], highs: NDArray[np.float64], count: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return pairs of an interval's index and each unit cell below `count` that it touches."""
    firsts, lasts = (
        np.clip(np.floor(each), 0, count - 1).astype(np.intp)
        for each in (lows - PADDING, highs + PADDING)
    )
    lengths = lasts - firsts + 1
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (np.cumsum(lengths) - lengths - firsts)[owners]
