"""The shapes of areas of effect: circles, cones, rings and lines."""

from typing import NamedTuple


class Placement(NamedTuple):
    """Where an ability takes effect. (dx, dy) is the unit vector along which its shape points."""

    x: float
    y: float
    dx: float
    dy: float
