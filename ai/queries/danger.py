"""The harmful areas that a body can know of: those being cast, and those on the ground."""

from ai.core.zone import AiZone
from ai.queries.areas import (
    area_covers,
    cast_placement,
    ground_ability,
    ground_placement,
    is_on_areas_side,
)
from ai.queries.reach import get_ability
from world.core.constants import NONE
from world.core.vectors import length
from world.gameplay.factions import are_allies
from world.jit import compiled, kernel
from world.movement.spatial_grid import ANY_MARK, push_result, query_radius, release_results


@kernel
def is_in_danger(zone: AiZone, row: int) -> bool:
    first = gather_casters(zone, row, 0.0)
    found = is_dangerous(zone, row, first, zone.bodies[row].x, zone.bodies[row].y, 0.0)
    release_results(zone, first)
    return found


@kernel
def is_being_cast_on(zone: AiZone, row: int, x: float, y: float) -> bool:
    """Return whether a cast that would harm the body covers the point."""
    body = zone.bodies[row]
    first = gather_casters(zone, row, length(x - body.x, y - body.y))
    found = _casts_cover(zone, first, x, y, 0.0)
    release_results(zone, first)
    return found


@kernel
def gather_casters(zone: AiZone, row: int, within: float) -> int:
    """Push the rows of those whose casts could harm the body, anywhere within that distance.

    The results are held as in `world.movement.spatial_grid.query_radius`.
    """
    grid, body, reach = zone.grid, zone.bodies[row], zone.catalog.settings.telegraph_reach
    if not reach:
        return grid.result_count.count
    first = query_radius(zone, body.x, body.y, reach + within, ANY_MARK)
    stop, grid.result_count.count = grid.result_count.count, first
    for index in range(first, stop):
        caster = grid.gathered[index]
        if caster != row and zone.task_queues[caster].casting:
            ability = get_ability(zone, caster, zone.fighters[caster].cast_slot)
            if ability.is_telegraphed and not (ability.helpful or are_allies(zone, caster, row)):
                push_result(zone, caster)
    return first


@kernel
def is_dangerous(zone: AiZone, row: int, casters: int, x: float, y: float, margin: float) -> bool:
    """Return whether a point is within `margin` of an area that would harm the body.

    `casters` is what `gather_casters` returned.
    """
    if _casts_cover(zone, casters, x, y, margin):
        return True
    for index in range(zone.clock.ground_area_count):
        area = zone.ground_areas[index]
        found = ground_ability(zone, area)
        if found != NONE and area.ends_at > zone.clock.tick:
            ability = zone.catalog.abilities[found]
            is_harmful = not (ability.helpful or is_on_areas_side(zone, area, row))
            if is_harmful and area_covers(zone, ability, ground_placement(area), x, y, margin):
                return True
    return False


@compiled
def _casts_cover(zone: AiZone, casters: int, x: float, y: float, margin: float) -> bool:
    for index in range(casters, zone.grid.result_count.count):
        caster = zone.grid.gathered[index]
        ability = get_ability(zone, caster, zone.fighters[caster].cast_slot)
        if area_covers(zone, ability, cast_placement(zone, caster), x, y, margin):
            return True
    return False
