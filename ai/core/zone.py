"""A zone together with what its mobs think and navigate by. These add no state."""

from ai.core.minimax_scratch import FightScratch
from ai.core.program import BrainRow, Program
from ai.core.scratch import Scratch
from ai.navigation.graphs.grid import NavGrid
from ai.navigation.mesh.navmesh import NavMesh
from ai.navigation.mesh.point_queries import (
    ANY_ISLAND,
    OFF_MESH,
    NavPoint,
    island_at,
    nearest_point,
    open_island,
)
from ai.navigation.search.area_costs import AreaCosts
from ai.navigation.search.nav_data import NavData
from world.entities.handles import kind_of
from world.jit import compiled, kernel
from world.state.zone import Zone


class AiZone(Zone):
    program: Program
    scratch: Scratch
    fight: FightScratch
    sight: NavMesh  # the map as drawn
    nav_data: tuple[NavData, ...]  # the map as each size of body finds it
    area_costs: AreaCosts
    influence_grid: NavGrid  # of influence; empty if the world has none


@compiled
def brain_of(zone: AiZone, row: int) -> BrainRow:
    """Of one that has a brain."""
    return zone.program.brains[kind_of(zone, row).brain]


@compiled
def nav_data_of(zone: AiZone, row: int) -> NavData:
    return zone.nav_data[kind_of(zone, row).nav]


@compiled
def nav_point_of(zone: AiZone, row: int) -> NavPoint:
    """Where the body stands on its own chart."""
    body = zone.bodies[row]
    return nearest_nav_point(zone, row, body.x, body.y, ANY_ISLAND)


@compiled
def island_of(zone: AiZone, row: int) -> int:
    """The part of its chart that the body stands on."""
    mesh, body = nav_data_of(zone, row).mesh, zone.bodies[row]
    part = open_island(mesh, body.x, body.y, body.x, body.y)
    return island_at(mesh, nav_point_of(zone, row)) if part == OFF_MESH else part


@compiled
def nearest_nav_point(zone: AiZone, row: int, x: float, y: float, part: int) -> NavPoint:
    return _nearest_point(nav_data_of(zone, row).mesh, x, y, part)


@kernel
def _nearest_point(mesh: NavMesh, x: float, y: float, part: int) -> NavPoint:
    return nearest_point(mesh, x, y, part)
