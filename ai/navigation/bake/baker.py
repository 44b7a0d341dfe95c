"""Bakes a map's navigation data, with only the pieces that its routing methods need."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.bake.cache import MIN_VERTICES_TO_CACHE, Baked, load_or_bake
from ai.navigation.bake.hub_speedup import estimate_hub_speedup
from ai.navigation.bake.label_builder import bake_hub_labels
from ai.navigation.bake.room_detection import find_rooms
from ai.navigation.bake.waypoint_links import link_doorways, link_waypoints
from ai.navigation.graphs.convex_cells import ConvexCells, empty_convex_cells, merge_triangles
from ai.navigation.graphs.grid import (
    MAX_FLOODED,
    NavGrid,
    build_nav_grid,
    empty_grid,
    link_indirect,
)
from ai.navigation.graphs.hub_labels import HubLabels, empty_hub_labels
from ai.navigation.graphs.rooms import Rooms, empty_rooms
from ai.navigation.graphs.visibility_graph import VisibilityGraph, build_visibility_graph
from ai.navigation.graphs.waypoint_graph import WaypointGraph, empty_waypoint_graph
from ai.navigation.mesh.dead_ends import mark_dead_ends
from ai.navigation.mesh.inflation import inflate_door, inflate_portal, walkable_area
from ai.navigation.mesh.navmesh import NavMesh, build_navmesh
from ai.navigation.mesh.triangulation import cut_faces
from ai.navigation.search.area_costs import build_terrain_mesh
from ai.navigation.search.nav_data import Circle, NavData, new_nav_data
from world.core.cell_grid import CellGrid, make_capped_cell_grid
from world.core.routing_methods import RoutingMethod
from world.jit import Tables, new_table, table_from
from world.maps import Map

MAX_SQUARES = 1 << 21  # in a navigation grid
MIN_CORNERS_FOR_HUBS = 100  # for `auto`; with fewer, A* is as quick
MIN_SEARCH_FOR_HUBS = 1.7  # see `hub_speedup`; open country is below 1.5, dungeons above 4
# Label length per unit of speedup. Dungeons are below 15; past 200, labels were slower than A*.
LABEL_PER_SEARCH = 100

BakeProgress = Callable[[str, float], None]  # given what is being baked, and the share done


def no_progress(what: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class BakeSettings:
    radius: float
    outline: str = "octagon"
    methods: frozenset[RoutingMethod] = frozenset({RoutingMethod.AUTO})
    cell: float = 1  # the side of the grid's squares
    has_rooms: bool = False
    avoids: bool = False  # some body's routes avoid influence
    hazards: frozenset[str] = frozenset()  # terrains that count as walls
    portals: tuple[
        tuple[float, float, float], ...
    ] = ()  # x, y and radius; these count as walls too
    is_detour: bool = False  # only for detours; see `ai.movement.detours`
    afresh: bool = False  # the cache is neither read nor written


class BaseNavData(Tables):
    mesh: NavMesh
    graph: VisibilityGraph


def bake_sight_mesh(world_map: Map, report: BakeProgress = no_progress) -> NavMesh:
    """Bake the mesh for line of sight: the map as drawn, with no inflation."""
    baker = _Baker(world_map, BakeSettings(0), report)
    return baker.get_or_bake(NavMesh, "sight", baker.mesh)


def bake_terrain_mesh(world_map: Map, report: BakeProgress = no_progress) -> NavMesh:
    terrain = world_map.features.terrain.values()
    bake = partial(build_terrain_mesh, world_map.bounds, terrain)
    return (
        _Baker(world_map, BakeSettings(0), report).get_or_bake(NavMesh, "terrain", lambda _: bake())
        if terrain
        else bake()
    )


def bake_influence_grid(
    world_map: Map, sight: NavMesh, cells: CellGrid, report: BakeProgress = no_progress
) -> NavGrid:
    """Bake the grid along which influence spreads."""
    doors = [each.shape for each in world_map.features.doors.values()]

    def bake(_: object) -> NavGrid:
        grid = build_nav_grid(sight, cells, doors, build_terrain_mesh(world_map.bounds, ()))
        link_indirect(grid, sight, new_table(int, MAX_FLOODED))
        return grid

    baker = _Baker(world_map, BakeSettings(0), report)
    return baker.get_or_bake(NavGrid, f"spreading by {cells.side}", bake)


def bake_rooms(world_map: Map, settings: BakeSettings) -> Rooms:
    return _Baker(world_map, settings, no_progress).rooms()


def build_nav_data(
    world_map: Map, settings: BakeSettings, report: BakeProgress = no_progress
) -> NavData:
    """Bake the navigation data for one size of body, with every door open."""
    baker, methods, features = (
        _Baker(world_map, settings, report),
        settings.methods,
        world_map.features,
    )
    basis = baker.get_or_bake(BaseNavData, "the graph", baker.basis)
    mesh, graph, is_auto = basis.mesh, basis.graph, RoutingMethod.AUTO in methods
    labels, grid, convex, rooms = (
        empty_hub_labels(),
        empty_grid(),
        empty_convex_cells(),
        empty_rooms(),
    )
    if RoutingMethod.HUBS in methods:
        labels = baker.get_or_bake(HubLabels, "distances", partial(bake_hub_labels, graph))
    elif is_auto and (longest := _max_useful_label_length(basis)):
        labels = baker.get_or_bake(
            HubLabels, "useful distances", partial(bake_hub_labels, graph, longest=longest)
        )
    if methods & {RoutingMethod.GRID, RoutingMethod.OCTILE} or (
        is_auto and (features.terrain or settings.avoids)
    ):
        grid = baker.get_or_bake(
            NavGrid, f"a grid of {settings.cell!r}", lambda _: baker.grid(mesh)
        )
    if RoutingMethod.NAVMESH in methods:
        convex = baker.get_or_bake(ConvexCells, "convex cells", lambda _: merge_triangles(mesh))
    if settings.has_rooms or RoutingMethod.TIERED in methods:
        rooms = baker.rooms()
    with_graphs = partial(new_nav_data, mesh, graph, labels, grid, convex, rooms)
    doorways = waypoints = empty_waypoint_graph()
    plain = with_graphs(doorways, waypoints)
    if RoutingMethod.TIERED in methods:
        doorways = baker.get_or_bake(
            WaypointGraph, "doorways", lambda _: link_doorways(plain, rooms, baker.doors)
        )
    if RoutingMethod.WAYPOINTS in methods:
        waypoints = link_waypoints(plain, features.lines, baker.doors)
    has_stops = len(doorways.stops) + len(waypoints.stops) > 0
    nav = with_graphs(doorways, waypoints) if has_stops else plain
    return _as_detour(nav, world_map, settings) if settings.is_detour else nav


def _as_detour(nav: NavData, world_map: Map, settings: BakeSettings) -> NavData:
    portals = new_table(Circle, len(settings.portals))
    for portal, circle in zip(portals, settings.portals, strict=True):
        portal.x, portal.y, portal.radius = circle
    avoided = [False, *(name in settings.hazards for name in world_map.features.terrain)]
    return replace(nav, portals=portals, hazards=table_from(bool, avoided if any(avoided) else []))


def _max_useful_label_length(basis: BaseNavData) -> float:
    """Return the longest hub label that would beat A*, or 0 if none would.

    A query reads one label for each corner that its two ends see.
    """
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
    search = estimate_hub_speedup(new_nav_data(basis.mesh, basis.graph, *nothing))
    return LABEL_PER_SEARCH * search if search >= MIN_SEARCH_FOR_HUBS else 0


class _Baker:
    """Bakes the pieces, and computes their shared geometry only if one is not in the cache."""

    def __init__(self, world_map: Map, settings: BakeSettings, report: BakeProgress) -> None:
        self._map, self._settings, self._report = world_map, settings, report

    def get_or_bake(
        self, table_type: type[Baked], what: str, bake: Callable[[Callable[[float], None]], Baked]
    ) -> Baked:
        def reported() -> Baked:
            report = partial(self._report, f"{what} for radius {round(self._settings.radius, 4):g}")
            report(0)
            baked = bake(report)
            report(1)
            return baked

        if shapely.get_num_coordinates(self._map.ground) < MIN_VERTICES_TO_CACHE:
            return bake(lambda share: None)
        if self._settings.afresh:
            return reported()
        avoided = [name in self._settings.hazards for name in self._map.features.terrain]
        body = (
            float(self._settings.radius),
            self._settings.outline,
            avoided if any(avoided) else None,
        )
        return load_or_bake(
            table_type, (what, self._map.digest, body, self._settings.portals), reported
        )

    @cached_property
    def parts(self) -> list[shapely.Polygon]:
        ground = self._map.features.without(self._map.ground, self._settings.hazards)
        holes = [inflate_portal(*each) for each in self._settings.portals]
        return walkable_area(ground, self._settings.radius, self._settings.outline, holes)

    @cached_property
    def doors(self) -> list[BaseGeometry]:
        settings, doors = self._settings, self._map.features.doors.values()
        return [inflate_door(each.shape, settings.radius, settings.outline) for each in doors]

    def mesh(self, report: Callable[[float], None]) -> NavMesh:
        faces = cut_faces(self.parts, self.doors)
        report(0.6)
        return build_navmesh(faces, len(self.doors))

    def basis(self, report: Callable[[float], None]) -> BaseNavData:
        mesh = self.mesh(lambda share: report(0.7 * share))
        mark_dead_ends(mesh)
        graph = build_visibility_graph(mesh, self.doors, lambda share: report(0.7 + 0.3 * share))
        return BaseNavData(mesh=mesh, graph=graph)

    def rooms(self) -> Rooms:
        doors, radius = (
            [each.shape for each in self._map.features.doors.values()],
            self._settings.radius,
        )
        return self.get_or_bake(Rooms, "rooms", lambda _: find_rooms(self.parts, radius, doors))

    def grid(self, mesh: NavMesh) -> NavGrid:
        cells = make_capped_cell_grid(self._map.bounds, self._settings.cell, MAX_SQUARES)
        return build_nav_grid(mesh, cells, self.doors, bake_terrain_mesh(self._map))
