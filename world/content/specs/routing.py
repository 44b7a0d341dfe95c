"""YAML models of pathfinding settings, influence layers, and the ways between regions."""

from typing import Annotated

from pydantic import Field

from world.content.specs.renames import RenamableSpec
from world.core.routing_methods import BodyOutline, RoutingMethodName
from world.core.size_classes import MAX_SIZES
from world.parsing.schema import Name, Number, Point, Reach, Seconds, Spec

MAX_LAYERS = 16
MAX_WAYS = 1000
MAX_VIA = 1000

Radius = Annotated[Number, Field(ge=0, le=100)]
Side = Annotated[Number, Field(ge=0.01, le=1000)]


class RoutingSpec(Spec):
    method: RoutingMethodName = "auto"
    """The pathfinding method for every body that does not set its own `routing`."""
    sizes: Annotated[list[Radius], Field(max_length=MAX_SIZES)] = []
    """The radii of the size classes. A body's routes are found for the smallest class that it fits
    in.
    """
    outline: BodyOutline = "octagon"
    """The polygon that stands for a body when obstacles are inflated. A hexagon makes fewer
    corners, but keeps bodies further from some walls.
    """
    cell: Side = 1
    """The side of a grid cell, for the methods `grid` and `octile` and for finding the cheapest
    routes.
    """
    influence_cell: Side = 2
    """The side of a cell in the influence maps."""


class InfluenceLayerSpec(RenamableSpec):
    published_as = "Layer"

    spread: Reach = 3
    """The distance over which influence halves as it spreads. With 0, it stays in its own cell."""
    half_life: Seconds = 20
    """Seconds in which influence fades to half. With 0, it never fades."""


class WaySpec(Spec):
    placeholder = {"from": "?", "to": "?"}

    from_: Name = Field(alias="from")
    """The region where the way starts."""
    to: Name
    """The region where the way ends."""
    via: Annotated[list[Point], Field(max_length=MAX_VIA)] = []
    """The points that the way passes through, as a list of `[x, y]`."""
    both_ways: bool = False
    """Whether the way can also be walked in reverse. It is not reversed if another way leads
    back.
    """
