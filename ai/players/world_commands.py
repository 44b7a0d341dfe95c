"""The commands that a world declares. Each is a few rules of the player brain, in no state."""

from ai.actions.dispatch import check_action
from ai.brains.rule_checks import Verdict
from ai.brains.sequences import (
    bind_arguments,
    queue_steps,
    report_failure,
    run_instant_step,
    set_sequence_context,
)
from ai.core.program import CommandRow
from ai.core.scratch import TraceType, begin_think, trace
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition, evaluate_cooldown
from world.agents.task_queue import clear_tasks, remove_task
from world.agents.timers import set_timer, timer_slot
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.ticks import MOMENT
from world.events.event_queue import wake_brain
from world.gameplay.item_exchange import NO_PAYER
from world.jit import compiled, kernel


@kernel
def run_command(zone: AiZone, row: int, number: int) -> int:
    """Run a command with the arguments in `Scratch.arguments`. Return DONE, or why it failed."""
    return run_command_at(zone, row, brain_of(zone, row).first_command + number)


@kernel
def run_command_at(zone: AiZone, row: int, index: int) -> int:
    entity, context, command = (
        zone.entities[row],
        zone.scratch.context,
        zone.program.commands[index],
    )
    if not command.while_dead and (entity.stunned or not entity.handle):
        return Outcome.STUNNED if entity.handle else Outcome.DEAD
    # Compare the time too, since timers do not expire while a player is dead.
    timer = timer_slot(zone, row, command.timer)
    if timer != NONE and zone.timers[timer, row].due_at > zone.clock.tick + MOMENT:
        return Outcome.COOLDOWN
    begin_think(zone.scratch, row)
    context.is_command_fresh = True
    trace(zone.scratch, row, TraceType.THINK, zone.brain_states[row].state, 0.0)
    rolls, outcome = entity.rolls, Outcome.NOT_ALLOWED.value
    for rule in range(command.first_rule, command.first_rule + command.rule_count):
        is_true = check_rule_condition(zone, row, rule)
        if is_true or context.failed:
            outcome = _run_command_rule(zone, row, command, rule) if is_true else context.failed
            break
    if outcome != Outcome.DONE:
        entity.rolls = rolls
    return outcome


@compiled
def drop_command_tasks(zone: AiZone, row: int) -> None:
    """Remove the tasks that a player's commands queued.

    They are never kept for later, or a player could carry them far from where their rule held.
    """
    for slot in range(zone.task_queues[row].task_count - 1, -1, -1):
        rule = zone.tasks[slot, row].rule
        if rule >= 0 and zone.program.rules[rule].is_command:
            remove_task(zone, row, slot)


@compiled
def check_rule_condition(zone: AiZone, row: int, rule: int) -> bool:
    is_true = check_condition(zone, row, zone.program.rules[rule].condition)
    verdict = Verdict.HOLDS.value if is_true else Verdict.FAILS.value
    trace(zone.scratch, row, TraceType.VERDICT, rule, float(verdict))
    return is_true


@kernel
def run_rule_now(zone: AiZone, row: int, rule: int, origin: int, slot: int) -> int:
    """Run a rule's actions up to the first that takes time, and replace all tasks with the rest.

    `slot` is as for `begin_sequence`. Sets `ThinkContext.acted` if anything was done.
    """
    return run_paid_rule(zone, row, rule, origin, slot, NO_PAYER)


@kernel
def run_paid_rule(zone: AiZone, row: int, rule: int, origin: int, slot: int, payer: int) -> int:
    """Like `run_rule_now`, for a rule that a payment in bound items has led to."""
    index, context = zone.program.rules[rule].first_sequence, zone.scratch.context
    sequence, handle = zone.program.sequences[index], zone.entities[row].handle
    trace(zone.scratch, row, TraceType.FIRED, rule, float(index))
    set_sequence_context(zone, row, origin, slot)
    context.payer = payer
    context.acted, stop = False, sequence.first_step + sequence.step_count
    for number in range(sequence.first_step, stop):
        step = zone.program.steps[number]
        if not step.instant or (slot != NONE and not context.eager):
            return _queue_remaining_steps(zone, row, number, stop)
        outcome = run_instant_step(zone, row, number)
        if outcome != Outcome.DONE:
            trace(zone.scratch, row, TraceType.FAILED, step.action, float(outcome))
            return outcome
        context.acted = True
        if zone.entities[row].handle != handle:
            break
    return Outcome.DONE


@compiled
def _run_command_rule(zone: AiZone, row: int, command: CommandRow, rule: int) -> int:
    context, ticks = zone.scratch.context, evaluate_cooldown(zone, row, command.cooldown)
    if context.failed:
        return context.failed
    outcome = run_rule_now(zone, row, rule, rule, 0)
    if not context.acted and outcome != Outcome.DONE:
        return outcome
    # The command queued tasks. Its arguments are for those alone, so drop any others.
    if not context.eager:
        while zone.task_queues[row].task_count > context.slot:
            remove_task(zone, row, zone.task_queues[row].task_count - 1)
        for index in range(len(zone.arguments)):
            zone.arguments[index, row] = zone.scratch.arguments[index]
    if outcome != Outcome.DONE:
        context.tracing = False
        report_failure(zone, row, rule, zone.program.steps[context.step].action, outcome)
    slot = set_timer(zone, row, command.timer, ticks) if ticks > 0 else NONE
    if slot != NONE:
        zone.timers[slot, row].keep = zone.timers[slot, row].silent = True
    if zone.entities[row].handle:
        wake_brain(zone, row)
    return Outcome.DONE.value


@compiled
def _queue_remaining_steps(zone: AiZone, row: int, first: int, stop: int) -> int:
    if not zone.entities[row].handle:
        return Outcome.DEAD.value
    if not zone.scratch.context.acted:  # nothing is done yet, so it can still be refused
        trial_task = zone.scratch.instant_task
        trial_task.action, trial_task.step, trial_task.started = (
            zone.program.steps[first].action,
            first,
            False,
        )
        outcome = (
            check_action(zone, row, trial_task)
            if bind_arguments(zone, row, trial_task)
            else zone.scratch.context.failed
        )
        if outcome != Outcome.RUNNING:
            return outcome
    if zone.scratch.context.eager:
        clear_tasks(zone, row)
    queue_steps(zone, row, first, stop)
    zone.scratch.context.acted = True
    return Outcome.DONE.value
