"""Using an ability: its cast time, its channel, and finding the entities that it hits."""

import math

from ai.combat.aiming import track_acceleration
from ai.combat.costs import check_use, compute_costs, pay_costs
from ai.combat.damage import apply_ability, roll_hit
from ai.combat.forced_movement import charge
from ai.combat.ground_areas import has_room_for_area, lay_own_area
from ai.combat.projectiles import has_room_for_projectile, launch_projectile
from ai.core.event_delivery import offer_event
from ai.core.zone import AiZone
from ai.perception.hostility import recheck_if_list_full
from ai.queries.areas import area_covers, cast_placement
from ai.queries.reach import can_reach_from, get_ability
from world.agents.task_queue import interrupt_cast
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.ticks import MOMENT
from world.core.vectors import normalized
from world.entities.handles import NOBODY, is_creature, row_of
from world.events.event_queue import anyone_listens_for, listens_for
from world.events.event_types import WARNED
from world.events.outbox import EventDetails, OutboundType, emit_detailed_event
from world.gameplay.cooldowns import start_cooldown, start_shared_cooldowns
from world.gameplay.factions import are_allies, are_friends
from world.jit import compiled, kernel
from world.movement.areas import Placement, area_reach
from world.movement.facing import finish_turn, heading_of
from world.movement.history import position_seen, rewind_reach
from world.movement.legs import stop_moving
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results

RANGE_LEEWAY = 1.0  # a cast still hits a victim that has moved this far out of range


@compiled
def has_room_to_use(zone: AiZone, ability: AbilityDef) -> bool:
    """Return whether the zone has room for the projectile or the area that an ability makes."""
    if ability.projectile != NONE and not has_room_for_projectile(zone):
        return False
    return not ability.duration_ticks or has_room_for_area(zone)


@kernel
def use_ability(zone: AiZone, row: int, slot: int, victim: int) -> int:
    """Use an ability that is ready on a victim in range. Return RUNNING if it takes time."""
    fighter = zone.fighters[row]
    fighter.cast_victim, fighter.cast_rewind = zone.entities[victim].handle, 0.0
    return _begin_cast(zone, row, slot, victim, zone.bodies[victim].x, zone.bodies[victim].y)


@kernel
def use_ability_at(zone: AiZone, row: int, slot: int, x: float, y: float, rewind: float) -> int:
    """Like `use_ability`, for one that is aimed at a place.

    One that takes time is not rewound, since its victims are warned, and may have stepped out.
    """
    ability, fighter = get_ability(zone, row, slot), zone.fighters[row]
    is_rewound = not (ability.cast_ticks or ability.channel_ticks)
    fighter.cast_victim, fighter.cast_rewind = NOBODY, rewind if is_rewound else 0.0
    return _begin_cast(zone, row, slot, NONE, x, y)


@kernel
def _begin_cast(zone: AiZone, row: int, slot: int, victim: int, x: float, y: float) -> int:
    ability, fighter, body = get_ability(zone, row, slot), zone.fighters[row], zone.bodies[row]
    finish_turn(zone, row)  # its damage may depend on the angle
    fighter.struck_at, fighter.cast_slot, fighter.channel_ends_at = zone.clock.tick, slot, 0
    fighter.cast_x, fighter.cast_y = (body.x, body.y) if ability.around_self else (x, y)
    dx, dy = normalized(x - body.x, y - body.y)
    fighter.cast_dx, fighter.cast_dy = (dx, dy) if dx or dy else heading_of(zone, row)
    start_shared_cooldowns(zone, row, ability)
    if not ability.cast_ticks:
        return _finish_cast(zone, row, victim)
    _stand_casting(zone, row, victim, ability.cast_ticks)
    return Outcome.RUNNING


@compiled
def _stand_casting(zone: AiZone, row: int, victim: int, ticks: int) -> None:
    """Start a cast time or a channel, and tell clients."""
    fighter = zone.fighters[row]
    ability, target = get_ability(zone, row, fighter.cast_slot), 0
    stop_moving(zone, row)
    zone.task_queues[row].casting, fighter.cast_ends_at = True, zone.clock.tick + ticks
    zone.act_at[row] = fighter.channel_hit_at if fighter.channel_ends_at else fighter.cast_ends_at
    if victim != NONE:
        target = zone.entities[victim].id
    angle = math.atan2(fighter.cast_dy, fighter.cast_dx)
    details = EventDetails(fighter.channel_ends_at > 0, angle, fighter.cast_x, fighter.cast_y)
    emit_detailed_event(
        zone, OutboundType.CASTING, row, target, ability.name, float(ticks), details
    )
    if ability.is_telegraphed and not ability.helpful and anyone_listens_for(zone, WARNED):
        _warn_victims(zone, row, ability)


@kernel
def _warn_victims(zone: AiZone, row: int, ability: AbilityDef) -> None:
    grid, at = zone.grid, cast_placement(zone, row)
    first = query_radius(zone, at.x, at.y, area_reach(ability), ANY_MARK)
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        would_care = (
            other != row and listens_for(zone, other, WARNED) and not are_allies(zone, row, other)
        )
        if would_care and area_covers(
            zone, ability, at, zone.bodies[other].x, zone.bodies[other].y, 0.0
        ):
            offer_event(zone, other, WARNED, ability.name, zone.entities[row].handle, 0.0)
    release_results(zone, first)


@kernel
def continue_cast(zone: AiZone, row: int) -> int:
    """Finish a cast once its time is up. If the victim has escaped, it fails with no cooldown."""
    fighter = zone.fighters[row]
    if fighter.channel_ends_at:
        return _continue_channel(zone, row)
    if zone.clock.tick < fighter.cast_ends_at:
        zone.act_at[row] = fighter.cast_ends_at
        return Outcome.RUNNING
    ability, victim = get_ability(zone, row, fighter.cast_slot), row_of(zone, fighter.cast_victim)
    if _has_escaped(zone, row, ability, victim):
        interrupt_cast(zone, row)
        return Outcome.INTERRUPTED
    if (victim != row or ability.duration_ticks) and not has_room_to_use(zone, ability):
        zone.act_at[row] = zone.clock.tick + 1  # wait until there is room
        return Outcome.RUNNING
    if victim != NONE and len(zone.target_motions):
        track_acceleration(zone, row, victim)
    outcome = check_use(zone, row, fighter.cast_slot)
    if outcome != Outcome.RUNNING:
        interrupt_cast(zone, row)
        return outcome
    zone.task_queues[row].casting, fighter.struck_at = False, zone.clock.tick
    return _finish_cast(zone, row, victim)


@compiled
def _has_escaped(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> bool:
    if ability.area or not zone.fighters[row].cast_victim:
        return False
    body, reach = zone.bodies[row], ability.range + RANGE_LEEWAY
    return victim == NONE or not can_reach_from(zone, row, body.x, body.y, victim, reach)


@compiled
def _continue_channel(zone: AiZone, row: int) -> int:
    """Take effect if a hit is due. The channel ends early if its victim dies or escapes."""
    fighter, queue = zone.fighters[row], zone.task_queues[row]
    ability, victim = get_ability(zone, row, fighter.cast_slot), row_of(zone, fighter.cast_victim)
    if fighter.channel_hit_at <= zone.clock.tick + MOMENT:
        fighter.channel_hit_at += ability.period
        fighter.struck_at = zone.clock.tick
        if _has_escaped(zone, row, ability, victim):
            interrupt_cast(zone, row)
            return Outcome.DONE.value if victim == NONE else Outcome.INTERRUPTED.value
        if not _take_effect(zone, row, ability, victim):
            interrupt_cast(zone, row)
            return Outcome.UNKNOWN_NUMBER.value
    if not queue.casting or zone.clock.tick >= fighter.channel_ends_at:
        queue.casting = False
        return Outcome.DONE.value
    zone.act_at[row] = min(fighter.channel_hit_at, fighter.channel_ends_at)
    return Outcome.RUNNING.value


@kernel
def _finish_cast(zone: AiZone, row: int, victim: int) -> int:
    """Start the ability's cooldown, apply the ability or begin its channel, and pay for it.

    If a formula fails, nothing is paid, but the cooldown still starts so that other abilities get a
    turn.
    """
    fighter = zone.fighters[row]
    ability = get_ability(zone, row, fighter.cast_slot)
    start_cooldown(zone, row, fighter.cast_slot, ability.cooldown_ticks)
    compute_costs(zone, row, ability)
    if not (ability.channel_ticks or _take_effect(zone, row, ability, victim)):
        return Outcome.UNKNOWN_NUMBER
    if ability.cost_count:  # last, so that damage can depend on what is about to be spent
        pay_costs(zone, row, ability)
    if ability.charges:
        charge(zone, row, ability, victim)
    if not ability.channel_ticks:
        return Outcome.DONE
    fighter.channel_ends_at = zone.clock.tick + ability.channel_ticks
    fighter.channel_hit_at = zone.clock.tick + ability.period
    _stand_casting(zone, row, victim, ability.channel_ticks)
    return Outcome.RUNNING


@compiled
def _take_effect(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> bool:
    """Shoot, lay an area, or hit. Return False if a formula fails."""
    if ability.projectile != NONE and victim != row:
        return launch_projectile(zone, row, ability, victim)
    if not ability.area:
        return _hit_target(zone, row, ability, victim)
    if ability.duration_ticks and has_room_for_area(zone):
        lay_own_area(zone, row, ability)
    else:
        _hit_area(zone, row, ability)
    return True


@compiled
def _hit_area(zone: AiZone, row: int, ability: AbilityDef) -> None:
    grid, at, rewind = zone.grid, cast_placement(zone, row), zone.fighters[row].cast_rewind
    reach = area_reach(ability) + rewind_reach(zone, rewind)
    first = query_radius(zone, at.x, at.y, reach, ANY_MARK)
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        recheck_if_list_full(zone, row, other)
        x, y = position_seen(zone, other, 0.0 if other == row else rewind)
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
