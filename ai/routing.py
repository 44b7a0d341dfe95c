"""Route searches, within a budget of work each tick.

A search is made at once while budget is left; otherwise the body waits its turn, first come first
served. One search is never split, so a tick can pass its budget by one. Players and mobs have a
lane and a budget each, so that neither can starve the other.
"""

from ai.navigation.locating import ANY_PART, exactly, nearest_spot, part_at
from ai.navigation.methods.choosing import NO_ROUTE, shortest
from ai.walking import next_leg
from ai.zone import ThinkingZone, chart_of
from world.compiled import compiled, kernel
from world.entities import is_player
from world.legs import Stage, now, position_at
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
    bends = NO_ROUTE if shortest(chart, start, goal) == NO_ROUTE else chart.trail.size.count
    if bends == NO_ROUTE:  # not within one part; but if it ever is, the walk ends where it began
        bends, route.end_x, route.end_y = 0, x, y

    route.shortfall = length(route.goal_x - route.end_x, route.goal_y - route.end_y)
    route.partial = bends >= len(zone.waypoints)
    route.waypoint_count = min(bends + 1, len(zone.waypoints))
    for slot in range(route.waypoint_count):
        waypoint = zone.waypoints[slot, row]
        if slot < bends:
            waypoint.x, waypoint.y = (
                chart.trail.points[slot].x,
                chart.trail.points[slot].y,
            )
        else:
            waypoint.x, waypoint.y = route.end_x, route.end_y
    route.stage, route.wanted, route.next_waypoint = Stage.WALKING, False, 0
    next_leg(zone, row)

    counters = zone.counters
    counters.routes += 1
    counters.worst_route_wait = max(counters.worst_route_wait, zone.clock.tick - route.asked_at)
    return WORK_PER_SEARCH + chart.mesh.effort.work - work_before
