"""Catalog records of regions, portals, doors, terrain, influence layers, attractors and ways."""

from world.jit import Row


class AttractorDef(Row):
    x: float
    y: float
    radius: float


class Waypoint(Row):
    x: float
    y: float


class RegionDef(Row):
    """A region's bounding box, and its shape: a circle, a polygon, or the box itself.

    It is a circle if it has a radius, and a polygon if it has corners.
    """

    name: int
    left: float
    top: float
    right: float
    bottom: float
    x: float  # a point inside, and the circle's centre
    y: float
    radius: float
    first_corner: int
    corner_count: int


class PortalDef(Row):
    x: float
    y: float
    radius: float
    first_requirement: int
    requirement_count: int


class DoorDef(Row):
    name: int
    left: float
    top: float
    right: float
    bottom: float
    x: float  # a point inside
    y: float
    starts_open: bool


class NameDef(Row):
    name: int


class TerrainCostDef(Row):
    """How one terrain affects one kind."""

    cost: float
    pace: float
    effect: int  # a name, or 0
    holds_scent: bool


class InfluenceLayerDef(Row):
    """One layer of the influence map.

    Each time the layer spreads, a cell keeps the fraction `kept` of its value, and passes the
    fraction `passed` of that to its neighbours.
    """

    name: int
    kept: float
    passed: float


class WayNodeDef(Row):
    x: float
    y: float
    start: int  # this and `end` are the regions that its way connects
    end: int
