"""The connected areas in which a body can walk, for the checks of a world."""

import hashlib

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.bake.cache import MIN_VERTICES_TO_CACHE, load_or_bake
from ai.navigation.mesh.inflation import SNAP, walkable_area
from world.jit import Byte, Table, Tables


class Islands(Tables):
    wkb: Table[Byte]  # a multipolygon, as well-known binary


def find_islands(ground: BaseGeometry, radius: float, outline: str) -> list[BaseGeometry]:
    """Return the islands, the largest first. Those of a large map are kept in the cache."""

    def bake() -> Islands:
        parts = shapely.MultiPolygon(walkable_area(ground, max(radius, SNAP), outline))
        return Islands.from_arrays({"wkb": np.frombuffer(bytearray(parts.wkb), np.uint8)})

    if shapely.get_num_coordinates(ground) < MIN_VERTICES_TO_CACHE:
        islands = bake()
    else:
        inputs = hashlib.sha256(ground.wkb).hexdigest(), max(float(radius), SNAP), outline
        islands = load_or_bake(Islands, inputs, bake)
    return list(shapely.get_parts(shapely.from_wkb(islands.arrays()["wkb"].tobytes())))
