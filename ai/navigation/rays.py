"""Straight lines, followed from triangle to triangle until they meet a wall."""

from ai.navigation.locating import NOWHERE, Spot, locate, open_part
from ai.navigation.mesh import WALL, Mesh, next_edge, previous_edge
from world.compiled import compiled
from world.vectors import cross, unit

NO_WALL = -1


@compiled
def is_clear(mesh: Mesh, start: Spot, end: Spot) -> bool:
    """Whether no wall lies between two spots. A line that only grazes one may go either way."""
    return _trace(mesh, start, end.x - start.x, end.y - start.y, end.triangle) == NO_WALL


@compiled
def in_sight(mesh: Mesh, x: float, y: float, other_x: float, other_y: float) -> bool:
    if open_part(mesh, x, y, other_x, other_y) != NOWHERE:
        return True
    start, end = locate(mesh, x, y), locate(mesh, other_x, other_y)
    return start.triangle != NOWHERE and end.triangle != NOWHERE and is_clear(mesh, start, end)


@compiled
def free_share(mesh: Mesh, start: Spot, dx: float, dy: float) -> float:
    """How much of the vector (dx, dy), from 0 to 1, can be walked before a wall."""
    end = locate(mesh, start.x + dx, start.y + dy)
    wall = _trace(mesh, start, dx, dy, end.triangle)
    return 1.0 if wall == NO_WALL else share_at(mesh, wall, start, dx, dy)


@compiled
def share_at(mesh: Mesh, way_out: int, start: Spot, dx: float, dy: float) -> float:
    """How much of the vector, from 0 to 1, lies before that edge."""
    a, b = mesh.edges[way_out], mesh.edges[next_edge(way_out)]
    closing = cross(dx, dy, b.x - a.x, b.y - a.y)
    if closing <= 0:
        return 0.0
    return min(max(cross(a.x - start.x, a.y - start.y, b.x - a.x, b.y - a.y) / closing, 0.0), 1.0)


@compiled
def first_way_out(mesh: Mesh, start: Spot, dx: float, dy: float) -> int:
    """The edge by which the ray leaves the spot's triangle."""
    way_out = 3 * start.triangle
    for edge in range(3 * start.triangle, 3 * start.triangle + 3):
        if not _on_left(mesh, edge, start, dx, dy) and _on_left(
            mesh, next_edge(edge), start, dx, dy
        ):
            way_out = edge
    return way_out


@compiled
def next_way_out(mesh: Mesh, way_in: int, start: Spot, dx: float, dy: float) -> int:
    apex = previous_edge(way_in)
    return next_edge(way_in) if _on_left(mesh, apex, start, dx, dy) else apex


@compiled
def _trace(mesh: Mesh, start: Spot, dx: float, dy: float, last_triangle: int) -> int:
    """The edge at which the ray meets a wall; NO_WALL if it gets to `last_triangle` first."""
    if start.triangle == last_triangle:
        return NO_WALL
    way_out = first_way_out(mesh, start, dx, dy)
    for _ in range(len(mesh.triangles)):
        way_in = mesh.edges[way_out].twin
        if way_in == WALL:
            break
        if way_in // 3 == last_triangle:
            return NO_WALL
        mesh.effort.work += 1
        way_out = next_way_out(mesh, way_in, start, dx, dy)
    return way_out


@compiled
def _on_left(mesh: Mesh, edge: int, start: Spot, dx: float, dy: float) -> bool:
    return cross(dx, dy, mesh.edges[edge].x - start.x, mesh.edges[edge].y - start.y) > 0


@compiled
def wall_ahead(mesh: Mesh, start: Spot, dx: float, dy: float) -> tuple[float, float, float]:
    """As `free_share`, with the direction of the wall met, which has the ground on its left."""
    wall = _trace(mesh, start, dx, dy, locate(mesh, start.x + dx, start.y + dy).triangle)
    if wall == NO_WALL:
        return 1.0, 0.0, 0.0
    a, b = mesh.edges[wall], mesh.edges[next_edge(wall)]
    along_x, along_y = unit(b.x - a.x, b.y - a.y)
    return share_at(mesh, wall, start, dx, dy), along_x, along_y
