"""Terms for what a mob faces, hears, smells and remembers, and for projectiles."""

import math

from ai.core.subjects import pack_point, subject_handle, subject_position, subject_row
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from ai.queries.ballistics import intercept_seconds, is_on_course_for
from ai.queries.line_of_sight import has_line_of_sight
from ai.queries.reach import find_ability_slot, get_ability
from ai.queries.scent import find_freshest_crumb, scent_strength
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.handles import NOBODY, is_creature, row_of
from world.gameplay.threat import threat_slot, ticks_since_seen
from world.movement.facing import ON_TARGET, bearing_to

_DEFAULT_TARGET = ValueType.ENTITY, "target"
_SHADOWABLE_BODY = WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE


@term(ValueType.NUMBER, _SHADOWABLE_BODY, place=ValueType.PLACE)
def angle_to(zone: AiZone, row: int, place: float, _: float) -> float:
    """The angle between the way this entity faces and a place, from 0 to 180 degrees.

    `target.angle_to(self) > 120` is true when the mob is behind its target.
    """
    x, y = subject_position(zone, row, int(place))
    cos, sin = bearing_to(zone, row, x, y)
    return math.nan if math.isinf(x) else math.degrees(math.atan2(abs(sin), cos))


@term(ValueType.NUMBER, _SHADOWABLE_BODY, place=ValueType.PLACE)
def side_of(zone: AiZone, row: int, place: float, _: float) -> float:
    """1 if the place is to this entity's right, -1 if to its left, and 0 if straight ahead or
    behind.
    """
    x, y = subject_position(zone, row, int(place))
    sin = bearing_to(zone, row, x, y)[1]
    return math.nan if math.isinf(x) else 0.0 if abs(sin) < 1e-6 else math.copysign(1.0, sin)


@term(ValueType.TRUTH, _SHADOWABLE_BODY, place=ValueType.PLACE)
def faces(zone: AiZone, row: int, place: float, _: float) -> float:
    """True if the place is within 10 degrees of straight ahead of this entity."""
    x, y = subject_position(zone, row, int(place))
    return math.isfinite(x) and bearing_to(zone, row, x, y)[0] >= ON_TARGET


@term(ValueType.TRUTH, _SHADOWABLE_BODY, entity=_DEFAULT_TARGET)
def hears(zone: AiZone, row: int, entity: float, _: float) -> float:
    """True if `entity` made the last noise that this mob heard, within the last second."""
    if not len(zone.senses):
        return False
    senses, handle = zone.senses[0, row], subject_handle(zone, row, int(entity))
    is_recent = zone.clock.tick - senses.noise_at <= zone.catalog.settings.tick_rate
    return handle != NOBODY and senses.noise_from == handle and is_recent


@term(ValueType.PLACE, _SHADOWABLE_BODY, entity=_DEFAULT_TARGET)
def last_known(zone: AiZone, row: int, entity: float, _: float) -> float:
    """The last known position of `entity`.

    For an entity on the threat list, this is where the mob last saw, heard, felt, smelt or was
    told of it. For the maker of the last noise, it is where the noise was. For anyone else, it is
    nowhere.
    """
    handle = subject_handle(zone, row, int(entity))
    slot = threat_slot(zone, row, handle)
    if slot != NONE:
        return pack_point(float(zone.threats[slot, row].x), float(zone.threats[slot, row].y))
    if len(zone.senses) and handle != NOBODY and zone.senses[0, row].noise_from == handle:
        return pack_point(zone.senses[0, row].noise_x, zone.senses[0, row].noise_y)
    return NOBODY


@term(ValueType.NUMBER, _SHADOWABLE_BODY, entity=_DEFAULT_TARGET)
def lost_for(zone: AiZone, row: int, entity: float, _: float) -> float:
    """The seconds since this mob last saw, heard, felt, smelt or was told of `entity`.

    Time that the mob spent stunned or rooted does not count. It is infinite for an entity that is
    not on the threat list.
    """
    slot = threat_slot(zone, row, subject_handle(zone, row, int(entity)))
    if slot == NONE:
        return math.inf
    return ticks_since_seen(zone, row, slot) / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER, _SHADOWABLE_BODY, entity=_DEFAULT_TARGET)
def scent_of(zone: AiZone, row: int, entity: float, _: float) -> float:
    """How fresh the trail of `entity` is within this mob's `smell` range.

    It runs from 1 for a new trail down to 0 for none.
    """
    other = subject_row(zone, row, int(entity))
    number = find_freshest_crumb(zone, row, other) if is_creature(zone, other) else NONE
    return 0.0 if number == NONE else scent_strength(zone, other, number)


@term(ValueType.TRUTH, _SHADOWABLE_BODY, danger=(ValueType.PLACE, "target"))
def in_cover(zone: AiZone, row: int, danger: float, _: float) -> float:
    """True if a wall stands between this entity and `danger`, at any distance."""
    x, y = subject_position(zone, row, int(danger))
    return math.isfinite(x) and not has_line_of_sight(
        zone, x, y, zone.bodies[row].x, zone.bodies[row].y
    )


@term(ValueType.ENTITY, _SHADOWABLE_BODY)
def incoming(zone: AiZone, row: int, _: float, __: float) -> float:
    """The projectile that this mob has seen coming, for as long as it is on course to hit."""
    projectile = row_of(zone, zone.senses[0, row].warned_of) if len(zone.senses) else NONE
    return (
        zone.entities[projectile].handle
        if projectile != NONE and is_on_course_for(zone, projectile, row)
        else NOBODY
    )


@term(ValueType.ENTITY, _SHADOWABLE_BODY)
def shooter(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that fired this projectile."""
    return (
        zone.projectile_states[0, row].shooter
        if zone.entities[row].role == Role.PROJECTILE
        else NOBODY
    )


@term(ValueType.TRUTH, _SHADOWABLE_BODY, ability=ValueType.ABILITY, entity=_DEFAULT_TARGET)
def can_intercept(zone: AiZone, row: int, ability: float, entity: float) -> float:
    """True if the ability's projectile could catch `entity` within its range, assuming that the
    entity keeps its course.
    """
    slot, other = find_ability_slot(zone, row, int(ability)), subject_row(zone, row, int(entity))
    if slot == NONE or other == NONE or get_ability(zone, row, slot).projectile == NONE:
        return False
    return intercept_seconds(zone, row, get_ability(zone, row, slot), other) < math.inf
