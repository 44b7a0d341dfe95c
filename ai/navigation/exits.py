"""Choosing among a room's doorways, by the length of the walk to each."""

import math

from ai.navigation.chart import Chart
from ai.navigation.locating import NOWHERE, Spot, locate, part_at
from ai.navigation.methods.choosing import NO_ROUTE, shortest
from ai.navigation.rays import free_share
from ai.navigation.rooms import NO_ROOM
from ai.navigation.trail import length_of
from world.compiled import compiled, kernel
from world.vectors import length

NO_DOORWAY = -1
STEP = 1.5  # from a doorway's middle to a place just inside or beyond it
MAX_STEPS = 4
MAX_TRIED = 12  # of a room's doorways, the nearest in a straight line first


@kernel
def beside(chart: Chart, doorway: int, room: int, is_inside: bool) -> tuple[float, float]:
    """A step into the room or out of it: less if a wall is that near, and more to clear a door."""
    way, mesh = chart.rooms.doorways[doorway], chart.rooms.mesh
    step, x, y = STEP if (way.second_room == room) == is_inside else -STEP, way.x, way.y
    for steps in range(1, MAX_STEPS + 1):
        dx, dy = way.across_x * step * steps, way.across_y * step * steps
        share = free_share(mesh, locate(mesh, way.x, way.y), dx, dy)
        x, y = (
            way.x + dx * (1 if share == 1 else share / 2),
            way.y + dy * (1 if share == 1 else share / 2),
        )
        if locate(chart.mesh, x, y).triangle != NOWHERE:
            break
    return x, y


@kernel
def best_exit(chart: Chart, room: int, here: Spot, danger: Spot) -> int:
    """The nearest that the danger would not come in by. One that the danger can reach sooner counts
    only if there is no other."""
    best, nearest, is_safe = NO_DOORWAY, math.inf, False
    for number in range(_line_up(chart, room, here)):
        doorway = chart.stack[number]
        way = chart.rooms.doorways[doorway]
        if is_safe and length(way.x - here.x, way.y - here.y) >= nearest:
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
def best_entrance(chart: Chart, room: int, comer: Spot) -> int:
    """If shut doors keep it from them all, the nearest in a straight line."""
    count, nearest = _line_up(chart, room, comer), math.inf
    best = chart.stack[0] if count else NO_DOORWAY
    for number in range(count):
        walk = _walk(chart, comer, chart.stack[number], room, True)
        if walk < nearest:
            best, nearest = chart.stack[number], walk
    return best


@compiled
def _line_up(chart: Chart, room: int, spot: Spot) -> int:
    """Sort the room's nearest doorways onto the stack, which `shortest` does not use."""
    rooms, count = chart.rooms, 0
    if room == NO_ROOM:
        return 0
    for index in range(rooms.starts[room], rooms.starts[room + 1]):
        doorway, hole = rooms.exits[index], count
        while hole and _distance(chart, chart.stack[hole - 1], spot) > _distance(
            chart, doorway, spot
        ):
            chart.stack[hole] = chart.stack[hole - 1]
            hole -= 1
        chart.stack[hole], count = doorway, min(count + 1, MAX_TRIED, len(chart.stack) - 1)
    return count


@compiled
def _distance(chart: Chart, doorway: int, spot: Spot) -> float:
    return length(
        chart.rooms.doorways[doorway].x - spot.x, chart.rooms.doorways[doorway].y - spot.y
    )


@kernel
def _walk(chart: Chart, start: Spot, doorway: int, room: int, is_inside: bool) -> float:
    """Its length, to the place beside the doorway; infinite if there is no way."""
    x, y = beside(chart, doorway, room, is_inside)
    goal = locate(chart.mesh, x, y)
    if goal.triangle == NOWHERE or part_at(chart.mesh, goal) != part_at(chart.mesh, start):
        return math.inf
    return (
        math.inf
        if shortest(chart, start, goal) == NO_ROUTE
        else length_of(chart.trail, start, goal)
    )
