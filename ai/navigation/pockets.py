"""Pockets: ground that has only one edge to come in and go out by, such as a notch in a wall.

No shortest route enters one unless it ends there, so a look for the sake of a route can leave out
the rest. On a map drawn in tiles that is about half of all the triangles that it would cross.
Those edges are the bridges of the graph of triangles, found by Tarjan's depth-first search.
"""

from ai.navigation.mesh import WALL, Edge, Mesh
from world.compiled import Row, Table, compiled, kernel, new_table

ANYWHERE = -1  # as a place: every pocket counts
_MASK = (1 << 31) - 1  # places are counted round a circle of this many and one


class _Visit(Row):
    way_in: int  # the parent's edge, or WALL
    tried: int  # of its own edges
    lowest: int  # place that it or any below it borders on


def mark_pockets(mesh: Mesh) -> None:
    mesh.edges["first_beyond"], mesh.edges["span_beyond"], mesh.triangles["place"] = (
        0,
        _MASK,
        ANYWHERE,
    )
    _search(mesh, new_table(_Visit, len(mesh.triangles)))


@compiled
def way_towards(edge: Edge, place: int) -> int:
    """The edge's twin; or WALL if it leads only to a pocket without the triangle of that place."""
    is_worth_it = ((place - edge.first_beyond) & _MASK <= edge.span_beyond) | (place == ANYWHERE)
    return edge.twin if is_worth_it else WALL


@kernel
def _search(mesh: Mesh, visits: Table[_Visit]) -> None:
    count = 0
    for root in range(len(visits)):
        triangle, way_in = root, WALL
        while visits[root].tried < 3 or triangle != root:
            visit = visits[triangle]
            if mesh.triangles[triangle].place == ANYWHERE:
                visit.way_in, visit.lowest, mesh.triangles[triangle].place = way_in, count, count
                count += 1
            if visit.tried == 3:
                triangle = _leave(mesh, visits, triangle, count)
                continue
            way_in, visit.tried = 3 * triangle + visit.tried, visit.tried + 1
            twin = mesh.edges[way_in].twin
            if twin != WALL and mesh.triangles[twin // 3].place == ANYWHERE:
                triangle = twin // 3
            elif twin != WALL and twin != visit.way_in:
                visit.lowest = min(visit.lowest, mesh.triangles[twin // 3].place)


@compiled
def _leave(mesh: Mesh, visits: Table[_Visit], triangle: int, count: int) -> int:
    """All below it have had their places, which run from its own up to `count`."""
    visit, place = visits[triangle], mesh.triangles[triangle].place
    if visit.lowest == place:
        inwards = mesh.edges[visit.way_in]
        outwards = mesh.edges[inwards.twin]
        inwards.first_beyond, inwards.span_beyond = place, count - 1 - place
        outwards.first_beyond, outwards.span_beyond = count, (place - 1 - count) & _MASK
    parent = visit.way_in // 3
    visits[parent].lowest = min(visits[parent].lowest, visit.lowest)
    return parent
