"""A fight as a game. The thinker chooses its move, each foe answers, the dice are rolled if they
matter, and then the round is played."""

import math

from ai.interpreter import evaluate
from ai.reach import ability_in
from ai.search.bout import SEATS, TRUTH, Luck, Moment
from ai.search.moves import abilities_meant, deed_of, list_moves
from ai.search.posing import keep, pose
from ai.search.rounds import foes_left, is_decided, play_round
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.chance import draw_by_key
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.thoughts import Turn

ODDS = (0.2, 0.6, 0.2)  # by `Luck`
ROLLS = len(ODDS)
# The first round's share in a score, or a gain that could wait would wait for ever.
IMPATIENCE = 1e-5


@compiled
def turn_in_fight(zone: ThinkingZone, ply: int) -> int:
    moment = zone.bout.moments[ply]
    if moment.is_over:
        return Turn.OVER.value
    if moment.mover == zone.bout.terms.count:
        return Turn.CHANCE.value
    return Turn.THEIRS.value if moment.mover else Turn.MINE.value


@kernel
def moves_in_fight(zone: ThinkingZone, ply: int) -> int:
    bout, moment = zone.bout, zone.bout.moments[ply]
    if moment.mover == bout.terms.count:
        return _rolls(zone, moment, 0, 1) * _rolls(zone, moment, 1, bout.terms.count)
    pose(zone, moment.opening)
    until = zone.clock.tick + zone.program.searches[bout.terms.search].round_ticks
    return list_moves(zone, ply, moment.mover, until, zone.frames[0, ply].depth < 1 and ply > 0)


@compiled
def odds_in_fight(zone: ThinkingZone, ply: int, number: int) -> float:
    own, theirs = _luck_in(zone, zone.bout.moments[ply], number)
    return (ODDS[own] if own < ROLLS else 1.0) * (ODDS[theirs] if theirs < ROLLS else 1.0)


@kernel
def play_in_fight(zone: ThinkingZone, ply: int, number: int) -> None:
    bout, count = zone.bout, zone.bout.terms.count
    bout.moments[ply + 1] = bout.moments[ply]
    moment, own, theirs = bout.moments[ply + 1], Luck.MEAN.value, Luck.MEAN.value
    first = moment.opening * SEATS
    if moment.mover == count:
        own, theirs = _luck_in(zone, moment, number)
    else:
        bout.figures[first + moment.mover].move = bout.moves[ply, number]
        moment.mover += 1
        while moment.mover < count and bout.figures[first + moment.mover].health <= 0:
            moment.mover += 1
        if moment.mover < count or _rolls(zone, moment, 0, count) > 1:
            return
    _set_luck(zone, own, theirs)
    play_round(zone, moment)
    moment.opening, moment.mover, moment.is_over, moment.is_quiet = (
        ply + 1,
        0,
        is_decided(zone),
        True,
    )
    for seat in range(count):
        row = bout.contenders[seat].row
        health, before = zone.entities[row].health, bout.figures[first + seat].health
        if health > 0 and (zone.agendas[row].casting or before - health >= health):
            moment.is_quiet = False
    keep(zone, ply + 1)
    if not first:
        moment.first_score = _mean_score(zone)


@kernel
def score_in_fight(zone: ThinkingZone, ply: int) -> float:
    """In the middle of a round, those who have yet to choose do nothing."""
    bout, moment = zone.bout, zone.bout.moments[ply]
    if moment.mover:
        _set_luck(zone, Luck.MEAN.value, Luck.MEAN.value)
        play_round(zone, moment)
    score = _mean_score(zone)
    score += IMPATIENCE * (moment.first_score - score) if moment.opening else 0.0
    wins, dies = foes_left(zone) == 0, zone.entities[bout.contenders[0].row].health <= 0
    return score + zone.program.searches[bout.terms.search].stakes * (int(wins) - int(dies))


@compiled
def _mean_score(zone: ThinkingZone) -> float:
    bout, thought, total = zone.bout, zone.space.thought, 0.0
    for seat in range(1, bout.terms.count):
        thought.it, thought.nearest_for = zone.entities[bout.contenders[seat].row].handle, NONE
        thought.work = 0
        total += evaluate(
            zone, bout.contenders[0].row, zone.program.searches[bout.terms.search].score
        )
    return total / (bout.terms.count - 1)


@kernel
def guess_in_fight(zone: ThinkingZone, key: int, guess: int) -> None:
    """A foe's ability that takes longer than a round to cool is as likely ready as not."""
    bout, tick = zone.bout, zone.bout.moments[TRUTH].tick
    bout.terms.posed = NONE
    for seat in range(1, bout.terms.count):
        row = bout.contenders[seat].row
        for slot in range(kind_of(zone, row).ability_count):
            ticks = ability_in(zone, row, slot).cooldown_ticks
            if ticks > zone.program.searches[bout.terms.search].round_ticks:
                strata = zone.inquiries[0].guesses  # so that even two guesses differ
                share = (draw_by_key(key, seat, slot) + guess / strata) % 1
                bout.ready_at[seat, slot] = tick + math.ceil(max(2 * share - 1, 0.0) * ticks)


@compiled
def _rolls(zone: ThinkingZone, moment: Moment, first: int, stop: int) -> int:
    """How many ways the round can go for those seats, who share their luck.

    The dice are rolled only in the first round, and only if they could decide a death. Elsewhere an
    amount is its mean, since nothing can be pruned across a roll.
    """
    for seat in range(first, first if moment.opening else stop):
        contender, figure = (
            zone.bout.contenders[seat],
            zone.bout.figures[moment.opening * SEATS + seat],
        )
        if contender.gambles and figure.health > 0:
            used = abilities_meant(zone, contender.row, deed_of(figure.move))
            used |= 1 << figure.cast_slot if figure.casting else 0
            if contender.gambles & used and contender.is_deadly:
                return ROLLS
    return 1


@compiled
def _luck_in(zone: ThinkingZone, moment: Moment, number: int) -> tuple[int, int]:
    own, theirs = _rolls(zone, moment, 0, 1), _rolls(zone, moment, 1, zone.bout.terms.count)
    return (
        number % own if own > 1 else Luck.MEAN.value,
        number // own if theirs > 1 else Luck.MEAN.value,
    )


@compiled
def _set_luck(zone: ThinkingZone, own: int, theirs: int) -> None:
    for seat in range(zone.bout.terms.count):
        zone.bout.contenders[seat].luck = theirs if seat else own
