"""From a map to a chart, with only what its methods need."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.baking.cache import Baked, cached
from ai.navigation.baking.dividing import find_rooms
from ai.navigation.baking.labelling import bake_labels
from ai.navigation.baking.networks import link_doorways, link_waypoints
from ai.navigation.baking.sampling import search_over_looks
from ai.navigation.chart import Circle, NavData, new_nav_data
from ai.navigation.convex import ConvexCells, empty_convex_cells, merge_triangles
from ai.navigation.faces import cut_faces
from ai.navigation.graph import VisibilityGraph, build_visibility_graph
from ai.navigation.growing import inflate_door, inflate_portal, walkable_area
from ai.navigation.labels import HubLabels, empty_hub_labels
from ai.navigation.lattice import NavGrid, build_nav_grid, empty_grid
from ai.navigation.mesh import NavMesh, build_navmesh
from ai.navigation.network import WaypointGraph, empty_waypoint_graph
from ai.navigation.pockets import mark_dead_ends
from ai.navigation.rooms import Rooms, empty_rooms
from ai.navigation.seeping import MAX_FLOODED, link_indirect
from ai.navigation.tolls import build_terrain_mesh
from world.cells import Cells, cells_at_most
from world.compiled import Tables, new_table, table_from
from world.maps import Map
from world.methods import Method

MAX_SQUARES = 1 << 21  # of the lattice
MIN_CORNERS_FOR_HUBS = 100  # for `auto`; with fewer, A* is as quick
MIN_SEARCH_FOR_HUBS = 1.7  # see `sampling`; open country is below 1.5, and dungeons above 4
LABEL_PER_SEARCH = 100  # dungeons are below 15; past 200, labels were slower than A*
MIN_VERTICES_TO_CACHE = 200  # a smaller map bakes as soon as it would load

Report = Callable[[str, float], None]  # what is being baked, and the share of it that is done


def unreported(what: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class Needs:
    radius: float
    outline: str = "octagon"
    methods: frozenset[Method] = frozenset({Method.AUTO})
    cell: float = 1  # the side of the lattice's squares
    has_rooms: bool = False
    avoids: bool = False  # some body weighs influence
    hazards: frozenset[str] = frozenset()  # terrains that are walls to it
    portals: tuple[tuple[float, float, float], ...] = ()  # x, y and radius; walls to it as well
    is_detour: bool = False  # it is no body's own; see `ai.detours`
    afresh: bool = False  # the cache is neither read nor written


class Basis(Tables):
    mesh: NavMesh
    graph: VisibilityGraph


def bake_sight(world_map: Map, report: Report = unreported) -> NavMesh:
    """The map as drawn."""
    baker = _Baker(world_map, Needs(0), report)
    return baker.piece(NavMesh, "sight", baker.mesh)


def bake_terrain(world_map: Map, report: Report = unreported) -> NavMesh:
    terrain = world_map.features.terrain.values()
    bake = partial(build_terrain_mesh, world_map.bounds, terrain)
    return (
        _Baker(world_map, Needs(0), report).piece(NavMesh, "terrain", lambda _: bake())
        if terrain
        else bake()
    )


def bake_spreading(
    world_map: Map, sight: NavMesh, cells: Cells, report: Report = unreported
) -> NavGrid:
    """Along which influence spreads."""
    doors = [each.shape for each in world_map.features.doors.values()]

    def bake(_: object) -> NavGrid:
        grid = build_nav_grid(sight, cells, doors, build_terrain_mesh(world_map.bounds, ()))
        link_indirect(grid, sight, new_table(int, MAX_FLOODED))
        return grid

    baker = _Baker(world_map, Needs(0), report)
    return baker.piece(NavGrid, f"spreading by {cells.side}", bake)


def bake_rooms(world_map: Map, needs: Needs) -> Rooms:
    return _Baker(world_map, needs, unreported).rooms()


def bake_chart(world_map: Map, needs: Needs, report: Report = unreported) -> NavData:
    """With every door open."""
    baker, methods, features = _Baker(world_map, needs, report), needs.methods, world_map.features
    basis = baker.piece(Basis, "the graph", baker.basis)
    mesh, graph, is_auto = basis.mesh, basis.graph, Method.AUTO in methods
    labels, grid, convex, rooms = (
        empty_hub_labels(),
        empty_grid(),
        empty_convex_cells(),
        empty_rooms(),
    )
    if Method.HUBS in methods:
        labels = baker.piece(HubLabels, "distances", partial(bake_labels, graph))
    elif is_auto and (longest := _longest_useful_labels(basis)):
        labels = baker.piece(
            HubLabels, "useful distances", partial(bake_labels, graph, longest=longest)
        )
    if methods & {Method.GRID, Method.OCTILE} or (is_auto and (features.terrain or needs.avoids)):
        grid = baker.piece(NavGrid, f"a grid of {needs.cell!r}", lambda _: baker.grid(mesh))
    if Method.NAVMESH in methods:
        convex = baker.piece(ConvexCells, "convex cells", lambda _: merge_triangles(mesh))
    if needs.has_rooms or Method.TIERED in methods:
        rooms = baker.rooms()
    with_networks = partial(new_nav_data, mesh, graph, labels, grid, convex, rooms)
    doorways = waypoints = empty_waypoint_graph()
    plain = with_networks(doorways, waypoints)
    if Method.TIERED in methods:
        doorways = baker.piece(
            WaypointGraph, "doorways", lambda _: link_doorways(plain, rooms, baker.doors)
        )
    if Method.WAYPOINTS in methods:
        waypoints = link_waypoints(plain, features.lines, baker.doors)
    has_stops = len(doorways.stops) + len(waypoints.stops) > 0
    nav = with_networks(doorways, waypoints) if has_stops else plain
    return _as_detour(nav, world_map, needs) if needs.is_detour else nav


def _as_detour(nav: NavData, world_map: Map, needs: Needs) -> NavData:
    portals = new_table(Circle, len(needs.portals))
    for portal, circle in zip(portals, needs.portals, strict=True):
        portal.x, portal.y, portal.radius = circle
    shunned = [False, *(name in needs.hazards for name in world_map.features.terrain)]
    return replace(nav, portals=portals, hazards=table_from(bool, shunned if any(shunned) else []))


def _longest_useful_labels(basis: Basis) -> float:
    """A query reads a label for each corner that its ends see. 0 if A* is as quick as any."""
    if len(basis.graph.corners) < MIN_CORNERS_FOR_HUBS:
        return 0
    nothing = (
        empty_hub_labels(),
        empty_grid(),
        empty_convex_cells(),
        empty_rooms(),
        empty_waypoint_graph(),
        empty_waypoint_graph(),
    )
    search = search_over_looks(new_nav_data(basis.mesh, basis.graph, *nothing))
    return LABEL_PER_SEARCH * search if search >= MIN_SEARCH_FOR_HUBS else 0


class _Baker:
    """It works out what the pieces share only if one of them is not in the cache."""

    def __init__(self, world_map: Map, needs: Needs, report: Report) -> None:
        self._map, self._needs, self._report = world_map, needs, report

    def piece(
        self, sort: type[Baked], what: str, bake: Callable[[Callable[[float], None]], Baked]
    ) -> Baked:
        def reported() -> Baked:
            report = partial(self._report, f"{what} for radius {round(self._needs.radius, 4):g}")
            report(0)
            baked = bake(report)
            report(1)
            return baked

        if shapely.get_num_coordinates(self._map.ground) < MIN_VERTICES_TO_CACHE:
            return bake(lambda share: None)
        if self._needs.afresh:
            return reported()
        shunned = [name in self._needs.hazards for name in self._map.features.terrain]
        body = float(self._needs.radius), self._needs.outline, shunned if any(shunned) else None
        return cached(sort, (what, self._map.digest, body, self._needs.portals), reported)

    @cached_property
    def parts(self) -> list[shapely.Polygon]:
        ground = self._map.features.without(self._map.ground, self._needs.hazards)
        holes = [inflate_portal(*each) for each in self._needs.portals]
        return walkable_area(ground, self._needs.radius, self._needs.outline, holes)

    @cached_property
    def doors(self) -> list[BaseGeometry]:
        needs, doors = self._needs, self._map.features.doors.values()
        return [inflate_door(each.shape, needs.radius, needs.outline) for each in doors]

    def mesh(self, report: Callable[[float], None]) -> NavMesh:
        faces = cut_faces(self.parts, self.doors)
        report(0.6)
        return build_navmesh(faces, len(self.doors))

    def basis(self, report: Callable[[float], None]) -> Basis:
        mesh = self.mesh(lambda share: report(0.7 * share))
        mark_dead_ends(mesh)
        graph = build_visibility_graph(mesh, self.doors, lambda share: report(0.7 + 0.3 * share))
        return Basis(mesh=mesh, graph=graph)

    def rooms(self) -> Rooms:
        doors, radius = (
            [each.shape for each in self._map.features.doors.values()],
            self._needs.radius,
        )
        return self.piece(Rooms, "rooms", lambda _: find_rooms(self.parts, radius, doors))

    def grid(self, mesh: NavMesh) -> NavGrid:
        cells = cells_at_most(self._map.bounds, self._needs.cell, MAX_SQUARES)
        return build_nav_grid(mesh, cells, self.doors, bake_terrain(self._map))
