"""Raycasts: straight lines, followed from triangle to triangle until they hit a wall."""

from ai.navigation.mesh.navmesh import WALL, NavMesh, next_edge, previous_edge
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, locate, open_island
from world.core.vectors import cross, normalized
from world.jit import compiled, kernel

NO_WALL = -1


@compiled
def is_line_clear(mesh: NavMesh, start: NavPoint, end: NavPoint) -> bool:
    """Return whether no wall lies between two points. A line that grazes one may go either way."""
    return _trace(mesh, start, end.x - start.x, end.y - start.y, end.triangle) == NO_WALL


@compiled
def is_visible(mesh: NavMesh, x: float, y: float, other_x: float, other_y: float) -> bool:
    if open_island(mesh, x, y, other_x, other_y) != OFF_MESH:
        return True
    start, end = locate(mesh, x, y), locate(mesh, other_x, other_y)
    return (
        start.triangle != OFF_MESH and end.triangle != OFF_MESH and is_line_clear(mesh, start, end)
    )


@kernel
def raycast(mesh: NavMesh, start: NavPoint, dx: float, dy: float) -> float:
    """Return the fraction of the vector (dx, dy), from 0 to 1, that lies before a wall."""
    end = locate(mesh, start.x + dx, start.y + dy)
    wall = _trace(mesh, start, dx, dy, end.triangle)
    return 1.0 if wall == NO_WALL else hit_fraction(mesh, wall, start, dx, dy)


@compiled
def hit_fraction(mesh: NavMesh, exit_edge: int, start: NavPoint, dx: float, dy: float) -> float:
    """Return the fraction of the vector, from 0 to 1, that lies before `exit_edge`."""
    a, b = mesh.edges[exit_edge], mesh.edges[next_edge(exit_edge)]
    closing = cross(dx, dy, b.x - a.x, b.y - a.y)
    if closing <= 0:
        return 0.0
    return min(max(cross(a.x - start.x, a.y - start.y, b.x - a.x, b.y - a.y) / closing, 0.0), 1.0)


@compiled
def first_exit_edge(mesh: NavMesh, start: NavPoint, dx: float, dy: float) -> int:
    """Return the edge by which the ray leaves its starting triangle."""
    exit_edge = 3 * start.triangle
    for edge in range(3 * start.triangle, 3 * start.triangle + 3):
        if not _is_on_left(mesh, edge, start, dx, dy) and _is_on_left(
            mesh, next_edge(edge), start, dx, dy
        ):
            exit_edge = edge
    return exit_edge


@compiled
def next_exit_edge(mesh: NavMesh, entry_edge: int, start: NavPoint, dx: float, dy: float) -> int:
    apex = previous_edge(entry_edge)
    return next_edge(entry_edge) if _is_on_left(mesh, apex, start, dx, dy) else apex


@compiled
def _trace(mesh: NavMesh, start: NavPoint, dx: float, dy: float, last_triangle: int) -> int:
    """Return the wall edge that the ray hits, or NO_WALL if it reaches `last_triangle` first."""
    if start.triangle == last_triangle:
        return NO_WALL
    exit_edge = first_exit_edge(mesh, start, dx, dy)
    for _ in range(len(mesh.triangles)):
        entry_edge = mesh.edges[exit_edge].twin
        if entry_edge == WALL:
            break
        if entry_edge // 3 == last_triangle:
            return NO_WALL
        mesh.stats.work += 1
        exit_edge = next_exit_edge(mesh, entry_edge, start, dx, dy)
    return exit_edge


@compiled
def _is_on_left(mesh: NavMesh, edge: int, start: NavPoint, dx: float, dy: float) -> bool:
    return cross(dx, dy, mesh.edges[edge].x - start.x, mesh.edges[edge].y - start.y) > 0


@compiled
def raycast_wall(
    mesh: NavMesh, start: NavPoint, dx: float, dy: float
) -> tuple[float, float, float]:
    """Like `raycast`, but also return the wall's direction, which has the ground on its left."""
    wall = _trace(mesh, start, dx, dy, locate(mesh, start.x + dx, start.y + dy).triangle)
    if wall == NO_WALL:
        return 1.0, 0.0, 0.0
    a, b = mesh.edges[wall], mesh.edges[next_edge(wall)]
    along_x, along_y = normalized(b.x - a.x, b.y - a.y)
    return hit_fraction(mesh, wall, start, dx, dy), along_x, along_y
