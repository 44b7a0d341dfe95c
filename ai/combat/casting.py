"""Using an ability: its cast time, and finding the entities that it hits."""

import math

from ai.combat.aiming import track_acceleration
from ai.combat.costs import compute_costs, pay_costs
from ai.combat.damage import apply_ability, roll_hit
from ai.combat.forced_movement import charge
from ai.combat.projectiles import has_room_for_projectile, launch_projectile
from ai.core.zone import AiZone
from ai.expressions.interpreter import can_pay
from ai.perception.hostility import recheck_if_list_full
from ai.queries.areas import area_covers, cast_placement
from ai.queries.reach import can_reach_from, get_ability
from world.agents.task_queue import interrupt_cast
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.vectors import normalized
from world.entities.handles import is_creature, row_of
from world.events.outbox import OutboundType, emit_event
from world.gameplay.cooldowns import start_cooldown, start_shared_cooldowns
from world.gameplay.factions import are_allies, are_friends
from world.jit import compiled, kernel
from world.movement.areas import Placement, area_reach
from world.movement.facing import finish_turn, heading_of
from world.movement.legs import stop_moving
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results

RANGE_LEEWAY = 1.0  # a cast still hits a victim that has moved this far out of range


@kernel
def use_ability(zone: AiZone, row: int, slot: int, victim: int) -> int:
    """Use an ability that is ready on a victim in range. Return RUNNING if it has a cast time."""
    ability, fighter = get_ability(zone, row, slot), zone.fighters[row]
    finish_turn(zone, row)  # its damage may depend on the angle
    centre = zone.bodies[row if ability.around_self else victim]
    fighter.struck_at, fighter.cast_slot = zone.clock.tick, slot
    fighter.cast_victim, fighter.cast_x, fighter.cast_y = (
        zone.entities[victim].handle,
        centre.x,
        centre.y,
    )
    dx, dy = normalized(centre.x - zone.bodies[row].x, centre.y - zone.bodies[row].y)
    fighter.cast_dx, fighter.cast_dy = (dx, dy) if dx or dy else heading_of(zone, row)
    start_shared_cooldowns(zone, row, ability)
    if not ability.cast_ticks:
        return _finish_cast(zone, row, victim)
    stop_moving(zone, row)
    zone.task_queues[row].casting, fighter.cast_ends_at = True, zone.clock.tick + ability.cast_ticks
    zone.act_at[row] = fighter.cast_ends_at
    ticks = float(ability.cast_ticks)
    emit_event(zone, OutboundType.CASTING, row, zone.entities[victim].id, ability.name, ticks)
    return Outcome.RUNNING


@kernel
def continue_cast(zone: AiZone, row: int) -> int:
    """Finish a cast once its time is up. If the victim has escaped, it fails with no cooldown."""
    fighter, body = zone.fighters[row], zone.bodies[row]
    if zone.clock.tick < fighter.cast_ends_at:
        zone.act_at[row] = fighter.cast_ends_at
        return Outcome.RUNNING
    ability, victim = get_ability(zone, row, fighter.cast_slot), row_of(zone, fighter.cast_victim)
    if not ability.area and (
        victim == NONE
        or not can_reach_from(zone, row, body.x, body.y, victim, ability.range + RANGE_LEEWAY)
    ):
        interrupt_cast(zone, row)
        return Outcome.INTERRUPTED
    if ability.projectile != NONE and victim != row and not has_room_for_projectile(zone):
        zone.act_at[row] = zone.clock.tick + 1  # wait until there is room for a projectile
        return Outcome.RUNNING
    if victim != NONE and len(zone.target_motions):
        track_acceleration(zone, row, victim)
    if not can_pay(zone, row, fighter.cast_slot):
        interrupt_cast(zone, row)
        return Outcome.CANNOT_PAY
    zone.task_queues[row].casting, fighter.struck_at = False, zone.clock.tick
    return _finish_cast(zone, row, victim)


@kernel
def _finish_cast(zone: AiZone, row: int, victim: int) -> int:
    """Start the ability's cooldown, apply the ability and pay for it.

    If a formula fails, nothing is paid, but the cooldown still starts so that other abilities get a
    turn.
    """
    fighter = zone.fighters[row]
    ability = get_ability(zone, row, fighter.cast_slot)
    start_cooldown(zone, row, fighter.cast_slot, ability.cooldown_ticks)
    compute_costs(zone, row, ability)
    is_known = True
    if ability.projectile != NONE and victim != row:
        is_known = launch_projectile(zone, row, ability, victim)
    elif not ability.area:
        is_known = _hit_target(zone, row, ability, victim)
    else:
        _hit_area(zone, row, ability)
    if not is_known:
        return Outcome.UNKNOWN_NUMBER
    if ability.cost_count:  # last, so that damage can depend on what is about to be spent
        pay_costs(zone, row, ability)
    if ability.charges:
        charge(zone, row, ability, victim)
    return Outcome.DONE


@compiled
def _hit_area(zone: AiZone, row: int, ability: AbilityDef) -> None:
    grid, at = zone.grid, cast_placement(zone, row)
    first = query_radius(zone, at.x, at.y, area_reach(ability), ANY_MARK)
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        recheck_if_list_full(zone, row, other)
        x, y = zone.bodies[other].x, zone.bodies[other].y
        is_on_its_side = other == row or are_allies(zone, row, other)
        if is_on_its_side == ability.helpful and area_covers(zone, ability, at, x, y, 0.0):
            _hit_target(zone, row, ability, other)
    release_results(zone, first)


@kernel
def _hit_target(zone: AiZone, row: int, ability: AbilityDef, other: int) -> bool:
    """Apply the ability to one entity. Return False if a formula fails."""
    user = zone.entities[row].handle
    if not is_creature(zone, other) or zone.entities[other].evading:
        return True
    recheck_if_list_full(zone, row, other)
    # They may have become friends since the cast began.
    if not ability.helpful and are_friends(zone, row, other):
        return True
    hit = roll_hit(zone, row, ability, zone.entities[other].handle)
    if math.isnan(hit.damage):
        return False
    at, body = cast_placement(zone, row), zone.bodies[row]
    origin = at if ability.area else Placement(body.x, body.y, at.dx, at.dy)
    apply_ability(zone, user, ability, other, hit, origin)
    return True
