"""A polygon navmesh: triangles merged into convex cells (Hertel and Mehlhorn, 1983)."""

import numpy as np

from ai.navigation.mesh.navmesh import WALL, NavMesh
from world.jit import Int32, Table, Tables, new_table, run_starts, table_from


class ConvexCells(Tables):
    cell_of: Table[Int32]  # by triangle; empty if none were baked
    starts: Table[Int32]  # the mesh edges out of cell c are portals[starts[c]:starts[c + 1]]
    portals: Table[Int32]


def empty_convex_cells() -> ConvexCells:
    return ConvexCells(
        cell_of=new_table(Int32, 0), starts=new_table(Int32, 1), portals=new_table(Int32, 0)
    )


def merge_triangles(mesh: NavMesh) -> ConvexCells:
    """Remove each edge, longest first, if both its ends stay convex. No cell spans two faces."""
    edges, twins = np.arange(len(mesh.edges)), mesh.edges["twin"]
    nexts, points = edges - edges % 3 + (edges + 1) % 3, mesh.edges["x"] + 1j * mesh.edges["y"]
    sides, faces = points[nexts] - points, mesh.triangles["face"]
    inner = edges[(twins > edges) & (faces[edges // 3] == faces[twins // 3])]
    after, before, directions = nexts.tolist(), nexts[nexts].tolist(), sides.tolist()
    cells, is_portal = list(range(len(mesh.triangles))), twins != WALL

    def cell_of(triangle: int) -> int:
        while cells[triangle] != triangle:
            cells[triangle] = cells[cells[triangle]]
            triangle = cells[triangle]
        return triangle

    for edge in inner[np.argsort(-np.abs(sides[inner]), kind="stable")].tolist():
        twin = int(twins[edge])
        joints = (before[edge], after[twin]), (before[twin], after[edge])
        if all((directions[out] * directions[into].conjugate()).imag >= 0 for into, out in joints):
            for into, out in joints:
                after[into], before[out] = out, into
            cells[cell_of(edge // 3)] = cell_of(twin // 3)
            is_portal[[edge, twin]] = False

    _, numbers = np.unique([cell_of(each) for each in range(len(cells))], return_inverse=True)
    portals = edges[is_portal]
    owners = numbers[portals // 3]
    return ConvexCells(
        cell_of=table_from(Int32, numbers),
        starts=run_starts(owners, int(numbers.max(initial=0)) + 1),
        portals=table_from(Int32, portals[np.argsort(owners, kind="stable")]),
    )
