"""Moves a body in a direction, sliding along any wall that is in the way.

docs/reference/protocol.md specifies this for client prediction, and `protocol.wall_collision` is
the client's side. A body stops just short of a wall and slides just past its end, so that it never
stands on a corner, where every test would be a tie.
"""

from ai.navigation.mesh.navmesh import WALL, NavMesh, next_edge
from world.core.cell_grid import window_around
from world.core.vectors import cross, length
from world.jit import compiled, kernel

SKIN_WIDTH = 1e-3
HIT_TOLERANCE = 1e-4  # how far behind a wall, or beyond its end, still counts as a hit
MIN_SLIDE_COS = 0.2  # the cosine of the angle to a wall, below which a body stops at it
NO_WALL = -1


@kernel
def slide_move(
    mesh: NavMesh, x: float, y: float, dx: float, dy: float, max_distance: float
) -> tuple[float, float]:
    """Return the end of the next straight move in a unit direction. It may equal the start."""
    along_x, along_y, run = dx, dy, max_distance
    for _ in range(3):  # straight on, along the wall, and along the next if they meet in a corner
        wall, distance = _first_wall(mesh, x, y, along_x, along_y, run + 2 * SKIN_WIDTH)
        if wall == NO_WALL or distance > 2 * SKIN_WIDTH:
            run = min(run, distance - SKIN_WIDTH)
            return x + along_x * run, y + along_y * run
        a, b = mesh.edges[wall], mesh.edges[next_edge(wall)]
        if (b.x - a.x) * dx + (b.y - a.y) * dy < 0:
            a, b = b, a
        size = length(b.x - a.x, b.y - a.y)
        along_x, along_y = (b.x - a.x) / size, (b.y - a.y) / size
        if along_x * dx + along_y * dy < MIN_SLIDE_COS:
            break
        run = min(max_distance, max((b.x - x) * along_x + (b.y - y) * along_y, 0.0) + SKIN_WIDTH)
    return x, y


@compiled
def _first_wall(
    mesh: NavMesh, x: float, y: float, dx: float, dy: float, reach: float
) -> tuple[int, float]:
    """Return the first wall that the ray hits from its front, and the distance to it.

    If there is none, return NO_WALL and `reach`.
    """
    first, nearest, best = NO_WALL, reach, reach
    window = window_around(
        mesh.cells, x + dx * reach / 2, y + dy * reach / 2, reach / 2 + SKIN_WIDTH
    )
    for line in range(window.top, window.bottom, window.stride):
        starts = mesh.cell_starts
        for index in range(starts[line + window.first], starts[line + window.stop]):
            for edge in range(3 * mesh.cell_triangles[index], 3 * mesh.cell_triangles[index] + 3):
                if mesh.edges[edge].twin == WALL:
                    distance, score = _hit_distance(mesh, edge, x, y, dx, dy)
                    if distance >= 0 and score < best:
                        first, nearest, best = edge, distance, score
    return first, nearest


@compiled
def _hit_distance(
    mesh: NavMesh, edge: int, x: float, y: float, dx: float, dy: float
) -> tuple[float, float]:
    """Return the distance to a wall, or -1; and a score that breaks ties for the more glancing."""
    a, b = mesh.edges[edge], mesh.edges[next_edge(edge)]
    size = length(b.x - a.x, b.y - a.y)
    along_x, along_y = (b.x - a.x) / size, (b.y - a.y) / size
    closing, height = cross(dx, dy, along_x, along_y), cross(along_x, along_y, x - a.x, y - a.y)
    if closing <= 1e-12 or height < -HIT_TOLERANCE:
        return -1.0, 0.0
    distance = max(height, 0.0) / closing
    place = (x + dx * distance - a.x) * along_x + (y + dy * distance - a.y) * along_y
    if not -HIT_TOLERANCE <= place <= size + HIT_TOLERANCE:
        return -1.0, 0.0
    return distance, distance + 1e-7 * closing - 1e-8 * (dx * along_x + dy * along_y)
