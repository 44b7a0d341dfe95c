"""Builds the graphs of doorways and of waypoints. A link is as long as its shortest route."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.graphs.rooms import Rooms
from ai.navigation.graphs.waypoint_graph import WaypointGraph, WaypointLink, empty_waypoint_graph
from ai.navigation.mesh.door_blocks import find_door_blocks
from ai.navigation.mesh.navmesh import NavMesh
from ai.navigation.mesh.point_queries import ANY_ISLAND, PathPoint, nearest_point, undo_inset
from ai.navigation.search.area_costs import terrain_costs
from ai.navigation.search.batch import find_routes
from ai.navigation.search.nav_data import NavData
from world.core.routing_methods import RoutingMethod
from world.jit import Table, kernel, new_table, run_starts
from world.maps.model.features import WaypointLine

MAX_LINKS = 24  # from one doorway to the nearest others in one room
# A line of waypoints may graze a corner. If the way round exceeds these limits, drop the link.
MAX_STRETCH, MAX_DETOUR = 1.25, 2.0


def link_doorways(nav: NavData, rooms: Rooms, doors: Sequence[BaseGeometry]) -> WaypointGraph:
    points, pairs = np.column_stack([rooms.doorways["x"], rooms.doorways["y"]]), set()
    for first, stop in pairwise(rooms.starts[:].tolist()):
        exits = rooms.exits[first:stop]
        for one in exits.tolist():
            nearest = np.argsort(np.hypot(*(points[exits] - points[one]).T), kind="stable")
            others = exits[nearest[: MAX_LINKS + 1]].tolist()
            pairs |= {pair for other in others for pair in ((one, other), (other, one))}
    return _build_graph(nav, points, pairs, doors, np.inf)


def link_waypoints(
    nav: NavData, lines: Sequence[WaypointLine], doors: Sequence[BaseGeometry]
) -> WaypointGraph:
    numbers, pairs = dict[tuple[float, float], int](), set()
    for points, one_way in lines:
        steps = list(pairwise(numbers.setdefault(point, len(numbers)) for point in points))
        pairs |= {*steps, *(() if one_way else (step[::-1] for step in steps))}
    return _build_graph(
        nav, np.array(list(numbers), float).reshape(-1, 2), pairs, doors, MAX_STRETCH
    )


def _build_graph(
    nav: NavData,
    points: NDArray[np.float64],
    pairs: set[tuple[int, int]],
    doors: Sequence[BaseGeometry],
    stretch: float,
) -> WaypointGraph:
    if not (pairs and len(nav.mesh.triangles)):
        return empty_waypoint_graph()
    stops = new_table(PathPoint, len(points))
    stops["x"], stops["y"] = points.T
    _snap_to_mesh(nav.mesh, stops)
    points, ends = np.column_stack([stops["x"], stops["y"]]), np.array(sorted(pairs))
    starts, goals = points[ends[:, 0]], points[ends[:, 1]]
    results = find_routes(nav, terrain_costs(), RoutingMethod.AUTO.value, starts, goals)
    bends = np.split(results.bends, np.cumsum(results.bend_counts)[:-1])
    lines = np.array(
        [shapely.LineString(np.vstack(each)) for each in zip(starts, bends, goals, strict=True)]
    )
    lengths, direct = shapely.length(lines), np.hypot(*(goals - starts).T)
    is_kept = (results.methods >= 0) & (direct > 0) & ((lengths - MAX_DETOUR) / stretch <= direct)
    links = new_table(WaypointLink, int(is_kept.sum()))
    (links["source"], links["target"]), links["length"] = ends[is_kept].T, lengths[is_kept]
    return WaypointGraph(
        stops=stops,
        starts=run_starts(links["source"], len(stops)),
        links=links,
        door_blocks=find_door_blocks(lines[is_kept], doors),
    )


@kernel
def _snap_to_mesh(mesh: NavMesh, stops: Table[PathPoint]) -> None:
    for stop in stops:
        stop.x, stop.y = undo_inset(nearest_point(mesh, stop.x, stop.y, ANY_ISLAND), stop.x, stop.y)
