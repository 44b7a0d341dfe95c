"""Choosing among a room's doorways, by the length of the walk to each."""

import math

from ai.navigation.chart import Chart
from ai.navigation.locating import OFF_MESH, NavPoint, island_at, locate
from ai.navigation.methods.choosing import NO_ROUTE, shortest
from ai.navigation.rays import raycast
from ai.navigation.rooms import NO_ROOM
from ai.navigation.trail import length_of
from world.compiled import compiled, kernel
from world.vectors import length

NO_DOORWAY = -1
STEP = 1.5  # from a doorway's middle to a place just inside or beyond it
MAX_STEPS = 4


@kernel
def beside(chart: Chart, doorway: int, room: int, is_inside: bool) -> tuple[float, float]:
    """A step into the room or out of it: less if a wall is that near, and more to clear a door."""
    way, mesh = chart.rooms.doorways[doorway], chart.rooms.mesh
    step, x, y = STEP if (way.second_room == room) == is_inside else -STEP, way.x, way.y
    for steps in range(1, MAX_STEPS + 1):
        dx, dy = way.across_x * step * steps, way.across_y * step * steps
        share = raycast(mesh, locate(mesh, way.x, way.y), dx, dy)
        x, y = (
            way.x + dx * (1 if share == 1 else share / 2),
            way.y + dy * (1 if share == 1 else share / 2),
        )
        if locate(chart.mesh, x, y).triangle != OFF_MESH:
            break
    return x, y


@kernel
def best_exit(chart: Chart, room: int, here: NavPoint, danger: NavPoint) -> int:
    """The nearest that the danger would not come in by. One that the danger can reach sooner counts
    only if there is no other."""
    best, nearest, is_safe = NO_DOORWAY, math.inf, False
    doorway = NO_DOORWAY
    while True:
        doorway = _next_nearest(chart, room, here, doorway)
        if doorway == NO_DOORWAY or (is_safe and _distance(chart, doorway, here) >= nearest):
            break
        own = _walk(chart, here, doorway, room, False)
        if own > _walk(chart, here, doorway, room, True) + 2.5 * STEP:
            continue  # a door in it is shut
        theirs = _walk(chart, danger, doorway, room, False)
        if math.isinf(own) or (
            danger != here and theirs < _walk(chart, danger, doorway, room, True)
        ):
            continue
        if (own <= theirs, -own) > (is_safe, -nearest):
            best, nearest, is_safe = doorway, own, own <= theirs
    return best


@kernel
def best_entrance(chart: Chart, room: int, comer: NavPoint) -> int:
    """If shut doors keep it from them all, the nearest in a straight line."""
    best = doorway = _next_nearest(chart, room, comer, NO_DOORWAY)
    nearest = math.inf
    while doorway != NO_DOORWAY and _distance(chart, doorway, comer) < nearest + STEP * MAX_STEPS:
        walk = _walk(chart, comer, doorway, room, True)
        if walk < nearest:
            best, nearest = doorway, walk
        doorway = _next_nearest(chart, room, comer, doorway)
    return best


@compiled
def _next_nearest(chart: Chart, room: int, point: NavPoint, last: int) -> int:
    """The room's doorways in turn, by the straight line. NO_DOORWAY comes before and after them."""
    rooms, best, nearest = chart.rooms, NO_DOORWAY, math.inf
    if room == NO_ROOM:
        return NO_DOORWAY
    passed = -1.0 if last == NO_DOORWAY else _distance(chart, last, point)
    for index in range(rooms.starts[room], rooms.starts[room + 1]):
        doorway = int(rooms.exits[index])
        distance = _distance(chart, doorway, point)
        is_later = distance > passed or (distance == passed and doorway > last)
        if is_later and (distance < nearest or (distance == nearest and doorway < best)):
            best, nearest = doorway, distance
    return best


@compiled
def _distance(chart: Chart, doorway: int, point: NavPoint) -> float:
    return length(
        chart.rooms.doorways[doorway].x - point.x, chart.rooms.doorways[doorway].y - point.y
    )


@kernel
def _walk(chart: Chart, start: NavPoint, doorway: int, room: int, is_inside: bool) -> float:
    """Its length, to the place beside the doorway; infinite if there is no way."""
    x, y = beside(chart, doorway, room, is_inside)
    goal = locate(chart.mesh, x, y)
    if goal.triangle == OFF_MESH or island_at(chart.mesh, goal) != island_at(chart.mesh, start):
        return math.inf
    return (
        math.inf
        if shortest(chart, start, goal) == NO_ROUTE
        else length_of(chart.trail, start, goal)
    )
