"""`NavData`: everything that pathfinding needs for one size of body on one map."""

from ai.navigation.graphs.convex_cells import ConvexCells
from ai.navigation.graphs.grid import STEPS, NavGrid
from ai.navigation.graphs.hub_labels import HubLabels
from ai.navigation.graphs.rooms import Rooms
from ai.navigation.graphs.visibility_graph import VisibilityGraph
from ai.navigation.graphs.waypoint_graph import WaypointGraph
from ai.navigation.mesh.navmesh import NavMesh
from ai.navigation.mesh.point_queries import PathPoint
from ai.navigation.mesh.visibility import VisibilityScratch, new_visibility_scratch
from ai.navigation.search.open_list import OpenList, new_open_list
from ai.navigation.search.path_buffer import PathBuffer, new_path_buffer
from world.jit import Int32, Row, Table, Tables, compiled, new_row, new_table

NO_PARENT = -1


class PathNode(Row):
    """The search state of one corner, square, portal or stop.

    `reached`, `expanded` and `sees_goal` are stamps, each valid only while it equals the current
    search's number, so nothing is cleared between searches.
    """

    reached: int  # the stamp for `cost` and `parent`
    cost: float
    parent: int
    expanded: int
    sees_goal: int


class HubCost(Row):
    """The least cost from the goal to a hub. Between searches, it is infinite."""

    cost: float


class LabelRange(Row):
    """The label entries that can follow the straight walk from one end of a route to a corner."""

    own: Int32
    first: Int32
    stop: Int32
    cost: float


class Circle(Row):
    x: float
    y: float
    radius: float


class SearchStamp(Row):
    number: int


class NavData(Tables):
    mesh: NavMesh
    graph: VisibilityGraph
    # Each of these is empty unless a method needs it.
    labels: HubLabels
    grid: NavGrid
    convex: ConvexCells
    rooms: Rooms
    doorways: WaypointGraph
    waypoints: WaypointGraph
    # The obstacles that are cut out of a player's detour data; see `ai.movement.detours`.
    portals: Table[Circle]
    hazards: Table[bool]  # by terrain label; empty if no terrain is a hazard
    # The rest is scratch: no search depends on what an earlier one left there.
    visibility: VisibilityScratch
    open_list: OpenList
    nodes: Table[PathNode]
    crossings: Table[PathPoint]  # where each portal is crossed
    stack: Table[int]
    hub_costs: Table[HubCost]
    ranges: Table[LabelRange]
    search: SearchStamp
    stops: PathBuffer  # the points that a hierarchical route must pass
    path: PathBuffer  # the last route found


def new_nav_data(
    mesh: NavMesh,
    graph: VisibilityGraph,
    labels: HubLabels,
    grid: NavGrid,
    convex: ConvexCells,
    rooms: Rooms,
    doorways: WaypointGraph,
    waypoints: WaypointGraph,
) -> NavData:
    """Assemble `NavData`. Scratch is sized for the worst case, but paged in only when touched."""
    stops = max(len(doorways.stops), len(waypoints.stops))
    nodes = max(len(mesh.edges), len(grid.squares), stops)
    links = len(doorways.links) + len(waypoints.links)
    portal_pairs = sum(count * count for count in map(int, convex.starts[1:] - convex.starts[:-1]))
    pushes = len(graph.links) + len(STEPS) * len(grid.squares) + links + portal_pairs
    hub_costs = new_table(HubCost, len(labels.by_corner))
    hub_costs["cost"] = float("inf")
    return NavData(
        mesh=mesh,
        graph=graph,
        labels=labels,
        grid=grid,
        convex=convex,
        rooms=rooms,
        doorways=doorways,
        waypoints=waypoints,
        portals=new_table(Circle, 0),
        hazards=new_table(bool, 0),
        visibility=new_visibility_scratch(mesh),
        open_list=new_open_list(pushes + 2 * nodes),
        nodes=new_table(PathNode, nodes),
        crossings=new_table(PathPoint, len(mesh.edges)),
        stack=new_table(int, len(mesh.edges) + 1),
        hub_costs=hub_costs,
        ranges=new_table(LabelRange, 2 * len(mesh.edges)),
        search=new_row(SearchStamp),
        stops=new_path_buffer(stops),
        path=new_path_buffer(2 * nodes + 4 * len(graph.corners)),
    )


@compiled
def begin_search(nav: NavData) -> None:
    nav.search.number += 1
    nav.open_list.size.count = 0


@compiled
def is_cheaper(nav: NavData, index: int, cost: float) -> bool:
    """Return whether `cost` beats every way to the node so far. An expanded node is final."""
    node, number = nav.nodes[index], nav.search.number
    return node.reached != number or (cost < node.cost and node.expanded != number)


@compiled
def update_node(nav: NavData, index: int, parent: int, cost: float) -> None:
    node = nav.nodes[index]
    node.reached, node.cost, node.parent = nav.search.number, cost, parent


@compiled
def close_node(nav: NavData, index: int) -> bool:
    """Mark a node as expanded. Return False if it already was, as the heap keeps stale entries."""
    is_new = nav.nodes[index].expanded != nav.search.number
    nav.nodes[index].expanded = nav.search.number
    return is_new
