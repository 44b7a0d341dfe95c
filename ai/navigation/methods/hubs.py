"""Routes from hub labels, with no search: the best hub that the two ends' corners share.

The labels were baked with every door open. So while one is shut, their route counts only if no
shut door blocks it; otherwise their distances guide A*, for which they are still a lower bound.
"""

import math

from ai.navigation.chart import Chart
from ai.navigation.graph import is_tangent
from ai.navigation.hindrances import is_blocked
from ai.navigation.labels import AT_HUB
from ai.navigation.locating import NavPoint
from ai.navigation.trail import add_point, straighten, turn_round
from ai.navigation.visibility import UNBOUNDED, visible_from_point
from world.compiled import compiled, kernel
from world.vectors import cross, length

NO_ENTRY = -1
LEAN_SLACK = 1e-3  # a spare entry costs nothing, and a missing one loses a route


@kernel
def meet_goal(chart: Chart, start: NavPoint, goal: NavPoint) -> int:
    """Note the goal's distance to each hub. Returns the count of heads, for `forget_goal`."""
    count, entries, meetings = (
        _find_heads(chart, goal, start, 0),
        chart.labels.entries,
        chart.meetings,
    )
    for number in range(count):
        head = chart.heads[number]
        meeting = meetings[entries[head.own].hub]
        meeting.cost = min(meeting.cost, head.cost)
        for index in range(head.first, head.stop):
            meeting = meetings[entries[index].hub]
            meeting.cost = min(meeting.cost, head.cost + entries[index].distance)
    return count


@kernel
def forget_goal(chart: Chart, goal_heads: int) -> None:
    entries, meetings = chart.labels.entries, chart.meetings
    for number in range(goal_heads):
        head = chart.heads[number]
        meetings[entries[head.own].hub].cost = math.inf
        for index in range(head.first, head.stop):
            meetings[entries[index].hub].cost = math.inf


@kernel
def by_hubs(chart: Chart, start: NavPoint, goal: NavPoint, goal_heads: int) -> bool:
    entries, meetings, trail = chart.labels.entries, chart.meetings, chart.trail
    shortest, winner = math.inf, NO_ENTRY
    for number in range(goal_heads, _find_heads(chart, start, goal, goal_heads)):
        head = chart.heads[number]
        if head.cost + meetings[entries[head.own].hub].cost < shortest:
            shortest, winner = head.cost + meetings[entries[head.own].hub].cost, head.own
        left = shortest - head.cost
        for index in range(head.first, head.stop):
            if entries[index].distance + meetings[entries[index].hub].cost < left:
                left, winner = entries[index].distance + meetings[entries[index].hub].cost, index
                shortest = left + head.cost
    if winner == NO_ENTRY:
        return False
    first = trail.size.count
    is_open = _follow(chart, winner)
    trail.size.count -= 1  # the hub comes again
    middle = trail.size.count
    if not (is_open and _follow(chart, _entry_for(chart, goal_heads, entries[winner].hub))):
        trail.size.count = first
        return False
    turn_round(trail, middle)
    straighten(trail, first, start, goal)
    return True


@compiled
def distance_by_hubs(chart: Chart, corner: int) -> float:
    """To the goal that has been met, with every door open."""
    label, entries, shortest = chart.labels.of_corner[corner], chart.labels.entries, math.inf
    for index in range(label.own, label.stop):
        shortest = min(shortest, entries[index].distance + chart.meetings[entries[index].hub].cost)
    chart.mesh.stats.work += (label.stop - label.own) >> 3
    return shortest


@kernel
def _find_heads(chart: Chart, end: NavPoint, other: NavPoint, count: int) -> int:
    """Add one for each corner that a route from this end can first bend round.

    While a door is shut, a route may need a corner's whole label: the entry that bounds it from
    below need not lean the right way.
    """
    labels, visibility, stats = chart.labels, chart.visibility, chart.mesh.stats
    for seen in range(visible_from_point(chart.mesh, visibility, end, other, UNBOUNDED)):
        corner = chart.graph.corners[visibility.seen[seen]]
        dx, dy = corner.x - end.x, corner.y - end.y
        if not is_tangent(corner, dx, dy):
            continue
        label, head = labels.of_corner[visibility.seen[seen]], chart.heads[count]
        head.own, head.first, head.stop, head.cost = (
            label.own,
            label.right,
            label.stop,
            length(dx, dy),
        )
        count += 1
        if not stats.closed_doors:
            on_left = cross(dx, dy, label.inward_x, label.inward_y) > 0
            first, stop = (label.left, label.stop) if on_left else (label.right, label.left)
            least = (dx * label.inward_x + dy * label.inward_y) / head.cost - LEAN_SLACK
            head.first = head.stop = first
            while head.stop < stop and labels.entries[head.stop].lean >= least:
                head.stop += 1
        stats.work += (head.stop - head.first) >> 3
    return count


@compiled
def _entry_for(chart: Chart, goal_heads: int, hub: int) -> int:
    """That by which the goal reaches the hub."""
    entries, cost = chart.labels.entries, chart.meetings[hub].cost
    for number in range(goal_heads):
        head = chart.heads[number]
        if entries[head.own].hub == hub and head.cost == cost:
            return head.own
        for index in range(head.first, head.stop):
            if entries[index].hub == hub and head.cost + entries[index].distance == cost:
                return index
    return NO_ENTRY


@compiled
def _follow(chart: Chart, entry: int) -> bool:
    """Add the corners from an entry's own to its hub. False if a shut door is in the way."""
    while entry != AT_HUB:
        hop = chart.labels.hops[entry]
        add_point(chart.trail, chart.graph.corners[hop.corner].x, chart.graph.corners[hop.corner].y)
        if hop.onward != AT_HUB and is_blocked(chart.graph.door_blocks, hop.link):
            return False
        entry = hop.onward
    return True
