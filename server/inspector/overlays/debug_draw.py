"""The `@overlay` decorator, and the shapes that overlays draw. Positions are in map units."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from server.inspector.viewport import Viewport
from world.core.cell_grid import CellGrid
from world.core.polygon_rings import polygon_rings

MAX_SHAPES = 20_000  # lines or circles in one call
MAX_LABELS = 300
MAX_HEAT_CELLS = 128  # along one side


class DebugDraw:
    """Collects the shapes of one overlay, leaving out those outside the viewport.

    A `style` may have a CSS `colour` in place of the overlay's, a `width` in pixels, `dashed`, and
    two opacities: `alpha` for the outline and `fill` for the inside.
    """

    def __init__(self, viewport: Viewport) -> None:
        self.shapes: list[dict[str, Any]] = []
        self.note = ""  # shown beside the overlay's name
        self._viewport = viewport

    def lines(self, ends: ArrayLike, **style: object) -> None:
        """Draw line segments, each given as `ax, ay, bx, by`."""
        lines = np.asarray(ends, float).reshape(-1, 4)
        lows, highs = np.minimum(lines[:, :2], lines[:, 2:]), np.maximum(lines[:, :2], lines[:, 2:])
        self._add("lines", lines[self._in_view(lows, highs)], style)

    def path(self, points: ArrayLike, **style: object) -> None:
        corners = np.asarray(points, float).reshape(-1, 2)
        self.lines(np.hstack([corners[:-1], corners[1:]]), **style)

    def circles(self, circles: ArrayLike, **style: object) -> None:
        """Draw circles, each given as `x, y, radius`. A radius of 0 draws a dot."""
        found = np.asarray(circles, float).reshape(-1, 3)
        centres, radii = found[:, :2], found[:, 2:]
        self._add("circles", found[self._in_view(centres - radii, centres + radii)], style)

    def triangles(self, corners: ArrayLike, **style: object) -> None:
        found = np.asarray(corners, float).reshape(-1, 3, 2)
        self._add("triangles", found[self._in_view(found.min(1), found.max(1))], style)

    def area(self, area: BaseGeometry, **style: object) -> None:
        self.shapes.append({"shape": "area", "polygons": polygon_rings(area), **style})

    def labels(self, labels: Iterable[tuple[float, float, str]], **style: object) -> None:
        left, top, right, bottom = self._viewport.box
        shown = [
            (float(x), float(y), text)
            for x, y, text in labels
            if left <= x <= right and top <= y <= bottom
        ]
        self.shapes.append({"shape": "labels", "labels": shown[:MAX_LABELS], **style})

    def heat(self, cells: CellGrid, values: NDArray[Any], **style: object) -> None:
        """Draw a heat map from one value per cell. The greatest value is drawn strongest."""
        grid, side = values.reshape(cells.lines, cells.columns), float(cells.side)
        corners = (np.reshape(self._viewport.box, (2, 2)) - (cells.left, cells.top)) // side
        (left, top), (right, bottom) = np.clip(corners, 0, grid.shape[::-1]).astype(int).tolist()
        if (grid := grid[top : bottom + 1, left : right + 1]).size:
            step = -(-max(grid.shape) // MAX_HEAT_CELLS)
            for axis in (0, 1):
                grid = np.maximum.reduceat(grid, np.arange(0, grid.shape[axis], step), axis)
            shades = np.ceil(99 * grid / (values.max() or 1)).astype(int)
            place = {"left": float(cells.left) + left * side, "top": float(cells.top) + top * side}
            heat = {
                "side": side * step,
                "columns": grid.shape[1],
                "values": shades.ravel().tolist(),
            }
            self.shapes.append({"shape": "heat", **place, **heat, **style})

    def _in_view(self, lows: NDArray[Any], highs: NDArray[Any]) -> NDArray[np.intp]:
        box = self._viewport.box
        return np.flatnonzero((highs >= box[:2]).all(1) & (lows <= box[2:]).all(1))

    def _add(self, shape: str, rows: NDArray[Any], style: dict[str, object]) -> None:
        if len(rows) > MAX_SHAPES:
            self.note = f"{len(rows):,} {shape} are too many: zoom in"
        elif len(rows):
            hundredths = np.rint(100 * rows).astype(np.int64).ravel().tolist()
            self.shapes.append({"shape": shape, "numbers": hundredths, **style})


Draw = Callable[[Viewport, DebugDraw], None]


class Overlay(NamedTuple):
    title: str
    colour: str
    help: str
    is_fixed: bool
    draw: Draw


OVERLAYS: dict[str, Overlay] = {}


def overlay(title: str, colour: str, fixed: bool = False) -> Callable[[Draw], Draw]:
    """Register a function as an overlay. Its docstring is its help, and it must change nothing.

    A `fixed` overlay depends only on the content, the doors, the viewport's box and the picked
    body's size. It is redrawn only when those change, and in a thread, so it may be slow.
    """

    def declare(draw: Draw) -> Draw:
        help = " ".join((inspect.getdoc(draw) or "").split())
        OVERLAYS[draw.__name__] = Overlay(title, colour, help, fixed, draw)
        return draw

    return declare
