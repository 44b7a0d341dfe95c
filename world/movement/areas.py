"""The shapes of areas of effect: circles, cones, rings and lines."""

import math
from typing import NamedTuple

from world.catalog.defs.abilities import AbilityDef
from world.core.vectors import cross, length
from world.jit import compiled

EDGE = 1e-9  # so that a point on a cone's side is inside it, however the numbers round


class Placement(NamedTuple):
    """Where an ability takes effect. (dx, dy) is the unit vector along which its shape points."""

    x: float
    y: float
    dx: float
    dy: float


@compiled
def area_reach(ability: AbilityDef) -> float:
    """Return the distance from an area's origin to its furthest point."""
    return length(ability.area, ability.half_width) if ability.half_width else ability.area


@compiled
def is_in_area(ability: AbilityDef, at: Placement, x: float, y: float, margin: float) -> bool:
    """Return whether the point is in the ability's area, or within `margin` of it."""
    dx, dy = x - at.x, y - at.y
    apart, ahead = length(dx, dy), dx * at.dx + dy * at.dy
    aside = abs(cross(at.dx, at.dy, dx, dy))
    if apart + margin < ability.ring:
        return False
    if ability.half_width:
        return -margin <= ahead <= ability.area + margin and aside <= ability.half_width + margin
    if apart > ability.area + margin:
        return False
    if ahead >= apart * ability.cone_cos - EDGE or apart <= margin:
        return True
    cos, sin = ability.cone_cos, math.sqrt(1 - ability.cone_cos**2)  # along the cone's nearer side
    return ahead * cos + aside * sin > 0 and aside * cos - ahead * sin <= margin
