"""What a search asks of its game: of the fight at the first desk, or else of a script.

A game keeps one position for each ply, and numbers the moves of each from 0.
"""

from enum import IntEnum, auto

from ai.search.fights import (
    guess_in_fight,
    moves_in_fight,
    odds_in_fight,
    play_in_fight,
    score_in_fight,
    turn_in_fight,
)
from ai.workspace import COSTLY_CALL_WORK
from ai.zone import AiZone
from world.compiled import call_python, compiled
from world.thoughts import MAX_MOVES

FIGHT = 0  # a desk


class Question(IntEnum):
    """For `ai.scripts.games.Referee`."""

    OPEN = 0  # the inquiry at that desk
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
def refer(zone: AiZone, question: Question, ply: int, number: int) -> float:
    return call_python(zone.scratch.thought.game_callback, question.value, ply * MAX_MOVES + number)


@compiled
def guess_root(zone: AiZone, desk: int) -> None:
    inquiry = zone.inquiries[desk]
    if desk == FIGHT:
        guess_in_fight(zone, inquiry.key, inquiry.guess)
    else:
        refer(zone, Question.GUESS, 0, inquiry.guess)


@compiled
def turn_at(zone: AiZone, desk: int, ply: int) -> int:
    return turn_in_fight(zone, ply) if desk == FIGHT else int(refer(zone, Question.TURN, ply, 0))


@compiled
def is_quiet(zone: AiZone, desk: int, ply: int) -> bool:
    if desk == FIGHT:
        return zone.fight.positions[ply].is_quiet
    return refer(zone, Question.IS_QUIET, ply, 0) != 0


@compiled
def count_moves(zone: AiZone, desk: int, ply: int) -> int:
    return moves_in_fight(zone, ply) if desk == FIGHT else int(refer(zone, Question.MOVES, ply, 0))


@compiled
def odds_of(zone: AiZone, desk: int, ply: int, number: int) -> float:
    if desk == FIGHT:
        return odds_in_fight(zone, ply, number)
    return refer(zone, Question.ODDS, ply, number)


@compiled
def play(zone: AiZone, desk: int, ply: int, number: int) -> None:
    if desk == FIGHT:
        play_in_fight(zone, ply, number)
    else:
        zone.scratch.thought.extra_work += COSTLY_CALL_WORK - 1
        refer(zone, Question.PLAY, ply, number)


@compiled
def score_at(zone: AiZone, desk: int, ply: int) -> float:
    return score_in_fight(zone, ply) if desk == FIGHT else refer(zone, Question.SCORE, ply, 0)
