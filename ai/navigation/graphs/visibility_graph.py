"""The visibility graph: only corners that a route can bend round, and only tangent links."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.mesh.door_blocks import DoorBlocks, find_door_blocks
from ai.navigation.mesh.navmesh import WALL, NavMesh, next_edge, previous_edge
from ai.navigation.mesh.visibility import (
    VisibilityScratch,
    new_visibility_scratch,
    visible_from_corner,
)
from world.core.vectors import cross, length
from world.jit import (
    Float32,
    Int32,
    Row,
    Table,
    Tables,
    compiled,
    kernel,
    long_kernel,
    new_table,
    run_starts,
)

# Radians. Near-ties count as tangent: an extra link is harmless, but a missing one loses a route.
ANGLE_TOLERANCE = 1e-6
LINKS_PER_BATCH = 1 << 18


class GraphCorner(Row):
    """A vertex with at least 180 degrees of open ground. At a pinch, each side is its own vertex.

    A door's corner has ground all round it while the door is open. Its wall vectors are 0, so that
    every line through it counts as tangent, and every turn as taut.
    """

    x: float
    y: float
    wall_x: float  # unit vectors along its two walls
    wall_y: float
    other_wall_x: float
    other_wall_y: float
    first_edge: int  # the wall that starts here
    link_count: int


class GraphLink(Row):
    length: float
    corner: Int32
    way_x: Float32  # its direction, as a unit vector
    way_y: Float32


class VisibilityGraph(Tables):
    corners: Table[GraphCorner]
    link_starts: Table[Int32]  # corner c has links[starts[c]:starts[c + 1]], the shortest first
    links: Table[GraphLink]  # each link is stored in both directions
    door_blocks: DoorBlocks  # which links each door blocks


class TurnSide(NamedTuple):
    """The unit vector perpendicular to a route that arrives at a corner, towards the obstacle."""

    x: float
    y: float


@compiled
def wall_sides(corner: GraphCorner, dx: float, dy: float) -> tuple[float, float]:
    """Return how far each of the corner's walls leans to the left of a line through it."""
    return (
        cross(dx, dy, corner.wall_x, corner.wall_y),
        cross(dx, dy, corner.other_wall_x, corner.other_wall_y),
    )


@compiled
def is_tangent(corner: GraphCorner, dx: float, dy: float) -> bool:
    """Return whether a line through the corner keeps both its walls on one side."""
    one, other = wall_sides(corner, dx, dy)
    slack = ANGLE_TOLERANCE * (abs(dx) + abs(dy))
    return (min(one, other) >= -slack) | (max(one, other) <= slack)


@compiled
def turn_side(corner: GraphCorner, dx: float, dy: float) -> TurnSide:
    """Return the side that the obstacle is on, or 0 if there is none, as along a straight wall."""
    one, other = wall_sides(corner, dx, dy)
    size = length(dx, dy)
    side = (
        0.0
        if abs(one + other) <= ANGLE_TOLERANCE * size
        else (1.0 if one + other > 0 else -1.0) / size
    )
    return TurnSide(-dy * side, dx * side)


@compiled
def is_taut(inward: TurnSide, link: GraphLink) -> bool:
    """Return whether a link turns towards the obstacle, as a shortest route must."""
    return inward.x * link.way_x + inward.y * link.way_y >= -4 * ANGLE_TOLERANCE


def build_visibility_graph(
    mesh: NavMesh, doors: Sequence[BaseGeometry], report: Callable[[float], None]
) -> VisibilityGraph:
    """Bake the graph, and mark its corners on the mesh's edges. `doors` are already inflated."""
    buffer = new_table(
        GraphCorner, int(np.count_nonzero(mesh.edges["twin"] == WALL)) + len(mesh.seams)
    )
    corners = new_table(GraphCorner, _find_door_corners(mesh, buffer, _find_corners(mesh, buffer)))
    corners[:] = buffer[: len(corners)]

    visibility = new_visibility_scratch(mesh)
    batch = new_table(int, LINKS_PER_BATCH + len(visibility.seen))
    batches, done = [batch[:0]], 0
    while done < len(corners):
        report(done / len(corners))
        done, count = _link_corners(mesh, visibility, corners, done, batch)
        batches.append(batch[:count].copy())
    # Rounding can make visibility one-way, and hub labels need it to be symmetric.
    ones, others = (
        np.repeat(np.arange(len(corners)), corners["link_count"]),
        np.concatenate(batches),
    )
    both = np.sort([ones * len(corners) + others, others * len(corners) + ones], axis=None)
    both = both[np.diff(both, prepend=-1) > 0]  # `np.unique` hashes, which is ten times as slow
    ones, others = np.divmod(both, max(len(corners), 1))
    points = np.column_stack([corners["x"], corners["y"]])
    directions = points[others] - points[ones]
    lengths = np.sqrt((directions * directions).sum(axis=1))
    order = np.lexsort((lengths, ones))

    links = new_table(GraphLink, len(order))
    links["corner"], links["length"] = others[order], lengths[order]
    links["way_x"], links["way_y"] = directions[order].T / lengths[order]
    lines = shapely.linestrings(points[np.column_stack([ones, others])[order]]) if doors else []
    return VisibilityGraph(
        corners=corners,
        link_starts=run_starts(ones, len(corners)),
        links=links,
        door_blocks=find_door_blocks(lines, doors),
    )


@kernel
def _find_corners(mesh: NavMesh, corners: Table[GraphCorner]) -> int:
    """Find and count the corners: vertices whose fan of triangles spans at least 180 degrees.

    Each wall starts one fan, round its first vertex.
    """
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
        if wall_sides(corner, corner.wall_x, corner.wall_y)[1] <= ANGLE_TOLERANCE:
            _mark_fan(mesh, wall, count)
            count += 1
    return count


@kernel
def _find_door_corners(mesh: NavMesh, corners: Table[GraphCorner], count: int) -> int:
    """Add the ends of seams that touch no wall, and return the new count of corners."""
    for seam in mesh.seams:
        edge = mesh.edges[previous_edge(seam.edge)].twin
        while edge != WALL and edge != seam.edge:
            edge = mesh.edges[previous_edge(edge)].twin
        if edge != WALL and mesh.edges[edge].corner < 0:
            corner = corners[count]
            corner.x, corner.y, corner.first_edge = mesh.edges[edge].x, mesh.edges[edge].y, edge
            corner.wall_x = corner.wall_y = corner.other_wall_x = corner.other_wall_y = 0.0
            _mark_fan(mesh, edge, count)
            count += 1
    return count


@compiled
def _mark_fan(mesh: NavMesh, edge: int, corner: int) -> None:
    while edge != WALL and mesh.edges[edge].corner != corner:
        mesh.edges[edge].corner = corner
        edge = mesh.edges[previous_edge(edge)].twin


@compiled
def _direction(mesh: NavMesh, start: int, end: int) -> tuple[float, float]:
    dx, dy = mesh.edges[end].x - mesh.edges[start].x, mesh.edges[end].y - mesh.edges[start].y
    size = length(dx, dy)
    return dx / size, dy / size


@long_kernel
def _link_corners(
    mesh: NavMesh,
    visibility: VisibilityScratch,
    corners: Table[GraphCorner],
    first: int,
    others: Table[int],
) -> tuple[int, int]:
    """Link corners from `first` until the batch is full. Return the next corner and the count."""
    count = 0
    for index in range(first, len(corners)):
        if count > LINKS_PER_BATCH:
            return index, count
        corner = corners[index]
        for seen in range(visible_from_corner(mesh, visibility, corner.first_edge)):
            other = corners[visibility.seen[seen]]
            dx, dy = other.x - corner.x, other.y - corner.y
            if is_tangent(corner, dx, dy) and is_tangent(other, dx, dy):
                others[count] = visibility.seen[seen]
                corner.link_count += 1
                count += 1
    return len(corners), count
