"""The bends of a route as it is put together, without its two ends."""

from ai.navigation.frontier import Size
from ai.navigation.locating import NavPoint
from world.compiled import Row, Table, Tables, compiled, new_row, new_table
from world.vectors import cross, length

STRAIGHT = 5e-7  # a point this near the line between its neighbours is no bend


class Point(Row):
    x: float
    y: float


class Trail(Tables):
    points: Table[Point]
    size: Size


def new_trail(most: int) -> Trail:
    return Trail(points=new_table(Point, most), size=new_row(Size))


@compiled
def add_point(trail: Trail, x: float, y: float) -> None:
    point = trail.points[trail.size.count]
    point.x, point.y = x, y
    trail.size.count += 1


@compiled
def turn_round(trail: Trail, first: int) -> None:
    """Reverse those from `first` on."""
    for index in range((trail.size.count - first) // 2):
        one, other = trail.points[first + index], trail.points[trail.size.count - 1 - index]
        one.x, one.y, other.x, other.y = other.x, other.y, one.x, one.y


@compiled
def point_or_goal(trail: Trail, index: int, goal: NavPoint) -> tuple[float, float]:
    if index < trail.size.count:
        return trail.points[index].x, trail.points[index].y
    return goal.x, goal.y


@compiled
def straighten(trail: Trail, first: int, start: NavPoint, goal: NavPoint) -> None:
    """Of those from `first` on, which lead from the start to the goal, keep the real bends."""
    kept, before_x, before_y = first, start.x, start.y
    for index in range(first, trail.size.count):
        x, y = trail.points[index].x, trail.points[index].y
        after_x, after_y = point_or_goal(trail, index + 1, goal)
        dx, dy = after_x - before_x, after_y - before_y
        off_line = cross(dx, dy, x - before_x, y - before_y)
        if off_line * off_line > STRAIGHT * STRAIGHT * (dx * dx + dy * dy):
            trail.points[kept].x, trail.points[kept].y = before_x, before_y = x, y
            kept += 1
    trail.size.count = kept


@compiled
def length_of(trail: Trail, start: NavPoint, goal: NavPoint) -> float:
    total, x, y = 0.0, start.x, start.y
    for index in range(trail.size.count + 1):
        to_x, to_y = point_or_goal(trail, index, goal)
        total, x, y = total + length(to_x - x, to_y - y), to_x, to_y
    return total
