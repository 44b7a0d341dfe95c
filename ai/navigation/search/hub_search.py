"""Finds routes from hub labels, with no graph search, by the best hub that both ends share.

The labels were baked with every door open. While a door is closed, their route is used only if no
closed door blocks it. Otherwise their distances, which are still lower bounds, guide A*.
"""

import math

from ai.navigation.graphs.hub_labels import AT_HUB
from ai.navigation.graphs.visibility_graph import is_tangent
from ai.navigation.mesh.door_blocks import is_blocked
from ai.navigation.mesh.point_queries import NavPoint
from ai.navigation.mesh.visibility import UNBOUNDED, visible_from_point
from ai.navigation.search.nav_data import NavData
from ai.navigation.search.path_buffer import add_point, remove_collinear, reverse_path
from world.core.vectors import cross, length
from world.jit import compiled, kernel

NO_ENTRY = -1
LEAN_TOLERANCE = 1e-3  # an extra entry is harmless, but a missing one loses a route


@kernel
def load_goal_costs(nav: NavData, start: NavPoint, goal: NavPoint) -> int:
    """Store the goal's distance to each hub. Return the count of ranges, for `clear_goal_costs`."""
    count, entries, hub_costs = (
        _find_ranges(nav, goal, start, 0),
        nav.labels.entries,
        nav.hub_costs,
    )
    for number in range(count):
        span = nav.ranges[number]
        hub_cost = hub_costs[entries[span.own].hub]
        hub_cost.cost = min(hub_cost.cost, span.cost)
        for index in range(span.first, span.stop):
            hub_cost = hub_costs[entries[index].hub]
            hub_cost.cost = min(hub_cost.cost, span.cost + entries[index].distance)
    return count


@kernel
def clear_goal_costs(nav: NavData, goal_ranges: int) -> None:
    entries, hub_costs = nav.labels.entries, nav.hub_costs
    for number in range(goal_ranges):
        span = nav.ranges[number]
        hub_costs[entries[span.own].hub].cost = math.inf
        for index in range(span.first, span.stop):
            hub_costs[entries[index].hub].cost = math.inf


@kernel
def hub_search(nav: NavData, start: NavPoint, goal: NavPoint, goal_ranges: int) -> bool:
    entries, hub_costs, path = nav.labels.entries, nav.hub_costs, nav.path
    shortest, winner = math.inf, NO_ENTRY
    for number in range(goal_ranges, _find_ranges(nav, start, goal, goal_ranges)):
        span = nav.ranges[number]
        if span.cost + hub_costs[entries[span.own].hub].cost < shortest:
            shortest, winner = span.cost + hub_costs[entries[span.own].hub].cost, span.own
        remaining = shortest - span.cost
        for index in range(span.first, span.stop):
            if entries[index].distance + hub_costs[entries[index].hub].cost < remaining:
                remaining, winner = (
                    entries[index].distance + hub_costs[entries[index].hub].cost,
                    index,
                )
                shortest = remaining + span.cost
    if winner == NO_ENTRY:
        return False
    first = path.size.count
    is_open = _follow_hops(nav, winner)
    path.size.count -= 1  # the goal's half adds the hub again
    middle = path.size.count
    if not (is_open and _follow_hops(nav, _goal_entry(nav, goal_ranges, entries[winner].hub))):
        path.size.count = first
        return False
    reverse_path(path, middle)
    remove_collinear(path, first, start, goal)
    return True


@compiled
def hub_distance(nav: NavData, corner: int) -> float:
    """Return a corner's distance, with every door open, to the goal of `load_goal_costs`."""
    label, entries, shortest = nav.labels.by_corner[corner], nav.labels.entries, math.inf
    for index in range(label.own, label.stop):
        shortest = min(shortest, entries[index].distance + nav.hub_costs[entries[index].hub].cost)
    nav.mesh.stats.work += (label.stop - label.own) >> 3
    return shortest


@kernel
def _find_ranges(nav: NavData, end: NavPoint, other: NavPoint, count: int) -> int:
    """Add a label range for each corner that a route from `end` can first bend round.

    Return the new count. While a door is closed, a range covers the corner's whole label, because
    the entry that gives the lower bound need not lean the right way.
    """
    labels, visibility, stats = nav.labels, nav.visibility, nav.mesh.stats
    for seen in range(visible_from_point(nav.mesh, visibility, end, other, UNBOUNDED)):
        corner = nav.graph.corners[visibility.seen[seen]]
        dx, dy = corner.x - end.x, corner.y - end.y
        if not is_tangent(corner, dx, dy):
            continue
        label, span = labels.by_corner[visibility.seen[seen]], nav.ranges[count]
        span.own, span.first, span.stop, span.cost = (
            label.own,
            label.right,
            label.stop,
            length(dx, dy),
        )
        count += 1
        if not stats.closed_doors:
            on_left = cross(dx, dy, label.inward_x, label.inward_y) > 0
            first, stop = (label.left, label.stop) if on_left else (label.right, label.left)
            least = (dx * label.inward_x + dy * label.inward_y) / span.cost - LEAN_TOLERANCE
            span.first = span.stop = first
            while span.stop < stop and labels.entries[span.stop].lean >= least:
                span.stop += 1
        stats.work += (span.stop - span.first) >> 3
    return count


@compiled
def _goal_entry(nav: NavData, goal_ranges: int, hub: int) -> int:
    """Return the label entry by which the goal reaches the hub."""
    entries, cost = nav.labels.entries, nav.hub_costs[hub].cost
    for number in range(goal_ranges):
        span = nav.ranges[number]
        if entries[span.own].hub == hub and span.cost == cost:
            return span.own
        for index in range(span.first, span.stop):
            if entries[index].hub == hub and span.cost + entries[index].distance == cost:
                return index
    return NO_ENTRY


@compiled
def _follow_hops(nav: NavData, entry: int) -> bool:
    """Add the corners from an entry's corner to its hub. Return False at a closed door."""
    while entry != AT_HUB:
        hop = nav.labels.hops[entry]
        add_point(nav.path, nav.graph.corners[hop.corner].x, nav.graph.corners[hop.corner].y)
        if hop.onward != AT_HUB and is_blocked(nav.graph.door_blocks, hop.link):
            return False
        entry = hop.onward
    return True
