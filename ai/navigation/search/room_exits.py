"""Chooses among a room's doorways, by the length of the walk to each."""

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
    """Return a point just inside or outside a room's doorway.

    The offset is shorter if a wall is that near, and longer if it must clear a door.
    """
    opening, mesh = nav.rooms.doorways[doorway], nav.rooms.mesh
    step, x, y = (
        DOORWAY_OFFSET if (opening.second_room == room) == is_inside else -DOORWAY_OFFSET,
        opening.x,
        opening.y,
    )
    for steps in range(1, MAX_STEPS + 1):
        dx, dy = opening.across_x * step * steps, opening.across_y * step * steps
        share = raycast(mesh, locate(mesh, opening.x, opening.y), dx, dy)
        x, y = (
            opening.x + dx * (1 if share == 1 else share / 2),
            opening.y + dy * (1 if share == 1 else share / 2),
        )
        if locate(nav.mesh, x, y).triangle != OFF_MESH:
            break
    return x, y


@kernel
def best_exit(nav: NavData, room: int, here: NavPoint, danger: NavPoint) -> int:
    """Return the nearest doorway that the danger would not come in by, or NO_DOORWAY.

    A doorway that the danger can reach sooner is chosen only if there is no other.
    """
    best, nearest, is_safe = NO_DOORWAY, math.inf, False
    doorway = NO_DOORWAY
    while True:
        doorway = _next_nearest(nav, room, here, doorway)
        if doorway == NO_DOORWAY or (is_safe and _distance(nav, doorway, here) >= nearest):
            break
        own_walk = _path_length(nav, here, doorway, room, False)
        if own_walk > _path_length(nav, here, doorway, room, True) + 2.5 * DOORWAY_OFFSET:
            continue  # a door in this doorway is closed
        danger_walk = _path_length(nav, danger, doorway, room, False)
        if math.isinf(own_walk) or (
            danger != here and danger_walk < _path_length(nav, danger, doorway, room, True)
        ):
            continue
        if (own_walk <= danger_walk, -own_walk) > (is_safe, -nearest):
            best, nearest, is_safe = doorway, own_walk, own_walk <= danger_walk
    return best


@kernel
def best_entrance(nav: NavData, room: int, start: NavPoint) -> int:
    """Return the doorway with the shortest walk into the room from `start`.

    If closed doors block them all, return the nearest in a straight line.
    """
    best = doorway = _next_nearest(nav, room, start, NO_DOORWAY)
    nearest = math.inf
    while (
        doorway != NO_DOORWAY
        and _distance(nav, doorway, start) < nearest + DOORWAY_OFFSET * MAX_STEPS
    ):
        walk = _path_length(nav, start, doorway, room, True)
        if walk < nearest:
            best, nearest = doorway, walk
        doorway = _next_nearest(nav, room, start, doorway)
    return best


@compiled
def _next_nearest(nav: NavData, room: int, point: NavPoint, last: int) -> int:
    """Return the room's next doorway after `last`, in order of straight-line distance.

    Pass NO_DOORWAY for the first. NO_DOORWAY is returned after the last.
    """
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
    """Return the route length to the point beside a doorway, or infinity if there is no route."""
    x, y = doorway_point(nav, doorway, room, is_inside)
    goal = locate(nav.mesh, x, y)
    if goal.triangle == OFF_MESH or island_at(nav.mesh, goal) != island_at(nav.mesh, start):
        return math.inf
    return (
        math.inf
        if find_shortest_route(nav, start, goal) == NO_ROUTE
        else path_length(nav.path, start, goal)
    )
