"""Square cells over a rectangle, numbered line by line. A point outside is in the nearest."""

from typing import NamedTuple

from world.compiled import Row, compiled, new_row


class Cells(Row):
    left: float
    top: float
    side: float
    columns: int
    lines: int


class Window(NamedTuple):
    """Cells `line + first` up to `line + stop`, for each line in range(top, bottom, stride)."""

    top: int
    bottom: int
    stride: int
    first: int
    stop: int


def cells_over(bounds: tuple[float, float, float, float], side: float) -> Cells:
    left, top, right, bottom = bounds
    columns, lines = int((right - left) / side) + 1, int((bottom - top) / side) + 1
    return new_row(Cells, left=left, top=top, side=side, columns=columns, lines=lines)


def cell_count(cells: Cells) -> int:
    return int(cells.columns) * int(cells.lines)


def cells_at_most(bounds: tuple[float, float, float, float], side: float, most: int) -> Cells:
    """The side doubles until there are no more than that."""
    cells = cells_over(bounds, side)
    return cells if cell_count(cells) <= most else cells_at_most(bounds, 2 * side, most)


@compiled
def cell_at(cells: Cells, x: float, y: float) -> int:
    return _line_at(cells, y) + _column_at(cells, x)


@compiled
def window_round(cells: Cells, x: float, y: float, radius: float) -> Window:
    return _window(cells, x - radius, y - radius, x + radius, y + radius)


@compiled
def window_over(cells: Cells, x: float, y: float, other_x: float, other_y: float) -> Window:
    return _window(cells, min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))


@compiled
def _window(cells: Cells, left: float, top: float, right: float, bottom: float) -> Window:
    return Window(
        _line_at(cells, top),
        _line_at(cells, bottom) + cells.columns,
        cells.columns,
        _column_at(cells, left),
        _column_at(cells, right) + 1,
    )


@compiled
def _column_at(cells: Cells, x: float) -> int:
    return int(min(max((x - cells.left) / cells.side, 0.0), cells.columns - 1.0))


@compiled
def _line_at(cells: Cells, y: float) -> int:
    return int(min(max((y - cells.top) / cells.side, 0.0), cells.lines - 1.0)) * cells.columns
