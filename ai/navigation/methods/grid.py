"""A* over the lattice's squares, which can weigh each one; and the smoothing of its staircases."""

import math

from ai.navigation.chart import FROM_START, Chart, begin_search, is_better, reach, settle
from ai.navigation.frontier import pop, push
from ai.navigation.lattice import (
    NO_SQUARE,
    STEPS,
    can_step,
    centre_of,
    neighbour_of,
    spot_of_square,
    square_near,
    step_length,
)
from ai.navigation.locating import OFF_MESH, NavPoint, locate, undo_inset
from ai.navigation.rays import is_line_clear
from ai.navigation.tolls import Tolls, cost_between, dread_at
from ai.navigation.trail import add_point, point_or_goal, straighten, turn_round
from world.compiled import compiled, kernel

TIE = 1e-11  # of equal estimates, which rounding alone tells apart, the further along goes first


@kernel
def by_grid(chart: Chart, tolls: Tolls, start: NavPoint, goal: NavPoint, most_squares: int) -> bool:
    """The trail gets every square on the way. The search ends when the goal's is expanded, since a
    cheaper way to it may be found until then."""
    lattice, mesh = chart.lattice, chart.mesh
    first, last = square_near(lattice, mesh, start), square_near(lattice, mesh, goal)
    if first == NO_SQUARE or last == NO_SQUARE:
        return False
    begin_search(chart)
    reach(chart, first, FROM_START, 0.0)
    push(chart.frontier, first, 0.0)
    while chart.frontier.size.count and most_squares:
        square = pop(chart.frontier)
        if square == last:
            _trace_back(chart, last)
            return True
        if settle(chart, square):
            most_squares -= 1
            _expand(chart, tolls, square, last)
    return False


@compiled
def _expand(chart: Chart, tolls: Tolls, square: int, last: int) -> None:
    """Costs are in sides. A step is half in each of its two squares."""
    lattice, columns, here = (
        chart.lattice,
        chart.lattice.cells.columns,
        _cost_in(chart, tolls, square),
    )
    across, down = square % columns - last % columns, square // columns - last // columns
    chart.mesh.stats.work += len(STEPS)
    for step in range(len(STEPS)):
        other = neighbour_of(lattice.cells, square, step)
        if can_step(lattice, chart.mesh, square, step):
            mean = (here + _cost_in(chart, tolls, other)) / 2
            cost = chart.nodes[square].cost + step_length(step) * mean
            if is_better(chart, other, cost):
                reach(chart, other, square, cost)
                left = _octile(abs(across + STEPS[step][0]), abs(down + STEPS[step][1]))
                push(chart.frontier, other, cost * (1 - TIE) + left * tolls.fares.cheapest)


@compiled
def _cost_in(chart: Chart, tolls: Tolls, square: int) -> float:
    cost = tolls.costs[chart.lattice.squares[square].terrain]
    if tolls.fares.avoids:
        x, y = centre_of(chart.lattice.cells, square)
        cost += dread_at(tolls, x, y)
    return cost


@compiled
def _octile(across: int, down: int) -> float:
    """The distance with nothing in the way. At the cheapest cost, it is never too high."""
    return max(across, down) + (math.sqrt(2) - 1) * min(across, down)


@compiled
def _trace_back(chart: Chart, square: int) -> None:
    while square != FROM_START:
        centre_x, centre_y = centre_of(chart.lattice.cells, square)
        x, y = undo_inset(spot_of_square(chart.lattice, chart.mesh, square), centre_x, centre_y)
        add_point(chart.trail, x, y)
        square = chart.nodes[square].parent
    turn_round(chart.trail, 0)


@compiled
def smooth(chart: Chart, tolls: Tolls, start: NavPoint, goal: NavPoint) -> None:
    """One pass leaves a bend just beyond each corner, which the way back can do without."""
    for ends in ((start, goal), (goal, start)):
        _cut_corners(chart, tolls, ends[0], ends[1])
        turn_round(chart.trail, 0)
    straighten(chart.trail, 0, start, goal)


@kernel
def _cut_corners(chart: Chart, tolls: Tolls, start: NavPoint, goal: NavPoint) -> None:
    """Drop each bend whose neighbours see each other, unless the short cut costs more."""
    trail, kept, anchor = chart.trail, 0, start
    for index in range(trail.size.count):
        x, y = trail.points[index].x, trail.points[index].y
        next_x, next_y = point_or_goal(trail, index + 1, goal)
        onward = locate(chart.mesh, next_x, next_y)
        can_go = anchor.triangle != OFF_MESH and is_line_clear(chart.mesh, anchor, onward)
        if can_go and tolls.fares.is_uneven:
            round_about = cost_between(tolls, anchor.x, anchor.y, x, y)
            round_about += cost_between(tolls, x, y, next_x, next_y)
            can_go = cost_between(tolls, anchor.x, anchor.y, next_x, next_y) <= round_about + 1e-6
        if not can_go:
            trail.points[kept].x, trail.points[kept].y = x, y
            kept, anchor = kept + 1, locate(chart.mesh, x, y)
    trail.size.count = kept
