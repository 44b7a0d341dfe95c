"""A* from portal to portal over the convex cells, and then the funnel, which pulls the route taut.

The route is the shortest through the cells that A* chose. Those may not be the best, since each
portal is costed at one point.
"""

from ai.navigation.mesh.navmesh import WALL, next_edge
from ai.navigation.mesh.point_queries import NavPoint
from ai.navigation.search.nav_data import (
    NO_PARENT,
    NavData,
    begin_search,
    close_node,
    is_cheaper,
    update_node,
)
from ai.navigation.search.open_list import pop, push
from ai.navigation.search.path_buffer import add_point, remove_collinear
from world.core.vectors import cross, length
from world.jit import compiled, kernel


@kernel
def navmesh_search(nav: NavData, start: NavPoint, goal: NavPoint) -> bool:
    cell_of = nav.convex.cell_of
    begin_search(nav)
    _relax_portals(nav, cell_of[start.triangle], NO_PARENT, start.x, start.y, goal)
    while nav.open_list.size.count:
        portal = pop(nav.open_list)
        cell = cell_of[nav.mesh.edges[portal].twin // 3]
        if cell == cell_of[goal.triangle]:
            _run_funnel(nav, _build_corridor(nav, portal), start, goal)
            return True
        if close_node(nav, portal):
            _relax_portals(
                nav, cell, portal, nav.crossings[portal].x, nav.crossings[portal].y, goal
            )
    return False


@compiled
def _relax_portals(
    nav: NavData, cell: int, parent: int, x: float, y: float, goal: NavPoint
) -> None:
    so_far = 0.0 if parent == NO_PARENT else nav.nodes[parent].cost
    for index in range(nav.convex.starts[cell], nav.convex.starts[cell + 1]):
        portal = nav.convex.portals[index]
        twin = nav.mesh.edges[portal].twin
        nav.mesh.stats.work += 1
        if twin in (WALL, parent):
            continue
        at_x, at_y = _crossing_point(nav, portal, x, y, goal)
        cost, remaining = so_far + length(at_x - x, at_y - y), length(goal.x - at_x, goal.y - at_y)
        crossing = nav.crossings[portal]  # the crossing point varies with the path taken
        if is_cheaper(
            nav, portal, cost + remaining - length(goal.x - crossing.x, goal.y - crossing.y)
        ):
            crossing.x, crossing.y = at_x, at_y
            update_node(nav, portal, parent, cost)
            push(nav.open_list, portal, cost + remaining)


@compiled
def _crossing_point(
    nav: NavData, portal: int, x: float, y: float, goal: NavPoint
) -> tuple[float, float]:
    """Return the point on the portal that gives the shortest way from (x, y) to the goal."""
    a, b = nav.mesh.edges[portal], nav.mesh.edges[next_edge(portal)]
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
def _build_corridor(nav: NavData, portal: int) -> int:
    """Put the portals, last to first, into `stack` from index 1. Return their count."""
    count = 0
    while portal != NO_PARENT:
        count += 1
        nav.stack[count], portal = portal, nav.nodes[portal].parent
    return count


@compiled
def _run_funnel(nav: NavData, index: int, start: NavPoint, goal: NavPoint) -> None:
    """Narrow the funnel from portal to portal, adding a bend where one side crosses the other."""
    first, x, y = nav.path.size.count, start.x, start.y
    left_x = left_y = right_x = right_y = 0.0  # relative to the apex, which is (x, y)
    left_at = right_at = index
    while index >= 0:
        to_right_x, to_right_y = _portal_end(nav, index, False, goal)
        to_left_x, to_left_y = _portal_end(nav, index, True, goal)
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
            x, y = _portal_end(nav, bend_at, is_left, goal)
            add_point(nav.path, x, y)
            left_x = left_y = right_x = right_y = 0.0
            index = bend_at
        index -= 1
    remove_collinear(nav.path, first, start, goal)


@compiled
def _portal_end(nav: NavData, index: int, is_left: bool, goal: NavPoint) -> tuple[float, float]:
    """Return one end of a stacked portal, as seen when crossing it. Portal 0 is the goal point."""
    if index == 0:
        return goal.x, goal.y
    edge = nav.mesh.edges[next_edge(nav.stack[index]) if is_left else nav.stack[index]]
    return edge.x, edge.y
