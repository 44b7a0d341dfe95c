"""How bodies find their way, as a world's files give it."""

from typing import Annotated

from pydantic import Field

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
    """How routes are found, for every body that names no method of its own."""
    sizes: Annotated[list[Radius], Field(max_length=MAX_SIZES)] = []
    """The radii of the size classes. A body is routed as the least that holds it."""
    outline: BodyOutline = "octagon"
    """What encloses a body. A hexagon makes fewer corners, and keeps further from some walls."""
    cell: Side = 1
    """The side of a square, for the methods `grid` and `octile` and for the cheapest routes."""
    influence_cell: Side = 2
    """The side of a cell of influence."""


class InfluenceLayerSpec(Spec):
    published_as = "Layer"

    spread: Reach = 3
    """The distance over which it halves as it spreads. With 0 it stays in its cell."""
    half_life: Seconds = 20
    """The time in which it halves. With 0 it lasts."""


class WaySpec(Spec):
    placeholder = {"from": "?", "to": "?"}

    from_: Name = Field(alias="from")
    """A region."""
    to: Name
    """Another."""
    via: Annotated[list[Point], Field(max_length=MAX_VIA)] = []
    """The points to pass, as a list of `[x, y]`."""
    both_ways: bool = False
    """Whether it also leads back, unless another way does."""
