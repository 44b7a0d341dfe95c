"""A grid of squares over a mesh, and the steps that can be made from each to its eight neighbours.

A square stands at its centre or, if that is in a wall, at the nearest ground within the square. So
a corridor that a body barely fits has its squares all the same.
"""

import math
from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from ai.navigation.locating import ANY_ISLAND, OFF_MESH, NavPoint, locate, nearest_within
from ai.navigation.mesh import NavMesh
from ai.navigation.rays import is_line_clear
from world.cells import Cells, cells_over, window_round
from world.compiled import Byte, Row, Table, Tables, compiled, kernel, long_kernel, new_table
from world.vectors import length

NO_SQUARE = -1
SHIFT = 0.45  # of a side: how far from its centre a square may stand
STEPS = (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)  # by their bits
DIAGONALS = 4  # the first; step `DIAGONALS + n` lies between n and the straight one after n


class Square(Row):
    has_ground: bool
    by_door: bool  # its steps must be tried afresh while any door is shut
    steps: Byte  # a bit for each that can be made with every door open
    bends: Byte  # and for each that only influence can make; see `seeping`
    terrain: Byte


class Lattice(Tables):
    cells: Cells
    squares: Table[Square]  # empty if none was baked


def no_lattice() -> Lattice:
    return Lattice(cells=cells_over((0, 0, 0, 0), 1), squares=new_table(Square, 0))


def build_lattice(
    mesh: NavMesh, cells: Cells, doors: Sequence[BaseGeometry], terrain: NavMesh
) -> Lattice:
    lattice = Lattice(cells=cells, squares=new_table(Square, cells.columns * cells.lines))
    _link_squares(lattice, mesh, terrain)
    by_door = lattice.squares["by_door"].reshape(cells.lines, cells.columns)
    for door in doors:
        left, top, right, bottom = (
            door.bounds - np.array([cells.left, cells.top] * 2)
        ) // cells.side
        lines, columns = (
            slice(max(int(low) - 2, 0), max(int(high) + 3, 0))
            for low, high in ((top, bottom), (left, right))
        )
        by_door[lines, columns] = True
    return lattice


@compiled
def centre_of(cells: Cells, square: int) -> tuple[float, float]:
    line, column = square // cells.columns, square % cells.columns
    return cells.left + (column + 0.5) * cells.side, cells.top + (line + 0.5) * cells.side


@compiled
def neighbour_of(cells: Cells, square: int, step: int) -> int:
    return square + STEPS[step][0] + STEPS[step][1] * cells.columns


@compiled
def step_length(step: int) -> float:
    """In sides."""
    return math.sqrt(2) if step >= DIAGONALS else 1.0


@kernel
def spot_of_square(lattice: Lattice, mesh: NavMesh, square: int) -> NavPoint:
    x, y = centre_of(lattice.cells, square)
    point = locate(mesh, x, y)
    if point.triangle == OFF_MESH:
        return nearest_within(mesh, x, y, SHIFT * lattice.cells.side, ANY_ISLAND)
    return point


@compiled
def can_step(lattice: Lattice, mesh: NavMesh, square: int, step: int) -> bool:
    """As the doors stand now."""
    if not lattice.squares[square].steps >> step & 1:
        return False
    is_sure = not (lattice.squares[square].by_door and mesh.stats.closed_doors)
    return is_sure or _are_in_sight(
        lattice, mesh, square, neighbour_of(lattice.cells, square, step)
    )


@kernel
def square_near(lattice: Lattice, mesh: NavMesh, point: NavPoint) -> int:
    """The nearest in a clear line, within two sides; or NO_SQUARE."""
    best, nearest = NO_SQUARE, math.inf
    for reach in (0.0, 2 * lattice.cells.side):
        window = window_round(lattice.cells, point.x, point.y, reach)
        for line in range(window.top, window.bottom, window.stride):
            for square in range(line + window.first, line + window.stop):
                if lattice.squares[square].has_ground:
                    other = spot_of_square(lattice, mesh, square)
                    distance = length(other.x - point.x, other.y - point.y)
                    is_nearer = other.triangle != OFF_MESH and distance < nearest
                    if is_nearer and is_line_clear(mesh, point, other):
                        best, nearest = square, distance
        if best != NO_SQUARE:
            break
    return best


@kernel
def _are_in_sight(lattice: Lattice, mesh: NavMesh, square: int, other: int) -> bool:
    start, end = spot_of_square(lattice, mesh, square), spot_of_square(lattice, mesh, other)
    return (
        start.triangle != OFF_MESH and end.triangle != OFF_MESH and is_line_clear(mesh, start, end)
    )


@long_kernel
def _link_squares(lattice: Lattice, mesh: NavMesh, terrain: NavMesh) -> None:
    """A diagonal step needs all four straight ones round it, so that it cuts no corner."""
    squares, cells = lattice.squares, lattice.cells
    for square in range(len(squares)):
        point = spot_of_square(lattice, mesh, square)
        squares[square].has_ground = point.triangle != OFF_MESH
        if squares[square].has_ground and len(terrain.triangles):
            triangle = terrain.triangles[locate(terrain, point.x, point.y).triangle]
            squares[square].terrain = terrain.faces[triangle.face].label
        if square % cells.columns:
            _link(lattice, mesh, square, 2)
        if square >= cells.columns:
            _link(lattice, mesh, square, 3)
    for square in range(len(squares)):
        for step in range(2):  # each diagonal is linked from its upper end
            straight, back = 0b11 << step, 0b1111 ^ (0b11 << step)
            if squares[square].steps & straight == straight:
                other = neighbour_of(cells, square, DIAGONALS + step)
                if squares[other].steps & back == back:
                    _link(lattice, mesh, square, DIAGONALS + step)


@compiled
def _link(lattice: Lattice, mesh: NavMesh, square: int, step: int) -> None:
    squares, other = lattice.squares, neighbour_of(lattice.cells, square, step)
    have_ground = squares[square].has_ground and squares[other].has_ground
    if have_ground and _are_in_sight(lattice, mesh, square, other):
        squares[square].steps |= 1 << step
        squares[other].steps |= 1 << (step ^ 2)
