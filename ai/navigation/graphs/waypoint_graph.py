"""Points joined by one-way links: the doorways between rooms, or a map's own waypoints."""

import numpy as np

from ai.navigation.mesh.door_blocks import DoorBlocks, new_door_blocks
from ai.navigation.mesh.point_queries import PathPoint
from world.jit import Int32, Row, Table, Tables, new_table


class WaypointLink(Row):
    source: Int32
    target: Int32
    length: float  # of the shortest route between them


class WaypointGraph(Tables):
    stops: Table[PathPoint]  # at points where the body can stand; empty if none was baked
    starts: Table[Int32]  # stop s has links[starts[s]:starts[s + 1]]
    links: Table[WaypointLink]
    door_blocks: DoorBlocks  # which links each door blocks


def empty_waypoint_graph() -> WaypointGraph:
    return WaypointGraph(
        stops=new_table(PathPoint, 0),
        starts=new_table(Int32, 1),
        links=new_table(WaypointLink, 0),
        door_blocks=new_door_blocks(np.empty((2, 0), np.intp), 0, 0),
    )
