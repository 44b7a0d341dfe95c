"""Finds the corners visible from a point, by pushing view cones through the triangles.

The method is triangular expansion (Bungiu and others, 2014). Cones exclude their boundaries: a
vertex exactly behind another is not seen, and a route reaches it by way of the nearer one.
"""

import math
from typing import NamedTuple

from ai.navigation.mesh.dead_ends import ANY_GOAL, twin_towards
from ai.navigation.mesh.navmesh import WALL, NavMesh, next_edge, previous_edge
from ai.navigation.mesh.point_queries import NavPoint, nearest_on_segment
from world.core.vectors import cross, length
from world.jit import Row, Table, Tables, compiled, inlined, new_table


class ViewCone(Row):
    """A cone that enters a triangle through an edge, between two vectors from the eye."""

    entry_edge: int
    left_x: float
    left_y: float
    right_x: float
    right_y: float


class VisibilityScratch(Tables):
    """Scratch space for one visibility query."""

    cones: Table[ViewCone]  # a stack
    seen: Table[int]  # the corners found


class Ellipse(NamedTuple):
    """A centre, and two unit axes each divided by its half-length: they map it to a unit circle."""

    x: float
    y: float
    major_x: float
    major_y: float
    minor_x: float
    minor_y: float


UNBOUNDED = Ellipse(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


def new_visibility_scratch(mesh: NavMesh) -> VisibilityScratch:
    return VisibilityScratch(
        cones=new_table(ViewCone, len(mesh.triangles) + 3),
        seen=new_table(int, len(mesh.edges) + 1),
    )


@compiled
def bounding_ellipse(start: NavPoint, goal: NavPoint, longest: float) -> Ellipse:
    """Return the ellipse that bounds all routes no longer than `longest`, which may be infinite."""
    dx, dy = goal.x - start.x, goal.y - start.y
    direct = max(length(dx, dy), 1e-12)
    along = 2 / (longest * direct)
    across = 2 / (math.sqrt(longest * longest - direct * direct) * direct)
    return Ellipse(
        start.x + dx / 2, start.y + dy / 2, dx * along, dy * along, -dy * across, dx * across
    )


@compiled
def visible_from_point(
    mesh: NavMesh, visibility: VisibilityScratch, point: NavPoint, other: NavPoint, within: Ellipse
) -> int:
    """List the visible corners that a route to `other` might bend round, and return their count.

    They go into `visibility.seen`. Some may lie outside `within`.
    """
    seen, dfs_order = 0, mesh.triangles[other.triangle].dfs_order
    for edge in range(3 * point.triangle, 3 * point.triangle + 3):
        seen = _add_corner(mesh, visibility, edge, seen)
        seen = _expand_cone(mesh, visibility, edge, point.x, point.y, dfs_order, within, seen)
    return seen


@compiled
def visible_from_corner(mesh: NavMesh, visibility: VisibilityScratch, first_edge: int) -> int:
    """List the corners visible from a corner in `visibility.seen`, and return their count.

    `first_edge` is the wall that starts at the corner, or any edge from it if no wall does.
    """
    edge, eye = first_edge, mesh.edges[first_edge]
    seen = _add_corner(mesh, visibility, next_edge(edge), 0)
    while edge != WALL:
        last = previous_edge(edge)
        seen = _add_corner(mesh, visibility, last, seen)
        seen = _expand_cone(
            mesh, visibility, next_edge(edge), eye.x, eye.y, ANY_GOAL, UNBOUNDED, seen
        )
        edge = WALL if mesh.edges[last].twin == first_edge else mesh.edges[last].twin
    return seen


@inlined
def _expand_cone(
    mesh: NavMesh,
    visibility: VisibilityScratch,
    exit_edge: int,
    x: float,
    y: float,
    dfs_order: int,
    within: Ellipse,
    seen: int,
) -> int:
    """Follow a cone through the mesh, and return the new count of corners seen.

    A vertex inside the cone splits it. The right half is followed, and the left goes on the stack.
    """
    edges, entry_edge, waiting, work = (
        mesh.edges,
        twin_towards(mesh.edges[exit_edge], dfs_order),
        0,
        0,
    )
    left_x, left_y = edges[next_edge(exit_edge)].x - x, edges[next_edge(exit_edge)].y - y
    right_x, right_y = edges[exit_edge].x - x, edges[exit_edge].y - y
    is_bounded = within.major_x != 0 or within.major_y != 0
    while entry_edge != WALL or waiting:
        if entry_edge == WALL:
            waiting -= 1
            cone = visibility.cones[waiting]
            entry_edge, left_x, left_y = cone.entry_edge, cone.left_x, cone.left_y
            right_x, right_y = cone.right_x, cone.right_y
        work += 1
        if is_bounded and not _touches(mesh, entry_edge, within):
            entry_edge = WALL
            continue
        apex = previous_edge(entry_edge)
        on_left, on_right = (
            twin_towards(edges[apex], dfs_order),
            twin_towards(edges[next_edge(entry_edge)], dfs_order),
        )
        apex_x, apex_y = edges[apex].x - x, edges[apex].y - y
        if cross(right_x, right_y, apex_x, apex_y) <= 0:
            entry_edge = on_left
            continue
        if cross(apex_x, apex_y, left_x, left_y) > 0:
            seen = _add_corner(mesh, visibility, apex, seen)
            cone = visibility.cones[waiting]
            cone.entry_edge, cone.left_x, cone.left_y = on_left, left_x, left_y
            cone.right_x, cone.right_y = left_x, left_y = apex_x, apex_y
            waiting += (on_left != WALL) & (waiting + 1 < len(visibility.cones))
        entry_edge = on_right
    mesh.stats.work += work
    return seen


@compiled
def _add_corner(mesh: NavMesh, visibility: VisibilityScratch, edge: int, seen: int) -> int:
    """Append the edge's corner, if it has one. This has no branch, as it would be mispredicted."""
    visibility.seen[seen] = mesh.edges[edge].corner
    return seen + ((mesh.edges[edge].corner >= 0) & (seen + 1 < len(visibility.seen)))


@compiled
def _touches(mesh: NavMesh, edge: int, ellipse: Ellipse) -> bool:
    ax, ay = _to_unit_circle(ellipse, mesh.edges[edge].x, mesh.edges[edge].y)
    if ax * ax + ay * ay <= 1:
        return True
    end = mesh.edges[next_edge(edge)]
    bx, by = _to_unit_circle(ellipse, end.x, end.y)
    near_x, near_y = nearest_on_segment(ax, ay, bx, by)
    return near_x * near_x + near_y * near_y <= 1


@compiled
def _to_unit_circle(ellipse: Ellipse, x: float, y: float) -> tuple[float, float]:
    x, y = x - ellipse.x, y - ellipse.y
    return x * ellipse.major_x + y * ellipse.major_y, x * ellipse.minor_x + y * ellipse.minor_y
