"""`AiZone`: a zone with the brain program, scratch and navigation data that its mobs use.

The extra fields add no state.
"""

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
    sight_mesh: NavMesh  # the map as drawn, with no obstacle inflation
    nav_data: tuple[NavData, ...]  # the map inflated for each size of body
    area_costs: AreaCosts
    influence_grid: NavGrid  # the grid of the influence maps; empty if the world has none


@compiled
def brain_of(zone: AiZone, row: int) -> BrainRow:
    """Return the entity's brain. Its kind must have one."""
    return zone.program.brains[kind_of(zone, row).brain]


@compiled
def nav_data_of(zone: AiZone, row: int) -> NavData:
    return zone.nav_data[kind_of(zone, row).nav]


@compiled
def nav_point_of(zone: AiZone, row: int) -> NavPoint:
    """Return the body's position on the navmesh for its size."""
    body = zone.bodies[row]
    return nearest_nav_point(zone, row, body.x, body.y, ANY_ISLAND)


@compiled
def island_of(zone: AiZone, row: int) -> int:
    """Return the island (connected part) of its navmesh that the body stands on."""
    mesh, body = nav_data_of(zone, row).mesh, zone.bodies[row]
    island = open_island(mesh, body.x, body.y, body.x, body.y)
    return island_at(mesh, nav_point_of(zone, row)) if island == OFF_MESH else island


@compiled
def nearest_nav_point(zone: AiZone, row: int, x: float, y: float, island: int) -> NavPoint:
    return _nearest_point(nav_data_of(zone, row).mesh, x, y, island)


@kernel
def _nearest_point(mesh: NavMesh, x: float, y: float, island: int) -> NavPoint:
    return nearest_point(mesh, x, y, island)
