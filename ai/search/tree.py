"""Minimax with alpha-beta pruning (Knuth and Moore, 1975), deepened one move at a time.

Its stack is a table, so it can stop after any position and go on in a later tick. A roll of the
dice is worth its expected value. Neither that nor a further foe's move uses up any depth.
"""

import math

from ai.budget import read_work_meter, work_since
from ai.search.games import (
    FIGHT,
    count_moves,
    guess_root,
    is_quiet,
    odds_of,
    play,
    score_at,
    turn_at,
)
from ai.zone import AiZone
from world.compiled import compiled, kernel
from world.thoughts import MAX_PLIES, Frame, Turn

TIE = 1e-8


@kernel
def begin_inquiry(zone: AiZone, desk: int) -> int:
    """Its limits have been set, and its game is at the root. Returns how many moves there are."""
    inquiry, root = zone.inquiries[desk], zone.frames[desk, 0]
    inquiry.positions = inquiry.best = inquiry.depth_done = inquiry.depth = 0
    inquiry.value = math.nan
    root.turn, root.side, root.count = Turn.MINE.value, Turn.MINE.value, count_moves(zone, desk, 0)
    for ply in range(MAX_PLIES):
        zone.frames[desk, ply].first = 0
    _begin_pass(zone, desk)
    return root.count


@kernel
def retrace(zone: AiZone, desk: int) -> None:
    """Bring a game that has been opened afresh to where its inquiry left off."""
    if zone.inquiries[desk].guesses:
        guess_root(zone, desk)
    for ply in range(zone.inquiries[desk].top):
        play(zone, desk, ply, _move_in_hand(zone.frames[desk, ply]))
        turn_at(zone, desk, ply + 1)


@kernel
def inquire(zone: AiZone, row: int, desk: int, work: int) -> int:
    """Go on until it is over, or has done that much. Returns the work done."""
    inquiry, reading = zone.inquiries[desk], read_work_meter(zone, row)
    before, done = inquiry.positions, 0
    while inquiry.depth and not zone.scratch.thought.failed:
        frame = zone.frames[desk, inquiry.top]
        if frame.tried == frame.count or frame.alpha >= frame.beta:
            _leave(zone, desk)
        elif inquiry.positions >= inquiry.max_positions:
            conclude(zone, desk)
        elif done >= work:
            break
        else:
            _try_move(zone, desk)
            done = inquiry.positions - before + work_since(zone, row, reading)
    return done


@compiled
def conclude(zone: AiZone, desk: int) -> None:
    """With its last whole pass; or if there was none, with the best of the moves that it tried."""
    inquiry, root = zone.inquiries[desk], zone.frames[desk, 0]
    if not inquiry.depth_done and root.tried:
        inquiry.best, inquiry.value = inquiry.leader, root.best
    inquiry.depth = 0


@compiled
def _begin_pass(zone: AiZone, desk: int) -> None:
    inquiry, root = zone.inquiries[desk], zone.frames[desk, 0]
    inquiry.depth += 1
    inquiry.top, inquiry.guess, inquiry.total, inquiry.has_horizon = 0, 0, 0.0, False
    root.tried, root.first, root.depth = 0, inquiry.best, inquiry.depth
    root.alpha, root.beta, root.best = -math.inf, math.inf, -math.inf


@compiled
def _move_in_hand(frame: Frame) -> int:
    return int(frame.tried - (frame.tried <= frame.first) if frame.tried else frame.first)


@compiled
def _try_move(zone: AiZone, desk: int) -> None:
    inquiry, ply = zone.inquiries[desk], zone.inquiries[desk].top
    frame, child = zone.frames[desk, ply], zone.frames[desk, ply + 1]
    if not ply and inquiry.guesses:
        guess_root(zone, desk)
    play(zone, desk, ply, _move_in_hand(frame))
    inquiry.positions += 1
    child.turn, child.depth = turn_at(zone, desk, ply + 1), frame.depth - (not _is_free(frame))
    child.side = frame.side if frame.turn == Turn.CHANCE else frame.turn
    if child.turn == Turn.OVER or _is_at_horizon(zone, desk, ply + 1):
        inquiry.has_horizon |= child.turn != Turn.OVER
        _take(zone, desk, score_at(zone, desk, ply + 1))
        return
    child.count, child.tried, inquiry.top = count_moves(zone, desk, ply + 1), 0, ply + 1
    child.alpha, child.beta = frame.alpha, frame.beta
    if Turn.CHANCE.value in (frame.turn, child.turn):  # a mean needs each of its parts exactly
        child.alpha, child.beta = -math.inf, math.inf
    child.first = child.first if child.first < child.count else 0
    child.best = -math.inf if child.turn == Turn.MINE else math.inf
    child.best = 0.0 if child.turn == Turn.CHANCE else child.best


@compiled
def _is_free(frame: Frame) -> bool:
    return frame.turn == Turn.CHANCE or (frame.turn == Turn.THEIRS and frame.side == Turn.THEIRS)


@compiled
def _is_at_horizon(zone: AiZone, desk: int, ply: int) -> bool:
    frame = zone.frames[desk, ply]
    if ply == MAX_PLIES - 1:
        return True
    if frame.depth > 0 or _is_free(frame):
        return False
    return frame.depth <= -zone.inquiries[desk].deeper or is_quiet(zone, desk, ply)


@compiled
def _leave(zone: AiZone, desk: int) -> None:
    inquiry, frame = zone.inquiries[desk], zone.frames[desk, zone.inquiries[desk].top]
    if inquiry.top:
        inquiry.top -= 1
        _take(zone, desk, frame.best)
        return
    inquiry.best, inquiry.value, inquiry.depth_done = inquiry.leader, frame.best, inquiry.depth
    for number in range(frame.count):
        option = zone.options[desk, number]
        option.kept_value, option.kept_is_exact = option.value, option.is_exact
    if inquiry.has_horizon and inquiry.depth < inquiry.max_depth:
        _begin_pass(zone, desk)
    else:
        inquiry.depth = 0


@compiled
def _take(zone: AiZone, desk: int, value: float) -> None:
    """The worth of the move in hand."""
    ply = zone.inquiries[desk].top
    frame = zone.frames[desk, ply]
    number = _move_in_hand(frame)
    if not ply:
        _take_at_root(zone, desk, number, value)
        return
    if frame.turn == Turn.CHANCE:
        frame.best += odds_of(zone, desk, ply, number) * value
    elif frame.turn == Turn.MINE:
        frame.best, frame.alpha = max(frame.best, value), max(frame.alpha, value)
    else:
        frame.best, frame.beta = min(frame.best, value), min(frame.beta, value)
    frame.tried += 1
    frame.first = number if frame.alpha >= frame.beta else frame.first


@compiled
def _take_at_root(zone: AiZone, desk: int, number: int, value: float) -> None:
    """Of equal moves in a game it keeps the one that a shallower pass chose, so it puts off no win.
    In a fight it takes the first, which spends the least."""
    inquiry, root, option = zone.inquiries[desk], zone.frames[desk, 0], zone.options[desk, number]
    if inquiry.guesses:
        inquiry.total, inquiry.guess = inquiry.total + value, inquiry.guess + 1
        if inquiry.guess < inquiry.guesses:
            return
        value, inquiry.total, inquiry.guess = inquiry.total / inquiry.guesses, 0.0, 0
    option.value, option.is_exact = value, value > root.alpha
    slack = TIE if desk == FIGHT else 0.0
    if value > root.best + (-slack if number < inquiry.leader else slack):
        inquiry.leader, root.best = number, value
        root.alpha = -math.inf if inquiry.guesses else value - slack
    root.tried += 1
