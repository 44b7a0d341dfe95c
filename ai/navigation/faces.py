"""Ground cut along the outlines of shapes, so that each face is wholly in a shape or out of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.growing import SNAP


class CutFaces(NamedTuple):
    polygons: list[BaseGeometry]  # neighbours have the same vertices along their seam
    parts: list[int]  # of each, the first face of the part that it was cut from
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
