"""Dead ends: ground with only one edge to enter and leave by, such as a notch in a wall.

No shortest route enters a dead end unless it ends there, so a visibility query for a route can skip
the others. On a map drawn in tiles, that saves about half of the triangles that it would cross.
Those edges are the bridges of the graph of triangles, found by Tarjan's depth-first search.
"""

from ai.navigation.mesh.navmesh import WALL, HalfEdge, NavMesh
from world.jit import Row, Table, compiled, kernel, new_table

ANY_GOAL = -1  # as a `dfs_order`: skip no dead end
_MASK = (1 << 31) - 1  # `dfs_order` arithmetic wraps modulo 2 ** 31


class _DfsVisit(Row):
    entry_edge: int  # the parent's edge, or WALL
    tried: int  # how many of its own edges have been tried
    lowest: int  # the lowest `dfs_order` that it or its subtree borders on


def mark_dead_ends(mesh: NavMesh) -> None:
    mesh.edges["subtree_first"], mesh.edges["subtree_span"], mesh.triangles["dfs_order"] = (
        0,
        _MASK,
        ANY_GOAL,
    )
    _find_bridges(mesh, new_table(_DfsVisit, len(mesh.triangles)))


@compiled
def twin_towards(edge: HalfEdge, dfs_order: int) -> int:
    """Return the edge's twin, or WALL if it leads to a dead end without triangle `dfs_order`."""
    is_worth_it = ((dfs_order - edge.subtree_first) & _MASK <= edge.subtree_span) | (
        dfs_order == ANY_GOAL
    )
    return edge.twin if is_worth_it else WALL


@kernel
def _find_bridges(mesh: NavMesh, visits: Table[_DfsVisit]) -> None:
    count = 0
    for root in range(len(visits)):
        triangle, entry_edge = root, WALL
        while visits[root].tried < 3 or triangle != root:
            visit = visits[triangle]
            if mesh.triangles[triangle].dfs_order == ANY_GOAL:
                visit.entry_edge, visit.lowest, mesh.triangles[triangle].dfs_order = (
                    entry_edge,
                    count,
                    count,
                )
                count += 1
            if visit.tried == 3:
                triangle = _finish_visit(mesh, visits, triangle, count)
                continue
            entry_edge, visit.tried = 3 * triangle + visit.tried, visit.tried + 1
            twin = mesh.edges[entry_edge].twin
            if twin != WALL and mesh.triangles[twin // 3].dfs_order == ANY_GOAL:
                triangle = twin // 3
            elif twin != WALL and twin != visit.entry_edge:
                visit.lowest = min(visit.lowest, mesh.triangles[twin // 3].dfs_order)


@compiled
def _finish_visit(mesh: NavMesh, visits: Table[_DfsVisit], triangle: int, count: int) -> int:
    """Finish a triangle and return its parent. Its subtree is numbered from it up to `count`."""
    visit, dfs_order = visits[triangle], mesh.triangles[triangle].dfs_order
    if visit.lowest == dfs_order:
        inwards = mesh.edges[visit.entry_edge]
        outwards = mesh.edges[inwards.twin]
        inwards.subtree_first, inwards.subtree_span = dfs_order, count - 1 - dfs_order
        outwards.subtree_first, outwards.subtree_span = count, (dfs_order - 1 - count) & _MASK
    parent = visit.entry_edge // 3
    visits[parent].lowest = min(visits[parent].lowest, visit.lowest)
    return parent
