"""Walkable ground as triangles, with a grid that says which triangles lie near a point.

Triangle `t` owns edges `3t`, `3t + 1` and `3t + 2`, in the order that gives it a positive area.
"Left" means a positive cross product throughout, whichever way y points on a screen. Each triangle
lies in one face; see `triangulation`. An island is a set of connected faces.
"""

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from ai.navigation.mesh.door_blocks import DoorBlocks, new_door_blocks
from ai.navigation.mesh.rasterisation import rasterise
from ai.navigation.mesh.triangulation import CutFaces, triangulate
from world.core.cell_grid import CellGrid, make_cell_grid
from world.jit import (
    Int32,
    Row,
    Table,
    Tables,
    compiled,
    new_row,
    new_table,
    run_starts,
    table_from,
)

WALL = -1  # the twin of an edge with nothing beyond it
CLOSED = -2  # the island of a face that lies in a closed door
MIXED = -1  # the face of a cell that a wall or a seam touches, or that has no ground
CELLS_PER_TRIANGLE = 2
SLIVER = 2e-6  # snapping bends a slanted wall by less than this, leaving triangles this thin


class HalfEdge(Row):
    """One side of one triangle, which lies to its left."""

    x: float  # where it starts
    y: float
    twin: Int32  # the same side as seen from the next triangle, or WALL
    corner: Int32  # the visibility graph's corner at its start, or -1
    subtree_first: Int32  # these two and a triangle's `dfs_order` are for `dead_ends`
    subtree_span: Int32


class Triangle(Row):
    face: Int32
    dfs_order: Int32
    cumulative_area: float  # of this triangle and all before it, for picking a random point


class MeshFace(Row):
    island: int  # faces are connected if their islands are equal
    label: int  # the face's terrain, in a terrain mesh


class SeamEdge(Row):
    """An edge between two faces, with the twin that it has while neither is in a closed door."""

    edge: int
    twin: int


class MeshArea(Row):
    whole: float
    main_island: float  # the largest island with every door open; its triangles come first


class QueryStats(Row):
    work: int  # triangles and links visited; only ever read as a difference
    closed_doors: int


class NavMesh(Tables):
    edges: Table[HalfEdge]
    triangles: Table[Triangle]
    faces: Table[MeshFace]
    seams: Table[SeamEdge]
    door_blocks: DoorBlocks  # which faces each door blocks
    area: MeshArea
    cells: CellGrid
    cell_starts: Table[Int32]  # cell c's triangles are cell_triangles[starts[c]:starts[c + 1]]
    cell_triangles: Table[int]
    cell_faces: Table[Int32]  # the face that covers each cell, or MIXED; saves most triangle tests
    stats: QueryStats


@compiled
def next_edge(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@compiled
def previous_edge(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


def build_navmesh(cut: CutFaces, doors: int = 0) -> NavMesh:
    """Build a mesh with every door open. `doors` counts the cutting shapes, if they are doors."""
    pieces = np.array([triangulate(each) for each in cut.polygons], dtype=object)
    shapes, face_of = shapely.get_parts(pieces, return_index=True)
    points = shapely.get_coordinates(shapely.orient_polygons(shapes)).reshape(-1, 4, 2)[:, :3]
    edges = new_table(HalfEdge, 3 * len(shapes))
    edges["x"], edges["y"] = points.reshape(-1, 2).T
    edges["twin"], edges["corner"] = _find_twins(points), -1
    triangles = new_table(Triangle, len(shapes))
    triangles["face"], triangles["cumulative_area"] = face_of, np.cumsum(shapely.area(shapes))
    faces = new_table(MeshFace, len(cut.parts))
    faces["island"] = cut.parts
    sums, island_of = triangles["cumulative_area"], faces["island"][face_of]
    area = new_row(
        MeshArea, whole=sums.max(initial=0), main_island=sums[island_of == 0].max(initial=0)
    )
    cells = _choose_grid(points.reshape(-1, 2), len(shapes))
    seams = _find_seams(edges["twin"], face_of)
    starts, members = _fill_cells(cells, shapes, points)
    is_outline = edges["twin"] == WALL
    is_outline[seams["edge"]] = True
    sides = np.stack([points, np.roll(points, -1, 1)], 2).reshape(-1, 2, 2)[is_outline]
    cell_faces = table_from(Int32, np.append(face_of[members[:]], MIXED)[starts[:-1]])
    cell_faces[:][np.diff(starts[:]) == 0] = MIXED
    cell_faces[:][rasterise(cells, sides)[1]] = MIXED
    return NavMesh(
        edges=edges,
        triangles=triangles,
        faces=faces,
        seams=seams,
        door_blocks=new_door_blocks(
            cut.covered if doors else cut.covered[:, :0], doors, len(faces)
        ),
        area=area,
        cells=cells,
        cell_starts=starts,
        cell_triangles=members,
        cell_faces=cell_faces,
        stats=new_row(QueryStats),
    )


def _find_twins(points: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return each edge's twin. Sharing only a point is not enough, so no route passes a pinch."""
    vertices, starts = np.unique(points[..., 0] + 1j * points[..., 1], return_inverse=True)
    starts, ends = starts.ravel(), np.roll(starts.reshape(-1, 3), -1, 1).ravel()
    sides, reverses = starts * len(vertices) + ends, ends * len(vertices) + starts
    order = np.argsort(sides, kind="stable")
    found = order[np.searchsorted(sides[order], reverses, side="right") - 1]
    return np.where(sides[found] == reverses, found, WALL)


def _find_seams(twins: NDArray[np.int64], face_of: NDArray[np.intp]) -> Table[SeamEdge]:
    found = np.flatnonzero((twins != WALL) & (np.repeat(face_of, 3) != face_of[twins // 3]))
    seams = new_table(SeamEdge, len(found))
    seams["edge"], seams["twin"] = found, twins[found]
    return seams


def _choose_grid(points: NDArray[np.float64], triangle_count: int) -> CellGrid:
    if not triangle_count:
        return make_cell_grid((0, 0, 0, 0), 1)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    width, height, count = right - left, bottom - top, CELLS_PER_TRIANGLE * triangle_count
    side = max(math.sqrt(width * height / count), width / count, height / count)
    return make_cell_grid((left, top, right, bottom), side)


def _fill_cells(
    cells: CellGrid, shapes: NDArray[Any], points: NDArray[np.float64]
) -> tuple[Table[Int32], Table[int]]:
    """List the triangles in each cell, as `cell_starts` and `cell_triangles`.

    Slivers are left out, because rounding hides which side of their edges a point is on. A point in
    a sliver is found in the triangle beside it.
    """
    wide = np.flatnonzero(4 * shapely.area(shapes) > SLIVER * shapely.length(shapes))
    triangles, touched_cells = rasterise(cells, points[wide])
    members = table_from(int, wide[triangles[np.argsort(touched_cells, kind="stable")]])
    return run_starts(touched_cells, int(cells.columns * cells.lines)), members
