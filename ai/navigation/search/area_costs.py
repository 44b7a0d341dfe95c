"""The cost of a walk: its length, weighted by the terrain and the influence that it crosses."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from ai.navigation.mesh.navmesh import WALL, NavMesh, build_navmesh
from ai.navigation.mesh.point_queries import OFF_MESH, NavPoint, locate
from ai.navigation.mesh.raycast import first_exit_edge, hit_fraction, next_exit_edge
from ai.navigation.mesh.triangulation import cut_faces
from ai.navigation.search.path_buffer import PathBuffer, point_or_goal
from world.core.cell_grid import CellGrid, cell_at, make_cell_grid
from world.core.vectors import length
from world.jit import (
    Row,
    Slots,
    Table,
    Tables,
    compiled,
    kernel,
    new_row,
    new_slots,
    new_table,
    table_from,
)
from world.maps.model.features import MapTerrain

NO_TERRAIN = 0  # the label of ground with no terrain; the map's terrains follow
NUDGE = 1e-5  # a walk that begins on a border is in the terrain that lies this far ahead


class CostSummary(Row):
    cheapest: float  # the minimum of `costs`
    avoids: bool  # some weight is above 0
    is_weighted: bool  # if true, the shortest route may not be the cheapest


class AreaCosts(Tables):
    terrain: NavMesh  # of the whole map, with each face labelled; empty if it has no terrain
    cells: CellGrid  # the grid of the influence layers
    layers: Slots[float]  # [influence layer, cell]
    # These are set for the body whose route is being searched:
    costs: Table[float]  # by terrain label
    weights: Table[float]  # by layer
    summary: CostSummary


def build_terrain_mesh(
    bounds: tuple[float, float, float, float], terrain: Iterable[MapTerrain]
) -> NavMesh:
    areas = [each.area for each in terrain]
    if not areas:
        return build_navmesh(cut_faces([]))
    faces = cut_faces([shapely.box(*bounds).buffer(1, join_style="mitre")], areas)
    mesh = build_navmesh(faces)
    np.maximum.at(mesh.faces["label"], faces.covered[1], faces.covered[0] + 1)
    return mesh


def new_area_costs(
    terrain: NavMesh, costs: Sequence[float], cells: CellGrid, layers: Slots[float]
) -> AreaCosts:
    """Return area costs in which no influence layer is avoided."""
    area_costs = AreaCosts(
        terrain=terrain,
        cells=cells,
        layers=layers,
        costs=table_from(float, [1, *costs]),
        weights=new_table(float, len(layers)),
        summary=new_row(CostSummary),
    )
    update_cost_summary(area_costs)
    return area_costs


def terrain_costs(terrain: NavMesh | None = None, costs: Sequence[float] = ()) -> AreaCosts:
    """Return area costs with no influence: only those of the terrain, if any is given."""
    cells, layers = make_cell_grid((0, 0, 0, 0), 1), new_slots(float, 0, 1)
    return new_area_costs(terrain or build_navmesh(cut_faces([])), costs, cells, layers)


@compiled
def update_cost_summary(area_costs: AreaCosts) -> None:
    """Recompute `summary`. Call this after changing `costs` or `weights`."""
    summary = area_costs.summary
    summary.cheapest, summary.avoids, highest = 1.0, False, 1.0
    for cost in area_costs.costs:
        summary.cheapest, highest = min(summary.cheapest, cost), max(highest, cost)
    for weight in area_costs.weights:
        summary.avoids |= weight > 0
    summary.is_weighted = summary.avoids or summary.cheapest < highest


@compiled
def influence_cost(area_costs: AreaCosts, x: float, y: float) -> float:
    """Return what the influence at a point adds to the cost of one unit of distance."""
    total, cell = 0.0, cell_at(area_costs.cells, x, y)
    for layer in range(len(area_costs.weights)):
        total += area_costs.weights[layer] * area_costs.layers[layer, cell]
    return total


@kernel
def terrain_ahead(terrain: NavMesh, x: float, y: float, dx: float, dy: float) -> tuple[int, float]:
    """Return the terrain in which a walk begins, and the fraction of the walk that stays in it."""
    nudge = min(NUDGE / max(length(dx, dy), NUDGE), 1.0)
    start = locate(terrain, x + dx * nudge, y + dy * nudge)
    if start.triangle == OFF_MESH:
        return NO_TERRAIN, 1.0
    label, exit_edge = (
        _terrain_label(terrain, start.triangle),
        first_exit_edge(terrain, start, dx, dy),
    )
    for _ in range(len(terrain.triangles)):
        share, entry_edge = (
            nudge + hit_fraction(terrain, exit_edge, start, dx, dy),
            terrain.edges[exit_edge].twin,
        )
        if share >= 1 - nudge or entry_edge == WALL:
            break
        if _terrain_label(terrain, entry_edge // 3) != label:
            return label, share
        exit_edge = next_exit_edge(terrain, entry_edge, start, dx, dy)
    return label, 1.0


@compiled
def _terrain_label(terrain: NavMesh, triangle: int) -> int:
    return terrain.faces[terrain.triangles[triangle].face].label


@kernel
def segment_cost(area_costs: AreaCosts, x: float, y: float, to_x: float, to_y: float) -> float:
    """Return a straight walk's cost. Terrain is exact, and influence is sampled twice per cell."""
    dx, dy, done, total = to_x - x, to_y - y, 0.0, 0.0
    while done < 1:
        remaining = 1 - done
        label, share = terrain_ahead(
            area_costs.terrain, x + dx * done, y + dy * done, dx * remaining, dy * remaining
        )
        total, done = (
            total + area_costs.costs[label] * share * remaining,
            1.0 if share == 1 else done + share * remaining,
        )
    samples = (
        math.ceil(2 * length(dx, dy) / area_costs.cells.side) if area_costs.summary.avoids else 0
    )
    for sample in range(samples):
        share = (sample + 0.5) / samples
        total += influence_cost(area_costs, x + dx * share, y + dy * share) / samples
    return total * length(dx, dy)


@compiled
def path_cost(area_costs: AreaCosts, path: PathBuffer, start: NavPoint, goal: NavPoint) -> float:
    total, x, y = 0.0, start.x, start.y
    for index in range(path.size.count + 1):
        to_x, to_y = point_or_goal(path, index, goal)
        total, x, y = total + segment_cost(area_costs, x, y, to_x, to_y), to_x, to_y
    return total
