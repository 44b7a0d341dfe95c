"""A zone together with what its mobs think and navigate by. These add no state."""

from ai.navigation.chart import Chart
from ai.navigation.lattice import Lattice
from ai.navigation.locating import ANY_PART, NOWHERE, Spot, nearest_spot, open_part, part_at
from ai.navigation.mesh import Mesh
from ai.navigation.rays import in_sight
from ai.navigation.tolls import Tolls
from ai.program import Brain, Program
from ai.search.bout import Bout
from ai.workspace import Workspace
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.zone import Zone


class ThinkingZone(Zone):
    program: Program
    space: Workspace
    bout: Bout
    sight: Mesh  # the map as drawn
    charts: tuple[Chart, ...]  # the map as each size of body finds it
    tolls: Tolls
    spreading: Lattice  # of influence; empty if the world has none


@compiled
def brain_of(zone: ThinkingZone, row: int) -> Brain:
    """Of one that has a brain."""
    return zone.program.brains[kind_of(zone, row).brain]


@compiled
def chart_of(zone: ThinkingZone, row: int) -> Chart:
    return zone.charts[kind_of(zone, row).chart]


@compiled
def spot_of(zone: ThinkingZone, row: int) -> Spot:
    """Where the body stands on its own chart."""
    body = zone.bodies[row]
    return spot_near(zone, row, body.x, body.y, ANY_PART)


@compiled
def own_part(zone: ThinkingZone, row: int) -> int:
    """The part of its chart that the body stands on."""
    mesh, body = chart_of(zone, row).mesh, zone.bodies[row]
    part = open_part(mesh, body.x, body.y, body.x, body.y)
    return part_at(mesh, spot_of(zone, row)) if part == NOWHERE else part


@compiled
def spot_near(zone: ThinkingZone, row: int, x: float, y: float, part: int) -> Spot:
    return _nearest_spot(chart_of(zone, row).mesh, x, y, part)


@kernel
def _nearest_spot(mesh: Mesh, x: float, y: float, part: int) -> Spot:
    return nearest_spot(mesh, x, y, part)


@kernel
def is_open_between(zone: ThinkingZone, x: float, y: float, other_x: float, other_y: float) -> bool:
    """Whether no wall stands between two points."""
    return in_sight(zone.sight, x, y, other_x, other_y)
