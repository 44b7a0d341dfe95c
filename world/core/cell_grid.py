"""Square cells over a rectangle, numbered line by line. A point outside is in the nearest."""

from typing import NamedTuple

from world.jit import Row, compiled, new_row


class CellGrid(Row):
    left: float
    top: float
    side: float
    columns: int
    lines: int


class CellWindow(NamedTuple):
    """Cells `line + first` up to `line + stop`, for each line in range(top, bottom, stride)."""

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
    bounds: tuple[float, float, float, float], side: float, most: int
) -> CellGrid:
    """The side doubles until there are no more than that."""
    cells = make_cell_grid(bounds, side)
    return cells if cell_count(cells) <= most else make_capped_cell_grid(bounds, 2 * side, most)


@compiled
def cell_at(cells: CellGrid, x: float, y: float) -> int:
    return _line_at(cells, y) + _column_at(cells, x)


@compiled
def window_around(cells: CellGrid, x: float, y: float, radius: float) -> CellWindow:
    return _window(cells, x - radius, y - radius, x + radius, y + radius)


@compiled
def window_over(cells: CellGrid, x: float, y: float, other_x: float, other_y: float) -> CellWindow:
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
    return int(min(max((y - cells.top) / cells.side, 0.0), cells.lines - 1.0)) * cells.columns
