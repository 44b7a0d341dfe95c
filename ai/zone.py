"""A zone together with what its mobs think and navigate by. These add no state."""

from ai.navigation.chart import Chart
from ai.navigation.locating import ANY_PART, Spot, nearest_spot
from ai.navigation.mesh import Mesh
from ai.program import Program
from world.compiled import compiled
from world.entities import kind_of
from world.zone import Zone


class ThinkingZone(Zone):
    program: Program
    sight: Mesh  # the map as drawn
    charts: tuple[Chart, ...]  # the map as each size of body finds it


@compiled
def chart_of(zone: ThinkingZone, row: int) -> Chart:
    return zone.charts[kind_of(zone, row).chart]


@compiled
def spot_of(zone: ThinkingZone, row: int) -> Spot:
    """Where the body stands on its own chart."""
    body = zone.bodies[row]
    return nearest_spot(chart_of(zone, row).mesh, body.x, body.y, ANY_PART)
