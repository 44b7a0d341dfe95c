"""Actions that run a minimax search, in a fight or in a game that a script defines."""

from ai.actions.combat.attacks import keep_attacking
from ai.actions.movement.basic_moves import start_fleeing
from ai.combat.casting import continue_cast
from ai.core.program import find_by_name
from ai.core.scratch import COSTLY_CALL_WORK, TraceType, begin_think, trace_if_watched
from ai.core.subjects import TARGET, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.work_budget import (
    is_slot_free,
    read_work_meter,
    request_work,
    spend_work,
    try_acquire,
    work_since,
)
from ai.core.zone import AiZone, brain_of
from ai.minimax.alpha_beta import begin_search, continue_search, finish_search, restore_search
from ai.minimax.fight_moves import (
    MAX_TACTICS,
    Tactic,
    abilities_for_tick,
    is_self_cast,
    move_tactic,
    move_victim,
)
from ai.minimax.fight_setup import begin_fight_model, end_fight_model
from ai.minimax.game_interface import FIGHT_SLOT, GameQuery, query_script_game
from ai.movement.path_following import follow_route
from ai.perception.hostility import is_friend_now
from world.content.specs.reasoning import MAX_SEARCH_DEPTH
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import is_creature, kind_of, row_of
from world.entities.random_rolls import roll
from world.gameplay.threat import choose_target
from world.jit import compiled, kernel
from world.movement.legs import RouteStage, entity_time, stop_moving
from world.state.records.brains import Task
from world.state.records.think_budget import ThinkResource


@compiled
def find_search(zone: AiZone, row: int, name: int) -> int:
    if kind_of(zone, row).brain == NONE:
        return NONE
    brain = brain_of(zone, row)
    return find_by_name(zone.program.searches, brain.first_search, brain.search_count, name)


@compiled
def can_outwit(zone: AiZone, row: int, task: Task) -> Outcome:
    victim = subject_row(zone, row, task.subject)
    if find_search(zone, row, task.choice) == NONE:
        return Outcome.NOT_ALLOWED
    if not is_creature(zone, victim) or victim == row:
        return Outcome.NO_TARGET
    return Outcome.FRIENDLY if is_friend_now(zone, row, victim) else Outcome.RUNNING


@action(
    WordFlag.NEEDS_BODY, can_outwit, search=ValueType.SEARCH, victim=(ValueType.ENTITY, "target")
)
def outwit(zone: AiZone, row: int, task: Task) -> int:
    """Fight the victim until it dies, choosing each move by minimax.

    In each round the mob [looks ahead](../topics/decision-making.md#minimax-in-a-fight) and picks
    its best option: use one of its abilities, retreat, or stand still.
    """
    # The task keeps its tactic in `amount`, the tick of its next search in `x`, and the handle of
    # the chosen enemy in `y`.
    if zone.task_queues[row].casting and continue_cast(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING.value
    if task.subject == TARGET:
        choose_target(zone, row)
    victim, index = subject_row(zone, row, task.subject), find_search(zone, row, task.choice)
    if victim == NONE or index == NONE:
        return Outcome.DONE.value
    if not task.started or row_of(zone, int(task.y)) == NONE:
        task.amount, task.x, task.y = Tactic.ATTACK.value, 0, zone.entities[victim].handle
    if zone.clock.tick >= task.x and _search_fight(zone, row, victim, index):
        result = zone.minimax_results[0, row]
        task.amount, task.y = result.move, result.victim
        task.x = zone.clock.tick + zone.program.searches[index].round_ticks
        if result.move == Tactic.RETREAT or result.move == Tactic.HOLD:
            stop_moving(zone, row)
    return _perform_tactic(zone, row, task, int(task.amount), row_of(zone, int(task.y)))


@compiled
def _perform_tactic(zone: AiZone, row: int, task: Task, tactic: int, enemy: int) -> int:
    abilities, route = abilities_for_tick(zone, row, tactic), zone.routes[row]
    if abilities and tactic != Tactic.RETREAT and tactic != Tactic.HOLD:
        return keep_attacking(
            zone, row, task, row if is_self_cast(zone, row, abilities) else enemy, abilities
        )
    if tactic == Tactic.RETREAT and zone.entities[row].speed:
        if route.stage != RouteStage.WALKING and not route.wanted:
            seconds = 1 + (task.x - zone.clock.tick) / zone.catalog.settings.tick_rate
            run = zone.entities[row].speed * max(seconds, 1.0)
            start_fleeing(zone, row, zone.bodies[enemy].x, zone.bodies[enemy].y, run)
        follow_route(zone, row)
    zone.act_at[row] = entity_time(zone, row)  # run again next tick
    return Outcome.RUNNING.value


@kernel
def _search_fight(zone: AiZone, row: int, victim: int, index: int) -> bool:
    """Search the fight and store the best move. Return False if it must wait for work budget.

    The search finishes within one tick, since the fight will have moved on by the next.
    """
    search, state = zone.program.searches[index], zone.minimax_searches[FIGHT_SLOT]
    work = request_work(zone, row, search.budget)
    if not work:
        return False
    begin_think(zone.scratch, row)
    zone.scratch.context.tracing, reading = False, read_work_meter(zone, row)
    state.max_depth, state.deeper, state.max_positions = search.depth, search.deeper, NEVER
    state.guesses, state.key = search.guesses, _new_key(zone, row, search.guesses)
    begin_fight_model(zone, row, victim, index)
    count = begin_search(zone, FIGHT_SLOT)
    done = count + work_since(zone, row, reading)
    done += continue_search(zone, row, FIGHT_SLOT, max(work - done, 1))
    finish_search(zone, FIGHT_SLOT)
    end_fight_model(zone)
    spend_work(zone, done)
    for number in range(count):
        move = zone.fight.moves[0, number]
        handle = zone.entities[zone.fight.combatants[move_victim(move)].row].handle
        _trace_option(zone, row, FIGHT_SLOT, number, move_tactic(move) + MAX_TACTICS * handle)
        if number == state.best:
            zone.minimax_results[0, row].move, zone.minimax_results[0, row].victim = (
                move_tactic(move),
                handle,
            )
    result = zone.minimax_results[0, row]
    _store_result(zone, row, FIGHT_SLOT, search.name, result.move + MAX_TACTICS * result.victim)
    return True


@compiled
def can_ponder(zone: AiZone, row: int, task: Task) -> Outcome:
    return Outcome.RUNNING if len(zone.minimax_results) else Outcome.NOT_ALLOWED


@action(
    WordFlag.NONE,
    can_ponder,
    game=ValueType.GAME,
    position=ValueType.TEXT,
    depth=(ValueType.AMOUNT, "8"),
    positions=(ValueType.AMOUNT, "20000"),
)
def ponder(zone: AiZone, row: int, task: Task) -> int:
    """Search a [script's game](../topics/decision-making.md#minimax-for-any-game) and put the
    result in `best_move`.

    The search takes as many ticks as it needs. It looks up to `depth` moves ahead, and stops early
    once it has examined `positions` positions.
    """
    search_slot, handle = int(task.y), zone.entities[row].handle
    is_new = not (
        task.started and search_slot and zone.minimax_searches[search_slot].owner == handle
    )
    if is_new:
        search_slot = _acquire_search_slot(zone, row)
        task.y = search_slot
        if not search_slot:
            return Outcome.RUNNING.value
        state = zone.minimax_searches[search_slot]
        state.owner, state.game, state.position = handle, task.choice, task.subject
        state.max_depth = min(max(int(task.amount), 1), MAX_SEARCH_DEPTH)
        state.max_positions, state.depth = max(int(task.x), 1), 0
    return _continue_game_search(zone, row, search_slot)


@compiled
def _acquire_search_slot(zone: AiZone, row: int) -> int:
    """Return a free slot for a game search, or 0 if the mob must wait for one."""
    found = free = 0
    for search_slot in range(len(zone.minimax_searches) - 1, FIGHT_SLOT, -1):
        state = zone.minimax_searches[search_slot]
        is_own = state.owner == zone.entities[row].handle
        if is_own or is_slot_free(zone, state.owner, state.used_at):
            found, free, state.owner = search_slot, free + 1, 0
    return found if try_acquire(zone, row, ThinkResource.GAME_SLOT.value, free, 1) else 0


@kernel
def _continue_game_search(zone: AiZone, row: int, search_slot: int) -> int:
    state, context = zone.minimax_searches[search_slot], zone.scratch.context
    state.used_at = zone.clock.tick
    work = request_work(zone, row, COSTLY_CALL_WORK * state.max_positions)
    if not work:
        return Outcome.RUNNING.value
    begin_think(zone.scratch, row)
    query_script_game(zone, GameQuery.OPEN, 0, search_slot)
    if state.depth:
        restore_search(zone, search_slot)
    else:
        state.key = _new_key(zone, row, state.guesses)
        begin_search(zone, search_slot)
    count = zone.minimax_frames[search_slot, 0].count
    spend_work(
        zone,
        COSTLY_CALL_WORK
        + (
            continue_search(zone, row, search_slot, max(work - COSTLY_CALL_WORK, 1)) if count else 0
        ),
    )
    if count and state.depth and not context.failed:
        return Outcome.RUNNING.value
    state.owner = 0
    if context.failed or not count:
        return Outcome.SCRIPT_ERROR.value if context.failed else Outcome.NO_MOVE.value
    for number in range(count):
        _trace_option(
            zone, row, search_slot, number, int(query_script_game(zone, GameQuery.NAME, 0, number))
        )
    zone.minimax_results[0, row].move = int(query_script_game(zone, GameQuery.NAME, 0, state.best))
    zone.minimax_results[0, row].after = int(
        query_script_game(zone, GameQuery.AFTER, 0, state.best)
    )
    _store_result(zone, row, search_slot, state.game, zone.minimax_results[0, row].move)
    return Outcome.DONE.value


@compiled
def _new_key(zone: AiZone, row: int, guesses: int) -> int:
    return int(roll(zone, row) * 2.0**53) if guesses else 0


@compiled
def _trace_option(zone: AiZone, row: int, search_slot: int, number: int, move: int) -> None:
    option = zone.root_moves[search_slot, number]
    if zone.minimax_searches[search_slot].depth_done:
        what = TraceType.SCORED if option.kept_is_exact else TraceType.BOUNDED
        trace_if_watched(zone.scratch, row, what, move, option.kept_value)


@compiled
def _store_result(zone: AiZone, row: int, search_slot: int, name: int, move: int) -> None:
    result, state = zone.minimax_results[0, row], zone.minimax_searches[search_slot]
    result.name, result.tick, result.is_a_game = (
        name,
        zone.clock.tick,
        search_slot != FIGHT_SLOT,
    )
    result.depth, result.positions = state.depth_done, state.positions
    result.value = state.value
    trace_if_watched(zone.scratch, row, TraceType.SEARCHED, move, state.value)
