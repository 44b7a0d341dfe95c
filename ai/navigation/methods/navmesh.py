"""A* from portal to portal over the convex cells, and then the funnel, which pulls the route taut.

The route is the shortest through the cells that A* chose. Those may not be the best, since each
portal is costed at one point.
"""

from ai.navigation.chart import FROM_START, Chart, begin_search, is_better, reach, settle
from ai.navigation.frontier import pop, push
from ai.navigation.locating import NavPoint
from ai.navigation.mesh import WALL, next_edge
from ai.navigation.trail import add_point, straighten
from world.compiled import compiled, kernel
from world.vectors import cross, length


@kernel
def by_navmesh(chart: Chart, start: NavPoint, goal: NavPoint) -> bool:
    cell_of = chart.convex.cell_of
    begin_search(chart)
    _offer_portals(chart, cell_of[start.triangle], FROM_START, start.x, start.y, goal)
    while chart.frontier.size.count:
        portal = pop(chart.frontier)
        cell = cell_of[chart.mesh.edges[portal].twin // 3]
        if cell == cell_of[goal.triangle]:
            _pull_taut(chart, _stack_up(chart, portal), start, goal)
            return True
        if settle(chart, portal):
            _offer_portals(
                chart, cell, portal, chart.places[portal].x, chart.places[portal].y, goal
            )
    return False


@compiled
def _offer_portals(
    chart: Chart, cell: int, parent: int, x: float, y: float, goal: NavPoint
) -> None:
    so_far = 0.0 if parent == FROM_START else chart.nodes[parent].cost
    for index in range(chart.convex.starts[cell], chart.convex.starts[cell + 1]):
        portal = chart.convex.portals[index]
        twin = chart.mesh.edges[portal].twin
        chart.mesh.stats.work += 1
        if twin in (WALL, parent):
            continue
        at_x, at_y = _crossing(chart, portal, x, y, goal)
        cost, left = so_far + length(at_x - x, at_y - y), length(goal.x - at_x, goal.y - at_y)
        place = chart.places[portal]  # two ways to a portal differ in where they cross it, too
        if is_better(chart, portal, cost + left - length(goal.x - place.x, goal.y - place.y)):
            place.x, place.y = at_x, at_y
            reach(chart, portal, parent, cost)
            push(chart.frontier, portal, cost + left)


@compiled
def _crossing(chart: Chart, portal: int, x: float, y: float, goal: NavPoint) -> tuple[float, float]:
    """The point of the portal by which the way from (x, y) to the goal is shortest."""
    a, b = chart.mesh.edges[portal], chart.mesh.edges[next_edge(portal)]
    dx, dy = b.x - a.x, b.y - a.y
    here, there = (
        abs(cross(dx, dy, x - a.x, y - a.y)),
        abs(cross(dx, dy, goal.x - a.x, goal.y - a.y)),
    )
    share = here / max(here + there, 1e-300)
    at_x, at_y = x + (goal.x - x) * share, y + (goal.y - y) * share
    along = min(max(((at_x - a.x) * dx + (at_y - a.y) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return a.x + dx * along, a.y + dy * along


@compiled
def _stack_up(chart: Chart, portal: int) -> int:
    """The portals from the last to the first, from `stack[1]` on. Returns their count."""
    count = 0
    while portal != FROM_START:
        count += 1
        chart.stack[count], portal = portal, chart.nodes[portal].parent
    return count


@compiled
def _pull_taut(chart: Chart, index: int, start: NavPoint, goal: NavPoint) -> None:
    """The funnel narrows from portal to portal. A side that crosses the other makes a bend."""
    first, x, y = chart.trail.size.count, start.x, start.y
    left_x = left_y = right_x = right_y = 0.0  # from the apex, x and y
    left_at = right_at = index
    while index >= 0:
        to_right_x, to_right_y = _end_of(chart, index, False, goal)
        to_left_x, to_left_y = _end_of(chart, index, True, goal)
        bend_at, is_left = -1, False
        if cross(right_x, right_y, to_right_x - x, to_right_y - y) >= 0:
            if cross(left_x, left_y, to_right_x - x, to_right_y - y) > 0:
                bend_at, is_left = left_at, True
            right_x, right_y, right_at = to_right_x - x, to_right_y - y, index
        if bend_at < 0 and cross(left_x, left_y, to_left_x - x, to_left_y - y) <= 0:
            if cross(right_x, right_y, to_left_x - x, to_left_y - y) < 0:
                bend_at = right_at
            left_x, left_y, left_at = to_left_x - x, to_left_y - y, index
        if bend_at > 0:
            x, y = _end_of(chart, bend_at, is_left, goal)
            add_point(chart.trail, x, y)
            left_x = left_y = right_x = right_y = 0.0
            index = bend_at
        index -= 1
    straighten(chart.trail, first, start, goal)


@compiled
def _end_of(chart: Chart, index: int, is_left: bool, goal: NavPoint) -> tuple[float, float]:
    """Of a portal on the stack, as seen by one who crosses it. The goal is a last, narrow one."""
    if index == 0:
        return goal.x, goal.y
    edge = chart.mesh.edges[next_edge(chart.stack[index]) if is_left else chart.stack[index]]
    return edge.x, edge.y
