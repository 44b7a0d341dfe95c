"""Minimax with alpha-beta pruning (Knuth and Moore, 1975), and iterative deepening.

The stack is a table, so a search can stop after any position and continue in a later tick. A chance
node is worth its expected value. Chance nodes use up no depth, and neither do the moves of a second
or later enemy.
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
    """Start a search, and return how many moves the root has.

    The caller has set the search's limits, and put its game at the root position.
    """
    search, root = zone.minimax_searches[search_slot], zone.minimax_frames[search_slot, 0]
    search.positions = search.best = search.depth_done = search.depth = 0
    search.value = math.nan
    root.turn, root.side, root.count = (
        MinimaxTurn.MINE.value,
        MinimaxTurn.MINE.value,
        count_moves(zone, search_slot, 0),
    )
    for ply in range(MAX_PLIES):
        zone.minimax_frames[search_slot, ply].first = 0
    _begin_iteration(zone, search_slot)
    return root.count


@kernel
def restore_search(zone: AiZone, search_slot: int) -> None:
    """Replay the current line in a newly opened game, so that a paused search can continue."""
    if zone.minimax_searches[search_slot].guesses:
        sample_hidden_state(zone, search_slot)
    for ply in range(zone.minimax_searches[search_slot].top):
        play_move(zone, search_slot, ply, _current_move(zone.minimax_frames[search_slot, ply]))
        turn_at(zone, search_slot, ply + 1)


@kernel
def continue_search(zone: AiZone, row: int, search_slot: int, work: int) -> int:
    """Search until finished, or until `work` units are spent. Returns the work done."""
    search, reading = zone.minimax_searches[search_slot], read_work_meter(zone, row)
    before, done = search.positions, 0
    while search.depth and not zone.scratch.context.failed:
        frame = zone.minimax_frames[search_slot, search.top]
        if frame.tried == frame.count or frame.alpha >= frame.beta:
            _pop_frame(zone, search_slot)
        elif search.positions >= search.max_positions:
            finish_search(zone, search_slot)
        elif done >= work:
            break
        else:
            _try_move(zone, search_slot)
            done = search.positions - before + work_since(zone, row, reading)
    return done


@compiled
def finish_search(zone: AiZone, search_slot: int) -> None:
    """End the search with the result of its last complete iteration.

    If no iteration is complete, the result is the best of the moves tried so far.
    """
    search, root = zone.minimax_searches[search_slot], zone.minimax_frames[search_slot, 0]
    if not search.depth_done and root.tried:
        search.best, search.value = search.leader, root.best
    search.depth = 0


@compiled
def _begin_iteration(zone: AiZone, search_slot: int) -> None:
    search, root = zone.minimax_searches[search_slot], zone.minimax_frames[search_slot, 0]
    search.depth += 1
    search.top, search.guess, search.total, search.has_horizon = 0, 0, 0.0, False
    root.tried, root.first, root.depth = 0, search.best, search.depth
    root.alpha, root.beta, root.best = -math.inf, math.inf, -math.inf


@compiled
def _current_move(frame: MinimaxFrame) -> int:
    """Return the move being tried: `frame.first` comes first, and then the others in order."""
    return int(frame.tried - (frame.tried <= frame.first) if frame.tried else frame.first)


@compiled
def _try_move(zone: AiZone, search_slot: int) -> None:
    search, ply = zone.minimax_searches[search_slot], zone.minimax_searches[search_slot].top
    frame, child = zone.minimax_frames[search_slot, ply], zone.minimax_frames[search_slot, ply + 1]
    if not ply and search.guesses:
        sample_hidden_state(zone, search_slot)
    play_move(zone, search_slot, ply, _current_move(frame))
    search.positions += 1
    child.turn, child.depth = (
        turn_at(zone, search_slot, ply + 1),
        frame.depth - (not _costs_no_depth(frame)),
    )
    child.side = frame.side if frame.turn == MinimaxTurn.CHANCE else frame.turn
    if child.turn == MinimaxTurn.OVER or _is_at_horizon(zone, search_slot, ply + 1):
        search.has_horizon |= child.turn != MinimaxTurn.OVER
        _back_up_value(zone, search_slot, score_at(zone, search_slot, ply + 1))
        return
    child.count, child.tried, search.top = count_moves(zone, search_slot, ply + 1), 0, ply + 1
    child.alpha, child.beta = frame.alpha, frame.beta
    # An expected value needs the exact value of each outcome, so nothing can be pruned.
    if MinimaxTurn.CHANCE.value in (frame.turn, child.turn):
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
    frame = zone.minimax_frames[search_slot, ply]
    if ply == MAX_PLIES - 1:
        return True
    if frame.depth > 0 or _costs_no_depth(frame):
        return False
    return frame.depth <= -zone.minimax_searches[search_slot].deeper or is_quiet(
        zone, search_slot, ply
    )


@compiled
def _pop_frame(zone: AiZone, search_slot: int) -> None:
    search, frame = (
        zone.minimax_searches[search_slot],
        zone.minimax_frames[search_slot, zone.minimax_searches[search_slot].top],
    )
    if search.top:
        search.top -= 1
        _back_up_value(zone, search_slot, frame.best)
        return
    search.best, search.value, search.depth_done = search.leader, frame.best, search.depth
    for number in range(frame.count):
        option = zone.root_moves[search_slot, number]
        option.kept_value, option.kept_is_exact = option.value, option.is_exact
    if search.has_horizon and search.depth < search.max_depth:
        _begin_iteration(zone, search_slot)
    else:
        search.depth = 0


@compiled
def _back_up_value(zone: AiZone, search_slot: int, value: float) -> None:
    """Give the top frame the value of its current move, and advance to its next move."""
    ply = zone.minimax_searches[search_slot].top
    frame = zone.minimax_frames[search_slot, ply]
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
    """Record the value of a root move, averaged over the guesses at hidden state.

    In a script's game, a tie goes to the move that a shallower iteration chose, so that a win is
    never put off. In a fight, a tie goes to the first move, which spends the least.
    """
    search, root, option = (
        zone.minimax_searches[search_slot],
        zone.minimax_frames[search_slot, 0],
        zone.root_moves[search_slot, number],
    )
    if search.guesses:
        search.total, search.guess = search.total + value, search.guess + 1
        if search.guess < search.guesses:
            return
        value, search.total, search.guess = search.total / search.guesses, 0.0, 0
    option.value, option.is_exact = value, value > root.alpha
    slack = TIE_MARGIN if search_slot == FIGHT_SLOT else 0.0
    if value > root.best + (-slack if number < search.leader else slack):
        search.leader, root.best = number, value
        root.alpha = -math.inf if search.guesses else value - slack
    root.tried += 1
