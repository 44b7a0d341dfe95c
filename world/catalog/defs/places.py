"""TODO."""

from world.jit import Row


class AttractorDef(Row):
    x: float
    y: float
    radius: float


class Waypoint(Row):
    x: float
    y: float


class RegionDef(Row):
    """A rectangle; or within it a circle, if it has a radius, or a polygon, if it has corners."""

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
    """What one terrain is to one kind."""

    cost: float
    pace: float
    effect: int  # a name, or 0
    holds_scent: bool


class InfluenceLayerDef(Row):
    """Of influence. At each spreading, a cell keeps a share and passes on a share of that."""

    name: int
    kept: float
    passed: float


class WayNodeDef(Row):
    x: float
    y: float
    start: int  # the regions that its way leads from and to
    end: int
