"""Finding rooms: the ground parts wherever it is much narrower than on both sides, or has a door.

Walls are cut into short pieces first, so that a side between two triangles is about as long as the
ground there is wide. Triangles then merge across those sides, the widest first.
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
SEGMENT_LENGTH = 1.0  # of a wall, in map units; longer, if there would be more than MAX_PIECES
MAX_SEGMENTS = 30_000
CORRIDOR_WIDENING = 1.5  # a passage widens by no more than this
CORRIDOR_RATIO = (
    3  # one that is so many times as long as it is wide is a room, with a doorway at each end
)


class _UnionFind:
    def __init__(self, count: int) -> None:
        self._parents = list(range(count))

    def of(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, one: int, other: int) -> None:
        self._parents[self.of(one)] = self.of(other)

    def numbers(self) -> NDArray[np.intp]:
        roots = [self.of(each) for each in range(len(self._parents))]
        return np.unique(np.array(roots, np.intp), return_inverse=True)[1]


def find_rooms(
    parts: Sequence[BaseGeometry], radius: float, doors: Sequence[BaseGeometry]
) -> Rooms:
    """Of the ground that a body's centre may stand on. Widths are from wall to wall."""
    piece = max(SEGMENT_LENGTH, sum(part.length for part in parts) / MAX_SEGMENTS)
    mesh = build_navmesh(
        cut_faces([shapely.segmentize(shapely.set_precision(p, 0), piece) for p in parts])
    )
    points = (mesh.edges["x"] + 1j * mesh.edges["y"]).reshape(-1, 3)
    sides, twins = (np.roll(points, -1, axis=1) - points).ravel(), mesh.edges["twin"]
    widths = np.where(twins == WALL, 0, np.abs(sides) + 2 * radius)
    inner = np.flatnonzero(twins > np.arange(len(twins)))
    free = np.setdiff1d(inner, _edges_in_doors(points.ravel(), sides, inner, doors, piece))
    rooms = _merge(free[np.argsort(-widths[free], kind="stable")], twins, widths)
    rooms = _split_corridors(mesh, rooms, free, widths, radius, piece)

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
    piece: float,
) -> list[int]:
    """For each door that reaches from wall to wall, the shortest side near its middle."""
    ends = np.stack([starts[inner], starts[inner] + sides[inner]], axis=1)
    if not (doors and len(inner)):
        return []
    lines = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([ends.real, ends.imag], 2))))
    found = []
    for door in doors:
        if len(within := np.sort(lines.query(door.buffer(piece), predicate="covers"))):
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
        one, other = groups.of(edge // 3), groups.of(twin // 3)
        lesser = min(widest[one], widest[other])
        if width > min(DOORWAY_RATIO * lesser, lesser - SEGMENT_LENGTH):
            groups.join(one, other)
            widest[other] = max(widest[one], widest[other])
    return groups.numbers()


def _split_corridors(
    mesh: NavMesh,
    rooms: NDArray[np.intp],
    inner: NDArray[np.intp],
    widths: NDArray[np.float64],
    radius: float,
    piece: float,
) -> NDArray[np.intp]:
    """Or the doorway between two rooms would lie anywhere along the corridor that joins them."""
    twins, areas = mesh.edges["twin"], np.diff(mesh.triangles["cumulative_area"], prepend=0)
    beyond = np.full(len(twins), WALL)  # `inner` leaves out the doors
    beyond[inner], beyond[twins[inner]] = twins[inner] // 3, inner // 3
    neighbours, widest = (
        beyond.reshape(-1, 3).tolist(),
        widths.reshape(-1, 3).max(axis=1, initial=0),
    )
    doorways, rooms = inner[rooms[inner // 3] != rooms[twins[inner] // 3]], rooms.copy()
    for number, edge in enumerate(doorways[np.argsort(widths[doorways], kind="stable")].tolist()):
        limit = math.hypot(CORRIDOR_WIDENING * widths[edge], piece)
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
    groups = _UnionFind(len(rooms))  # a passage may have cut a room in two
    for edge in inner[rooms[inner // 3] == rooms[twins[inner] // 3]].tolist():
        groups.join(edge // 3, int(twins[edge]) // 3)
    return groups.numbers()
