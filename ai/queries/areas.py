"""What an area of effect covers."""

from ai.core.zone import AiZone
from ai.queries.line_of_sight import has_line_of_sight
from ai.queries.reach import find_ability_slot
from world.catalog.defs.abilities import AbilityDef
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.entities.handles import kind_of, row_even_if_dead, row_of
from world.gameplay.factions import are_allies, is_on_side
from world.jit import compiled, kernel
from world.movement.areas import Placement, is_in_area
from world.state.records.combat import GroundArea


@compiled
def cast_placement(zone: AiZone, row: int) -> Placement:
    """Return where the body's current or latest cast is aimed."""
    fighter = zone.fighters[row]
    return Placement(fighter.cast_x, fighter.cast_y, fighter.cast_dx, fighter.cast_dy)


@compiled
def area_covers(
    zone: AiZone, ability: AbilityDef, at: Placement, x: float, y: float, margin: float
) -> bool:
    """Like `is_in_area`, but a wall between the area's origin and the point shields the point."""
    return is_in_area(ability, at, x, y, margin) and has_line_of_sight(zone, at.x, at.y, x, y)


@compiled
def ground_placement(area: GroundArea) -> Placement:
    return Placement(area.x, area.y, area.dx, area.dy)


@kernel
def ground_ability(zone: AiZone, area: GroundArea) -> int:
    """Return the catalog index of an area's ability, or NONE if the world no longer has it.

    Each kind has its own copy of an ability, so the source's is preferred.
    """
    source = row_of(zone, area.source)
    slot = NONE if source == NONE else find_ability_slot(zone, source, area.ability)
    if slot != NONE:
        return kind_of(zone, source).first_ability + slot
    return find_by_name(zone.catalog.abilities, area.ability)


@compiled
def is_on_areas_side(zone: AiZone, area: GroundArea, row: int) -> bool:
    source = row_even_if_dead(zone, area.source)
    if source == NONE:
        return is_on_side(zone, row, area.side, area.owner)
    return source == row or are_allies(zone, source, row)
