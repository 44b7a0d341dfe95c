"""How one round of a fight would go, once all have chosen their moves.

They act at the same time, and the clock jumps from one thing that happens to the next. Walls are
left out: each foe is just a gap from the thinker.
"""

import math

from ai.abilities import LEEWAY
from ai.interpreter import can_pay
from ai.reach import ability_in, longest_range
from ai.search.blows import land, pulse
from ai.search.bout import SEATS, Moment
from ai.search.moves import Deed, abilities_meant, abilities_now, deed_of, is_for_itself, victim_of
from ai.search.posing import pose
from ai.zone import ThinkingZone
from world.catalog import NEVER, NONE
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.legs import MOMENT
from world.stats import regain

STRIDES = 5  # to a round, at least, while anyone is walking
JUMPS_TO_A_UNIT = 4  # of work


@kernel
def play_round(zone: ThinkingZone, moment: Moment) -> None:
    """Those from its `mover` on do nothing. The zone's tables are left at the round's end."""
    bout, clock, jumps = zone.bout, zone.clock, 0
    pose(zone, moment.opening)
    ticks = zone.program.searches[bout.terms.search].round_ticks
    bout.terms.posed, until = NONE, clock.tick + ticks
    while clock.tick < until and not is_decided(zone):
        next_at, walks = float(until), False
        for seat in range(bout.terms.count - 1, -1, -1):  # in a tie, the foes strike first
            move = bout.figures[moment.opening * SEATS + seat].move
            move = move if seat < moment.mover else Deed.HOLD.value * SEATS
            next_at = min(next_at, float(_act(zone, seat, move)))
            walks |= bout.contenders[seat].stride != 0
        for seat in range(bout.terms.count):
            if zone.fighters[bout.contenders[seat].row].effect_count:
                next_at = min(next_at, pulse(zone, bout.contenders[seat].row))
        jump = max(math.ceil(next_at - MOMENT) - clock.tick, 1)
        if walks:
            jump = min(jump, max(ticks // STRIDES, 1))
            _walk(zone, moment, jump)
        clock.tick, jumps = clock.tick + jump, jumps + 1
    for seat in range(bout.terms.count if zone.catalog.settings.has_regen else 0):
        regain(zone, bout.contenders[seat].row, ticks / zone.catalog.settings.tick_rate)
    zone.space.thought.dear += jumps // JUMPS_TO_A_UNIT


@compiled
def foes_left(zone: ThinkingZone) -> int:
    count = 0
    for seat in range(1, zone.bout.terms.count):
        count += zone.entities[zone.bout.contenders[seat].row].health > 0
    return count


@compiled
def is_decided(zone: ThinkingZone) -> bool:
    return zone.entities[zone.bout.contenders[0].row].health <= 0 or not foes_left(zone)


@compiled
def _act(zone: ThinkingZone, seat: int, move: int) -> int:
    """Returns the tick at which it next might."""
    contender, tick = zone.bout.contenders[seat], zone.clock.tick
    row, deed = contender.row, deed_of(move)
    entity, fighter = zone.entities[row], zone.fighters[row]
    contender.stride, pace = 0.0, entity.speed / zone.catalog.settings.tick_rate
    if entity.health <= 0 or entity.stunned:
        return tick + 1 if entity.stunned and not fighter.effect_count else NEVER
    if zone.agendas[row].casting:
        return fighter.cast_ends_at if tick < fighter.cast_ends_at else _end_cast(zone, seat)
    if deed == Deed.RETREAT or deed == Deed.HOLD:
        contender.stride = -pace if deed == Deed.RETREAT else 0.0
        return NEVER
    contender.victim = victim_of(move)
    abilities = abilities_now(zone, row, deed)
    gap = 0.0 if is_for_itself(zone, row, abilities) else _gap_to_victim(zone, seat)
    contender.reach = longest_range(zone, row, abilities & -abilities)
    contender.stride = pace if abilities and gap > contender.reach else 0.0
    return _use_first(zone, seat, abilities, abilities_meant(zone, row, deed), gap)


@compiled
def _use_first(zone: ThinkingZone, seat: int, abilities: int, meant: int, gap: float) -> int:
    contender, tick, next_at, has_used = zone.bout.contenders[seat], zone.clock.tick, NEVER, False
    row = contender.row
    for slot in range(kind_of(zone, row).ability_count):
        ability = ability_in(zone, row, slot)
        is_ready = abilities >> slot & 1 and zone.ready_at[slot, row] <= tick
        if is_ready and not has_used and gap <= ability.range and can_pay(zone, row, slot):
            if ability.cast_ticks:
                fighter, contender.stride, zone.agendas[row].casting = zone.fighters[row], 0.0, True
                fighter.cast_slot, fighter.cast_ends_at = slot, tick + ability.cast_ticks
                return fighter.cast_ends_at
            land(zone, seat, slot, contender.victim)
            has_used = True
    for slot in range(kind_of(zone, row).ability_count):
        if meant >> slot & 1 and (has_used or zone.ready_at[slot, row] > tick):
            next_at = min(next_at, zone.ready_at[slot, row])
    return next_at


@compiled
def _end_cast(zone: ThinkingZone, seat: int) -> int:
    contender = zone.bout.contenders[seat]
    row, slot = contender.row, zone.fighters[contender.row].cast_slot
    ability, zone.agendas[row].casting = ability_in(zone, row, slot), False
    is_in_reach = ability.area or _gap_to_victim(zone, seat) <= ability.range + LEEWAY
    if (is_in_reach or is_for_itself(zone, row, 1 << slot)) and can_pay(zone, row, slot):
        land(zone, seat, slot, contender.victim)
    return zone.clock.tick + 1


@compiled
def _gap_to_victim(zone: ThinkingZone, seat: int) -> float:
    return zone.bout.contenders[seat or zone.bout.contenders[0].victim].gap


@compiled
def _walk(zone: ThinkingZone, moment: Moment, ticks: int) -> None:
    terms, own = zone.bout.terms, zone.bout.contenders[0]
    body, fled = zone.bodies[own.row], min(max(-own.stride * ticks, 0.0), moment.room)
    body.x, body.y = body.x + terms.away_x * fled, body.y + terms.away_y * fled
    moment.room -= fled
    for seat in range(1, terms.count):
        foe = zone.bout.contenders[seat]
        foe.gap += fled
        if foe.stride > 0:
            foe.gap = max(foe.gap - foe.stride * ticks, min(foe.gap, foe.reach))
        if own.stride > 0 and own.victim == seat:
            foe.gap = max(foe.gap - own.stride * ticks, min(foe.gap, own.reach))
        apart = foe.gap + kind_of(zone, own.row).radius + kind_of(zone, foe.row).radius
        zone.bodies[foe.row].x = body.x + foe.dx * apart
        zone.bodies[foe.row].y = body.y + foe.dy * apart
