"""A uniform grid of square cells over a rectangle.

Cells are numbered in row-major order. A row of cells is called a *line*, since "row" means an
entity's index. A point outside the rectangle belongs to the nearest cell.
"""

from typing import NamedTuple

from world.jit import Row, compiled, new_row


class CellGrid(Row):
    left: float
    top: float
    side: float
    columns: int
    lines: int


class CellWindow(NamedTuple):
    """A rectangular block of cells.

    It covers `range(line + first, line + stop)` for each `line` in `range(top, bottom, stride)`.
    """

    top: int
    bottom: int
    stride: int
    first: int
    stop: int


def make_cell_grid(bounds: tuple[float, float, float, float], side: float) -> CellGrid:
    left, top, right, bottom = bounds
    columns, lines = int((right - left) / side) + 1, int((bottom - top) / side) + 1
    return new_row(CellGrid, left=left, top=top, side=side, columns=columns, lines=lines)


def cell_count(cells: CellGrid) -> int:
    return int(cells.columns) * int(cells.lines)


def make_capped_cell_grid(
    bounds: tuple[float, float, float, float], side: float, max_cells: int
) -> CellGrid:
    """Make a grid, doubling the cells' side until there are at most `max_cells` of them."""
    cells = make_cell_grid(bounds, side)
    return (
        cells
        if cell_count(cells) <= max_cells
        else make_capped_cell_grid(bounds, 2 * side, max_cells)
    )


@compiled
def cell_at(cells: CellGrid, x: float, y: float) -> int:
    return _line_at(cells, y) + _column_at(cells, x)


@compiled
def window_around(cells: CellGrid, x: float, y: float, radius: float) -> CellWindow:
    return _window(cells, x - radius, y - radius, x + radius, y + radius)


@compiled
def window_over(cells: CellGrid, x: float, y: float, other_x: float, other_y: float) -> CellWindow:
    """Return the cells that cover the bounding box of two points."""
    return _window(cells, min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))


@compiled
def _window(cells: CellGrid, left: float, top: float, right: float, bottom: float) -> CellWindow:
    return CellWindow(
        _line_at(cells, top),
        _line_at(cells, bottom) + cells.columns,
        cells.columns,
        _column_at(cells, left),
        _column_at(cells, right) + 1,
    )


@compiled
def _column_at(cells: CellGrid, x: float) -> int:
    return int(min(max((x - cells.left) / cells.side, 0.0), cells.columns - 1.0))


@compiled
def _line_at(cells: CellGrid, y: float) -> int:
    """Return the index of the first cell in the line that contains `y`."""
    return int(min(max((y - cells.top) / cells.side, 0.0), cells.lines - 1.0)) * cells.columns
