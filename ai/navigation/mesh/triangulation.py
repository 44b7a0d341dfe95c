"""Cuts the ground into faces, and triangulates them.

The cuts follow the outlines of shapes, such as doors, so that each face is wholly inside a shape or
wholly outside it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.mesh.inflation import SNAP


class CutFaces(NamedTuple):
    polygons: list[BaseGeometry]  # neighbours have the same vertices along their seam
    parts: list[int]  # for each face, the first face of the connected area that it was cut from
    covered: NDArray[np.intp]  # shape (2, n): a shape, and a face that lies in it


def cut_faces(parts: Sequence[BaseGeometry], shapes: Sequence[BaseGeometry] = ()) -> CutFaces:
    tree, polygons, firsts = shapely.STRtree(shapes), list[BaseGeometry](), list[int]()
    for part in parts:
        cutters = tree.geometries[np.sort(tree.query(part, predicate="intersects"))]
        pieces = _split_along(part, list(cutters)) if len(cutters) else [part]
        firsts += [len(polygons)] * len(pieces)
        polygons += pieces
    insides = shapely.STRtree(shapely.point_on_surface(polygons) if shapes else ())
    return CutFaces(polygons, firsts, insides.query(np.array(shapes, object), predicate="contains"))


def _split_along(part: BaseGeometry, cutters: list[BaseGeometry]) -> list[BaseGeometry]:
    lines = shapely.union_all(shapely.boundary([part, *cutters]), grid_size=SNAP)
    pieces = shapely.get_parts(shapely.polygonize([shapely.set_precision(lines, 0)]))
    shapely.prepare(part)
    return list(pieces[shapely.contains(part, shapely.point_on_surface(pieces))])


def triangulate(polygon: BaseGeometry) -> BaseGeometry:
    """Return a polygon's constrained Delaunay triangles, with no vertex added.

    GEOS first joins the holes to the outline, which can fail where many touch at their corners, as
    scattered tiles do. In that case the polygon is triangulated in small pieces.
    """
    try:
        return shapely.constrained_delaunay_triangles(polygon)
    except shapely.errors.GEOSException:
        triangles = shapely.constrained_delaunay_triangles(_split_small(polygon))
        return shapely.GeometryCollection(list(shapely.get_parts(triangles)))


def _split_small(polygon: BaseGeometry) -> list[BaseGeometry]:
    """Cut a polygon along each unconstrained Delaunay edge that crosses no wall."""
    points, ring_of = shapely.get_coordinates(shapely.get_rings(polygon), return_index=True)
    ends = np.stack([points[:-1], points[1:]], axis=1)[ring_of[:-1] == ring_of[1:]]
    walls = np.asarray(shapely.linestrings(ends))
    sides = shapely.get_parts(shapely.delaunay_triangles(polygon, only_edges=True))
    tree = shapely.STRtree(walls)
    barred = [tree.query(sides, predicate=each)[0] for each in ("crosses", "covers")]
    lines = [*walls, *np.delete(sides, np.concatenate(barred))]
    pieces = shapely.get_parts(shapely.polygonize(lines))
    shapely.prepare(polygon)
    # A point is far quicker to test, but rounding may put a sliver's own point outside it.
    points_in = shapely.point_on_surface(pieces)
    samples = np.where(shapely.contains(pieces, points_in), points_in, pieces)
    return list(pieces[shapely.covers(polygon, samples)])
