"""Facing a target, and choosing an ability that can be used on it from where the body stands."""

import math

from ai.combat.aiming import track_acceleration
from ai.combat.casting import has_room_to_use, use_ability
from ai.combat.costs import usable_abilities
from ai.core.zone import AiZone
from ai.queries.ballistics import intercept_seconds
from ai.queries.reach import can_reach_from, get_ability, longest_range
from world.catalog.defs.abilities import AimMode
from world.core.constants import NONE
from world.entities.handles import gap_between, kind_of, row_of
from world.gameplay.cooldowns import is_off_cooldown
from world.gameplay.factions import are_friends
from world.jit import compiled, kernel
from world.movement.facing import can_aim_at, look_along


@compiled
def face_target(zone: AiZone, row: int, other: int) -> None:
    body, victim_body = zone.bodies[row], zone.bodies[other]
    look_along(zone, row, victim_body.x - body.x, victim_body.y - body.y)
    if len(zone.target_motions):
        track_acceleration(zone, row, other)


@compiled
def first_usable_ability(zone: AiZone, row: int, other: int, abilities: int, gap: float) -> int:
    tick = zone.clock.tick
    is_facing = can_aim_at(zone, row, zone.bodies[other].x, zone.bodies[other].y)
    if zone.fighters[row].struck_at != tick and is_facing and not zone.entities[other].evading:
        for slot in range(kind_of(zone, row).ability_count):
            is_ready = abilities >> slot & 1 and is_off_cooldown(zone, row, slot)
            is_usable = is_ready and gap <= get_ability(zone, row, slot).range
            if (
                is_usable
                and usable_abilities(zone, row, 1 << slot)
                and _can_shoot(zone, row, slot, other)
            ):
                return slot
    return NONE


@compiled
def _can_shoot(zone: AiZone, row: int, slot: int, other: int) -> bool:
    ability = get_ability(zone, row, slot)
    return has_room_to_use(zone, ability) and not cannot_intercept(zone, row, slot, other)


@compiled
def cannot_intercept(zone: AiZone, row: int, slot: int, other: int) -> bool:
    ability = get_ability(zone, row, slot)
    is_exact = ability.projectile != NONE and ability.aim == AimMode.EXACT
    return is_exact and intercept_seconds(zone, row, ability, other) == math.inf


@kernel
def attack_enemy_in_reach(zone: AiZone, row: int, victim: int, weapons: int) -> None:
    """Attack another enemy with the weapons that are ready but cannot reach the victim.

    This is for a mob that cannot move.
    """
    body, tick, spare = zone.bodies[row], zone.clock.tick, 0
    if zone.fighters[row].struck_at == tick:
        return
    for slot in range(kind_of(zone, row).ability_count):
        is_ready = weapons >> slot & 1 and is_off_cooldown(zone, row, slot)
        reach = get_ability(zone, row, slot).range
        if is_ready and not can_reach_from(zone, row, body.x, body.y, victim, reach):
            spare |= 1 << slot
    other = find_enemy_in_reach(zone, row, spare) if spare else NONE
    if other != NONE:
        face_target(zone, row, other)
        slot = first_usable_ability(zone, row, other, spare, gap_between(zone, row, other))
        if slot != NONE:
            use_ability(zone, row, slot, other)


@kernel
def find_enemy_in_reach(zone: AiZone, row: int, weapons: int) -> int:
    """Return the enemy with the most threat that one of `weapons` can hit from here, or NONE."""
    body, reach = zone.bodies[row], longest_range(zone, row, weapons)
    best, greatest = NONE, -1.0
    for slot in range(zone.brain_states[row].threat_count):
        threat = zone.threats[slot, row]
        other = row_of(zone, threat.handle)
        if other == NONE or threat.amount <= greatest or zone.entities[other].evading:
            continue
        is_in_reach = can_reach_from(zone, row, body.x, body.y, other, reach)
        if is_in_reach and not are_friends(zone, row, other):
            best, greatest = other, threat.amount
    return best
