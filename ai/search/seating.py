"""Setting up a fight to be thought through: who is in it, their dice, and the room to retreat."""

import math

from ai.interpreter import formula
from ai.navigation.rays import free_share
from ai.reach import ability_in
from ai.search.blows import LUCKS
from ai.search.bout import SAMPLES, TRUTH, Luck
from ai.search.posing import keep, pose
from ai.zone import ThinkingZone, chart_of, spot_of
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import gap_between, is_creature, kind_of, row_of
from world.vectors import rotated, unit

TAIL = SAMPLES // 5
TURNS = tuple((math.cos(angle), math.sin(angle)) for angle in map(math.radians, (0, 60, -60)))


@kernel
def begin_bout(zone: ThinkingZone, row: int, victim: int, index: int) -> None:
    """The caller must `end_bout` before anything else happens in the zone."""
    bout, search = zone.bout, zone.program.searches[index]
    bout.terms.search, bout.terms.count = index, 0
    _seat(zone, row)
    while victim != NONE and bout.terms.count <= search.foes:
        _seat(zone, victim)
        victim = _nearest_unseated(zone, row)
    keep(zone, TRUTH)
    keep(zone, 0)
    moment, rate = bout.moments[0], zone.catalog.settings.tick_rate
    moment.opening, moment.mover, moment.is_over, moment.is_quiet = 0, 0, False, True
    own, theirs, frailest = 0.0, 0.0, math.inf
    for seat in range(bout.terms.count):
        moment.is_quiet &= not bout.figures[seat].casting
        most = _sample_amounts(zone, seat)
        own, theirs = (own, theirs + most) if seat else (most, theirs)
        frailest = min(frailest, bout.figures[seat].health) if seat else frailest
    for seat in range(bout.terms.count):
        is_deadly = theirs >= bout.figures[0].health if seat else own >= frailest
        bout.contenders[seat].is_deadly = is_deadly
    rounds = (search.depth + search.deeper + 1) // 2
    moment.room = _room(zone, row, zone.entities[row].speed * rounds * search.round_ticks / rate)


@compiled
def end_bout(zone: ThinkingZone) -> None:
    zone.bout.terms.posed = NONE
    pose(zone, TRUTH)


@compiled
def _seat(zone: ThinkingZone, row: int) -> None:
    bout = zone.bout
    contender, seat = bout.contenders[bout.terms.count], bout.terms.count
    contender.row, contender.draws, contender.victim = row, zone.entities[row].draws, int(not seat)
    body, own = zone.bodies[row], bout.contenders[0].row
    dx, dy = unit(body.x - zone.bodies[own].x, body.y - zone.bodies[own].y)
    contender.dx, contender.dy = dx if dx or dy else 1.0, dy
    contender.gap = gap_between(zone, own, row)
    bout.terms.count += 1


@compiled
def _nearest_unseated(zone: ThinkingZone, row: int) -> int:
    nearest, least = NONE, math.inf
    for slot in range(zone.minds[row].threat_count):
        other = row_of(zone, zone.threats[slot, row].handle)
        is_free = is_creature(zone, other) and not zone.threats[slot, row].unreachable
        for seat in range(zone.bout.terms.count):
            is_free &= zone.bout.contenders[seat].row != other
        if is_free and gap_between(zone, row, other) < least:
            nearest, least = other, gap_between(zone, row, other)
    return nearest


@compiled
def _room(zone: ThinkingZone, row: int, run: float) -> float:
    terms, victim = zone.bout.terms, zone.bout.contenders[1]
    mesh, start, room = chart_of(zone, row).mesh, spot_of(zone, row), 0.0
    terms.away_x, terms.away_y = -victim.dx, -victim.dy
    for cos, sin in TURNS:
        if room < run:
            dx, dy = rotated(terms.away_x * run, terms.away_y * run, cos, sin)
            room = max(room, run * free_share(mesh, start, dx, dy))
    return room


@compiled
def _sample_amounts(zone: ThinkingZone, seat: int) -> float:
    """An amount is left to chance if working it out draws a number. Returns the most damage that
    it could deal in a round."""
    bout, contender = zone.bout, zone.bout.contenders[seat]
    row, foe = contender.row, bout.contenders[contender.victim].row
    contender.gambles, most, ticks = 0, 0.0, zone.program.searches[bout.terms.search].round_ticks
    for slot in range(kind_of(zone, row).ability_count):
        ability, draws = ability_in(zone, row, slot), zone.entities[row].draws
        it = zone.entities[row if ability.helpful else foe].handle
        damage = 0.0
        for count in range(SAMPLES):
            damage = formula(zone, row, ability.damage_formula, ability.damage, it)
            heals = formula(zone, row, ability.heals_formula, ability.heals, it)
            if zone.entities[row].draws == draws:
                break
            _insert(zone, count, damage, heals)
        else:
            contender.gambles |= 1 << slot
            zone.space.thought.dear += SAMPLES // 4
            _mean(zone, seat * LUCKS + Luck.BAD.value, slot, 0, TAIL)
            _mean(zone, seat * LUCKS + Luck.FAIR.value, slot, TAIL, SAMPLES - TAIL)
            _mean(zone, seat * LUCKS + Luck.GOOD.value, slot, SAMPLES - TAIL, SAMPLES)
            _mean(zone, seat * LUCKS + Luck.MEAN.value, slot, 0, SAMPLES)
            damage = bout.amounts[seat * LUCKS + Luck.GOOD.value, slot].damage
        most += damage * math.ceil(ticks / max(ability.cooldown_ticks + ability.cast_ticks, 1))
    return most * zone.fighters[row].power


@compiled
def _insert(zone: ThinkingZone, at: int, damage: float, heals: float) -> None:
    samples = zone.bout.samples
    while at and samples[at - 1].damage + samples[at - 1].heals > damage + heals:
        samples[at], at = samples[at - 1], at - 1
    samples[at].damage, samples[at].heals = damage, heals


@compiled
def _mean(zone: ThinkingZone, at: int, slot: int, first: int, stop: int) -> None:
    damage = heals = 0.0
    for index in range(first, stop):
        damage += zone.bout.samples[index].damage
        heals += zone.bout.samples[index].heals
    amounts = zone.bout.amounts[at, slot]
    amounts.damage, amounts.heals = damage / (stop - first), heals / (stop - first)
