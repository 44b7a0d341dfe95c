"""Minimax with alpha-beta pruning (Knuth and Moore, 1975), deepened one move at a time.

Its stack is a table, so it can stop after any position and go on in a later tick. A roll of the
dice is worth its expected value. Neither that nor a further foe's move uses up any depth.
"""

import math

from ai.core.work_budget import read_work_meter, work_since
from ai.core.zone import AiZone
from ai.minimax.game_interface import (
    FIGHT_SLOT,
    count_moves,
    is_quiet,
    move_probability,
    play_move,
    sample_hidden_state,
    score_at,
    turn_at,
)
from world.jit import compiled, kernel
from world.state.records.minimax import MAX_PLIES, MinimaxFrame, MinimaxTurn

TIE_MARGIN = 1e-8


@kernel
def begin_search(zone: AiZone, search_slot: int) -> int:
    """Its limits have been set, and its game is at the root. Returns how many moves there are."""
    inquiry, root = zone.minimax_searches[search_slot], zone.frames[search_slot, 0]
    inquiry.positions = inquiry.best = inquiry.depth_done = inquiry.depth = 0
    inquiry.value = math.nan
    root.turn, root.side, root.count = (
        MinimaxTurn.MINE.value,
        MinimaxTurn.MINE.value,
        count_moves(zone, search_slot, 0),
    )
    for ply in range(MAX_PLIES):
        zone.frames[search_slot, ply].first = 0
    _begin_iteration(zone, search_slot)
    return root.count


@kernel
def restore_search(zone: AiZone, search_slot: int) -> None:
    """Bring a game that has been opened afresh to where its inquiry left off."""
    if zone.minimax_searches[search_slot].guesses:
        sample_hidden_state(zone, search_slot)
    for ply in range(zone.minimax_searches[search_slot].top):
        play_move(zone, search_slot, ply, _current_move(zone.frames[search_slot, ply]))
        turn_at(zone, search_slot, ply + 1)


@kernel
def continue_search(zone: AiZone, row: int, search_slot: int, work: int) -> int:
    """Go on until it is over, or has done that much. Returns the work done."""
    inquiry, reading = zone.minimax_searches[search_slot], read_work_meter(zone, row)
    before, done = inquiry.positions, 0
    while inquiry.depth and not zone.scratch.thought.failed:
        frame = zone.frames[search_slot, inquiry.top]
        if frame.tried == frame.count or frame.alpha >= frame.beta:
            _pop_frame(zone, search_slot)
        elif inquiry.positions >= inquiry.max_positions:
            finish_search(zone, search_slot)
        elif done >= work:
            break
        else:
            _try_move(zone, search_slot)
            done = inquiry.positions - before + work_since(zone, row, reading)
    return done


@compiled
def finish_search(zone: AiZone, search_slot: int) -> None:
    """With its last whole pass; or if there was none, with the best of the moves that it tried."""
    inquiry, root = zone.minimax_searches[search_slot], zone.frames[search_slot, 0]
    if not inquiry.depth_done and root.tried:
        inquiry.best, inquiry.value = inquiry.leader, root.best
    inquiry.depth = 0


@compiled
def _begin_iteration(zone: AiZone, search_slot: int) -> None:
    inquiry, root = zone.minimax_searches[search_slot], zone.frames[search_slot, 0]
    inquiry.depth += 1
    inquiry.top, inquiry.guess, inquiry.total, inquiry.has_horizon = 0, 0, 0.0, False
    root.tried, root.first, root.depth = 0, inquiry.best, inquiry.depth
    root.alpha, root.beta, root.best = -math.inf, math.inf, -math.inf


@compiled
def _current_move(frame: MinimaxFrame) -> int:
    return int(frame.tried - (frame.tried <= frame.first) if frame.tried else frame.first)


@compiled
def _try_move(zone: AiZone, search_slot: int) -> None:
    inquiry, ply = zone.minimax_searches[search_slot], zone.minimax_searches[search_slot].top
    frame, child = zone.frames[search_slot, ply], zone.frames[search_slot, ply + 1]
    if not ply and inquiry.guesses:
        sample_hidden_state(zone, search_slot)
    play_move(zone, search_slot, ply, _current_move(frame))
    inquiry.positions += 1
    child.turn, child.depth = (
        turn_at(zone, search_slot, ply + 1),
        frame.depth - (not _costs_no_depth(frame)),
    )
    child.side = frame.side if frame.turn == MinimaxTurn.CHANCE else frame.turn
    if child.turn == MinimaxTurn.OVER or _is_at_horizon(zone, search_slot, ply + 1):
        inquiry.has_horizon |= child.turn != MinimaxTurn.OVER
        _back_up_value(zone, search_slot, score_at(zone, search_slot, ply + 1))
        return
    child.count, child.tried, inquiry.top = count_moves(zone, search_slot, ply + 1), 0, ply + 1
    child.alpha, child.beta = frame.alpha, frame.beta
    if MinimaxTurn.CHANCE.value in (
        frame.turn,
        child.turn,
    ):  # a mean needs each of its parts exactly
        child.alpha, child.beta = -math.inf, math.inf
    child.first = child.first if child.first < child.count else 0
    child.best = -math.inf if child.turn == MinimaxTurn.MINE else math.inf
    child.best = 0.0 if child.turn == MinimaxTurn.CHANCE else child.best


@compiled
def _costs_no_depth(frame: MinimaxFrame) -> bool:
    return frame.turn == MinimaxTurn.CHANCE or (
        frame.turn == MinimaxTurn.THEIRS and frame.side == MinimaxTurn.THEIRS
    )


@compiled
def _is_at_horizon(zone: AiZone, search_slot: int, ply: int) -> bool:
    frame = zone.frames[search_slot, ply]
    if ply == MAX_PLIES - 1:
        return True
    if frame.depth > 0 or _costs_no_depth(frame):
        return False
    return frame.depth <= -zone.minimax_searches[search_slot].deeper or is_quiet(
        zone, search_slot, ply
    )


@compiled
def _pop_frame(zone: AiZone, search_slot: int) -> None:
    inquiry, frame = (
        zone.minimax_searches[search_slot],
        zone.frames[search_slot, zone.minimax_searches[search_slot].top],
    )
    if inquiry.top:
        inquiry.top -= 1
        _back_up_value(zone, search_slot, frame.best)
        return
    inquiry.best, inquiry.value, inquiry.depth_done = inquiry.leader, frame.best, inquiry.depth
    for number in range(frame.count):
        option = zone.options[search_slot, number]
        option.kept_value, option.kept_is_exact = option.value, option.is_exact
    if inquiry.has_horizon and inquiry.depth < inquiry.max_depth:
        _begin_iteration(zone, search_slot)
    else:
        inquiry.depth = 0


@compiled
def _back_up_value(zone: AiZone, search_slot: int, value: float) -> None:
    """The worth of the move in hand."""
    ply = zone.minimax_searches[search_slot].top
    frame = zone.frames[search_slot, ply]
    number = _current_move(frame)
    if not ply:
        _back_up_to_root(zone, search_slot, number, value)
        return
    if frame.turn == MinimaxTurn.CHANCE:
        frame.best += move_probability(zone, search_slot, ply, number) * value
    elif frame.turn == MinimaxTurn.MINE:
        frame.best, frame.alpha = max(frame.best, value), max(frame.alpha, value)
    else:
        frame.best, frame.beta = min(frame.best, value), min(frame.beta, value)
    frame.tried += 1
    frame.first = number if frame.alpha >= frame.beta else frame.first


@compiled
def _back_up_to_root(zone: AiZone, search_slot: int, number: int, value: float) -> None:
    """Of equal moves in a game it keeps the one that a shallower pass chose, so it puts off no win.
    In a fight it takes the first, which spends the least."""
    inquiry, root, option = (
        zone.minimax_searches[search_slot],
        zone.frames[search_slot, 0],
        zone.options[search_slot, number],
    )
    if inquiry.guesses:
        inquiry.total, inquiry.guess = inquiry.total + value, inquiry.guess + 1
        if inquiry.guess < inquiry.guesses:
            return
        value, inquiry.total, inquiry.guess = inquiry.total / inquiry.guesses, 0.0, 0
    option.value, option.is_exact = value, value > root.alpha
    slack = TIE_MARGIN if search_slot == FIGHT_SLOT else 0.0
    if value > root.best + (-slack if number < inquiry.leader else slack):
        inquiry.leader, root.best = number, value
        root.alpha = -math.inf if inquiry.guesses else value - slack
    root.tried += 1
