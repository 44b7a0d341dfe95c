"""What a point sees, found by pushing cones of sight through the triangles.

The method is triangular expansion (Bungiu and others, 2014). Cones here are open: a vertex exactly
behind another is not seen, and a route reaches it by way of the nearer one.
"""

import math
from typing import NamedTuple

from ai.navigation.locating import Spot, nearest_on_segment
from ai.navigation.mesh import WALL, Mesh, next_edge, previous_edge
from ai.navigation.pockets import ANYWHERE, way_towards
from world.compiled import Row, Table, Tables, compiled, inlined, new_table
from world.vectors import cross, length


class Cone(Row):
    """Sight entering a triangle through an edge, between two vectors from the eye."""

    way_in: int
    left_x: float
    left_y: float
    right_x: float
    right_y: float


class Lookout(Tables):
    """Scratch for one look."""

    cones: Table[Cone]  # a stack
    seen: Table[int]  # the corners found


class Ellipse(NamedTuple):
    """A centre, and two unit axes each divided by its half-length: they map it to a unit circle."""

    x: float
    y: float
    major_x: float
    major_y: float
    minor_x: float
    minor_y: float


EVERYWHERE = Ellipse(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


def new_lookout(mesh: Mesh) -> Lookout:
    return Lookout(
        cones=new_table(Cone, len(mesh.triangles) + 3),
        seen=new_table(int, len(mesh.edges) + 1),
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
def look_from_spot(mesh: Mesh, lookout: Lookout, spot: Spot, other: Spot, within: Ellipse) -> int:
    """Put into `lookout.seen` the corners in sight that a route to the other spot might bend round,
    and count them. Some may lie outside `within`."""
    seen, place = 0, mesh.triangles[other.triangle].place
    for edge in range(3 * spot.triangle, 3 * spot.triangle + 3):
        seen = _note(mesh, lookout, edge, seen)
        seen = _look_through(mesh, lookout, edge, spot.x, spot.y, place, within, seen)
    return seen


@compiled
def look_from_corner(mesh: Mesh, lookout: Lookout, first_edge: int) -> int:
    """The same from a corner, given the wall that starts there, or any edge if none does."""
    edge, eye = first_edge, mesh.edges[first_edge]
    seen = _note(mesh, lookout, next_edge(edge), 0)
    while edge != WALL:
        last = previous_edge(edge)
        seen = _note(mesh, lookout, last, seen)
        seen = _look_through(
            mesh, lookout, next_edge(edge), eye.x, eye.y, ANYWHERE, EVERYWHERE, seen
        )
        edge = WALL if mesh.edges[last].twin == first_edge else mesh.edges[last].twin
    return seen


@inlined
def _look_through(
    mesh: Mesh,
    lookout: Lookout,
    way_out: int,
    x: float,
    y: float,
    place: int,
    within: Ellipse,
    seen: int,
) -> int:
    """A vertex in the cone splits it. The right half is followed, and the left waits its turn."""
    edges, way_in, waiting, work = mesh.edges, way_towards(mesh.edges[way_out], place), 0, 0
    left_x, left_y = edges[next_edge(way_out)].x - x, edges[next_edge(way_out)].y - y
    right_x, right_y = edges[way_out].x - x, edges[way_out].y - y
    is_bounded = within.major_x != 0 or within.major_y != 0
    while way_in != WALL or waiting:
        if way_in == WALL:
            waiting -= 1
            cone = lookout.cones[waiting]
            way_in, left_x, left_y = cone.way_in, cone.left_x, cone.left_y
            right_x, right_y = cone.right_x, cone.right_y
        work += 1
        if is_bounded and not _touches(mesh, way_in, within):
            way_in = WALL
            continue
        apex = previous_edge(way_in)
        on_left, on_right = (
            way_towards(edges[apex], place),
            way_towards(edges[next_edge(way_in)], place),
        )
        apex_x, apex_y = edges[apex].x - x, edges[apex].y - y
        if cross(right_x, right_y, apex_x, apex_y) <= 0:
            way_in = on_left
            continue
        if cross(apex_x, apex_y, left_x, left_y) > 0:
            seen = _note(mesh, lookout, apex, seen)
            cone = lookout.cones[waiting]
            cone.way_in, cone.left_x, cone.left_y = on_left, left_x, left_y
            cone.right_x, cone.right_y = left_x, left_y = apex_x, apex_y
            waiting += (on_left != WALL) & (waiting + 1 < len(lookout.cones))
        way_in = on_right
    mesh.effort.work += work
    return seen


@compiled
def _note(mesh: Mesh, lookout: Lookout, edge: int, seen: int) -> int:
    """With no branch, since which vertices are corners cannot be foreseen."""
    lookout.seen[seen] = mesh.edges[edge].corner
    return seen + ((mesh.edges[edge].corner >= 0) & (seen + 1 < len(lookout.seen)))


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
