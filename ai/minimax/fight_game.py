"""A fight as a game.

In each round the thinker chooses a move, each enemy replies, chance has a turn if it matters, and
then the round is simulated.
"""

import math

from ai.core.minimax_scratch import MAX_FIGHTERS, REAL_PLY, FightPosition, Luck
from ai.core.zone import AiZone
from ai.expressions.interpreter import evaluate
from ai.minimax.fight_moves import abilities_for_round, list_moves, move_tactic
from ai.minimax.fight_positions import load_position, save_position
from ai.minimax.fight_rounds import count_living_enemies, is_fight_over, play_round
from ai.queries.reach import get_ability
from world.core.constants import NONE
from world.entities.handles import kind_of
from world.entities.random_rolls import roll_by_key
from world.jit import compiled, kernel
from world.state.records.minimax import MinimaxTurn

ODDS = (0.2, 0.6, 0.2)  # by `Luck`
ROLLS = len(ODDS)
# The first round's share of a score. Without it, a gain that could wait would be put off for ever.
FIRST_ROUND_WEIGHT = 1e-5


@compiled
def fight_turn(zone: AiZone, ply: int) -> int:
    position = zone.fight.positions[ply]
    if position.is_over:
        return MinimaxTurn.OVER.value
    if position.mover == zone.fight.setup.count:
        return MinimaxTurn.CHANCE.value
    return MinimaxTurn.THEIRS.value if position.mover else MinimaxTurn.MINE.value


@kernel
def count_fight_moves(zone: AiZone, ply: int) -> int:
    fight, position = zone.fight, zone.fight.positions[ply]
    if position.mover == fight.setup.count:
        return _count_outcomes(zone, position, 0, 1) * _count_outcomes(
            zone, position, 1, fight.setup.count
        )
    load_position(zone, position.round_ply)
    until = zone.clock.tick + zone.program.searches[fight.setup.search].round_ticks
    return list_moves(
        zone, ply, position.mover, until, zone.minimax_frames[0, ply].depth < 1 and ply > 0
    )


@compiled
def fight_move_probability(zone: AiZone, ply: int, number: int) -> float:
    own, theirs = _decode_luck(zone, zone.fight.positions[ply], number)
    return (ODDS[own] if own < ROLLS else 1.0) * (ODDS[theirs] if theirs < ROLLS else 1.0)


@kernel
def play_fight_move(zone: AiZone, ply: int, number: int) -> None:
    fight, count = zone.fight, zone.fight.setup.count
    fight.positions[ply + 1] = fight.positions[ply]
    position, own, theirs = fight.positions[ply + 1], Luck.MEAN.value, Luck.MEAN.value
    first = position.round_ply * MAX_FIGHTERS
    if position.mover == count:
        own, theirs = _decode_luck(zone, position, number)
    else:
        fight.states[first + position.mover].move = fight.moves[ply, number]
        position.mover += 1
        while position.mover < count and fight.states[first + position.mover].health <= 0:
            position.mover += 1
        if position.mover < count or _count_outcomes(zone, position, 0, count) > 1:
            return
    _set_luck(zone, own, theirs)
    play_round(zone, position)
    position.round_ply, position.mover, position.is_over, position.is_quiet = (
        ply + 1,
        0,
        is_fight_over(zone),
        True,
    )
    for who in range(count):
        row = fight.combatants[who].row
        health, before = zone.entities[row].health, fight.states[first + who].health
        if health > 0 and (zone.task_queues[row].casting or before - health >= health):
            position.is_quiet = False
    save_position(zone, ply + 1)
    if not first:
        position.first_score = _mean_score(zone)


@kernel
def score_fight(zone: AiZone, ply: int) -> float:
    """Return a position's score. Mid-round, the combatants that have yet to choose do nothing."""
    fight, position = zone.fight, zone.fight.positions[ply]
    if position.mover:
        _set_luck(zone, Luck.MEAN.value, Luck.MEAN.value)
        play_round(zone, position)
    score = _mean_score(zone)
    score += FIRST_ROUND_WEIGHT * (position.first_score - score) if position.round_ply else 0.0
    wins, dies = count_living_enemies(zone) == 0, zone.entities[fight.combatants[0].row].health <= 0
    return score + zone.program.searches[fight.setup.search].stakes * (int(wins) - int(dies))


@compiled
def _mean_score(zone: AiZone) -> float:
    fight, context, total = zone.fight, zone.scratch.context, 0.0
    for who in range(1, fight.setup.count):
        context.it, context.nearest_for = zone.entities[fight.combatants[who].row].handle, NONE
        context.work = 0
        total += evaluate(
            zone, fight.combatants[0].row, zone.program.searches[fight.setup.search].score
        )
    return total / (fight.setup.count - 1)


@kernel
def sample_enemy_cooldowns(zone: AiZone, key: int, guess: int) -> None:
    """Guess the enemies' hidden cooldowns.

    An ability whose cooldown is longer than a round has an even chance of being ready.
    """
    fight, tick = zone.fight, zone.fight.positions[REAL_PLY].tick
    fight.setup.loaded_ply = NONE
    for who in range(1, fight.setup.count):
        row = fight.combatants[who].row
        for slot in range(kind_of(zone, row).ability_count):
            ticks = get_ability(zone, row, slot).cooldown_ticks
            if ticks > zone.program.searches[fight.setup.search].round_ticks:
                # Stratified, so that even two guesses differ.
                strata = zone.minimax_searches[0].guesses
                share = (roll_by_key(key, who, slot) + guess / strata) % 1
                fight.ready_at[who, slot] = tick + math.ceil(max(2 * share - 1, 0.0) * ticks)


@compiled
def _count_outcomes(zone: AiZone, position: FightPosition, first: int, stop: int) -> int:
    """Return the number of chance outcomes for combatants `first` to `stop`, who share their luck.

    Chance has a turn only in the first round, and only if it could decide a death. Elsewhere a
    random amount takes its mean, because nothing can be pruned across a chance node.
    """
    for who in range(first, first if position.round_ply else stop):
        combatant, state = (
            zone.fight.combatants[who],
            zone.fight.states[position.round_ply * MAX_FIGHTERS + who],
        )
        if combatant.random_abilities and state.health > 0:
            used = abilities_for_round(zone, combatant.row, move_tactic(state.move))
            used |= 1 << state.cast_slot if state.casting else 0
            if combatant.random_abilities & used and combatant.is_deadly:
                return ROLLS
    return 1


@compiled
def _decode_luck(zone: AiZone, position: FightPosition, number: int) -> tuple[int, int]:
    own, theirs = (
        _count_outcomes(zone, position, 0, 1),
        _count_outcomes(zone, position, 1, zone.fight.setup.count),
    )
    return (
        number % own if own > 1 else Luck.MEAN.value,
        number // own if theirs > 1 else Luck.MEAN.value,
    )


@compiled
def _set_luck(zone: AiZone, own: int, theirs: int) -> None:
    for who in range(zone.fight.setup.count):
        zone.fight.combatants[who].luck = theirs if who else own
