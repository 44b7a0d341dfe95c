"""Routes in two tiers: A* over a network picks the stops, and A* on the graph goes between them."""

import math

from ai.navigation.chart import FROM_START, Chart, begin_search, is_better, reach, settle
from ai.navigation.frontier import pop, push
from ai.navigation.hindrances import is_blocked
from ai.navigation.locating import NavPoint, island_at, locate, nearest_on_segment
from ai.navigation.methods.astar import by_astar
from ai.navigation.network import Network
from ai.navigation.rays import is_line_clear
from ai.navigation.rooms import NO_ROOM, room_at
from ai.navigation.trail import add_point, straighten, turn_round
from world.compiled import compiled, kernel
from world.vectors import length

DOORWAYS_A_PIECE = 4  # a route passes the middle of only each such doorway, and cuts the corners
AS_NEAR = 1e-6


@kernel
def plan_by_doorways(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    """Fill `chart.stops`. Within its first and last room, the plan reckons in straight lines."""
    rooms, stops = chart.rooms, chart.stops
    first, last = room_at(rooms, start.x, start.y), room_at(rooms, goal.x, goal.y)
    stops.size.count = 0
    if first == last or NO_ROOM in (first, last):
        return first != NO_ROOM
    begin_search(chart)
    for index in range(rooms.starts[last], rooms.starts[last + 1]):
        _allow_leaving(chart, chart.doorways, rooms.exits[index], goal)
    for index in range(rooms.starts[first], rooms.starts[first + 1]):
        _allow_joining(chart, chart.doorways, rooms.exits[index], start, goal)
    if not _search(chart, chart.doorways, goal):
        return False
    stops.size.count = max(stops.size.count - 2, 0) // DOORWAYS_A_PIECE
    for index in range(stops.size.count):
        stops.points[index] = stops.points[(index + 1) * DOORWAYS_A_PIECE - 1]
    return True


@kernel
def plan_by_waypoints(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    """From the far end of the link nearest the start, to the near end of that nearest the goal.
    Joining at the nearest waypoint would turn a body back each time that it asked afresh."""
    network = chart.waypoints
    to_join, to_leave = _distance_to_links(chart, start), _distance_to_links(chart, goal)
    chart.stops.size.count = 0
    if length(goal.x - start.x, goal.y - start.y) <= to_join + to_leave:
        return math.isfinite(to_join)
    begin_search(chart)
    for index in range(len(network.passages)):
        joins = _distance_to_link(network, index, start) <= to_join + AS_NEAR
        leaves = _distance_to_link(network, index, goal) <= to_leave + AS_NEAR
        if joins and leaves and _leads_towards(network, index, start, goal):
            return True
        if joins:
            _allow_joining(chart, network, network.passages[index].target, start, goal)
        if leaves:
            _allow_leaving(chart, network, network.passages[index].source, goal)
    return _search(chart, network, goal)


@kernel
def by_stops(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    """Through those that have been planned."""
    trail, here = chart.trail, start
    for index in range(chart.stops.size.count + 1):
        is_last, stop = index == chart.stops.size.count, goal
        if not is_last:
            stop = locate(chart.mesh, chart.stops.points[index].x, chart.stops.points[index].y)
        has_room = trail.size.count + len(chart.graph.corners) < len(trail.points)
        if not has_room or island_at(chart.mesh, stop) != island_at(chart.mesh, start):
            return False
        if not (is_line_clear(chart.mesh, here, stop) or by_astar(chart, here, stop)):
            return False
        if not is_last:
            add_point(trail, chart.stops.points[index].x, chart.stops.points[index].y)
        here = stop
    straighten(trail, 0, start, goal)
    return True


@compiled
def _distance_to_links(chart: Chart, point: NavPoint) -> float:
    nearest = math.inf
    for index in range(len(chart.waypoints.passages)):
        nearest = min(nearest, _distance_to_link(chart.waypoints, index, point))
    chart.mesh.stats.work += len(chart.waypoints.passages)
    return nearest


@compiled
def _distance_to_link(network: Network, index: int, point: NavPoint) -> float:
    if is_blocked(network.door_blocks, index):
        return math.inf
    a, b = (
        network.stops[network.passages[index].source],
        network.stops[network.passages[index].target],
    )
    dx, dy = nearest_on_segment(a.x - point.x, a.y - point.y, b.x - point.x, b.y - point.y)
    return length(dx, dy)


@compiled
def _leads_towards(network: Network, index: int, start: NavPoint, goal: NavPoint) -> bool:
    passage = network.passages[index]
    a, b = network.stops[passage.source], network.stops[passage.target]
    return (b.x - a.x) * (goal.x - start.x) + (b.y - a.y) * (goal.y - start.y) >= 0


@compiled
def _is_connected(chart: Chart, network: Network, index: int, end: NavPoint) -> bool:
    stop = network.stops[index]
    return island_at(chart.mesh, locate(chart.mesh, stop.x, stop.y)) == island_at(chart.mesh, end)


@compiled
def _allow_joining(
    chart: Chart, network: Network, index: int, start: NavPoint, goal: NavPoint
) -> None:
    if _is_connected(chart, network, index, start):
        cost = length(network.stops[index].x - start.x, network.stops[index].y - start.y)
        _offer(chart, network, index, FROM_START, cost, goal)


@compiled
def _allow_leaving(chart: Chart, network: Network, index: int, goal: NavPoint) -> None:
    if _is_connected(chart, network, index, goal):
        chart.nodes[index].sees_goal = chart.search.number


@compiled
def _offer(
    chart: Chart, network: Network, index: int, parent: int, cost: float, goal: NavPoint
) -> None:
    if is_better(chart, index, cost):
        reach(chart, index, parent, cost)
        stop = network.stops[index]
        push(chart.frontier, index, cost + length(goal.x - stop.x, goal.y - stop.y))


@kernel
def _search(chart: Chart, network: Network, goal: NavPoint) -> bool:
    while chart.frontier.size.count:
        index = pop(chart.frontier)
        if chart.nodes[index].sees_goal == chart.search.number:
            while index != FROM_START:
                add_point(chart.stops, network.stops[index].x, network.stops[index].y)
                index = chart.nodes[index].parent
            turn_round(chart.stops, 0)
            return True
        if settle(chart, index):
            for position in range(network.starts[index], network.starts[index + 1]):
                passage = network.passages[position]
                chart.mesh.stats.work += 1
                if not is_blocked(network.door_blocks, position):
                    cost = chart.nodes[index].cost + passage.length
                    _offer(chart, network, passage.target, index, cost, goal)
    return False
