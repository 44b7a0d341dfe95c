"""Turns a sequence of actions into tasks.

Instant actions at the start of the sequence run immediately. The rest go on the task list with the
values of the current event, and each has its arguments evaluated when its turn comes.
"""

from ai.actions.dispatch import (
    ACHIEVE,
    GOTO,
    IS_INSTANT,
    OBEY,
    SENDS_EVENTS,
    SKIPS_DIRTY_FLAG,
    run_action,
)
from ai.core.event_limits import can_send
from ai.core.problems import Problem, ProblemSite, report_problem
from ai.core.program import SubjectHint
from ai.core.scratch import TraceType, trace
from ai.core.subjects import TARGET
from ai.core.zone import AiZone
from ai.expressions.interpreter import evaluate_or_zero
from world.agents.task_queue import COMMAND, ENTRY, SubtaskStatus, add_task, has_room_for_tasks
from world.core.constants import NONE
from world.core.outcomes import Outcome, reason_id
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import NOBODY, is_player
from world.events.event_queue import raise_event, wake_brain
from world.events.event_types import TASK_FAILED
from world.events.outbox import OutboundType, emit_event
from world.gameplay.item_exchange import NO_PAYER
from world.jit import compiled, kernel
from world.movement.spatial_grid import release_results
from world.state.records.brains import Task

MIN_BACKOFF_TICKS = 4
STAY = 0  # returned when there is no state to go to


@kernel
def begin_sequence(zone: AiZone, row: int, index: int, origin: int, slot: int) -> int:
    """Start a sequence at a slot of the task list, or with NONE, at once and displacing no task.

    Returns the state to go to if a rule's `goto` was reached, or else STAY.
    """
    sequence, context = zone.program.sequences[index], zone.scratch.context
    handle, stop = zone.entities[row].handle, sequence.first_step + sequence.step_count
    set_sequence_context(zone, row, origin, slot)
    for number in range(sequence.first_step, stop):
        step = zone.program.steps[number]
        if context.eager and step.action == GOTO and origin >= 0:
            return _evaluate_goto(zone, row, step.choice, origin)
        if not (context.eager and step.instant):
            queue_steps(zone, row, number, stop)
            break
        outcome = run_instant_step(zone, row, number)
        if zone.entities[row].handle != handle:
            break
        if outcome != Outcome.DONE:
            report_failure(zone, row, origin, step.action, outcome)
            if zone.program.steps[stop - 1].action == GOTO and is_stranded(zone, row, origin):
                queue_steps(zone, row, stop - 1, stop)
            break
    return STAY


@compiled
def _evaluate_goto(zone: AiZone, row: int, address: int, origin: int) -> int:
    context = zone.scratch.context
    context.failed = 0
    state = int(evaluate_or_zero(zone, row, address))
    if not context.failed:
        return state
    report_failure(zone, row, origin, GOTO, context.failed)
    return STAY


@compiled
def set_sequence_context(zone: AiZone, row: int, origin: int, slot: int) -> None:
    """Record the origin of the sequence that is starting, and where its tasks go.

    If a script adds tasks to a sequence that runs at once, they go behind those that outrank it.
    """
    context = zone.scratch.context
    context.origin, context.slot, context.eager = origin, max(slot, 0), slot <= 0
    context.payer = NO_PAYER
    if slot == NONE:
        for position in range(zone.task_queues[row].task_count):
            if zone.tasks[position, row].rule <= origin:
                context.slot = position + 1


@kernel
def run_instant_step(zone: AiZone, row: int, number: int) -> int:
    """Run an instant action and return its outcome.

    When it runs for each member of a group, a failure for one member is ignored.
    """
    step, grid, scratch = zone.program.steps[number], zone.grid, zone.scratch
    scratch.context.step, scratch.context.failed = number, 0
    if not step.for_each:
        return _run_step_for(zone, row, number, NOBODY)
    if SENDS_EVENTS[step.action] and not can_send(zone, row, scratch.context.origin):
        report_problem(zone, row, Problem.NO_ROOM.value, ProblemSite.STEP.value, number, 0.0)
        return Outcome.NO_ROOM.value
    first, it = int(evaluate_or_zero(zone, row, step.subject)), scratch.context.it
    failure = scratch.context.failed
    for index in range(first, first if failure else grid.result_count.count):
        scratch.context.it = zone.entities[grid.gathered[index]].handle
        if scratch.context.it:
            _run_step_for(zone, row, number, scratch.context.it)
    scratch.context.it = it
    release_results(zone, first)
    return failure if failure else Outcome.DONE.value


@compiled
def _run_step_for(zone: AiZone, row: int, number: int, member: int) -> int:
    task = zone.scratch.instant_task
    task.action, task.step, task.started = zone.program.steps[number].action, number, False
    task.subject, task.rule = member, zone.scratch.context.origin
    outcome = (
        run_action(zone, row, task)
        if bind_arguments(zone, row, task)
        else zone.scratch.context.failed
    )
    # The cached nearest enemy may have died, or the mob may have moved.
    zone.scratch.context.nearest_for = NONE
    return outcome


@kernel
def bind_arguments(zone: AiZone, row: int, task: Task) -> bool:
    """Evaluate a task's arguments. If this returns False, `ThinkContext.failed` says why."""
    step, context = zone.program.steps[task.step], zone.scratch.context
    tracing, context.tracing, context.failed = context.tracing, False, 0
    if not step.for_each:
        task.subject = int(evaluate_or_zero(zone, row, step.subject))
    task.choice, task.amount = (
        int(evaluate_or_zero(zone, row, step.choice)),
        evaluate_or_zero(zone, row, step.amount),
    )
    task.x, task.y = evaluate_or_zero(zone, row, step.x), evaluate_or_zero(zone, row, step.y)
    task.bound, context.tracing = True, tracing
    return not context.failed


@compiled
def queue_steps(zone: AiZone, row: int, first: int, stop: int) -> None:
    context = zone.scratch.context
    if not has_room_for_tasks(zone, row, stop - first):
        _report_overflow(zone, row, first, stop - first)
        action = zone.program.steps[first].action
        report_failure(zone, row, context.origin, action, Outcome.TOO_MANY_TASKS.value)
        return
    for number in range(first, stop):
        step = zone.program.steps[number]
        task = _queue(zone, row, step.action)
        task.step, task.bound = number, False
        task.subject = TARGET if step.about == SubjectHint.TARGET else NOBODY
        task.subject = context.source if step.about == SubjectHint.SOURCE else task.subject


@compiled
def _report_overflow(zone: AiZone, row: int, step: int, tasks: int) -> None:
    """Report tasks that did not fit on the task list.

    A rule waits until its own actions fit, but cannot predict what a script or a plan adds.
    """
    zone.counters.tasks_dropped += tasks
    report_problem(zone, row, Problem.TOO_MANY_TASKS.value, ProblemSite.STEP.value, step, 0.0)


@compiled
def _queue(zone: AiZone, row: int, action: int) -> Task:
    context = zone.scratch.context
    slot = min(context.slot, zone.task_queues[row].task_count)
    context.slot, context.eager = slot + 1, False
    task = add_task(zone, row, slot, action, context.origin)
    if not SKIPS_DIRTY_FLAG[action]:
        mark_dirty(zone, row)
    task.source, task.which, task.detail = context.source, context.which, context.detail
    task.paid_marked = context.payer != NO_PAYER
    return task


@kernel
def run_or_queue_order(zone: AiZone, row: int) -> int:
    """Run or queue `Scratch.external_task` as the next action of the sequence that is starting.

    Its arguments must already be set.
    """
    order, context = zone.scratch.external_task, zone.scratch.context
    order.started, order.rule, order.step = False, context.origin, context.step
    if context.eager and IS_INSTANT[order.action]:
        return run_action(zone, row, order)
    if not zone.entities[row].handle:
        return Outcome.TOO_MANY_TASKS
    if not has_room_for_tasks(zone, row, 1):
        _report_overflow(zone, row, int(context.step), 1)
        return Outcome.TOO_MANY_TASKS
    task = _queue(zone, row, order.action)
    task.step, task.subject, task.choice = context.step, order.subject, order.choice
    task.amount, task.x, task.y = order.amount, order.x, order.y
    return Outcome.DONE


@kernel
def report_failure(zone: AiZone, row: int, origin: int, action: int, outcome: int) -> None:
    trace(zone.scratch, row, TraceType.FAILED, action, float(outcome))
    for slot in range(zone.task_queues[row].task_count):
        task = zone.tasks[slot, row]
        if task.subtask == SubtaskStatus.SENT and task.rule == origin:
            task.subtask = SubtaskStatus.FAILED.value
            if task.action in (ACHIEVE, OBEY):  # the plan handles the failure
                return
            break
    is_ordered = origin == COMMAND or (origin >= 0 and zone.program.rules[origin].is_command)
    if is_ordered:
        emit_event(zone, OutboundType.TASK_FAILED, row, outcome, action, float(origin))
    if zone.entities[row].handle and not (is_ordered and is_player(zone, row)):
        if origin >= 0 and not is_player(zone, row):
            _back_off_rule(zone, row, origin)
        reason = reason_id(outcome)
        raise_event(zone, row, TASK_FAILED, reason, NOBODY, float(reason))
        wake_brain(zone, row)


@compiled
def fail_rule(zone: AiZone, row: int, rule: int) -> None:
    """Report that a rule failed before its first action. `ThinkContext.failed` has the reason."""
    sequence = zone.program.sequences[zone.program.rules[rule].first_sequence]
    action = int(zone.program.steps[sequence.first_step].action) if sequence.step_count else GOTO
    report_failure(zone, row, rule, action, zone.scratch.context.failed)


@compiled
def is_stranded(zone: AiZone, row: int, origin: int) -> bool:
    """Return whether a failed `enter` sequence must still run its final `goto`.

    It must if the state has no rule that would move the mob on.
    """
    return origin == ENTRY and not zone.program.states[zone.brain_states[row].state].recovers


@compiled
def _back_off_rule(zone: AiZone, row: int, rule: int) -> None:
    """Skip a failed rule briefly, or one that fails at once would starve all the rules after it."""
    brain_state, tick = zone.brain_states[row], zone.clock.tick
    if brain_state.rest_until <= tick:
        brain_state.resting_rules = 0
    period = min(
        zone.program.states[brain_state.state].think_ticks, zone.catalog.settings.tick_rate
    )
    brain_state.rest_until = tick + max(period, MIN_BACKOFF_TICKS)
    brain_state.resting_rules |= 1 << zone.program.rules[rule].position
