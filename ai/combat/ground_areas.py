"""Areas of effect that stay on the ground, and hit whoever stands in them."""

import math

from ai.combat.damage import HitRoll, apply_ability, roll_for_anyone, roll_hit
from ai.core.event_delivery import offer_event
from ai.core.zone import AiZone
from ai.perception.hostility import recheck_if_list_full
from ai.queries.areas import (
    area_covers,
    cast_placement,
    ground_ability,
    ground_placement,
    is_on_areas_side,
)
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.ticks import MOMENT
from world.entities.handles import is_creature, kind_of, row_of
from world.events.event_queue import is_queued
from world.events.event_types import WARNED
from world.gameplay.combat import HitResult
from world.gameplay.factions import side_of_kind
from world.gameplay.kill_credit import owner_id
from world.jit import compiled, kernel
from world.movement.areas import Placement, area_reach
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results
from world.state.records.combat import GroundArea


@compiled
def has_room_for_area(zone: AiZone) -> bool:
    return zone.clock.ground_area_count < len(zone.ground_areas)


@compiled
def lay_area(zone: AiZone, ability: AbilityDef, at: Placement) -> GroundArea:
    """Add an area, which hits in this tick. The caller checks for room, and sets its source."""
    clock = zone.clock
    area = zone.ground_areas[clock.ground_area_count]
    clock.ground_area_count += 1
    clock.ground_areas_made += 1
    area.serial, area.ability = clock.ground_areas_made, ability.name
    area.x, area.y, area.dx, area.dy = at
    area.hit_at, area.ends_at = clock.tick, clock.tick + ability.duration_ticks
    return area


@kernel
def lay_own_area(zone: AiZone, row: int, ability: AbilityDef) -> None:
    """Lay an area where the body's cast is aimed."""
    hit, handle = roll_for_anyone(zone, row, ability), zone.entities[row].handle
    owner = owner_id(zone, handle)
    area = lay_area(zone, ability, cast_placement(zone, row))
    area.source, area.owner, area.side = handle, owner, side_of_kind(kind_of(zone, row))
    area.damage, area.heals = hit.damage, hit.heals


@kernel
def update_ground_areas(zone: AiZone) -> None:
    """Remove the areas that have ended, and let those that are due hit."""
    clock, kept = zone.clock, 0
    for index in range(clock.ground_area_count):
        area = zone.ground_areas[index]
        if area.ends_at > clock.tick and ground_ability(zone, area) != NONE:
            zone.ground_areas[kept] = area
            kept += 1
    clock.ground_area_count = kept
    for index in range(kept):
        area = zone.ground_areas[index]
        if area.hit_at <= clock.tick + MOMENT:
            ability = zone.catalog.abilities[ground_ability(zone, area)]
            area.hit_at += ability.period
            _hit_everyone_in(zone, area, ability)


@compiled
def _hit_everyone_in(zone: AiZone, area: GroundArea, ability: AbilityDef) -> None:
    grid, at = zone.grid, ground_placement(area)
    first = query_radius(zone, at.x, at.y, area_reach(ability), ANY_MARK)
    for index in range(first, grid.result_count.count):
        other, source = grid.gathered[index], row_of(zone, area.source)
        if not is_creature(zone, other) or zone.entities[other].evading:
            continue
        if source != NONE:
            recheck_if_list_full(zone, source, other)
        body = zone.bodies[other]
        is_meant = is_on_areas_side(zone, area, other) == ability.helpful
        if is_meant and area_covers(zone, ability, at, body.x, body.y, 0.0):
            hit = HitRoll(area.damage, area.heals, HitResult.NORMAL.value)
            if source != NONE:
                hit = roll_hit(zone, source, ability, zone.entities[other].handle)
            if not math.isnan(hit.damage):
                apply_ability(zone, area.source, ability, other, hit, at)
            if not (ability.helpful or is_queued(zone, other, WARNED, ability.name, area.source)):
                offer_event(zone, other, WARNED, ability.name, area.source, 0.0)
    release_results(zone, first)
