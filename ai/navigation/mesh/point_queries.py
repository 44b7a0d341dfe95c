"""Point queries on a navmesh: locating a point, the nearest point, and random points."""

from typing import NamedTuple

from ai.navigation.mesh.navmesh import CLOSED, MIXED, NavMesh, next_edge
from world.core.cell_grid import cell_at, window_around, window_over
from world.core.vectors import cross, length
from world.jit import Row, compiled, kernel

OFF_MESH = -1
ANY_ISLAND = -1
TOLERANCE = 1e-5  # a point this near the ground is on it: a body may touch a wall
INSET = 1e-7
MAX_OPEN_ROWS = 8  # rows of cells that `open_island` will scan; a larger box is seldom open


class NavPoint(NamedTuple):
    """A point strictly inside a triangle, moved slightly inwards if it lay on the outline.

    Bodies often stand exactly on corners and walls, where every side test is a tie. The inset
    spares rays and searches all those cases, and changes a length by about INSET.
    """

    triangle: int  # or OFF_MESH
    x: float
    y: float


@kernel
def locate(mesh: NavMesh, x: float, y: float) -> NavPoint:
    """Locate a point on the mesh. Its triangle is OFF_MESH in an obstacle or a closed door."""
    cell = cell_at(mesh.cells, x, y)
    for index in range(mesh.cell_starts[cell], mesh.cell_starts[cell + 1]):
        triangle = mesh.cell_triangles[index]
        if _depth(mesh, triangle, x, y) >= 0 and not _is_closed(mesh, triangle):
            return _inset(mesh, triangle, x, y)
    return nearest_within(mesh, x, y, TOLERANCE, ANY_ISLAND)


@kernel
def nearest_within(mesh: NavMesh, x: float, y: float, reach: float, island: int) -> NavPoint:
    """Return the nearest point of an island within `reach` of a point that is not on it."""
    triangle, near_x, near_y = _nearest_edge(mesh, x, y, reach, island)
    return (
        NavPoint(OFF_MESH, x, y) if triangle == OFF_MESH else _inset(mesh, triangle, near_x, near_y)
    )


@compiled
def island_at(mesh: NavMesh, point: NavPoint) -> int:
    return OFF_MESH if point.triangle == OFF_MESH else _island(mesh, point.triangle)


@compiled
def open_island(mesh: NavMesh, x: float, y: float, other_x: float, other_y: float) -> int:
    """Return the island under the box between two points, if it is all open ground of one face.

    This is a quick test by grid cells alone, so OFF_MESH means only that the answer is unknown.
    """
    window = window_over(mesh.cells, x, y, other_x, other_y)
    face = mesh.cell_faces[window.top + window.first]
    if face == MIXED or (window.bottom - window.top) > MAX_OPEN_ROWS * window.stride:
        return OFF_MESH
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            if mesh.cell_faces[cell] != face:
                return OFF_MESH
    return OFF_MESH if mesh.faces[face].island == CLOSED else mesh.faces[face].island


@compiled
def island_under(mesh: NavMesh, x: float, y: float) -> int:
    island = open_island(mesh, x, y, x, y)
    return island_at(mesh, locate(mesh, x, y)) if island == OFF_MESH else island


@compiled
def undo_inset(point: NavPoint, x: float, y: float) -> tuple[float, float]:
    """Return (x, y) if `point` differs from it only by the inset, and otherwise `point`."""
    return (x, y) if length(point.x - x, point.y - y) <= 2 * INSET else (point.x, point.y)


@kernel
def nearest_point(mesh: NavMesh, x: float, y: float, island: int) -> NavPoint:
    """Return the point itself if it is on the island, or else the island's nearest point."""
    point = locate(mesh, x, y)
    if point.triangle != OFF_MESH and (island == ANY_ISLAND or island_at(mesh, point) == island):
        return point
    reach = mesh.cells.side / 2
    for _ in range(64):
        point = nearest_within(mesh, x, y, reach, island)
        if point.triangle != OFF_MESH:
            return point
        reach *= 4
    return NavPoint(OFF_MESH, x, y)


@compiled
def sample_point(mesh: NavMesh, area: float, along: float, across: float) -> NavPoint:
    """Return a uniformly random point, given a random part of the area and two rolls in 0..1."""
    low, high = 0, len(mesh.triangles) - 1
    while low < high:
        middle = (low + high) // 2
        if mesh.triangles[middle].cumulative_area <= area:
            low = middle + 1
        else:
            high = middle
    if along + across > 1:
        along, across = 1 - along, 1 - across
    a, b, c = mesh.edges[3 * low], mesh.edges[3 * low + 1], mesh.edges[3 * low + 2]
    x = a.x + along * (b.x - a.x) + across * (c.x - a.x)
    y = a.y + along * (b.y - a.y) + across * (c.y - a.y)
    return (
        nearest_point(mesh, x, y, ANY_ISLAND) if _is_closed(mesh, low) else _inset(mesh, low, x, y)
    )


@compiled
def nearest_on_segment(ax: float, ay: float, bx: float, by: float) -> tuple[float, float]:
    """Return the point of segment a-b that is nearest to the origin."""
    dx, dy = bx - ax, by - ay
    share = min(max(-(ax * dx + ay * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return ax + share * dx, ay + share * dy


@compiled
def _island(mesh: NavMesh, triangle: int) -> int:
    return mesh.faces[mesh.triangles[triangle].face].island


@compiled
def _is_closed(mesh: NavMesh, triangle: int) -> bool:
    return mesh.stats.closed_doors > 0 and _island(mesh, triangle) == CLOSED


@compiled
def _depth(mesh: NavMesh, triangle: int, x: float, y: float) -> float:
    """Return a value that is above 0 inside the triangle, 0 on its outline and below 0 outside."""
    a, b, c = mesh.edges[3 * triangle], mesh.edges[3 * triangle + 1], mesh.edges[3 * triangle + 2]
    ax, ay, bx, by, cx, cy = a.x - x, a.y - y, b.x - x, b.y - y, c.x - x, c.y - y
    return min(cross(ax, ay, bx, by), cross(bx, by, cx, cy), cross(cx, cy, ax, ay))


@compiled
def _inset(mesh: NavMesh, triangle: int, x: float, y: float) -> NavPoint:
    a, b, c = mesh.edges[3 * triangle], mesh.edges[3 * triangle + 1], mesh.edges[3 * triangle + 2]
    dx, dy = (a.x + b.x + c.x) / 3 - x, (a.y + b.y + c.y) / 3 - y
    share = INSET / max(length(dx, dy), INSET)
    # In a thin triangle far from the origin, rounding can undo so short a step.
    while share < 0.25 and _depth(mesh, triangle, x + share * dx, y + share * dy) <= 0:
        share *= 4
    return NavPoint(triangle, x + share * dx, y + share * dy)


@compiled
def _nearest_edge(
    mesh: NavMesh, x: float, y: float, reach: float, island: int
) -> tuple[int, float, float]:
    """Return the triangle with the nearest edge within reach, and the nearest point on it."""
    best, best_x, best_y, best_square = OFF_MESH, x, y, reach * reach
    window, starts = window_around(mesh.cells, x, y, reach), mesh.cell_starts
    for line in range(window.top, window.bottom, window.stride):
        for index in range(starts[line + window.first], starts[line + window.stop]):
            triangle = mesh.cell_triangles[index]
            mesh.stats.work += 1
            if (
                _is_closed(mesh, triangle)
                if island == ANY_ISLAND
                else _island(mesh, triangle) != island
            ):
                continue
            for edge in range(3 * triangle, 3 * triangle + 3):
                a, b = mesh.edges[edge], mesh.edges[next_edge(edge)]
                dx, dy = nearest_on_segment(a.x - x, a.y - y, b.x - x, b.y - y)
                if dx * dx + dy * dy < best_square:
                    best, best_x, best_y, best_square = triangle, x + dx, y + dy, dx * dx + dy * dy
    return best, best_x, best_y


class PathPoint(Row):
    x: float
    y: float
