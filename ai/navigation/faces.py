"""Ground cut along the outlines of shapes, so that each face is wholly in a shape or out of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.growing import GRID


class Faces(NamedTuple):
    polygons: list[BaseGeometry]  # neighbours have the same vertices along their seam
    parts: list[int]  # of each, the first face of the part that it was cut from
    covered: NDArray[np.intp]  # shape (2, n): a shape, and a face that lies in it


def cut(parts: Sequence[BaseGeometry], shapes: Sequence[BaseGeometry] = ()) -> Faces:
    tree, polygons, firsts = shapely.STRtree(shapes), list[BaseGeometry](), list[int]()
    for part in parts:
        cutters = tree.geometries[np.sort(tree.query(part, predicate="intersects"))]
        pieces = _pieces(part, list(cutters)) if len(cutters) else [part]
        firsts += [len(polygons)] * len(pieces)
        polygons += pieces
    insides = shapely.STRtree(shapely.point_on_surface(polygons) if shapes else ())
    return Faces(polygons, firsts, insides.query(np.array(shapes, object), predicate="contains"))


def _pieces(part: BaseGeometry, cutters: list[BaseGeometry]) -> list[BaseGeometry]:
    lines = shapely.union_all(shapely.boundary([part, *cutters]), grid_size=GRID)
    pieces = shapely.get_parts(shapely.polygonize([shapely.set_precision(lines, 0)]))
    shapely.prepare(part)
    return list(pieces[shapely.contains(part, shapely.point_on_surface(pieces))])
