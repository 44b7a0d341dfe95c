"""All that routing needs for one size of body on one map."""

from shapely.geometry.base import BaseGeometry

from ai.navigation.frontier import Frontier, new_frontier
from ai.navigation.graph import Graph, build_graph
from ai.navigation.growing import standing_room
from ai.navigation.mesh import Mesh, build_mesh
from ai.navigation.visibility import Lookout, new_lookout
from world.compiled import Row, Table, Tables, new_row, new_table


class Node(Row):
    """A search's notes on one corner. Each holds only while its stamp is the search's number."""

    reached: int  # stamps `cost` and `parent`
    cost: float
    parent: int
    expanded: int
    sees_goal: int


class Search(Row):
    number: int


class Point(Row):
    x: float
    y: float


class Chart(Tables):
    mesh: Mesh
    graph: Graph
    # The rest is scratch: no search depends on what an earlier one left there.
    lookout: Lookout
    frontier: Frontier
    nodes: Table[Node]
    search: Search
    bends: Table[Point]  # the last route found, without its ends, from the goal backwards


def bake_chart(walkable: BaseGeometry, radius: float) -> Chart:
    mesh = build_mesh(standing_room(walkable, radius))
    lookout = new_lookout(mesh)
    graph = build_graph(mesh, lookout)
    return Chart(
        mesh=mesh,
        graph=graph,
        lookout=lookout,
        frontier=new_frontier(len(graph.links) + len(lookout.seen)),
        nodes=new_table(Node, len(graph.corners)),
        search=new_row(Search),
        bends=new_table(Point, len(graph.corners)),
    )
