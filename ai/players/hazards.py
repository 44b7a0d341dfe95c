"""The effects of hazardous terrain on players. Mobs never enter a hazard that would harm them."""

from ai.core.zone import AiZone
from ai.navigation.search.area_costs import terrain_ahead
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.vectors import length, normalized
from world.entities.handles import NOBODY
from world.entities.role_lists import PLAYERS
from world.gameplay.effects import apply_effect, effect_slot
from world.jit import compiled, kernel
from world.movement.regions import WalkSegment

EDGE_TOLERANCE = 1e-4  # units; a walk no deeper than this into a hazard is along its edge


@kernel
def apply_hazards(zone: AiZone) -> None:
    period = zone.catalog.settings.spread_ticks
    for place in range(zone.clock.tick % period, zone.list_lengths[PLAYERS], period):
        row = zone.lists[PLAYERS, place]
        effect = _effect_at(zone, row, zone.bodies[row].x, zone.bodies[row].y)
        if effect and zone.entities[row].handle:
            apply_effect(zone, row, effect, NOBODY)


@kernel
def hazard_effect_along(zone: AiZone, row: int, segment: WalkSegment) -> int:
    """Return the effect that a player should get for walking that segment, or 0.

    Only the midpoint is tested, since a leg never crosses from one terrain to another.
    """
    x, y, to_x, to_y = segment
    if not zone.catalog.settings.has_hazard_effects or length(to_x - x, to_y - y) < EDGE_TOLERANCE:
        return 0
    (dx, dy), x, y = normalized(to_x - x, to_y - y), (x + to_x) / 2, (y + to_y) / 2
    effect = _effect_at(zone, row, x - dy * EDGE_TOLERANCE, y + dx * EDGE_TOLERANCE)
    if not (effect and _effect_at(zone, row, x + dy * EDGE_TOLERANCE, y - dx * EDGE_TOLERANCE)):
        return 0
    slot = effect_slot(zone, row, effect)
    if slot == NONE:
        return effect
    duration = zone.catalog.effects[find_by_name(zone.catalog.effects, effect)].duration_ticks
    since = zone.clock.tick + duration - zone.active_effects[slot, row].ends_at
    return effect if since > zone.catalog.settings.spread_ticks else 0


@compiled
def _effect_at(zone: AiZone, row: int, x: float, y: float) -> int:
    label, _ = terrain_ahead(zone.area_costs.terrain, x, y, 1e-6, 0.0)
    return zone.catalog.terrain_costs[label, zone.entities[row].kind].effect
