"""A grid of squares over a mesh, with the steps that lead from each to its eight neighbours.

A square's point is its centre or, if that is in a wall, the nearest ground within the square. So
even a corridor that a body barely fits has squares.

Influence can also take indirect steps, between squares that no straight line joins, because a
passage narrower than a square seldom lines up with the squares' points. Two such neighbours are
joined if the ground within their own bounds connects them.
"""

import math
from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from ai.navigation.mesh.navmesh import WALL, NavMesh, next_edge
from ai.navigation.mesh.point_queries import ANY_ISLAND, OFF_MESH, NavPoint, locate, nearest_within
from ai.navigation.mesh.raycast import is_line_clear
from world.core.cell_grid import CellGrid, make_cell_grid, window_around
from world.core.vectors import cross, length
from world.jit import Byte, Row, Table, Tables, compiled, kernel, long_kernel, new_table

NO_SQUARE = -1
MAX_OFFSET = 0.45  # how far a square's point may be from its centre, in sides
STEPS = (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)  # in bit order
DIAGONALS = 4  # the first diagonal; step `DIAGONALS + n` is between straight step n and the next

MAX_FLOODED = 256  # triangles that the flood fill for one indirect step may visit


class GridSquare(Row):
    has_ground: bool
    near_door: bool  # its steps must be tested again while any door is closed
    steps: Byte  # a bit for each step that is possible with every door open
    indirect_steps: Byte  # a bit for each step that only influence can take
    terrain: Byte


class NavGrid(Tables):
    cells: CellGrid
    squares: Table[GridSquare]  # empty if none was baked


def empty_grid() -> NavGrid:
    return NavGrid(cells=make_cell_grid((0, 0, 0, 0), 1), squares=new_table(GridSquare, 0))


def build_nav_grid(
    mesh: NavMesh, cells: CellGrid, doors: Sequence[BaseGeometry], terrain: NavMesh
) -> NavGrid:
    grid = NavGrid(cells=cells, squares=new_table(GridSquare, cells.columns * cells.lines))
    _link_squares(grid, mesh, terrain)
    near_door = grid.squares["near_door"].reshape(cells.lines, cells.columns)
    for door in doors:
        left, top, right, bottom = (
            door.bounds - np.array([cells.left, cells.top] * 2)
        ) // cells.side
        lines, columns = (
            slice(max(int(low) - 2, 0), max(int(high) + 3, 0))
            for low, high in ((top, bottom), (left, right))
        )
        near_door[lines, columns] = True
    return grid


@compiled
def square_centre(cells: CellGrid, square: int) -> tuple[float, float]:
    line, column = square // cells.columns, square % cells.columns
    return cells.left + (column + 0.5) * cells.side, cells.top + (line + 0.5) * cells.side


@compiled
def neighbour_square(cells: CellGrid, square: int, step: int) -> int:
    return square + STEPS[step][0] + STEPS[step][1] * cells.columns


@compiled
def step_length(step: int) -> float:
    """Return the length of a step, in sides of a square."""
    return math.sqrt(2) if step >= DIAGONALS else 1.0


@kernel
def square_point(grid: NavGrid, mesh: NavMesh, square: int) -> NavPoint:
    x, y = square_centre(grid.cells, square)
    point = locate(mesh, x, y)
    if point.triangle == OFF_MESH:
        return nearest_within(mesh, x, y, MAX_OFFSET * grid.cells.side, ANY_ISLAND)
    return point


@compiled
def can_step(grid: NavGrid, mesh: NavMesh, square: int, step: int) -> bool:
    """Return whether a body can take a step, with the doors as they are now."""
    if not grid.squares[square].steps >> step & 1:
        return False
    is_sure = not (grid.squares[square].near_door and mesh.stats.closed_doors)
    return is_sure or _is_step_clear(grid, mesh, square, neighbour_square(grid.cells, square, step))


@kernel
def nearest_square(grid: NavGrid, mesh: NavMesh, point: NavPoint) -> int:
    """Return the nearest square in a clear line within two sides of a point, or NO_SQUARE."""
    best, nearest = NO_SQUARE, math.inf
    for reach in (0.0, 2 * grid.cells.side):
        window = window_around(grid.cells, point.x, point.y, reach)
        for line in range(window.top, window.bottom, window.stride):
            for square in range(line + window.first, line + window.stop):
                if grid.squares[square].has_ground:
                    other = square_point(grid, mesh, square)
                    distance = length(other.x - point.x, other.y - point.y)
                    is_nearer = other.triangle != OFF_MESH and distance < nearest
                    if is_nearer and is_line_clear(mesh, point, other):
                        best, nearest = square, distance
        if best != NO_SQUARE:
            break
    return best


@kernel
def _is_step_clear(grid: NavGrid, mesh: NavMesh, square: int, other: int) -> bool:
    start, end = square_point(grid, mesh, square), square_point(grid, mesh, other)
    return (
        start.triangle != OFF_MESH and end.triangle != OFF_MESH and is_line_clear(mesh, start, end)
    )


@long_kernel
def _link_squares(grid: NavGrid, mesh: NavMesh, terrain: NavMesh) -> None:
    """Fill in the squares. A diagonal needs the four straight steps round it, so cuts no corner."""
    squares, cells = grid.squares, grid.cells
    for square in range(len(squares)):
        point = square_point(grid, mesh, square)
        squares[square].has_ground = point.triangle != OFF_MESH
        if squares[square].has_ground and len(terrain.triangles):
            triangle = terrain.triangles[locate(terrain, point.x, point.y).triangle]
            squares[square].terrain = terrain.faces[triangle.face].label
        if square % cells.columns:
            _link(grid, mesh, square, 2)
        if square >= cells.columns:
            _link(grid, mesh, square, 3)
    for square in range(len(squares)):
        for step in range(2):  # each diagonal is linked from its upper end
            straight, back = 0b11 << step, 0b1111 ^ (0b11 << step)
            if squares[square].steps & straight == straight:
                other = neighbour_square(cells, square, DIAGONALS + step)
                if squares[other].steps & back == back:
                    _link(grid, mesh, square, DIAGONALS + step)


@compiled
def _link(grid: NavGrid, mesh: NavMesh, square: int, step: int) -> None:
    squares, other = grid.squares, neighbour_square(grid.cells, square, step)
    have_ground = squares[square].has_ground and squares[other].has_ground
    if have_ground and _is_step_clear(grid, mesh, square, other):
        squares[square].steps |= 1 << step
        squares[other].steps |= 1 << (step ^ 2)


@compiled
def can_spread(grid: NavGrid, mesh: NavMesh, square: int, step: int, flooded: Table[int]) -> bool:
    """Return whether influence can take a step, with the doors as they are now.

    `flooded` is scratch space of length MAX_FLOODED.
    """
    own = grid.squares[square]
    if not (own.steps | own.indirect_steps) >> step & 1:
        return False
    if not (own.near_door and mesh.stats.closed_doors) or can_step(grid, mesh, square, step):
        return True
    # A direct diagonal needs no flood fill, since straight steps go round it.
    is_corner = step >= DIAGONALS and not own.indirect_steps >> step & 1
    return not is_corner and _flood_connects(grid, mesh, square, step, flooded)


@long_kernel
def link_indirect(grid: NavGrid, mesh: NavMesh, flooded: Table[int]) -> None:
    """Add the indirect steps. A diagonal is added only where two straight steps will not do."""
    squares, columns = grid.squares, grid.cells.columns
    for step in (0, 1, DIAGONALS, DIAGONALS + 1):
        for square in range(len(squares)):
            other = neighbour_square(grid.cells, square, step)
            if other >= len(squares) or not 0 <= square % columns + STEPS[step][0] < columns:
                continue
            have_ground = squares[square].has_ground and squares[other].has_ground
            is_wanted = have_ground and not _is_reachable(grid, square, step)
            if is_wanted and _flood_connects(grid, mesh, square, step, flooded):
                squares[square].indirect_steps |= 1 << step
                squares[other].indirect_steps |= 1 << (step ^ 2)


@compiled
def _is_reachable(grid: NavGrid, square: int, step: int) -> bool:
    if step < DIAGONALS:
        return _is_linked(grid, square, step)
    first = step - DIAGONALS
    for one, then in ((first, first + 1), (first + 1, first)):
        between = neighbour_square(grid.cells, square, one)
        if _is_linked(grid, square, one) and _is_linked(grid, between, then):
            return True
    return False


@compiled
def _is_linked(grid: NavGrid, square: int, step: int) -> bool:
    return (grid.squares[square].steps | grid.squares[square].indirect_steps) >> step & 1 != 0


@kernel
def _flood_connects(
    grid: NavGrid, mesh: NavMesh, square: int, step: int, flooded: Table[int]
) -> bool:
    """Return whether a flood fill joins two squares, across edges within their bounding box."""
    other, side = neighbour_square(grid.cells, square, step), grid.cells.side
    start, end = square_point(grid, mesh, square), square_point(grid, mesh, other)
    if start.triangle == OFF_MESH or end.triangle == OFF_MESH:
        return False
    (x, y), (dx, dy) = square_centre(grid.cells, square), STEPS[step]
    x, y = x + dx * side / 2, y + dy * side / 2
    half_x, half_y = (1 + abs(dx)) * side / 2, (1 + abs(dy)) * side / 2
    flooded[0], count, done = start.triangle, 1, 0
    while done < count and flooded[done] != end.triangle:
        for edge in range(3 * flooded[done], 3 * flooded[done] + 3):
            twin = mesh.edges[edge].twin
            is_open = twin != WALL and _intersects_box(mesh, edge, x, y, half_x, half_y)
            if is_open and count < len(flooded) and not _contains(flooded, count, twin // 3):
                flooded[count], count = twin // 3, count + 1
        done += 1
    return done < count


@compiled
def _intersects_box(
    mesh: NavMesh, edge: int, x: float, y: float, half_x: float, half_y: float
) -> bool:
    """Test an edge against a box by separating axes: the box's two, and the edge's normal."""
    a, b = mesh.edges[edge], mesh.edges[next_edge(edge)]
    run_x, run_y = (b.x - a.x) / 2, (b.y - a.y) / 2
    off_x, off_y = a.x + run_x - x, a.y + run_y - y
    return (
        abs(off_x) < half_x + abs(run_x)
        and abs(off_y) < half_y + abs(run_y)
        and abs(cross(run_x, run_y, off_x, off_y)) < half_x * abs(run_y) + half_y * abs(run_x)
    )


@compiled
def _contains(flooded: Table[int], count: int, triangle: int) -> bool:
    index = 0
    while index < count and flooded[index] != triangle:
        index += 1
    return index < count
