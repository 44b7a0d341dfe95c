"""The `travel` action, which goes from one region to another along the zone's `ways`."""

import math

from ai.actions.movement.basic_moves import can_move
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone, island_of, nav_data_of, nearest_nav_point
from ai.movement.path_following import follow_route, set_destination
from ai.navigation.mesh.point_queries import ANY_ISLAND, island_at, nearest_on_segment
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.core.vectors import length
from world.jit import compiled
from world.movement.legs import entity_time, position_at
from world.movement.regions import is_in_region
from world.state.records.brains import Task


@action(WordFlag.NEEDS_BODY | WordFlag.SQUADS_TOO, can_move, region=ValueType.REGION)
def travel(zone: AiZone, row: int, task: Task) -> Outcome:
    """Walk to the middle of a region along the zone's `ways` (its roads).

    If no way leads there, the mob walks there directly.
    """
    goal = find_by_name(zone.catalog.regions, task.choice)
    if goal == NONE:
        return Outcome.NO_TARGET
    # The index in `way_nodes` that the mob is walking to, or NONE on the last stretch.
    point = int(task.amount)
    if not task.started or point >= len(zone.catalog.way_nodes):
        point = _point_to_join(zone, row, goal)
    elif follow_route(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING
    elif point == NONE:
        body = zone.bodies[row]
        is_there = is_in_region(zone, zone.catalog.regions[goal], body.to_x, body.to_y)
        return Outcome.DONE if is_there else Outcome.UNREACHABLE
    elif _is_cut_off(zone, row):
        return Outcome.UNREACHABLE
    else:
        point = _point_after(zone, point, goal)
    task.amount = point
    if point == NONE:
        set_destination(zone, row, zone.catalog.regions[goal].x, zone.catalog.regions[goal].y)
    else:
        set_destination(zone, row, zone.catalog.way_nodes[point].x, zone.catalog.way_nodes[point].y)
    return Outcome.RUNNING


@compiled
def _is_cut_off(zone: AiZone, row: int) -> bool:
    """Return whether the mob's goal is on another island, as when a door has closed.

    Stopping short of the goal does not prove that, since the goal may only be too near a wall.
    """
    route, mesh = zone.routes[row], nav_data_of(zone, row).mesh
    there = nearest_nav_point(zone, row, route.goal_x, route.goal_y, ANY_ISLAND)
    return island_at(mesh, there) != island_of(zone, row)


@compiled
def _way_continues(zone: AiZone, point: int) -> bool:
    """Return whether the next node belongs to the same way."""
    points = zone.catalog.way_nodes
    if point + 1 == len(points):
        return False
    return (
        points[point + 1].start == points[point].start
        and points[point + 1].end == points[point].end
    )


@compiled
def _point_after(zone: AiZone, point: int, goal: int) -> int:
    if _way_continues(zone, point):
        return point + 1
    first = zone.catalog.next_ways[zone.catalog.way_nodes[point].end, goal]
    return NONE if first == NONE else first + 1


@compiled
def _point_to_join(zone: AiZone, row: int, goal: int) -> int:
    """Return the node at which to join the ways to `goal`, or NONE to walk there directly.

    The node is the end of the nearest segment that leads to the goal, so an interrupted journey
    resumes where it left off. The mob walks directly if it is in no region with a way, and the goal
    is nearer than any segment.
    """
    catalog, (x, y) = zone.catalog, position_at(zone.bodies[row], entity_time(zone, row))
    if is_in_region(zone, catalog.regions[goal], x, y):
        return NONE
    best, nearest = NONE, length(catalog.regions[goal].x - x, catalog.regions[goal].y - y)
    for region in range(len(catalog.next_ways)):
        if catalog.next_ways[region, goal] != NONE and is_in_region(
            zone, catalog.regions[region], x, y
        ):
            nearest = math.inf
    for region in range(len(catalog.next_ways)):
        point = catalog.next_ways[region, goal]
        while point != NONE and _way_continues(zone, point):
            a, b = catalog.way_nodes[point], catalog.way_nodes[point + 1]
            dx, dy = nearest_on_segment(a.x - x, a.y - y, b.x - x, b.y - y)
            point += 1
            if length(dx, dy) <= nearest:
                best, nearest = point, length(dx, dy)
    return best
