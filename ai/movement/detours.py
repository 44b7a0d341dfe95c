"""Routing players round portals and hazards.

A route avoids them unless it ends in one or there is no way round. The plain route is found first,
on the player's own nav data, and usually meets neither. If it does, its middle is found again on
detour nav data, which has them cut out. Two sets of detour data follow the player's own in
`AiZone.nav_data`: the first without hazards or portals, and the second without portals only.
"""

import math

from ai.core.zone import AiZone, nav_data_of, nearest_nav_point
from ai.movement.path_following import add_waypoint, add_waypoints, can_walk_straight
from ai.navigation.mesh.point_queries import (
    ANY_ISLAND,
    OFF_MESH,
    NavPoint,
    island_at,
    nearest_point,
)
from ai.navigation.search.area_costs import terrain_ahead
from ai.navigation.search.nav_data import Circle, NavData
from ai.navigation.search.path_buffer import PathBuffer, point_or_goal
from ai.navigation.search.pathfinder import NO_ROUTE, find_route
from world.core.constants import NONE
from world.core.vectors import length, normalized, time_to_touch
from world.entities.handles import is_player, kind_of
from world.jit import compiled, kernel

EPSILON = 1e-6
# The furthest that a detour's end may lie from the plain route, plus twice the body's radius.
MAX_JOIN_GAP = 1.0


@compiled
def takes_detours(zone: AiZone, row: int) -> bool:
    return is_player(zone, row) and _is_detour_nav_data(zone, kind_of(zone, row).nav + 1)


@compiled
def _is_detour_nav_data(zone: AiZone, index: int) -> bool:
    if index >= zone.catalog.settings.nav_count:
        return False
    return len(zone.nav_data[index].portals) > 0 or len(zone.nav_data[index].hazards) > 0


@kernel
def find_detour(zone: AiZone, row: int, start: NavPoint, end: NavPoint) -> int:
    """Write a detour's bends to the player's waypoints, and return how many there are.

    The plain route must be in the path buffer of the player's own nav data. Returns NO_ROUTE if the
    plain route should be kept.
    """
    index, bends = kind_of(zone, row).nav + 1, NO_ROUTE
    while bends == NO_ROUTE and _is_detour_nav_data(zone, index):
        detour = zone.nav_data[index]
        if _needs_detour(zone, row, detour, start, end):
            work_before = detour.mesh.stats.work
            bends = _splice(zone, row, detour, start, end)
            nav_data_of(zone, row).mesh.stats.work += detour.mesh.stats.work - work_before
        index += 1
    return bends


@compiled
def _needs_detour(zone: AiZone, row: int, detour: NavData, start: NavPoint, end: NavPoint) -> bool:
    """Return whether the plain route meets something that is cut out of `detour`."""
    path, route, x, y = nav_data_of(zone, row).path, zone.routes[row], start.x, start.y
    for leg in range(path.size.count + 1):
        to_x, to_y = point_or_goal(path, leg, end)
        for portal in detour.portals:
            is_entered = _portal_entry_share(portal, x, y, to_x, to_y) <= 1
            if is_entered and not _portal_contains(portal, route.goal_x, route.goal_y):
                return True
        done = 0.0 if len(detour.hazards) else 1.0
        while done < 1:
            dx, dy, left = to_x - x, to_y - y, 1 - done
            label, share = terrain_ahead(
                zone.area_costs.terrain, x + dx * done, y + dy * done, dx * left, dy * left
            )
            if detour.hazards[label]:
                return True
            done = 1.0 if share == 1 else done + share * left
        x, y = to_x, to_y
    return False


@kernel
def _splice(zone: AiZone, row: int, detour: NavData, start: NavPoint, end: NavPoint) -> int:
    """Replace the middle of the plain route with a detour. Returns the bend count, or NO_ROUTE.

    The plain route is kept until it leaves any portal that it starts in, and again from any portal
    that it must enter.
    """
    path, route = nav_data_of(zone, row).path, zone.routes[row]
    first, x, y = _find_exit_point(detour, path, start, end)
    leave = _snap_to_detour(zone, row, detour, x, y, ANY_ISLAND)
    if first == NONE or leave.triangle == OFF_MESH:
        return NO_ROUTE
    last, portal, join_x, join_y = _find_join_point(zone, row, detour, first, x, y, leave, end)
    if last == NONE:
        return NO_ROUTE
    join = _snap_to_detour(zone, row, detour, join_x, join_y, island_at(detour.mesh, leave))
    if find_route(detour, zone.area_costs, kind_of(zone, row).method, leave, join) == NO_ROUTE:
        return NO_ROUTE
    count = add_waypoints(zone, row, 0, path, 0, first)
    if length(x - start.x, y - start.y) > EPSILON:
        count = add_waypoint(zone, row, count, x, y)
    if length(leave.x - x, leave.y - y) > EPSILON:
        count = add_waypoint(zone, row, count, leave.x, leave.y)
    count = add_waypoints(zone, row, count, detour.path, 0, detour.path.size.count)
    if portal != NONE:
        circle = detour.portals[portal]
        if _portal_contains(circle, end.x, end.y) and not _portal_contains(
            circle, route.goal_x, route.goal_y
        ):
            # The end was only the nearest point to the goal.
            route.end_x, route.end_y = join.x, join.y
            return count
    if length(join.x - end.x, join.y - end.y) > EPSILON:
        count = add_waypoint(zone, row, count, join.x, join.y)
    if portal != NONE:
        count = add_waypoint(zone, row, count, join_x, join_y)
    return add_waypoints(zone, row, count, path, last, path.size.count)


@compiled
def _find_exit_point(
    detour: NavData, path: PathBuffer, start: NavPoint, end: NavPoint
) -> tuple[int, float, float]:
    """Return the leg and position of the plain route's first point outside all portals.

    The leg is NONE if there is no such point.
    """
    x, y = start.x, start.y
    for leg in range(path.size.count + 1):
        to_x, to_y = point_or_goal(path, leg, end)
        (dx, dy), left = normalized(to_x - x, to_y - y), length(to_x - x, to_y - y)
        while left >= 0:
            index = _portal_at(detour, x, y)
            if index == NONE:
                return leg, x, y
            portal = detour.portals[index]
            ahead = (portal.x - x) * dx + (portal.y - y) * dy
            depth = (portal.radius + EPSILON) ** 2 - (portal.x - x) ** 2 - (portal.y - y) ** 2
            run = ahead + math.sqrt(ahead * ahead + depth)
            x, y, left = x + dx * run, y + dy * run, left - run
        x, y = to_x, to_y
    return NONE, x, y


@compiled
def _find_join_point(
    zone: AiZone,
    row: int,
    detour: NavData,
    first: int,
    x: float,
    y: float,
    at: NavPoint,
    end: NavPoint,
) -> tuple[int, int, float, float]:
    """Find the last point at which a detour from `at` can rejoin the plain route.

    That is the route's end, or else where it enters a portal. Returns the leg or NONE, the portal
    or NONE, and the point.
    """
    path, island = nav_data_of(zone, row).path, island_at(detour.mesh, at)
    is_outside = _portal_at(detour, end.x, end.y) == NONE
    if is_outside and _snap_to_detour(zone, row, detour, end.x, end.y, island).triangle != OFF_MESH:
        return path.size.count, NONE, end.x, end.y
    last, entered, join_x, join_y = NONE, NONE, x, y
    for leg in range(first, path.size.count + 1):
        (to_x, to_y), furthest = point_or_goal(path, leg, end), -1.0
        for index in range(len(detour.portals)):
            share = _portal_entry_share(detour.portals[index], x, y, to_x, to_y)
            # If a hazard might be what blocks the way round, the next nav data will show it.
            may_enter = not len(detour.hazards) or _portal_contains(
                detour.portals[index], end.x, end.y
            )
            if may_enter and furthest < share <= 1:
                in_x, in_y = x + (to_x - x) * share, y + (to_y - y) * share
                if _snap_to_detour(zone, row, detour, in_x, in_y, island).triangle != OFF_MESH:
                    last, entered, join_x, join_y, furthest = leg, index, in_x, in_y, share
        x, y = to_x, to_y
    return last, entered, join_x, join_y


@kernel
def _snap_to_detour(
    zone: AiZone, row: int, detour: NavData, x: float, y: float, island: int
) -> NavPoint:
    """Return the nearest point on that island of `detour`, if it is a short, straight walk away.

    Otherwise the result's triangle is OFF_MESH.
    """
    spot = nearest_point(detour.mesh, x, y, island)
    is_near = length(spot.x - x, spot.y - y) <= MAX_JOIN_GAP + 2 * kind_of(zone, row).nav_radius
    if is_near and can_walk_straight(
        zone, row, nearest_nav_point(zone, row, x, y, ANY_ISLAND), spot.x, spot.y
    ):
        return spot
    return NavPoint(OFF_MESH, x, y)


@compiled
def _portal_at(detour: NavData, x: float, y: float) -> int:
    for index in range(len(detour.portals)):
        if _portal_contains(detour.portals[index], x, y):
            return index
    return NONE


@compiled
def _portal_contains(portal: Circle, x: float, y: float) -> bool:
    return length(x - portal.x, y - portal.y) <= portal.radius


@compiled
def _portal_entry_share(portal: Circle, x: float, y: float, to_x: float, to_y: float) -> float:
    """Return the share of the segment at which it enters the portal, or more than 1 if it does not.

    A segment that starts inside the portal does not enter it.
    """
    if _portal_contains(portal, x, y):
        return math.inf
    return time_to_touch(x - portal.x, y - portal.y, to_x - x, to_y - y, portal.radius + EPSILON)
