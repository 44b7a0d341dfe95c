"""What an ability does to the entities that it hits, directly or by projectile."""

import math
from typing import NamedTuple

from ai.combat.forced_movement import push_body
from ai.core.zone import AiZone
from ai.expressions.interpreter import formula_or_nan
from ai.perception.hostility import recheck_if_list_full
from ai.queries.ballistics import can_hit
from ai.queries.line_of_sight import can_see, has_line_of_sight
from world.agents.task_queue import interrupt_cast
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.entities.handles import NOBODY, client_id, kind_of, row_of
from world.entities.random_rolls import roll
from world.events.event_queue import anyone_listens_for, is_queued, listens_for, raise_event
from world.events.event_types import ALLY_HURT, ANY, INTERRUPTED
from world.events.outbox import OutboundType, emit_event
from world.gameplay.combat import HitResult, apply_hit, restore_health
from world.gameplay.cooldowns import start_cooldown
from world.gameplay.effects import apply_effect, dispel
from world.gameplay.factions import are_allies
from world.gameplay.immunities import INTERRUPT_TAG, TAUNT_TAG, resists
from world.gameplay.stats import damage_multiplier
from world.gameplay.threat import taunt
from world.jit import compiled, kernel
from world.movement.areas import Placement, area_reach, is_in_area
from world.movement.history import position_seen, rewind_reach
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results


class HitRoll(NamedTuple):
    """What an ability will do to one victim. `damage` is before armour."""

    damage: float
    heals: float
    result: int  # a `HitResult`


@kernel
def roll_hit(zone: AiZone, row: int, ability: AbilityDef, it: int) -> HitRoll:
    """Evaluate an ability's formulas, and roll for a miss and a crit. `it` is the victim's handle.

    If any formula fails, the damage is NaN and the ability must not hit.
    """
    damage = formula_or_nan(zone, row, ability.damage_formula, ability.damage, it)
    heals = formula_or_nan(zone, row, ability.heals_formula, ability.heals, it)
    miss = formula_or_nan(zone, row, ability.miss_chance_formula, ability.miss_chance, it)
    crit = formula_or_nan(zone, row, ability.crit_chance_formula, ability.crit_chance, it)
    if math.isnan(damage + heals + miss + crit):
        return HitRoll(math.nan, math.nan, HitResult.NORMAL.value)
    if miss > 0 and roll(zone, row) < miss:
        return HitRoll(0.0, 0.0, HitResult.MISS.value)
    damage *= zone.fighters[row].power
    if crit > 0 and roll(zone, row) < crit:
        factor = ability.crit_multiplier
        return HitRoll(damage * factor, heals * factor, HitResult.CRIT.value)
    return HitRoll(damage, heals, HitResult.NORMAL.value)


@compiled
def roll_for_anyone(zone: AiZone, row: int, ability: AbilityDef) -> HitRoll:
    """Roll a hit whose victim is not known yet, for use if the user is gone by the time it lands.

    It does no damage if a formula needs the victim.
    """
    problem_count = zone.scratch.problem_count.count
    hit = roll_hit(zone, row, ability, NOBODY)
    if not math.isnan(hit.damage):
        return hit
    zone.scratch.problem_count.count = problem_count
    return HitRoll(0.0, 0.0, HitResult.NORMAL.value)


@kernel
def apply_ability(
    zone: AiZone, user: int, ability: AbilityDef, other: int, hit: HitRoll, origin: Placement
) -> None:
    """Apply all that an ability does to `other`. `user` is a handle, and may have died.

    `origin` is what a knockback pushes away from.
    """
    if not ability.helpful:
        _alert_allies(zone, other, user)
    if hit.result == HitResult.MISS:
        _miss(zone, user, ability, other)
        return
    if ability.dispels:
        dispel(zone, other, ability.dispels)
    damage = hit.damage * damage_multiplier(zone, other, ability.damage_type)
    if damage or not ability.helpful:
        apply_hit(zone, other, user, ability.name, damage, ability.threat, hit.result)
    healed, is_crit = other if ability.helpful else row_of(zone, user), hit.result == HitResult.CRIT
    if hit.heals and healed != NONE:
        restore_health(zone, healed, user, ability.name, hit.heals, ability.threat, is_crit)
    is_taunted = ability.taunt_ticks > 0 and zone.entities[other].handle != 0
    if is_taunted and not resists(zone, other, TAUNT_TAG, user, ability.name):
        taunt(zone, other, user, ability.taunt_ticks)
    is_interrupted = ability.interrupts and zone.task_queues[other].casting
    if is_interrupted and not resists(zone, other, INTERRUPT_TAG, user, ability.name):
        _interrupt_cast(zone, other, user)
    if ability.effect:
        apply_effect(zone, other, ability.effect, user)
    if ability.push:
        push_body(zone, user, ability, other, origin)


@compiled
def _miss(zone: AiZone, user: int, ability: AbilityDef, other: int) -> None:
    if ability.helpful:
        emit_event(zone, OutboundType.MISSED, other, client_id(zone, user), ability.name, 0.0)
    else:
        apply_hit(zone, other, user, ability.name, 0.0, 0.0, HitResult.MISS.value)


@kernel
def apply_projectile_hit(zone: AiZone, projectile: int, ability: AbilityDef, other: int) -> None:
    """Apply a projectile's ability to `other`.

    If that is not the entity it was aimed at and the shooter is alive, the hit is rolled again.
    """
    flight, it = zone.projectile_states[0, projectile], zone.entities[other].handle
    hit, row = HitRoll(flight.damage, flight.heals, flight.result), row_of(zone, flight.shooter)
    if it != flight.victim and row != NONE:
        hit = roll_hit(zone, row, ability, it)
    if not math.isnan(hit.damage):
        apply_ability(zone, flight.shooter, ability, other, hit, _origin(zone, projectile, ability))


@compiled
def _origin(zone: AiZone, projectile: int, ability: AbilityDef) -> Placement:
    """Return where a projectile's hit comes from: its explosion, or else its launch."""
    flight, body = zone.projectile_states[0, projectile], zone.bodies[projectile]
    if ability.area:
        return Placement(body.x, body.y, flight.dx, flight.dy)
    entity = zone.entities[projectile]
    return Placement(entity.home_x, entity.home_y, flight.dx, flight.dy)


@kernel
def apply_projectile_splash(zone: AiZone, projectile: int, ability: AbilityDef) -> None:
    """Apply a projectile's ability to everyone within the ability's area."""
    grid, flight = zone.grid, zone.projectile_states[0, projectile]
    shooter = row_of(zone, flight.shooter)
    at, reach = _origin(zone, projectile, ability), area_reach(ability)
    reach += rewind_reach(zone, flight.rewind)
    first = query_radius(
        zone, at.x, at.y, reach + zone.catalog.settings.max_step_distance, ANY_MARK
    )
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        x, y = position_seen(zone, other, flight.rewind)
        is_near = is_in_area(ability, at, x, y, kind_of(zone, other).radius)
        if is_near and shooter != NONE:
            recheck_if_list_full(zone, shooter, other)
        helps_its_shooter = flight.helps and zone.entities[other].handle == flight.shooter
        is_meant = is_near and (helps_its_shooter or can_hit(zone, projectile, other))
        if is_meant and has_line_of_sight(zone, at.x, at.y, x, y):
            apply_projectile_hit(zone, projectile, ability, other)
    release_results(zone, first)


@compiled
def _interrupt_cast(zone: AiZone, row: int, by: int) -> None:
    slot = zone.fighters[row].cast_slot
    ability = zone.catalog.abilities[kind_of(zone, row).first_ability + slot]
    if ability.interruptible:
        interrupt_cast(zone, row)
        start_cooldown(zone, row, slot, ability.cooldown_ticks)
        raise_event(zone, row, INTERRUPTED, ability.name, by, 0.0)


@compiled
def _alert_allies(zone: AiZone, victim: int, attacker: int) -> None:
    """Raise `ally_hurt` in the allies that see the victim.

    One queued event stands for any number of hits on the same victim.
    """
    if not anyone_listens_for(zone, ALLY_HURT):
        return
    grid, body, handle = zone.grid, zone.bodies[victim], zone.entities[victim].handle
    first = query_radius(zone, body.x, body.y, zone.catalog.settings.furthest_sight, ANY_MARK)
    for index in range(first, grid.result_count.count):
        row = grid.gathered[index]
        if (
            listens_for(zone, row, ALLY_HURT)
            and are_allies(zone, row, victim)
            and not zone.entities[row].evading
            and not is_queued(zone, row, ALLY_HURT, ANY, handle)
            and can_see(zone, row, victim)
        ):
            raise_event(zone, row, ALLY_HURT, ANY, handle, float(attacker))
    release_results(zone, first)
