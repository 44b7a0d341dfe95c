"""How one round of a fight would go, once all have chosen their moves.

They act at the same time, and the clock jumps from one thing that happens to the next. Walls are
left out: each foe is just a gap from the thinker.
"""

import math

from ai.abilities import RANGE_LEEWAY
from ai.interpreter import can_pay
from ai.reach import get_ability, longest_range
from ai.search.blows import land, pulse
from ai.search.bout import MAX_FIGHTERS, FightPosition
from ai.search.moves import Deed, abilities_meant, abilities_now, deed_of, is_for_itself, victim_of
from ai.search.posing import pose
from ai.zone import AiZone
from world.catalog import NEVER, NONE
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.legs import MOMENT
from world.stats import regain

STRIDES = 5  # to a round, at least, while anyone is walking
JUMPS_TO_A_UNIT = 4  # of work


@kernel
def play_round(zone: AiZone, position: FightPosition) -> None:
    """Those from its `mover` on do nothing. The zone's tables are left at the round's end."""
    fight, clock, jumps = zone.fight, zone.clock, 0
    pose(zone, position.round_ply)
    ticks = zone.program.searches[fight.setup.search].round_ticks
    fight.setup.loaded_ply, until = NONE, clock.tick + ticks
    while clock.tick < until and not is_decided(zone):
        next_at, walks = float(until), False
        for seat in range(fight.setup.count - 1, -1, -1):  # in a tie, the foes strike first
            move = fight.states[position.round_ply * MAX_FIGHTERS + seat].move
            move = move if seat < position.mover else Deed.HOLD.value * MAX_FIGHTERS
            next_at = min(next_at, float(_act(zone, seat, move)))
            walks |= fight.combatants[seat].stride != 0
        for seat in range(fight.setup.count):
            if zone.fighters[fight.combatants[seat].row].effect_count:
                next_at = min(next_at, pulse(zone, fight.combatants[seat].row))
        jump = max(math.ceil(next_at - MOMENT) - clock.tick, 1)
        if walks:
            jump = min(jump, max(ticks // STRIDES, 1))
            _walk(zone, position, jump)
        clock.tick, jumps = clock.tick + jump, jumps + 1
    for seat in range(fight.setup.count if zone.catalog.settings.has_regen else 0):
        regain(zone, fight.combatants[seat].row, ticks / zone.catalog.settings.tick_rate)
    zone.scratch.thought.extra_work += jumps // JUMPS_TO_A_UNIT


@compiled
def foes_left(zone: AiZone) -> int:
    count = 0
    for seat in range(1, zone.fight.setup.count):
        count += zone.entities[zone.fight.combatants[seat].row].health > 0
    return count


@compiled
def is_decided(zone: AiZone) -> bool:
    return zone.entities[zone.fight.combatants[0].row].health <= 0 or not foes_left(zone)


@compiled
def _act(zone: AiZone, seat: int, move: int) -> int:
    """Returns the tick at which it next might."""
    combatant, tick = zone.fight.combatants[seat], zone.clock.tick
    row, deed = combatant.row, deed_of(move)
    entity, fighter = zone.entities[row], zone.fighters[row]
    combatant.stride, pace = 0.0, entity.speed / zone.catalog.settings.tick_rate
    if entity.health <= 0 or entity.stunned:
        return tick + 1 if entity.stunned and not fighter.effect_count else NEVER
    if zone.agendas[row].casting:
        return fighter.cast_ends_at if tick < fighter.cast_ends_at else _end_cast(zone, seat)
    if deed == Deed.RETREAT or deed == Deed.HOLD:
        combatant.stride = -pace if deed == Deed.RETREAT else 0.0
        return NEVER
    combatant.victim = victim_of(move)
    abilities = abilities_now(zone, row, deed)
    gap = 0.0 if is_for_itself(zone, row, abilities) else _gap_to_victim(zone, seat)
    combatant.reach = longest_range(zone, row, abilities & -abilities)
    combatant.stride = pace if abilities and gap > combatant.reach else 0.0
    return _use_first(zone, seat, abilities, abilities_meant(zone, row, deed), gap)


@compiled
def _use_first(zone: AiZone, seat: int, abilities: int, meant: int, gap: float) -> int:
    combatant, tick, next_at, has_used = zone.fight.combatants[seat], zone.clock.tick, NEVER, False
    row = combatant.row
    for slot in range(kind_of(zone, row).ability_count):
        ability = get_ability(zone, row, slot)
        is_ready = abilities >> slot & 1 and zone.ready_at[slot, row] <= tick
        if is_ready and not has_used and gap <= ability.range and can_pay(zone, row, slot):
            if ability.cast_ticks:
                fighter, combatant.stride, zone.agendas[row].casting = zone.fighters[row], 0.0, True
                fighter.cast_slot, fighter.cast_ends_at = slot, tick + ability.cast_ticks
                return fighter.cast_ends_at
            land(zone, seat, slot, combatant.victim)
            has_used = True
    for slot in range(kind_of(zone, row).ability_count):
        if meant >> slot & 1 and (has_used or zone.ready_at[slot, row] > tick):
            next_at = min(next_at, zone.ready_at[slot, row])
    return next_at


@compiled
def _end_cast(zone: AiZone, seat: int) -> int:
    combatant = zone.fight.combatants[seat]
    row, slot = combatant.row, zone.fighters[combatant.row].cast_slot
    ability, zone.agendas[row].casting = get_ability(zone, row, slot), False
    is_in_reach = ability.area or _gap_to_victim(zone, seat) <= ability.range + RANGE_LEEWAY
    if (is_in_reach or is_for_itself(zone, row, 1 << slot)) and can_pay(zone, row, slot):
        land(zone, seat, slot, combatant.victim)
    return zone.clock.tick + 1


@compiled
def _gap_to_victim(zone: AiZone, seat: int) -> float:
    return zone.fight.combatants[seat or zone.fight.combatants[0].victim].gap


@compiled
def _walk(zone: AiZone, position: FightPosition, ticks: int) -> None:
    setup, own = zone.fight.setup, zone.fight.combatants[0]
    body, fled = zone.bodies[own.row], min(max(-own.stride * ticks, 0.0), position.room)
    body.x, body.y = body.x + setup.away_x * fled, body.y + setup.away_y * fled
    position.room -= fled
    for seat in range(1, setup.count):
        enemy = zone.fight.combatants[seat]
        enemy.gap += fled
        if enemy.stride > 0:
            enemy.gap = max(enemy.gap - enemy.stride * ticks, min(enemy.gap, enemy.reach))
        if own.stride > 0 and own.victim == seat:
            enemy.gap = max(enemy.gap - own.stride * ticks, min(enemy.gap, own.reach))
        apart = enemy.gap + kind_of(zone, own.row).radius + kind_of(zone, enemy.row).radius
        zone.bodies[enemy.row].x = body.x + enemy.dx * apart
        zone.bodies[enemy.row].y = body.y + enemy.dy * apart
