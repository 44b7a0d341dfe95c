"""What an area of effect covers."""

from ai.core.zone import AiZone
from ai.queries.line_of_sight import has_line_of_sight
from world.catalog.defs.abilities import AbilityDef
from world.jit import compiled
from world.movement.areas import Placement, is_in_area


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
