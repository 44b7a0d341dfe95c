"""Terms for places and distances."""

import math

from ai.core.subjects import pack_point, subject_position, subject_row
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from ai.queries.line_of_sight import can_see
from ai.queries.reach import is_near_point
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.values import ValueType
from world.core.vectors import length
from world.entities.handles import NOBODY, last_handle
from world.movement.regions import is_in_region


@term(ValueType.PLACE, WordFlag.NEEDS_BODY)
def home(zone: AiZone, row: int, _: float, __: float) -> float:
    """Where this entity spawned, or where it last left its patrol or stopped following."""
    return -last_handle(zone, row)


@term(ValueType.PLACE, x=ValueType.NUMBER, y=ValueType.NUMBER)
def point(zone: AiZone, row: int, x: float, y: float) -> float:
    """The point (`x`, `y`) on the map."""
    return pack_point(x, y)


@term(ValueType.PLACE, place=ValueType.PLACE)
def _pin(zone: AiZone, row: int, place: float, _: float) -> float:
    at_x, at_y = subject_position(zone, row, int(place))
    return pack_point(at_x, at_y)


@term(ValueType.PLACE, region=ValueType.REGION)
def _centre(zone: AiZone, row: int, region: float, _: float) -> float:
    regions = zone.catalog.regions
    index = find_by_name(regions, int(region))
    return NOBODY if index == NONE else pack_point(regions[index].x, regions[index].y)


@term(ValueType.PLACE, WordFlag.NEEDS_BODY, distance=ValueType.NUMBER)
def ahead(zone: AiZone, row: int, distance: float, _: float) -> float:
    """The point `distance` ahead in the direction that this entity is walking.

    If the entity is standing still, this is its own position.
    """
    body = zone.bodies[row]
    dx, dy = body.to_x - body.x, body.to_y - body.y
    share = distance / length(dx, dy) if length(dx, dy) > 1e-9 else 0.0
    return pack_point(body.x + dx * share, body.y + dy * share)


@term(ValueType.NUMBER)
def x(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's x position, which increases to the right."""
    return zone.bodies[row].x


@term(ValueType.NUMBER)
def y(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's y position, which increases downwards."""
    return zone.bodies[row].y


@term(ValueType.NUMBER, place=ValueType.PLACE, other=(ValueType.PLACE, "self"))
def distance(zone: AiZone, row: int, place: float, other: float) -> float:
    """The straight-line distance between two places or entities, from centre to centre.

    It is infinite if either does not exist.
    """
    from_x, from_y = subject_position(zone, row, int(place))
    to_x, to_y = subject_position(zone, row, int(other))
    return math.inf if math.isinf(from_x) else length(from_x - to_x, from_y - to_y)


@term(
    ValueType.TRUTH,
    WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE,
    place=ValueType.PLACE,
    within=ValueType.AMOUNT,
)
def in_reach(zone: AiZone, row: int, place: float, within: float) -> float:
    """True if an entity, a door or another place is at most `within` away, with no wall between.

    It is measured in the same way as `distance`.
    """
    at_x, at_y = subject_position(zone, row, int(place))
    return math.isfinite(at_x) and is_near_point(zone, row, at_x, at_y, within)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, region=ValueType.REGION)
def inside(zone: AiZone, row: int, region: float, _: float) -> float:
    """True if this entity's centre is in that region of the zone."""
    index, body = find_by_name(zone.catalog.regions, int(region)), zone.bodies[row]
    return index != NONE and is_in_region(zone, zone.catalog.regions[index], body.x, body.y)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, entity=ValueType.ENTITY)
def sees(zone: AiZone, row: int, entity: float, _: float) -> float:
    """True if `entity` is within this entity's `sight` and field of view, with no wall between."""
    other = subject_row(zone, row, int(entity))
    return other != NONE and can_see(zone, row, other)
