"""A buffer for the bends of a route while it is built. It holds neither of the two ends."""

from ai.navigation.mesh.point_queries import NavPoint, PathPoint
from ai.navigation.search.open_list import UsedCount
from world.core.vectors import cross, length
from world.jit import Table, Tables, compiled, new_row, new_table

COLLINEAR = 5e-7  # a point this near the line between its neighbours is no bend


class PathBuffer(Tables):
    points: Table[PathPoint]
    size: UsedCount


def new_path_buffer(capacity: int) -> PathBuffer:
    return PathBuffer(points=new_table(PathPoint, capacity), size=new_row(UsedCount))


@compiled
def add_point(path: PathBuffer, x: float, y: float) -> None:
    point = path.points[path.size.count]
    point.x, point.y = x, y
    path.size.count += 1


@compiled
def reverse_path(path: PathBuffer, first: int) -> None:
    """Reverse the points from index `first` onwards."""
    for index in range((path.size.count - first) // 2):
        one, other = path.points[first + index], path.points[path.size.count - 1 - index]
        one.x, one.y, other.x, other.y = other.x, other.y, one.x, one.y


@compiled
def point_or_goal(path: PathBuffer, index: int, goal: NavPoint) -> tuple[float, float]:
    if index < path.size.count:
        return path.points[index].x, path.points[index].y
    return goal.x, goal.y


@compiled
def remove_collinear(path: PathBuffer, first: int, start: NavPoint, goal: NavPoint) -> None:
    """Remove collinear points from index `first` onwards, which lead from `start` to `goal`."""
    kept, before_x, before_y = first, start.x, start.y
    for index in range(first, path.size.count):
        x, y = path.points[index].x, path.points[index].y
        after_x, after_y = point_or_goal(path, index + 1, goal)
        dx, dy = after_x - before_x, after_y - before_y
        off_line = cross(dx, dy, x - before_x, y - before_y)
        if off_line * off_line > COLLINEAR * COLLINEAR * (dx * dx + dy * dy):
            path.points[kept].x, path.points[kept].y = before_x, before_y = x, y
            kept += 1
    path.size.count = kept


@compiled
def path_length(path: PathBuffer, start: NavPoint, goal: NavPoint) -> float:
    total, x, y = 0.0, start.x, start.y
    for index in range(path.size.count + 1):
        to_x, to_y = point_or_goal(path, index, goal)
        total, x, y = total + length(to_x - x, to_y - y), to_x, to_y
    return total
