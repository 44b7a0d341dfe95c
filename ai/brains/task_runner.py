"""Runs the task lists of the entities that have something due this tick.

It also decides whether a task that a root has stopped waits or fails.
"""

from ai.actions.dispatch import GO_HOME, GOTO, run_action
from ai.brains.postponed_actions import is_temporary, postpone
from ai.brains.sequences import (
    begin_sequence,
    bind_arguments,
    is_stranded,
    report_failure,
    run_instant_step,
    set_sequence_context,
)
from ai.brains.state_machine import MAX_TRANSITIONS, enter_state, resolve_state, root_state
from ai.core.event_delivery import rule_listens_for
from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.lod.dormancy import is_asleep
from ai.movement.path_requests import request_route
from world.agents.task_queue import (
    COMMAND,
    ENGINE,
    SubtaskStatus,
    add_task,
    remove_task,
    suspend_task,
)
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome, reason_id
from world.core.ticks import MOMENT
from world.entities.handles import is_player, kind_of, prefetch_row
from world.events.event_queue import has_waiting_event, listens_for, wake_brain
from world.events.event_types import ANY, TASK_FAILED
from world.gameplay.item_exchange import ANY_PAYER, NO_PAYER
from world.gameplay.kill_credit import owner_id
from world.gameplay.stats import is_rooted
from world.jit import compiled, inlined, kernel, prefetch
from world.movement.legs import entity_time
from world.state.records.brains import Task
from world.state.zone import PREFETCH_ROWS

MAX_CALLS = 48  # action calls for one entity in one tick; the rest continue in the next


@kernel
def run_tasks(zone: AiZone) -> None:
    due = zone.clock.tick + MOMENT
    for row in range(zone.clock.rows_used):
        if row + PREFETCH_ROWS < zone.clock.rows_used and zone.act_at[row + PREFETCH_ROWS] <= due:
            _prefetch(zone, row + PREFETCH_ROWS)
        if zone.act_at[row] <= due:
            _run(zone, row)


@compiled
def _prefetch(zone: AiZone, row: int) -> None:
    prefetch_row(zone, row)
    prefetch(zone.routes[row])
    prefetch(zone.waypoints[0, row])
    prefetch(zone.threats[0, row])
    prefetch(zone.fighters[row])
    prefetch(zone.relations[row])


@inlined
def _run(zone: AiZone, row: int) -> None:
    route, entity, switches = zone.routes[row], zone.entities[row], 0
    for _ in range(MAX_CALLS):
        if not zone.task_queues[row].task_count or entity.stunned or is_asleep(zone, row):
            zone.act_at[row] = NEVER
            return
        zone.act_at[row] = 0.0
        task = zone.tasks[0, row]
        switches += task.action == GOTO
        if switches > MAX_TRANSITIONS:
            zone.counters.switches_capped += 1
            return
        if not task.bound and zone.program.steps[task.step].instant:
            _do_first_step(zone, row)
            continue
        outcome = _perform(zone, row, task)
        has_died = not entity.handle  # killed by its own ability
        if has_died or (outcome == Outcome.IMMOBILE and wait_if_rooted(zone, row, task)):
            return
        if outcome == Outcome.SWITCHED:
            _run_goto(zone, row)
        elif outcome == Outcome.SUBTASK:
            _start_subtask(zone, row)
        elif outcome != Outcome.RUNNING:
            _finish(zone, row, task, outcome)
        elif route.wanted and not route.queued:
            request_route(zone, row)
        else:
            return
    zone.act_at[row] = 0.0


@inlined
def _perform(zone: AiZone, row: int, task: Task) -> int:
    if not task.started:
        task.since, zone.scratch.context.payer = entity_time(zone, row), NO_PAYER
        if not task.bound:
            _restore_event_context(zone, row, task)
            if not bind_arguments(zone, row, task):
                return zone.scratch.context.failed
    outcome = run_action(zone, row, task)
    task.started = outcome != Outcome.RUNNING or not zone.entities[row].stunned
    return outcome


@compiled
def _finish(zone: AiZone, row: int, task: Task, outcome: int) -> None:
    rule, step, action = task.rule, task.step, task.action
    if is_temporary(outcome):
        postpone(zone, row, task)
    remove_task(zone, row, 0)
    _handle_outcome(zone, row, rule, step, action, outcome)


@compiled
def _restore_event_context(zone: AiZone, row: int, task: Task) -> None:
    begin_think(zone.scratch, row)
    context = zone.scratch.context
    context.source, context.which, context.detail = task.source, task.which, task.detail


@kernel
def _do_first_step(zone: AiZone, row: int) -> None:
    """Run the instant task at the front of the list.

    The task is removed first, since a script puts its own tasks in its place.
    """
    task = zone.tasks[0, row]
    rule, step, action = task.rule, task.step, task.action
    payer = _get_payer(zone, row, task) if task.paid_marked else NO_PAYER
    _restore_event_context(zone, row, task)
    remove_task(zone, row, 0)
    set_sequence_context(zone, row, rule, 0)
    zone.scratch.context.payer = payer
    outcome = run_instant_step(zone, row, step)
    for slot in range(
        zone.task_queues[row].task_count if zone.scratch.context.payer != NO_PAYER else 0
    ):
        zone.tasks[slot, row].paid_marked |= _is_same_sequence(
            zone, zone.tasks[slot, row], rule, step
        )
    if zone.entities[row].handle:
        _handle_outcome(zone, row, rule, step, action, outcome)


@compiled
def _get_payer(zone: AiZone, row: int, task: Task) -> int:
    """Return the id of the player who paid with marked items, which a task has no room to store.

    It is the acting player, or else the player whom the rule is answering.
    """
    payer = zone.entities[row].id if is_player(zone, row) else owner_id(zone, task.source)
    return payer if payer else ANY_PAYER


@kernel
def _start_subtask(zone: AiZone, row: int) -> None:
    """Start the subtask that the first task asked for, in front of it and under the same rule."""
    begin_think(zone.scratch, row)
    zone.tasks[0, row].subtask = SubtaskStatus.SENT.value
    begin_sequence(zone, row, zone.scratch.context.subtask, zone.tasks[0, row].rule, 0)


@kernel
def _handle_outcome(
    zone: AiZone, row: int, rule: int, step: int, action: int, outcome: int
) -> None:
    queue = zone.task_queues[row]
    if outcome == Outcome.DONE:
        sequence_ended = not queue.task_count or zone.tasks[0, row].rule != rule
        if not queue.task_count or (sequence_ended and has_waiting_event(zone, row)):
            wake_brain(zone, row)
        return
    begin_think(zone.scratch, row)
    report_failure(zone, row, rule, action, outcome)
    if is_player(zone, row) and rule == COMMAND:  # a player's commands are independent
        return
    while queue.task_count and _is_same_sequence(zone, zone.tasks[0, row], rule, step):
        if zone.tasks[0, row].action == GOTO and is_stranded(zone, row, rule):
            break
        remove_task(zone, row, 0)
    if outcome == Outcome.GAVE_UP:
        if kind_of(zone, row).has_leash and zone.brain_states[row].state != NONE:
            enter_state(zone, row, root_state(zone, row), ENGINE)
        else:  # the failed task left a slot free
            add_task(zone, row, 0, GO_HOME, ENGINE)


@compiled
def _is_same_sequence(zone: AiZone, task: Task, rule: int, step: int) -> bool:
    """Return whether a task is in the same sequence as `step`.

    One state's `exit` and the next state's `enter` are different sequences.
    """
    if task.subtask != SubtaskStatus.NONE:
        return False
    if task.rule != rule or step == NONE or task.step == NONE:
        return task.rule == rule
    return zone.program.steps[task.step].sequence == zone.program.steps[step].sequence


@kernel
def _run_goto(zone: AiZone, row: int) -> None:
    """Run the `goto` at the front of the list, or move it behind the tasks of earlier rules."""
    task, queue = zone.tasks[0, row], zone.task_queues[row]
    rule, step, choice = task.rule, task.step, task.choice
    _restore_event_context(zone, row, task)
    for slot in range(queue.task_count - 1, -1, -1):
        if not 0 <= zone.tasks[slot, row].rule < rule:
            remove_task(zone, row, slot)
    state = resolve_state(zone, row, choice)
    if queue.task_count:
        postponed = add_task(zone, row, queue.task_count, GOTO, rule)
        postponed.step, postponed.choice = step, choice
    elif state == NONE:
        _handle_outcome(zone, row, rule, step, GOTO, Outcome.NO_STATE.value)
    else:
        enter_state(zone, row, state, rule)
        wake_brain(zone, row)


@kernel
def wait_if_rooted(zone: AiZone, row: int, task: Task) -> bool:
    """Keep the first task of a rooted body, to be retried each tick. Return whether it was kept.

    The task fails instead if a rule listens for exactly that failure, or if its rule would simply
    fire again, so that later rules get their turn. A rule for failures in general does not count,
    since it would treat a brief root as a lasting failure.
    """
    if not is_rooted(zone, row):
        return False
    fails = _would_fire_again(zone, task)
    if listens_for(zone, row, TASK_FAILED):
        state = zone.program.states[zone.brain_states[row].state]
        for link in range(state.first_link, state.first_link + state.rule_count):
            rule = zone.program.rules[zone.program.chain[link]]
            if rule_listens_for(zone, rule, TASK_FAILED, reason_id(Outcome.IMMOBILE.value)):
                fails = not rule_listens_for(zone, rule, TASK_FAILED, ANY)
                break
    if not fails:
        suspend_task(zone, row)
        zone.act_at[row] = 0.0
    return not fails


@compiled
def _would_fire_again(zone: AiZone, task: Task) -> bool:
    """Return whether the task is the first action of a rule that needs only its condition."""
    if task.rule < 0 or task.step < 0:
        return False
    rule, sequence = zone.program.rules[task.rule], zone.program.steps[task.step].sequence
    return (
        not (rule.events or rule.once or rule.cooldown != NONE)
        and rule.first_sequence <= sequence < rule.first_sequence + rule.sequence_count
        and task.step == zone.program.sequences[sequence].first_step
    )
