"""The visibility graph: only corners that a route can bend round, and only tangent links."""

import numpy as np

from ai.navigation.mesh import WALL, Mesh, next_edge, previous_edge
from ai.navigation.visibility import Lookout, look_from_corner
from world.compiled import Row, Table, Tables, compiled, kernel, new_table
from world.vectors import cross, length

# Radians. Near-ties count as tangent: a spare link costs nothing, and a missing one loses a route.
SLACK = 1e-6
LINKS_PER_BATCH = 1 << 18


class Corner(Row):
    """A vertex with at least half a turn of open ground. At a pinch each side is its own vertex."""

    x: float
    y: float
    wall_x: float  # unit vectors along its two walls
    wall_y: float
    other_wall_x: float
    other_wall_y: float
    first_edge: int  # the wall that starts here
    link_count: int


class Link(Row):
    corner: int
    length: float


class Graph(Tables):
    corners: Table[Corner]
    link_starts: Table[int]  # corner c's links, shortest first, are links[starts[c]:starts[c + 1]]
    links: Table[Link]


@compiled
def wall_sides(corner: Corner, dx: float, dy: float) -> tuple[float, float]:
    """How far each of the corner's walls leans to the left of a line through it."""
    return (
        cross(dx, dy, corner.wall_x, corner.wall_y),
        cross(dx, dy, corner.other_wall_x, corner.other_wall_y),
    )


@compiled
def is_tangent(corner: Corner, dx: float, dy: float) -> bool:
    """Whether a line through the corner keeps both its walls on one side."""
    one, other = wall_sides(corner, dx, dy)
    slack = SLACK * (abs(dx) + abs(dy))
    return min(one, other) >= -slack or max(one, other) <= slack


def build_graph(mesh: Mesh, lookout: Lookout) -> Graph:
    """Bake the graph, and mark its corners on the mesh's edges."""
    room = new_table(Corner, int(np.count_nonzero(mesh.edges["twin"] == WALL)))
    corners = new_table(Corner, _find_corners(mesh, room))
    corners[:] = room[: len(corners)]

    batch = new_table(Link, LINKS_PER_BATCH + len(lookout.seen))
    batches, done = [batch[:0]], 0
    while done < len(corners):
        done, count = _link_corners(mesh, lookout, corners, done, batch)
        batches.append(batch[:count].copy())
    found = np.concatenate(batches)

    starts, links = new_table(int, len(corners) + 1), new_table(Link, len(found))
    starts[1:] = np.cumsum(corners["link_count"])
    owners = np.repeat(np.arange(len(corners)), corners["link_count"])
    links[:] = found[np.lexsort((found["length"], owners))]
    return Graph(corners=corners, link_starts=starts, links=links)


@kernel
def _find_corners(mesh: Mesh, corners: Table[Corner]) -> int:
    """Each wall starts one fan of triangles round its first vertex. Keep the wide fans."""
    count = 0
    for wall in range(len(mesh.edges)):
        if mesh.edges[wall].twin != WALL:
            continue
        other_wall = previous_edge(wall)
        while mesh.edges[other_wall].twin != WALL:
            other_wall = previous_edge(mesh.edges[other_wall].twin)
        corner = corners[count]
        corner.x, corner.y, corner.first_edge = mesh.edges[wall].x, mesh.edges[wall].y, wall
        corner.wall_x, corner.wall_y = _direction(mesh, wall, next_edge(wall))
        corner.other_wall_x, corner.other_wall_y = _direction(mesh, wall, other_wall)
        if wall_sides(corner, corner.wall_x, corner.wall_y)[1] <= SLACK:
            edge = wall
            while edge != WALL:
                mesh.edges[edge].corner = count
                edge = mesh.edges[previous_edge(edge)].twin
            count += 1
    return count


@compiled
def _direction(mesh: Mesh, start: int, end: int) -> tuple[float, float]:
    dx, dy = mesh.edges[end].x - mesh.edges[start].x, mesh.edges[end].y - mesh.edges[start].y
    size = length(dx, dy)
    return dx / size, dy / size


@kernel
def _link_corners(
    mesh: Mesh, lookout: Lookout, corners: Table[Corner], first: int, links: Table[Link]
) -> tuple[int, int]:
    """Link corners from `first` until the batch is full. Returns the next corner and the count."""
    count = 0
    for index in range(first, len(corners)):
        if count > LINKS_PER_BATCH:
            return index, count
        corner = corners[index]
        for seen in range(look_from_corner(mesh, lookout, corner.first_edge)):
            other = corners[lookout.seen[seen]]
            dx, dy = other.x - corner.x, other.y - corner.y
            if is_tangent(corner, dx, dy) and is_tangent(other, dx, dy):
                links[count].corner = lookout.seen[seen]
                links[count].length = length(dx, dy)
                corner.link_count += 1
                count += 1
    return len(corners), count
