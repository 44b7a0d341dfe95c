"""Actions that an event triggered, but that must wait for a cooldown or a cost.

A rule that needs only its condition simply fires again. A rule that has used up an event, or its
`once`, cannot. So its event goes back in the queue with the step that failed, and the rest of its
sequence resumes as soon as that step can start.
"""

from ai.actions.dispatch import check_action
from ai.brains.event_queue import set_current_event
from ai.brains.rule_checks import RuleGate, Verdict, check_task_conflicts
from ai.brains.sequences import bind_arguments, queue_steps, set_sequence_context
from ai.core.program import RuleRow
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_condition
from world.agents.task_queue import Insertion, clear_tasks
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.entities.handles import kind_of
from world.events.event_queue import EventStatus, first_event, next_event, queue_event, remove_event
from world.events.event_types import ANY, REPEATING_EVENTS, TASK_FAILED
from world.gameplay.cooldowns import is_off_cooldown
from world.jit import compiled, kernel
from world.state.records.brains import Task
from world.state.records.events import QueuedEvent


@compiled
def is_temporary(outcome: int) -> bool:
    return outcome == Outcome.COOLDOWN or outcome == Outcome.CANNOT_PAY


@kernel
def postpone(zone: AiZone, row: int, task: Task) -> None:
    """Queue a retry for a task that has just failed for a temporary reason."""
    # A task with an instant step was added by a script.
    if task.rule < 0 or task.step < 0 or zone.program.steps[task.step].instant:
        return
    rule, sequence = zone.program.rules[task.rule], zone.program.steps[task.step].sequence
    event = _triggering_event(zone, rule, task.which)
    is_own = rule.first_sequence <= sequence < rule.first_sequence + rule.sequence_count
    if not is_own or rule.is_command or not (event or rule.once):
        return
    index = _find_duplicate(zone, row, task, event)
    # The many hits of a fight need only one response, and so do repeated failures.
    if index != NONE:
        zone.events[index].repeats += not event & (REPEATING_EVENTS | TASK_FAILED)
        return
    index = queue_event(zone, row, event, task.which, task.source, task.detail)
    if index != NONE:
        queued = zone.events[index]
        queued.status, queued.rule, queued.step = EventStatus.POSTPONED, task.rule, task.step
        queued.is_late = True


@kernel
def resume_postponed(zone: AiZone, row: int) -> int:
    """Resume the postponed actions that can start now.

    Returns the tick at which one of those still waiting may be able to start, or NEVER.
    """
    index, is_waiting = first_event(zone, row), False
    while index != NONE:
        queued, after = zone.events[index], next_event(zone, index)
        if queued.status == EventStatus.POSTPONED:
            set_current_event(zone, index)
            if not check_condition(zone, row, zone.program.rules[queued.rule].while_condition):
                remove_event(zone, row, index)
            elif _can_start(zone, row, queued):
                _resume(zone, row, index)
            else:
                is_waiting = True
        index = after
    return _next_cooldown_end(zone, row) if is_waiting else NEVER


@compiled
def _triggering_event(zone: AiZone, rule: RuleRow, which: int) -> int:
    for index in range(rule.first_pattern, rule.first_pattern + rule.pattern_count):
        pattern = zone.program.patterns[index]
        if pattern.which == ANY or pattern.which == which:
            return pattern.event
    return 0


@compiled
def _find_duplicate(zone: AiZone, row: int, task: Task, event: int) -> int:
    index = first_event(zone, row)
    while index != NONE:
        queued = zone.events[index]
        is_same_step = queued.status == EventStatus.POSTPONED and queued.step == task.step
        is_same_event = queued.which == task.which and queued.detail == task.detail
        if (
            is_same_step
            and queued.source == task.source
            and (event & REPEATING_EVENTS or is_same_event)
        ):
            break
        index = next_event(zone, index)
    return index


@compiled
def _can_start(zone: AiZone, row: int, queued: QueuedEvent) -> bool:
    """Return whether the step can start, or would fail permanently, which it is then left to do."""
    if check_task_conflicts(zone, row, int(queued.rule), RuleGate.OPEN.value) != Verdict.HOLDS:
        return False
    trial_task = zone.scratch.instant_task
    trial_task.action, trial_task.step = zone.program.steps[queued.step].action, queued.step
    return not (
        bind_arguments(zone, row, trial_task) and is_temporary(check_action(zone, row, trial_task))
    )


@compiled
def _resume(zone: AiZone, row: int, index: int) -> None:
    queued = zone.events[index]
    rule, step = int(queued.rule), int(queued.step)
    sequence = zone.program.sequences[zone.program.steps[step].sequence]
    insertion = zone.program.rules[rule].insertion
    if insertion == Insertion.REPLACE:
        clear_tasks(zone, row)
    slot = int(zone.task_queues[row].task_count) if insertion == Insertion.BACK else 0
    set_sequence_context(zone, row, rule, slot)
    queue_steps(zone, row, step, sequence.first_step + sequence.step_count)
    if queued.repeats:
        queued.repeats -= 1
    else:
        remove_event(zone, row, index)


@compiled
def _next_cooldown_end(zone: AiZone, row: int) -> int:
    """Return the tick at which the mob's next cooldown ends, or NEVER.

    The mob must think at that tick, before an attack uses the ability.
    """
    tick, can_eat_at = zone.clock.tick, zone.fighters[row].can_eat_at
    soonest = can_eat_at if can_eat_at > tick else NEVER
    for slot in range(kind_of(zone, row).ability_count):
        if not is_off_cooldown(zone, row, slot):
            soonest = min(soonest, zone.ready_at[slot, row])
    return soonest
