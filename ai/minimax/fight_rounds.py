"""Simulating one round of a fight, once every combatant has chosen its move.

The combatants act at the same time, and the clock jumps from one event to the next. Walls are
ignored: each enemy is modelled by its distance from the thinker.
"""

import math

from ai.combat.casting import RANGE_LEEWAY
from ai.core.minimax_scratch import MAX_FIGHTERS, FightPosition
from ai.core.zone import AiZone
from ai.expressions.interpreter import can_use
from ai.minimax.fight_damage import simulate_ability, simulate_effect_ticks
from ai.minimax.fight_moves import (
    Tactic,
    abilities_for_round,
    abilities_for_tick,
    is_self_cast,
    move_tactic,
    move_victim,
)
from ai.minimax.fight_positions import load_position
from ai.queries.reach import get_ability, longest_range
from world.core.constants import NEVER, NONE
from world.core.ticks import MOMENT
from world.entities.handles import kind_of
from world.gameplay.cooldowns import is_off_cooldown, start_shared_cooldowns
from world.gameplay.stats import regenerate_entity_variables
from world.jit import compiled, kernel

MIN_SUBSTEPS = 5  # per round, while anyone is walking
SUBSTEPS_PER_UNIT = 4  # substeps that count as one unit of work


@kernel
def play_round(zone: AiZone, position: FightPosition) -> None:
    """Simulate a round, and leave the zone's tables as they are at its end.

    The combatants from `position.mover` on have not chosen moves, and do nothing.
    """
    fight, clock, jumps = zone.fight, zone.clock, 0
    load_position(zone, position.round_ply)
    ticks = zone.program.searches[fight.setup.search].round_ticks
    fight.setup.loaded_ply, until = NONE, clock.tick + ticks
    while clock.tick < until and not is_fight_over(zone):
        next_at, walks = float(until), False
        for who in range(fight.setup.count - 1, -1, -1):  # in a tie, the enemies strike first
            move = fight.states[position.round_ply * MAX_FIGHTERS + who].move
            move = move if who < position.mover else Tactic.HOLD.value * MAX_FIGHTERS
            next_at = min(next_at, float(_act(zone, who, move)))
            walks |= fight.combatants[who].stride != 0
        for who in range(fight.setup.count):
            if zone.fighters[fight.combatants[who].row].effect_count:
                next_at = min(next_at, simulate_effect_ticks(zone, fight.combatants[who].row))
        jump = max(math.ceil(next_at - MOMENT) - clock.tick, 1)
        if walks:
            jump = min(jump, max(ticks // MIN_SUBSTEPS, 1))
            _walk(zone, position, jump)
        clock.tick, jumps = clock.tick + jump, jumps + 1
    for who in range(fight.setup.count if zone.catalog.settings.has_regen else 0):
        regenerate_entity_variables(
            zone, fight.combatants[who].row, ticks / zone.catalog.settings.tick_rate
        )
    zone.scratch.context.extra_work += jumps // SUBSTEPS_PER_UNIT


@compiled
def count_living_enemies(zone: AiZone) -> int:
    count = 0
    for who in range(1, zone.fight.setup.count):
        count += zone.entities[zone.fight.combatants[who].row].health > 0
    return count


@compiled
def is_fight_over(zone: AiZone) -> bool:
    return zone.entities[zone.fight.combatants[0].row].health <= 0 or not count_living_enemies(zone)


@compiled
def _act(zone: AiZone, who: int, move: int) -> int:
    """Advance one combatant's move. Returns the next tick at which it might act."""
    combatant, tick = zone.fight.combatants[who], zone.clock.tick
    row, tactic = combatant.row, move_tactic(move)
    entity, fighter = zone.entities[row], zone.fighters[row]
    combatant.stride, pace = 0.0, entity.speed / zone.catalog.settings.tick_rate
    if entity.health <= 0 or entity.stunned:
        return tick + 1 if entity.stunned and not fighter.effect_count else NEVER
    if zone.task_queues[row].casting:
        return fighter.cast_ends_at if tick < fighter.cast_ends_at else _end_cast(zone, who)
    if tactic == Tactic.RETREAT or tactic == Tactic.HOLD:
        combatant.stride = -pace if tactic == Tactic.RETREAT else 0.0
        return NEVER
    combatant.victim = move_victim(move)
    abilities = abilities_for_tick(zone, row, tactic)
    gap = 0.0 if is_self_cast(zone, row, abilities) else _gap_to_victim(zone, who)
    combatant.reach = longest_range(zone, row, abilities & -abilities)
    combatant.stride = pace if abilities and gap > combatant.reach else 0.0
    return _use_first(zone, who, abilities, abilities_for_round(zone, row, tactic), gap)


@compiled
def _use_first(zone: AiZone, who: int, abilities: int, planned: int, gap: float) -> int:
    combatant, tick, next_at, has_used = zone.fight.combatants[who], zone.clock.tick, NEVER, False
    row = combatant.row
    for slot in range(kind_of(zone, row).ability_count):
        ability = get_ability(zone, row, slot)
        is_ready = abilities >> slot & 1 and is_off_cooldown(zone, row, slot)
        if is_ready and not has_used and gap <= ability.range and can_use(zone, row, slot):
            start_shared_cooldowns(zone, row, ability)
            if ability.cast_ticks or ability.channel_ticks:
                fighter, combatant.stride, zone.task_queues[row].casting = (
                    zone.fighters[row],
                    0.0,
                    True,
                )
                ticks = ability.cast_ticks + ability.channel_ticks
                fighter.cast_slot, fighter.cast_ends_at = slot, tick + ticks
                return fighter.cast_ends_at
            simulate_ability(zone, who, slot, combatant.victim)
            has_used = True
    for slot in range(kind_of(zone, row).ability_count):
        if planned >> slot & 1 and (has_used or not is_off_cooldown(zone, row, slot)):
            next_at = min(next_at, zone.ready_at[slot, row])
    return next_at


@compiled
def _end_cast(zone: AiZone, who: int) -> int:
    combatant = zone.fight.combatants[who]
    row, slot = combatant.row, zone.fighters[combatant.row].cast_slot
    ability, zone.task_queues[row].casting = get_ability(zone, row, slot), False
    is_in_reach = ability.area or _gap_to_victim(zone, who) <= ability.range + RANGE_LEEWAY
    if (is_in_reach or is_self_cast(zone, row, 1 << slot)) and can_use(zone, row, slot):
        simulate_ability(zone, who, slot, combatant.victim)
    return zone.clock.tick + 1


@compiled
def _gap_to_victim(zone: AiZone, who: int) -> float:
    return zone.fight.combatants[who or zone.fight.combatants[0].victim].gap


@compiled
def _walk(zone: AiZone, position: FightPosition, ticks: int) -> None:
    setup, own = zone.fight.setup, zone.fight.combatants[0]
    body, fled = zone.bodies[own.row], min(max(-own.stride * ticks, 0.0), position.room)
    body.x, body.y = body.x + setup.away_x * fled, body.y + setup.away_y * fled
    position.room -= fled
    for who in range(1, setup.count):
        enemy = zone.fight.combatants[who]
        enemy.gap += fled
        if enemy.stride > 0:
            enemy.gap = max(enemy.gap - enemy.stride * ticks, min(enemy.gap, enemy.reach))
        if own.stride > 0 and own.victim == who:
            enemy.gap = max(enemy.gap - own.stride * ticks, min(enemy.gap, own.reach))
        apart = enemy.gap + kind_of(zone, own.row).radius + kind_of(zone, enemy.row).radius
        zone.bodies[enemy.row].x = body.x + enemy.dx * apart
        zone.bodies[enemy.row].y = body.y + enemy.dy * apart
