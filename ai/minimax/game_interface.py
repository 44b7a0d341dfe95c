"""The questions that a search asks of its game.

The game in `FIGHT_SLOT` is a fight, and a game in any other search slot belongs to a script. A game
keeps one position for each ply, and numbers each position's moves from 0.
"""

from enum import IntEnum, auto

from ai.core.scratch import COSTLY_CALL_WORK
from ai.core.zone import AiZone
from ai.minimax.fight_game import (
    count_fight_moves,
    fight_move_probability,
    fight_turn,
    play_fight_move,
    sample_enemy_cooldowns,
    score_fight,
)
from world.jit import call_python, compiled
from world.state.records.minimax import MAX_MOVES

FIGHT_SLOT = 0  # the search slot that is reserved for fights


class GameQuery(IntEnum):
    """A question for a script's game, which `ai.scripting.game_adapter.GameAdapter` answers."""

    OPEN = 0  # open the game of the search in the given slot
    GUESS = auto()
    TURN = auto()
    IS_QUIET = auto()
    MOVES = auto()
    ODDS = auto()
    PLAY = auto()
    SCORE = auto()
    NAME = auto()
    AFTER = auto()


@compiled
def query_script_game(zone: AiZone, question: GameQuery, ply: int, number: int) -> float:
    return call_python(zone.scratch.context.game_callback, question.value, ply * MAX_MOVES + number)


@compiled
def sample_hidden_state(zone: AiZone, search_slot: int) -> None:
    search = zone.minimax_searches[search_slot]
    if search_slot == FIGHT_SLOT:
        sample_enemy_cooldowns(zone, search.key, search.guess)
    else:
        query_script_game(zone, GameQuery.GUESS, 0, search.guess)


@compiled
def turn_at(zone: AiZone, search_slot: int, ply: int) -> int:
    return (
        fight_turn(zone, ply)
        if search_slot == FIGHT_SLOT
        else int(query_script_game(zone, GameQuery.TURN, ply, 0))
    )


@compiled
def is_quiet(zone: AiZone, search_slot: int, ply: int) -> bool:
    if search_slot == FIGHT_SLOT:
        return zone.fight.positions[ply].is_quiet
    return query_script_game(zone, GameQuery.IS_QUIET, ply, 0) != 0


@compiled
def count_moves(zone: AiZone, search_slot: int, ply: int) -> int:
    return (
        count_fight_moves(zone, ply)
        if search_slot == FIGHT_SLOT
        else int(query_script_game(zone, GameQuery.MOVES, ply, 0))
    )


@compiled
def move_probability(zone: AiZone, search_slot: int, ply: int, number: int) -> float:
    if search_slot == FIGHT_SLOT:
        return fight_move_probability(zone, ply, number)
    return query_script_game(zone, GameQuery.ODDS, ply, number)


@compiled
def play_move(zone: AiZone, search_slot: int, ply: int, number: int) -> None:
    if search_slot == FIGHT_SLOT:
        play_fight_move(zone, ply, number)
    else:
        zone.scratch.context.extra_work += COSTLY_CALL_WORK - 1
        query_script_game(zone, GameQuery.PLAY, ply, number)


@compiled
def score_at(zone: AiZone, search_slot: int, ply: int) -> float:
    return (
        score_fight(zone, ply)
        if search_slot == FIGHT_SLOT
        else query_script_game(zone, GameQuery.SCORE, ply, 0)
    )
