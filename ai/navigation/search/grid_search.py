"""A* over the navigation grid, with a cost for each square, and smoothing of the result."""

import math

from ai.navigation.graphs.grid import (
    NO_SQUARE,
    STEPS,
    can_step,
    nearest_square,
    neighbour_square,
    square_centre,
    square_point,
    step_length,
)
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, locate, undo_inset
from ai.navigation.mesh.raycast import is_line_clear
from ai.navigation.search.area_costs import AreaCosts, influence_cost, segment_cost
from ai.navigation.search.nav_data import (
    NO_PARENT,
    NavData,
    begin_search,
    close_node,
    is_cheaper,
    update_node,
)
from ai.navigation.search.open_list import pop, push
from ai.navigation.search.path_buffer import (
    add_point,
    point_or_goal,
    remove_collinear,
    reverse_path,
)
from world.jit import compiled, kernel

# Among estimates that differ only by rounding, the node that is further along goes first.
TIE_BREAK = 1e-11


@kernel
def grid_search(
    nav: NavData, area_costs: AreaCosts, start: NavPoint, goal: NavPoint, max_squares: int
) -> bool:
    """Search the grid, and put every square of the route into `nav.path`.

    The search ends only when the goal's square is expanded, since a cheaper way to it may be found
    until then.
    """
    grid, mesh = nav.grid, nav.mesh
    first, last = nearest_square(grid, mesh, start), nearest_square(grid, mesh, goal)
    if first == NO_SQUARE or last == NO_SQUARE:
        return False
    begin_search(nav)
    update_node(nav, first, NO_PARENT, 0.0)
    push(nav.open_list, first, 0.0)
    while nav.open_list.size.count and max_squares:
        square = pop(nav.open_list)
        if square == last:
            _reconstruct_path(nav, last)
            return True
        if close_node(nav, square):
            max_squares -= 1
            _expand(nav, area_costs, square, last)
    return False


@compiled
def _expand(nav: NavData, area_costs: AreaCosts, square: int, last: int) -> None:
    """Relax a square's neighbours. Costs are in sides, and a step is half in each square."""
    grid, columns, here = (
        nav.grid,
        nav.grid.cells.columns,
        _square_cost(nav, area_costs, square),
    )
    across, down = square % columns - last % columns, square // columns - last // columns
    nav.mesh.stats.work += len(STEPS)
    for step in range(len(STEPS)):
        other = neighbour_square(grid.cells, square, step)
        if can_step(grid, nav.mesh, square, step):
            mean = (here + _square_cost(nav, area_costs, other)) / 2
            cost = nav.nodes[square].cost + step_length(step) * mean
            if is_cheaper(nav, other, cost):
                update_node(nav, other, square, cost)
                remaining = _octile_distance(
                    abs(across + STEPS[step][0]), abs(down + STEPS[step][1])
                )
                push(
                    nav.open_list,
                    other,
                    cost * (1 - TIE_BREAK) + remaining * area_costs.summary.cheapest,
                )


@compiled
def _square_cost(nav: NavData, area_costs: AreaCosts, square: int) -> float:
    cost = area_costs.costs[nav.grid.squares[square].terrain]
    if area_costs.summary.avoids:
        x, y = square_centre(nav.grid.cells, square)
        cost += influence_cost(area_costs, x, y)
    return cost


@compiled
def _octile_distance(across: int, down: int) -> float:
    """Return the distance with no obstacles. At the cheapest cost, it never overestimates."""
    return max(across, down) + (math.sqrt(2) - 1) * min(across, down)


@compiled
def _reconstruct_path(nav: NavData, square: int) -> None:
    while square != NO_PARENT:
        centre_x, centre_y = square_centre(nav.grid.cells, square)
        x, y = undo_inset(square_point(nav.grid, nav.mesh, square), centre_x, centre_y)
        add_point(nav.path, x, y)
        square = nav.nodes[square].parent
    reverse_path(nav.path, 0)


@compiled
def smooth_path(nav: NavData, area_costs: AreaCosts, start: NavPoint, goal: NavPoint) -> None:
    """Smooth the path in both directions, as one pass leaves a bend just beyond each corner."""
    for ends in ((start, goal), (goal, start)):
        _cut_corners(nav, area_costs, ends[0], ends[1])
        reverse_path(nav.path, 0)
    remove_collinear(nav.path, 0, start, goal)


@kernel
def _cut_corners(nav: NavData, area_costs: AreaCosts, start: NavPoint, goal: NavPoint) -> None:
    """Drop each bend whose neighbours see each other, unless the short cut costs more."""
    path, kept, anchor = nav.path, 0, start
    for index in range(path.size.count):
        x, y = path.points[index].x, path.points[index].y
        next_x, next_y = point_or_goal(path, index + 1, goal)
        onward = locate(nav.mesh, next_x, next_y)
        can_skip = anchor.triangle != OFF_MESH and is_line_clear(nav.mesh, anchor, onward)
        if can_skip and area_costs.summary.is_weighted:
            detour_cost = segment_cost(area_costs, anchor.x, anchor.y, x, y)
            detour_cost += segment_cost(area_costs, x, y, next_x, next_y)
            can_skip = (
                segment_cost(area_costs, anchor.x, anchor.y, next_x, next_y) <= detour_cost + 1e-6
            )
        if not can_skip:
            path.points[kept].x, path.points[kept].y = x, y
            kept, anchor = kept + 1, locate(nav.mesh, x, y)
    path.size.count = kept
