"""Walkable ground as triangles, with a grid that says which triangles lie near a point.

Triangle `t` owns edges `3t`, `3t + 1` and `3t + 2`, in the order that gives it a positive area.
"Left" means a positive cross product throughout, whichever way y points on a screen.
"""

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from world.compiled import Int32, Row, Table, Tables, compiled, new_row, new_table

WALL = -1  # the twin of an edge with nothing beyond it
CELLS_PER_TRIANGLE = 2


class Edge(Row):
    """One side of one triangle, which lies to its left."""

    x: float  # where it starts
    y: float
    twin: int  # the same side as seen from the next triangle, or WALL
    corner: int  # the graph's corner at its start, or -1


class Triangle(Row):
    part: int  # triangles are connected if their parts are equal; part 0 is the largest
    area_so_far: float  # of this triangle and all before it, for picking a random point


class Layout(Row):
    left: float
    top: float
    cell_size: float
    columns: int
    rows: int
    main_area: float  # of part 0


class Effort(Row):
    work: int  # triangles and links looked at; only ever read as a difference


class Mesh(Tables):
    edges: Table[Edge]
    triangles: Table[Triangle]
    layout: Layout
    cell_starts: Table[Int32]  # cell c's triangles are cell_triangles[starts[c]:starts[c + 1]]
    cell_triangles: Table[int]
    effort: Effort


@compiled
def next_edge(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@compiled
def previous_edge(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


@compiled
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive if b points to the left of a."""
    return ax * by - ay * bx


def build_mesh(parts: list[shapely.Polygon]) -> Mesh:
    pieces = shapely.constrained_delaunay_triangles(np.array(parts, dtype=object))
    shapes, part_of = shapely.get_parts(pieces, return_index=True)
    points = shapely.get_coordinates(shapely.orient_polygons(shapes)).reshape(-1, 4, 2)[:, :3]
    edges = new_table(Edge, 3 * len(shapes))
    edges["x"], edges["y"] = points.reshape(-1, 2).T
    edges["twin"], edges["corner"] = _twins(points), -1
    triangles = new_table(Triangle, len(shapes))
    triangles["part"], triangles["area_so_far"] = part_of, np.cumsum(shapely.area(shapes))
    layout = _layout(points.reshape(-1, 2), len(shapes))
    layout.main_area = triangles["area_so_far"][part_of == 0].max(initial=0)
    starts, members = _fill_cells(layout, shapes)
    return Mesh(
        edges=edges,
        triangles=triangles,
        layout=layout,
        cell_starts=starts,
        cell_triangles=members,
        effort=new_row(Effort),
    )


def _twins(points: NDArray[np.float64]) -> list[int]:
    """Triangles that merely share a point are not neighbours, so no route passes a pinch."""
    starts = (points[..., 0] + 1j * points[..., 1]).reshape(-1, 3)
    sides = list(zip(starts.ravel().tolist(), np.roll(starts, -1, 1).ravel().tolist(), strict=True))
    edge_of = {side: edge for edge, side in enumerate(sides)}
    return [edge_of.get((end, start), WALL) for start, end in sides]


def _layout(points: NDArray[np.float64], triangle_count: int) -> Layout:
    if not triangle_count:
        return new_row(Layout, cell_size=1, columns=1, rows=1)
    (left, top), (width, height) = points.min(axis=0), np.ptp(points, axis=0)
    cells = CELLS_PER_TRIANGLE * triangle_count
    size = max(math.sqrt(width * height / cells), width / cells, height / cells)
    columns, rows = int(width / size) + 1, int(height / size) + 1
    return new_row(Layout, left=left, top=top, cell_size=size, columns=columns, rows=rows)


def _fill_cells(layout: Layout, shapes: NDArray[Any]) -> tuple[Table[Int32], Table[int]]:
    cell_count, size = layout.columns * layout.rows, layout.cell_size
    row, column = np.divmod(np.arange(cell_count), layout.columns)
    left, top = layout.left + column * size, layout.top + row * size
    boxes = shapely.box(left, top, left + size, top + size)
    triangles, cells = shapely.STRtree(boxes).query(shapes, predicate="intersects")
    starts, members = new_table(Int32, cell_count + 1), new_table(int, len(cells))
    starts[1:] = np.cumsum(np.bincount(cells, minlength=cell_count))
    members[:] = triangles[np.lexsort((triangles, cells))]
    return starts, members
