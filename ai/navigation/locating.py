"""Finding points on a mesh."""

from typing import NamedTuple

from ai.navigation.mesh import MIXED, SHUT, Mesh, next_edge
from world.cells import cell_at, window_over, window_round
from world.compiled import compiled, kernel
from world.vectors import cross, length

NOWHERE = -1
ANY_PART = -1
TOLERANCE = 1e-5  # a point this near the ground is on it: a body may touch a wall
INSET = 1e-7
MAX_OPEN_LINES = 8  # of cells; a larger box is seldom open


class Spot(NamedTuple):
    """A point strictly inside a triangle, moved by a hair if it lay on the outline.

    Bodies often stand exactly on corners and walls, where every side test is a tie. Looking from a
    hair inside spares rays and searches all those cases, and changes a length by about INSET.
    """

    triangle: int  # or NOWHERE
    x: float
    y: float


@compiled
def locate(mesh: Mesh, x: float, y: float) -> Spot:
    """Where on the mesh a point is; its triangle is NOWHERE in an obstacle or a shut door."""
    cell = cell_at(mesh.cells, x, y)
    for index in range(mesh.cell_starts[cell], mesh.cell_starts[cell + 1]):
        triangle = mesh.cell_triangles[index]
        if _depth(mesh, triangle, x, y) >= 0 and not _is_shut(mesh, triangle):
            return _inset(mesh, triangle, x, y)
    return spot_within(mesh, x, y, TOLERANCE, ANY_PART)


@kernel
def spot_within(mesh: Mesh, x: float, y: float, reach: float, part: int) -> Spot:
    """The nearest on that part of the mesh, for a point that is off it."""
    triangle, near_x, near_y = _nearest_within(mesh, x, y, reach, part)
    return Spot(NOWHERE, x, y) if triangle == NOWHERE else _inset(mesh, triangle, near_x, near_y)


@compiled
def part_at(mesh: Mesh, spot: Spot) -> int:
    return NOWHERE if spot.triangle == NOWHERE else _part_of(mesh, spot.triangle)


@compiled
def open_part(mesh: Mesh, x: float, y: float, other_x: float, other_y: float) -> int:
    """The part that the box between two points is on, if its cells alone show that it is all open
    ground of one face. NOWHERE says nothing either way."""
    window = window_over(mesh.cells, x, y, other_x, other_y)
    face = mesh.cell_faces[window.top + window.first]
    if face == MIXED or (window.bottom - window.top) > MAX_OPEN_LINES * window.stride:
        return NOWHERE
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            if mesh.cell_faces[cell] != face:
                return NOWHERE
    return NOWHERE if mesh.faces[face].part == SHUT else mesh.faces[face].part


@compiled
def part_under(mesh: Mesh, x: float, y: float) -> int:
    part = open_part(mesh, x, y, x, y)
    return part_at(mesh, locate(mesh, x, y)) if part == NOWHERE else part


@compiled
def exactly(spot: Spot, x: float, y: float) -> tuple[float, float]:
    """The point that was asked for, if the spot is only a hair from it; else the spot."""
    return (x, y) if length(spot.x - x, spot.y - y) <= 2 * INSET else (spot.x, spot.y)


@compiled
def nearest_spot(mesh: Mesh, x: float, y: float, part: int) -> Spot:
    """The point itself if it is on that part of the mesh, or else the nearest that is."""
    spot = locate(mesh, x, y)
    if spot.triangle != NOWHERE and (part == ANY_PART or part_at(mesh, spot) == part):
        return spot
    reach = mesh.cells.side / 2
    for _ in range(64):
        spot = spot_within(mesh, x, y, reach, part)
        if spot.triangle != NOWHERE:
            return spot
        reach *= 4
    return Spot(NOWHERE, x, y)


@compiled
def spot_by_area(mesh: Mesh, area: float, along: float, across: float) -> Spot:
    """A uniformly random point, given a random share of the mesh's area and two draws in 0..1."""
    low, high = 0, len(mesh.triangles) - 1
    while low < high:
        middle = (low + high) // 2
        if mesh.triangles[middle].area_so_far <= area:
            low = middle + 1
        else:
            high = middle
    if along + across > 1:
        along, across = 1 - along, 1 - across
    a, b, c = mesh.edges[3 * low], mesh.edges[3 * low + 1], mesh.edges[3 * low + 2]
    x = a.x + along * (b.x - a.x) + across * (c.x - a.x)
    y = a.y + along * (b.y - a.y) + across * (c.y - a.y)
    return nearest_spot(mesh, x, y, ANY_PART) if _is_shut(mesh, low) else _inset(mesh, low, x, y)


@compiled
def nearest_on_segment(ax: float, ay: float, bx: float, by: float) -> tuple[float, float]:
    """The point of segment a-b that is nearest to the origin."""
    dx, dy = bx - ax, by - ay
    share = min(max(-(ax * dx + ay * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return ax + share * dx, ay + share * dy


@compiled
def _part_of(mesh: Mesh, triangle: int) -> int:
    return mesh.faces[mesh.triangles[triangle].face].part


@compiled
def _is_shut(mesh: Mesh, triangle: int) -> bool:
    return mesh.effort.doors_shut > 0 and _part_of(mesh, triangle) == SHUT


@compiled
def _depth(mesh: Mesh, triangle: int, x: float, y: float) -> float:
    """Above 0 inside the triangle, and 0 on its outline."""
    a, b, c = mesh.edges[3 * triangle], mesh.edges[3 * triangle + 1], mesh.edges[3 * triangle + 2]
    ax, ay, bx, by, cx, cy = a.x - x, a.y - y, b.x - x, b.y - y, c.x - x, c.y - y
    return min(cross(ax, ay, bx, by), cross(bx, by, cx, cy), cross(cx, cy, ax, ay))


@compiled
def _inset(mesh: Mesh, triangle: int, x: float, y: float) -> Spot:
    a, b, c = mesh.edges[3 * triangle], mesh.edges[3 * triangle + 1], mesh.edges[3 * triangle + 2]
    dx, dy = (a.x + b.x + c.x) / 3 - x, (a.y + b.y + c.y) / 3 - y
    share = INSET / max(length(dx, dy), INSET)
    # In a thin triangle far from the origin, rounding can undo so short a step.
    while share < 0.25 and _depth(mesh, triangle, x + share * dx, y + share * dy) <= 0:
        share *= 4
    return Spot(triangle, x + share * dx, y + share * dy)


@compiled
def _nearest_within(
    mesh: Mesh, x: float, y: float, reach: float, part: int
) -> tuple[int, float, float]:
    """The nearest triangle's edge within reach, and the nearest point on it."""
    best, best_x, best_y, best_square = NOWHERE, x, y, reach * reach
    window, starts = window_round(mesh.cells, x, y, reach), mesh.cell_starts
    for line in range(window.top, window.bottom, window.stride):
        for index in range(starts[line + window.first], starts[line + window.stop]):
            triangle = mesh.cell_triangles[index]
            mesh.effort.work += 1
            if _is_shut(mesh, triangle) if part == ANY_PART else _part_of(mesh, triangle) != part:
                continue
            for edge in range(3 * triangle, 3 * triangle + 3):
                a, b = mesh.edges[edge], mesh.edges[next_edge(edge)]
                dx, dy = nearest_on_segment(a.x - x, a.y - y, b.x - x, b.y - y)
                if dx * dx + dy * dy < best_square:
                    best, best_x, best_y, best_square = triangle, x + dx, y + dy, dx * dx + dy * dy
    return best, best_x, best_y
