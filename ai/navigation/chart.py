"""All that routing needs for one size of body on one map."""

from ai.navigation.convex import ConvexCells
from ai.navigation.frontier import Frontier, new_frontier
from ai.navigation.graph import Graph
from ai.navigation.labels import Labels
from ai.navigation.lattice import STEPS, Lattice
from ai.navigation.mesh import NavMesh
from ai.navigation.network import Network
from ai.navigation.rooms import Rooms
from ai.navigation.trail import Point, Trail, new_trail
from ai.navigation.visibility import VisibilityScratch, new_visibility_scratch
from world.compiled import Int32, Row, Table, Tables, compiled, new_row, new_table

FROM_START = -1  # as a parent


class Node(Row):
    """A search's notes on one corner, square, portal or stop. Each holds only while its stamp is
    the search's number."""

    reached: int  # stamps `cost` and `parent`
    cost: float
    parent: int
    expanded: int
    sees_goal: int


class Meeting(Row):
    """The best way from one end of a route to a hub. Between searches, its cost is infinite."""

    cost: float


class Head(Row):
    """A stretch of entries that can follow the straight walk from one end to their corner."""

    own: Int32
    first: Int32
    stop: Int32
    cost: float


class Circle(Row):
    x: float
    y: float
    radius: float


class Search(Row):
    number: int


class Chart(Tables):
    mesh: NavMesh
    graph: Graph
    # Each of these is empty unless a method needs it.
    labels: Labels
    lattice: Lattice
    convex: ConvexCells
    rooms: Rooms
    doorways: Network
    waypoints: Network
    # What is cut out of a player's detour chart; see `ai.detours`.
    portals: Table[Circle]
    hazards: Table[bool]  # by the terrain's label; empty if none is
    # The rest is scratch: no search depends on what an earlier one left there.
    visibility: VisibilityScratch
    frontier: Frontier
    nodes: Table[Node]
    places: Table[Point]  # where each portal is crossed
    stack: Table[int]
    meetings: Table[Meeting]
    heads: Table[Head]
    search: Search
    stops: Trail  # that a route is to pass
    trail: Trail  # the last route found


def new_chart(
    mesh: NavMesh,
    graph: Graph,
    labels: Labels,
    lattice: Lattice,
    convex: ConvexCells,
    rooms: Rooms,
    doorways: Network,
    waypoints: Network,
) -> Chart:
    """The scratch is sized for the worst case, and only what a search touches is paged in."""
    stops = max(len(doorways.stops), len(waypoints.stops))
    nodes = max(len(mesh.edges), len(lattice.squares), stops)
    passages = len(doorways.passages) + len(waypoints.passages)
    portal_pairs = sum(count * count for count in map(int, convex.starts[1:] - convex.starts[:-1]))
    pushes = len(graph.links) + len(STEPS) * len(lattice.squares) + passages + portal_pairs
    meetings = new_table(Meeting, len(labels.of_corner))
    meetings["cost"] = float("inf")
    return Chart(
        mesh=mesh,
        graph=graph,
        labels=labels,
        lattice=lattice,
        convex=convex,
        rooms=rooms,
        doorways=doorways,
        waypoints=waypoints,
        portals=new_table(Circle, 0),
        hazards=new_table(bool, 0),
        visibility=new_visibility_scratch(mesh),
        frontier=new_frontier(pushes + 2 * nodes),
        nodes=new_table(Node, nodes),
        places=new_table(Point, len(mesh.edges)),
        stack=new_table(int, len(mesh.edges) + 1),
        meetings=meetings,
        heads=new_table(Head, 2 * len(mesh.edges)),
        search=new_row(Search),
        stops=new_trail(stops),
        trail=new_trail(2 * nodes + 4 * len(graph.corners)),
    )


@compiled
def begin_search(chart: Chart) -> None:
    chart.search.number += 1
    chart.frontier.size.count = 0


@compiled
def is_better(chart: Chart, index: int, cost: float) -> bool:
    """Than any way to that node so far. One that has been expanded is settled."""
    node, number = chart.nodes[index], chart.search.number
    return node.reached != number or (cost < node.cost and node.expanded != number)


@compiled
def reach(chart: Chart, index: int, parent: int, cost: float) -> None:
    node = chart.nodes[index]
    node.reached, node.cost, node.parent = chart.search.number, cost, parent


@compiled
def settle(chart: Chart, index: int) -> bool:
    """Mark it as expanded. False if it was already, since the heap keeps outdated entries."""
    is_new = chart.nodes[index].expanded != chart.search.number
    chart.nodes[index].expanded = chart.search.number
    return is_new
