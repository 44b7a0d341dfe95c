"""Route searches, within a budget of work each tick.

A search is made at once while budget is left; otherwise the body waits its turn, first come first
served. One search is never split, so a tick can pass its budget by one. Players and mobs have a
lane and a budget each, so that neither can starve the other.
"""

from ai.navigation.locating import ANY_PART, Spot, exactly, locate, nearest_spot, part_at
from ai.navigation.methods.choosing import NO_ROUTE, find_route
from ai.navigation.methods.stops import plan_by_doorways
from ai.navigation.rays import is_clear
from ai.navigation.tolls import sum_up
from ai.walking import next_leg
from ai.zone import ThinkingZone, chart_of
from world.compiled import compiled, kernel
from world.entities import is_player, kind_of
from world.legs import Stage, now, position_at
from world.methods import Method
from world.vectors import length

WORK_PER_SEARCH = 16  # for finding its two ends


@kernel
def serve_routes(zone: ThinkingZone) -> None:
    """Renew the budgets, and spend them first on those who have waited."""
    for index in range(len(zone.lanes)):
        lane = zone.lanes[index]
        lane.work_left = zone.catalog.settings.route_budget
        while lane.count and lane.work_left > 0:
            row = zone.waiting[index, lane.head]
            lane.head, lane.count = (lane.head + 1) % len(zone.routes), lane.count - 1
            zone.routes[row].queued = False
            if zone.routes[row].wanted:
                lane.work_left -= _search(zone, row)
                zone.act_at[row] = 0.0


@compiled
def request_route(zone: ThinkingZone, row: int) -> None:
    index = 1 if is_player(zone, row) else 0
    lane = zone.lanes[index]
    if lane.work_left > 0:
        lane.work_left -= _search(zone, row)
    else:
        zone.waiting[index, (lane.head + lane.count) % len(zone.routes)] = row
        lane.count += 1
        zone.routes[row].queued = True


@kernel
def _search(zone: ThinkingZone, row: int) -> int:
    """Set the body walking to the reachable point nearest its goal. Returns the work done."""
    chart, route = chart_of(zone, row), zone.routes[row]
    work_before = chart.mesh.effort.work
    x, y = position_at(zone.bodies[row], now(zone, row))
    start = nearest_spot(chart.mesh, x, y, ANY_PART)
    goal = nearest_spot(chart.mesh, route.goal_x, route.goal_y, part_at(chart.mesh, start))
    route.end_x, route.end_y = exactly(goal, route.goal_x, route.goal_y)
    method, (last_x, last_y) = kind_of(zone, row).method, (route.end_x, route.end_y)
    if method == Method.TIERED:
        method, goal = Method.ASTAR.value, _end_of_piece(zone, row, start, goal)
        last_x, last_y = (route.via_x, route.via_y) if route.has_via else (last_x, last_y)
    _weigh_for(zone, row)
    bends = (
        NO_ROUTE
        if find_route(chart, zone.tolls, method, start, goal) == NO_ROUTE
        else chart.trail.size.count
    )
    if bends == NO_ROUTE:  # not within one part; but if it ever is, the walk ends where it began
        bends, route.has_via = 0, False
        route.end_x, route.end_y = last_x, last_y = x, y

    route.shortfall = length(route.goal_x - route.end_x, route.goal_y - route.end_y)
    route.partial = bends >= len(zone.waypoints)
    route.waypoint_count = min(bends + 1, len(zone.waypoints))
    for slot in range(route.waypoint_count):
        waypoint = zone.waypoints[slot, row]
        if slot < bends:
            waypoint.x, waypoint.y = chart.trail.points[slot].x, chart.trail.points[slot].y
        else:
            waypoint.x, waypoint.y = last_x, last_y
    route.stage, route.wanted, route.next_waypoint = Stage.WALKING, False, 0
    next_leg(zone, row)

    counters = zone.counters
    counters.routes += 1
    counters.worst_route_wait = max(counters.worst_route_wait, zone.clock.tick - route.asked_at)
    work = WORK_PER_SEARCH + chart.mesh.effort.work - work_before
    zone.space.efforts[zone.entities[row].kind].route_work += work
    return work


@compiled
def _weigh_for(zone: ThinkingZone, row: int) -> None:
    tolls, kind = zone.tolls, zone.entities[row].kind
    if len(tolls.costs) > 1 or len(tolls.weights):
        for label in range(len(tolls.costs)):
            tolls.costs[label] = zone.catalog.footings[label, kind].cost
        for layer in range(len(tolls.weights)):
            tolls.weights[layer] = zone.catalog.dreads[layer, kind] if zone.stirred[layer] else 0.0
        sum_up(tolls)


@kernel
def _end_of_piece(zone: ThinkingZone, row: int, start: Spot, goal: Spot) -> Spot:
    """Of a tiered route. It plans afresh only from the last piece's end, where the plan is sure to
    have less left to go; from within a room it might turn back for ever."""
    chart, route = chart_of(zone, row), zone.routes[row]
    if not route.has_via or length(route.via_x - start.x, route.via_y - start.y) < 1e-3:
        is_far = not is_clear(chart.mesh, start, goal) and plan_by_doorways(chart, start, goal)
        route.has_via = is_far and chart.stops.size.count > 0
        if route.has_via:
            route.via_x, route.via_y = chart.stops.points[0].x, chart.stops.points[0].y
    via = locate(chart.mesh, route.via_x, route.via_y)
    route.has_via &= part_at(chart.mesh, via) == part_at(chart.mesh, start)
    return via if route.has_via else goal
