"""Steps between squares that no straight line joins, for what flows rather than walks.

A passage that is narrower than a square seldom lines up with where the squares stand. Two such
neighbours are joined if the ground within their own bounds joins them.
"""

from ai.navigation.lattice import (
    DIAGONALS,
    STEPS,
    NavGrid,
    can_step,
    neighbour_square,
    square_centre,
    square_point,
)
from ai.navigation.locating import OFF_MESH
from ai.navigation.mesh import WALL, NavMesh, next_edge
from world.compiled import Table, compiled, kernel, long_kernel
from world.vectors import cross

MAX_FLOODED = 256  # triangles that one step may be sought through


@compiled
def can_spread(grid: NavGrid, mesh: NavMesh, square: int, step: int, flooded: Table[int]) -> bool:
    """As the doors stand now. `flooded` is scratch, of MAX_FLOODED."""
    own = grid.squares[square]
    if not (own.steps | own.indirect_steps) >> step & 1:
        return False
    if not (own.near_door and mesh.stats.closed_doors) or can_step(grid, mesh, square, step):
        return True
    is_corner = (
        step >= DIAGONALS and not own.indirect_steps >> step & 1
    )  # which straight steps go round
    return not is_corner and _flood_connects(grid, mesh, square, step, flooded)


@long_kernel
def link_indirect(grid: NavGrid, mesh: NavMesh, flooded: Table[int]) -> None:
    """Straight steps first, since a diagonal one is made only where two of those will not do."""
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
    """By a flood from triangle to triangle, over the edges that meet the box round both squares."""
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
    """By separating axes: the box's two, and the edge's normal."""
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
