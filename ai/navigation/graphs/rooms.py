"""A map's rooms and the doorways between them. `bake.room_detection` finds them."""

from ai.navigation.mesh.navmesh import NavMesh, build_navmesh
from ai.navigation.mesh.point_queries import ANY_ISLAND, OFF_MESH, nearest_point
from ai.navigation.mesh.triangulation import cut_faces
from world.jit import Int32, Row, Table, Tables, compiled, new_table

NO_ROOM = -1


class Doorway(Row):
    x: float  # its middle
    y: float
    across_x: float  # the unit vector from the first room into the second
    across_y: float
    first_room: Int32
    second_room: Int32


class Rooms(Tables):
    mesh: NavMesh  # finer than `NavData.mesh`, with every door open; empty if none were baked
    room_of: Table[Int32]  # by triangle
    doorways: Table[Doorway]
    starts: Table[Int32]  # room r has the doorways listed in exits[starts[r]:starts[r + 1]]
    exits: Table[Int32]


def empty_rooms() -> Rooms:
    return Rooms(
        mesh=build_navmesh(cut_faces([])),
        room_of=new_table(Int32, 0),
        doorways=new_table(Doorway, 0),
        starts=new_table(Int32, 1),
        exits=new_table(Int32, 0),
    )


@compiled
def room_at(rooms: Rooms, x: float, y: float) -> int:
    """Return the room at a point, or the nearest room if a body cannot stand there."""
    if not len(rooms.room_of):
        return NO_ROOM
    triangle = nearest_point(rooms.mesh, x, y, ANY_ISLAND).triangle
    return NO_ROOM if triangle == OFF_MESH else rooms.room_of[triangle]
