"""Choosing among a room's doorways, by the length of the walk to each."""

import math

from ai.navigation.graphs.rooms import NO_ROOM
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, island_at, locate
from ai.navigation.mesh.raycast import raycast
from ai.navigation.search.nav_data import NavData
from ai.navigation.search.path_buffer import path_length
from ai.navigation.search.pathfinder import NO_ROUTE, find_shortest_route
from world.core.vectors import length
from world.jit import compiled, kernel

NO_DOORWAY = -1
DOORWAY_OFFSET = 1.5  # from a doorway's middle to a place just inside or beyond it
MAX_STEPS = 4


@kernel
def doorway_point(nav: NavData, doorway: int, room: int, is_inside: bool) -> tuple[float, float]:
    """A step into the room or out of it: less if a wall is that near, and more to clear a door."""
    way, mesh = nav.rooms.doorways[doorway], nav.rooms.mesh
    step, x, y = (
        DOORWAY_OFFSET if (way.second_room == room) == is_inside else -DOORWAY_OFFSET,
        way.x,
        way.y,
    )
    for steps in range(1, MAX_STEPS + 1):
        dx, dy = way.across_x * step * steps, way.across_y * step * steps
        share = raycast(mesh, locate(mesh, way.x, way.y), dx, dy)
        x, y = (
            way.x + dx * (1 if share == 1 else share / 2),
            way.y + dy * (1 if share == 1 else share / 2),
        )
        if locate(nav.mesh, x, y).triangle != OFF_MESH:
            break
    return x, y


@kernel
def best_exit(nav: NavData, room: int, here: NavPoint, danger: NavPoint) -> int:
    """The nearest that the danger would not come in by. One that the danger can reach sooner counts
    only if there is no other."""
    best, nearest, is_safe = NO_DOORWAY, math.inf, False
    doorway = NO_DOORWAY
    while True:
        doorway = _next_nearest(nav, room, here, doorway)
        if doorway == NO_DOORWAY or (is_safe and _distance(nav, doorway, here) >= nearest):
            break
        own = _path_length(nav, here, doorway, room, False)
        if own > _path_length(nav, here, doorway, room, True) + 2.5 * DOORWAY_OFFSET:
            continue  # a door in it is shut
        theirs = _path_length(nav, danger, doorway, room, False)
        if math.isinf(own) or (
            danger != here and theirs < _path_length(nav, danger, doorway, room, True)
        ):
            continue
        if (own <= theirs, -own) > (is_safe, -nearest):
            best, nearest, is_safe = doorway, own, own <= theirs
    return best


@kernel
def best_entrance(nav: NavData, room: int, comer: NavPoint) -> int:
    """If shut doors keep it from them all, the nearest in a straight line."""
    best = doorway = _next_nearest(nav, room, comer, NO_DOORWAY)
    nearest = math.inf
    while (
        doorway != NO_DOORWAY
        and _distance(nav, doorway, comer) < nearest + DOORWAY_OFFSET * MAX_STEPS
    ):
        walk = _path_length(nav, comer, doorway, room, True)
        if walk < nearest:
            best, nearest = doorway, walk
        doorway = _next_nearest(nav, room, comer, doorway)
    return best


@compiled
def _next_nearest(nav: NavData, room: int, point: NavPoint, last: int) -> int:
    """The room's doorways in turn, by the straight line. NO_DOORWAY comes before and after them."""
    rooms, best, nearest = nav.rooms, NO_DOORWAY, math.inf
    if room == NO_ROOM:
        return NO_DOORWAY
    passed = -1.0 if last == NO_DOORWAY else _distance(nav, last, point)
    for index in range(rooms.starts[room], rooms.starts[room + 1]):
        doorway = int(rooms.exits[index])
        distance = _distance(nav, doorway, point)
        is_later = distance > passed or (distance == passed and doorway > last)
        if is_later and (distance < nearest or (distance == nearest and doorway < best)):
            best, nearest = doorway, distance
    return best


@compiled
def _distance(nav: NavData, doorway: int, point: NavPoint) -> float:
    return length(nav.rooms.doorways[doorway].x - point.x, nav.rooms.doorways[doorway].y - point.y)


@kernel
def _path_length(nav: NavData, start: NavPoint, doorway: int, room: int, is_inside: bool) -> float:
    """Its length, to the place beside the doorway; infinite if there is no way."""
    x, y = doorway_point(nav, doorway, room, is_inside)
    goal = locate(nav.mesh, x, y)
    if goal.triangle == OFF_MESH or island_at(nav.mesh, goal) != island_at(nav.mesh, start):
        return math.inf
    return (
        math.inf
        if find_shortest_route(nav, start, goal) == NO_ROUTE
        else path_length(nav.path, start, goal)
    )
