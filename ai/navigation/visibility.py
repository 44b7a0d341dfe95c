"""What a point sees, found by pushing cones of sight through the triangles.

The method is triangular expansion (Bungiu and others, 2014). Cones here are open: a vertex exactly
behind another is not seen, and a route reaches it by way of the nearer one.
"""

import math
from typing import NamedTuple

from ai.navigation.locating import Spot, nearest_on_segment
from ai.navigation.mesh import WALL, Mesh, next_edge, previous_edge
from world.compiled import Row, Table, Tables, compiled, new_row, new_table
from world.vectors import cross, length


class Cone(Row):
    """Sight entering a triangle through an edge, between two vertices named by their edges."""

    way_in: int
    left: int
    right: int


class Counts(Row):
    cones: int
    seen: int


class Lookout(Tables):
    """Scratch for one look."""

    cones: Table[Cone]  # a stack
    seen: Table[int]  # the corners found
    counts: Counts


class Ellipse(NamedTuple):
    """A centre, and two unit axes each divided by its half-length: they map it to a unit circle."""

    x: float
    y: float
    major_x: float
    major_y: float
    minor_x: float
    minor_y: float


def new_lookout(mesh: Mesh) -> Lookout:
    return Lookout(
        cones=new_table(Cone, len(mesh.triangles) + 3),
        seen=new_table(int, len(mesh.edges)),
        counts=new_row(Counts),
    )


@compiled
def ellipse_round(start: Spot, goal: Spot, longest: float) -> Ellipse:
    """All the points that a route of at most this length can pass. It may be infinite."""
    dx, dy = goal.x - start.x, goal.y - start.y
    direct = max(length(dx, dy), 1e-12)
    along = 2 / (longest * direct)
    across = 2 / (math.sqrt(longest * longest - direct * direct) * direct)
    return Ellipse(
        start.x + dx / 2, start.y + dy / 2, dx * along, dy * along, -dy * across, dx * across
    )


@compiled
def look_from_spot(mesh: Mesh, lookout: Lookout, spot: Spot, within: Ellipse) -> int:
    """Put the corners seen into `lookout.seen`, and count them. Some may lie outside `within`."""
    lookout.counts.seen = 0
    for edge in range(3 * spot.triangle, 3 * spot.triangle + 3):
        _note(mesh, lookout, edge)
        _push(mesh, lookout, edge, next_edge(edge), edge)
    _expand(mesh, lookout, spot.x, spot.y, within)
    return lookout.counts.seen


@compiled
def look_all_round(mesh: Mesh, lookout: Lookout, spot: Spot) -> int:
    return look_from_spot(mesh, lookout, spot, Ellipse(0.0, 0.0, 0.0, 0.0, 0.0, 0.0))


@compiled
def look_from_corner(mesh: Mesh, lookout: Lookout, first_edge: int) -> int:
    """The same from a corner, given the wall that starts there, or any edge if none does."""
    lookout.counts.seen = 0
    everywhere = Ellipse(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    edge = first_edge
    _note(mesh, lookout, next_edge(edge))
    while edge != WALL:
        far_side, last = next_edge(edge), previous_edge(edge)
        _note(mesh, lookout, last)
        _push(mesh, lookout, far_side, last, far_side)
        _expand(mesh, lookout, mesh.edges[edge].x, mesh.edges[edge].y, everywhere)
        edge = WALL if mesh.edges[last].twin == first_edge else mesh.edges[last].twin
    return lookout.counts.seen


@compiled
def _expand(mesh: Mesh, lookout: Lookout, x: float, y: float, within: Ellipse) -> None:
    edges = mesh.edges
    while lookout.counts.cones:
        lookout.counts.cones -= 1
        cone = lookout.cones[lookout.counts.cones]
        way_in, left, right = cone.way_in, cone.left, cone.right
        mesh.effort.work += 1
        if not _touches(mesh, way_in, within):
            continue
        apex = previous_edge(way_in)  # also the way out on the left
        apex_x, apex_y = edges[apex].x - x, edges[apex].y - y
        if cross(apex_x, apex_y, edges[left].x - x, edges[left].y - y) <= 0:
            _push(mesh, lookout, next_edge(way_in), left, right)
        elif cross(edges[right].x - x, edges[right].y - y, apex_x, apex_y) <= 0:
            _push(mesh, lookout, apex, left, right)
        else:
            _note(mesh, lookout, apex)
            _push(mesh, lookout, apex, left, apex)
            _push(mesh, lookout, next_edge(way_in), apex, right)


@compiled
def _push(mesh: Mesh, lookout: Lookout, way_out: int, left: int, right: int) -> None:
    way_in = mesh.edges[way_out].twin
    if way_in != WALL and lookout.counts.cones < len(lookout.cones):
        cone = lookout.cones[lookout.counts.cones]
        cone.way_in, cone.left, cone.right = way_in, left, right
        lookout.counts.cones += 1


@compiled
def _note(mesh: Mesh, lookout: Lookout, edge: int) -> None:
    if mesh.edges[edge].corner >= 0 and lookout.counts.seen < len(lookout.seen):
        lookout.seen[lookout.counts.seen] = mesh.edges[edge].corner
        lookout.counts.seen += 1


@compiled
def _touches(mesh: Mesh, edge: int, ellipse: Ellipse) -> bool:
    ax, ay = _to_circle(ellipse, mesh.edges[edge].x, mesh.edges[edge].y)
    if ax * ax + ay * ay <= 1:
        return True
    end = mesh.edges[next_edge(edge)]
    bx, by = _to_circle(ellipse, end.x, end.y)
    near_x, near_y = nearest_on_segment(ax, ay, bx, by)
    return near_x * near_x + near_y * near_y <= 1


@compiled
def _to_circle(ellipse: Ellipse, x: float, y: float) -> tuple[float, float]:
    x, y = x - ellipse.x, y - ellipse.y
    return x * ellipse.major_x + y * ellipse.major_y, x * ellipse.minor_x + y * ellipse.minor_y
