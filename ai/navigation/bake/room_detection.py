"""Divides a map into rooms, at doors and wherever the ground is much narrower than on both sides.

Walls are first cut into short segments, so that an edge between two triangles is about as long as
the ground there is wide. Triangles are then merged across those edges, the widest first.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.graphs.rooms import Doorway, Rooms
from ai.navigation.mesh.navmesh import WALL, NavMesh, build_navmesh
from ai.navigation.mesh.triangulation import cut_faces
from world.jit import Int32, new_table, run_starts, table_from

DOORWAY_RATIO = 0.6  # a doorway is at most this share of the widest place in each of its two rooms
SEGMENT_LENGTH = 1.0  # of a wall, in map units; longer if there would be over MAX_SEGMENTS
MAX_SEGMENTS = 30_000
CORRIDOR_WIDENING = 1.5  # a corridor widens by no more than this factor
# A corridor this many times as long as it is wide is a room, with a doorway at each end.
CORRIDOR_RATIO = 3


class _UnionFind:
    def __init__(self, count: int) -> None:
        self._parents = list(range(count))

    def find(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def union(self, one: int, other: int) -> None:
        self._parents[self.find(one)] = self.find(other)

    def numbers(self) -> NDArray[np.intp]:
        roots = [self.find(each) for each in range(len(self._parents))]
        return np.unique(np.array(roots, np.intp), return_inverse=True)[1]


def find_rooms(
    parts: Sequence[BaseGeometry], radius: float, doors: Sequence[BaseGeometry]
) -> Rooms:
    """Find the rooms in the inflated ground `parts`. Widths are measured from wall to wall."""
    segment = max(SEGMENT_LENGTH, sum(part.length for part in parts) / MAX_SEGMENTS)
    mesh = build_navmesh(
        cut_faces([shapely.segmentize(shapely.set_precision(p, 0), segment) for p in parts])
    )
    points = (mesh.edges["x"] + 1j * mesh.edges["y"]).reshape(-1, 3)
    sides, twins = (np.roll(points, -1, axis=1) - points).ravel(), mesh.edges["twin"]
    widths = np.where(twins == WALL, 0, np.abs(sides) + 2 * radius)
    inner = np.flatnonzero(twins > np.arange(len(twins)))
    free = np.setdiff1d(inner, _edges_in_doors(points.ravel(), sides, inner, doors, segment))
    rooms = _merge(free[np.argsort(-widths[free], kind="stable")], twins, widths)
    rooms = _split_corridors(mesh, rooms, free, widths, radius, segment)

    between = inner[rooms[inner // 3] != rooms[twins[inner] // 3]]
    middles, across = points.ravel()[between] + sides[between] / 2, -1j * sides[between]
    doorways = new_table(Doorway, len(between))
    doorways["x"], doorways["y"] = middles.real, middles.imag
    doorways["across_x"], doorways["across_y"] = (
        across.real / abs(across),
        across.imag / abs(across),
    )
    doorways["first_room"], doorways["second_room"] = (
        rooms[between // 3],
        rooms[twins[between] // 3],
    )
    owners = np.concatenate([doorways["first_room"], doorways["second_room"]])
    return Rooms(
        mesh=mesh,
        room_of=table_from(Int32, rooms),
        doorways=doorways,
        starts=run_starts(owners, int(rooms.max(initial=0)) + 1),
        exits=table_from(Int32, np.argsort(owners, kind="stable") % max(len(between), 1)),
    )


def _edges_in_doors(
    starts: NDArray[np.complex128],
    sides: NDArray[np.complex128],
    inner: NDArray[np.intp],
    doors: Sequence[BaseGeometry],
    segment: float,
) -> list[int]:
    """Return the shortest edge near the middle of each door that reaches from wall to wall."""
    ends = np.stack([starts[inner], starts[inner] + sides[inner]], axis=1)
    if not (doors and len(inner)):
        return []
    lines = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([ends.real, ends.imag], 2))))
    found = []
    for door in doors:
        if len(within := np.sort(lines.query(door.buffer(segment), predicate="covers"))):
            off = shapely.distance(lines.geometries[within], door.centroid)
            found.append(int(inner[within[np.argmin(np.abs(sides[inner[within]]) + off)]]))
    return found


def _merge(
    edges: NDArray[np.intp], twins: NDArray[np.intp], widths: NDArray[np.float64]
) -> NDArray[np.intp]:
    groups, widest = (
        _UnionFind(len(twins) // 3),
        widths.reshape(-1, 3).max(axis=1, initial=0).tolist(),
    )
    for edge, twin, width in np.rec.fromarrays([edges, twins[edges], widths[edges]]).tolist():
        one, other = groups.find(edge // 3), groups.find(twin // 3)
        lesser = min(widest[one], widest[other])
        if width > min(DOORWAY_RATIO * lesser, lesser - SEGMENT_LENGTH):
            groups.union(one, other)
            widest[other] = max(widest[one], widest[other])
    return groups.numbers()


def _split_corridors(
    mesh: NavMesh,
    rooms: NDArray[np.intp],
    inner: NDArray[np.intp],
    widths: NDArray[np.float64],
    radius: float,
    segment: float,
) -> NDArray[np.intp]:
    """Make each long corridor a room of its own, and return the room of each triangle.

    Otherwise the doorway between two rooms could lie anywhere along the corridor that joins them.
    """
    twins, areas = mesh.edges["twin"], np.diff(mesh.triangles["cumulative_area"], prepend=0)
    beyond = np.full(len(twins), WALL)  # `inner` leaves out the doors
    beyond[inner], beyond[twins[inner]] = twins[inner] // 3, inner // 3
    neighbours, widest = (
        beyond.reshape(-1, 3).tolist(),
        widths.reshape(-1, 3).max(axis=1, initial=0),
    )
    doorways, rooms = inner[rooms[inner // 3] != rooms[twins[inner] // 3]], rooms.copy()
    for number, edge in enumerate(doorways[np.argsort(widths[doorways], kind="stable")].tolist()):
        limit = math.hypot(CORRIDOR_WIDENING * widths[edge], segment)
        found, pending = set[int](), [edge // 3, int(twins[edge]) // 3]
        while pending:
            each = pending.pop()
            if each >= 0 and each not in found and rooms[each] >= 0 and widest[each] <= limit:
                found.add(each)
                pending += neighbours[each]
        if areas[sorted(found)].sum() >= CORRIDOR_RATIO * widths[edge] * (
            widths[edge] - 2 * radius
        ):
            rooms[sorted(found)] = -1 - number
    groups = _UnionFind(len(rooms))  # a corridor may have cut a room in two
    for edge in inner[rooms[inner // 3] == rooms[twins[inner] // 3]].tolist():
        groups.union(edge // 3, int(twins[edge]) // 3)
    return groups.numbers()
