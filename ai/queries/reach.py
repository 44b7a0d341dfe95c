"""Ability ranges, and whether a body can get at a target.

A mob gives up on a target that it cannot reach, so that it cannot be killed from a safe spot.
"""

from ai.core.zone import AiZone, island_of, nearest_nav_point
from ai.queries.line_of_sight import has_line_of_sight, has_line_to_point
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.vectors import length
from world.entities.handles import distance_between, is_player, kind_of
from world.jit import compiled, kernel
from world.state.zone import VIEW_HYSTERESIS


@compiled
def get_ability(zone: AiZone, row: int, slot: int) -> AbilityDef:
    return zone.catalog.abilities[kind_of(zone, row).first_ability + slot]


@compiled
def find_ability_slot(zone: AiZone, row: int, name: int) -> int:
    for slot in range(kind_of(zone, row).ability_count):
        if get_ability(zone, row, slot).name == name:
            return slot
    return NONE


@compiled
def longest_range(zone: AiZone, row: int, abilities: int) -> float:
    """Return the longest range of the body's abilities whose bits are set in `abilities`."""
    longest = 0.0
    for slot in range(kind_of(zone, row).ability_count):
        if abilities >> slot & 1:
            longest = max(longest, get_ability(zone, row, slot).range)
    return longest


@compiled
def can_reach_from(zone: AiZone, row: int, x: float, y: float, other: int, reach: float) -> bool:
    body, radii = zone.bodies[other], kind_of(zone, row).radius + kind_of(zone, other).radius
    in_range = length(body.x - x, body.y - y) - radii <= reach
    return in_range and has_line_of_sight(zone, x, y, body.x, body.y)


@compiled
def is_in_talk_range(zone: AiZone, row: int, other: int) -> bool:
    """Return whether `other` is near enough to talk or trade, with no wall between.

    The result is False if `other` is NONE.
    """
    body, reach = zone.bodies[row], 2 * zone.catalog.settings.talk_range
    return other != NONE and can_reach_from(zone, row, body.x, body.y, other, reach)


@compiled
def is_near_point(zone: AiZone, row: int, x: float, y: float, within: float) -> bool:
    """Return whether the point is that near the body's centre, with a clear line to it."""
    body = zone.bodies[row]
    return length(body.x - x, body.y - y) <= within and has_line_to_point(
        zone, body.x, body.y, x, y
    )


@kernel
def can_reach(zone: AiZone, row: int, enemy: int) -> bool:
    """Return whether the body could attack from where it stands, or from as near as it can walk."""
    body, reach = zone.bodies[row], longest_range(zone, row, kind_of(zone, row).weapons)
    if can_reach_from(zone, row, body.x, body.y, enemy, reach):
        return True
    if kind_of(zone, row).speed == 0:
        return False
    island = island_of(zone, row)
    spot = nearest_nav_point(zone, row, zone.bodies[enemy].x, zone.bodies[enemy].y, island)
    return can_reach_from(zone, row, spot.x, spot.y, enemy, reach)


@compiled
def is_out_of_view(zone: AiZone, row: int, other: int) -> bool:
    """Return whether `row` is a player and `other` is beyond its area of interest.

    A player can interact only with entities that its client is told about.
    """
    limit = kind_of(zone, row).sight * VIEW_HYSTERESIS
    return is_player(zone, row) and distance_between(zone, row, other) > limit
