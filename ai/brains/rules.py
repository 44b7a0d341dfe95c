"""One pass over a state's rules: try them in order, and fire the first that holds and may fire."""

from enum import IntEnum, auto

from ai.actions.dispatch import GOTO
from ai.brains.event_queue import (
    close_events,
    consume_event,
    hold_events,
    open_events,
    set_current_event,
)
from ai.brains.learning import pick_learned_sequence
from ai.brains.rule_checks import RuleGate, Verdict, check_rule, is_reaction
from ai.brains.sequences import STAY, begin_sequence, fail_rule, report_failure
from ai.brains.state_machine import enter_state, resolve_state
from ai.core.event_limits import can_fire_again, charge_repeat
from ai.core.scratch import TraceType, trace
from ai.core.work_budget import read_work_meter
from ai.core.zone import AiZone
from ai.expressions.interpreter import evaluate, evaluate_cooldown, reservoir_pick
from world.agents.task_queue import Insertion, clear_tasks
from world.agents.timers import set_timer
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.entities.dirty_flags import mark_maybe_dirty
from world.jit import compiled, inlined, kernel

EVERY_RULE = 0  # as `only_for`: try all rules, not only those for one event


class PassResult(IntEnum):
    """The result of one pass over the rules."""

    QUIET = 0
    FIRED = auto()
    MORE = auto()  # the rule that fired has already finished, so the mob should think again
    SWITCHED = auto()


@kernel
def try_rules(zone: AiZone, row: int, only_for: int) -> int:
    state, rules = zone.program.states[zone.brain_states[row].state], zone.program.rules
    handle, link, stop = (
        zone.entities[row].handle,
        state.first_link,
        state.first_link + state.rule_count,
    )
    gate, result, answered, reading = RuleGate.OPEN.value, PassResult.QUIET.value, NONE, 0
    open_events(zone, row)
    while link < stop and (gate != RuleGate.CLOSED or zone.brain_states[row].event_count):
        first = zone.program.chain[link]
        index, verdict = _pick_rule(zone, row, first, gate, only_for)
        if verdict == Verdict.HOLDS:
            if _fire(zone, row, index, gate) or zone.entities[row].handle != handle:
                return PassResult.SWITCHED
            result = max(result, _pass_result(zone, row, index))
            if is_reaction(zone, index):  # try it again, since it may have more events
                if answered == link:
                    charge_repeat(zone, row, rules[index], reading)
                answered, reading = link, read_work_meter(zone, row)
                if not (only_for or can_fire_again(zone, row, rules[index])):
                    link += _defer_events(zone, row, first)
                continue
            hold_events(zone, row, rules[index])
        if verdict <= Verdict.STILL_RUNNING:
            gate = _gate_after(zone, index, verdict, gate)
        link += rules[first].pick_count
    if zone.brain_states[row].event_count:
        close_events(zone, row)
    return result


@compiled
def _defer_events(zone: AiZone, row: int, first: int) -> int:
    """Hold the events of a `pick: random` group until the next think. Return its rule count."""
    rules = zone.program.rules
    for index in range(first, first + rules[first].pick_count):
        hold_events(zone, row, rules[index])
    return int(rules[first].pick_count)


@compiled
def _pass_result(zone: AiZone, row: int, index: int) -> int:
    rule = zone.program.rules[index]
    leaves_a_gap = not zone.task_queues[row].task_count  # the task list has run empty
    if rule.insertion == Insertion.AT_ONCE:
        leaves_a_gap = (rule.once or rule.cooldown != NONE) and not rule.continues
    return PassResult.MORE.value if leaves_a_gap else PassResult.FIRED.value


@compiled
def _gate_after(zone: AiZone, index: int, verdict: int, gate: int) -> int:
    rule = zone.program.rules[index]
    if not rule.continues:
        return RuleGate.CLOSED.value
    has_added = verdict == Verdict.HOLDS and rule.insertion != Insertion.AT_ONCE
    return max(gate, RuleGate.APPEND_ONLY.value) if has_added else gate


@inlined
def _pick_rule(zone: AiZone, row: int, first: int, gate: int, only_for: int) -> tuple[int, int]:
    """Return a rule and its verdict.

    The rule is `first`, unless that begins a `pick`, in which case it is a weighted random choice
    among the rules that hold.
    """
    rules, context = zone.program.rules, zone.scratch.context
    picked, best, total, queued = first, Verdict.FAILS.value, 0.0, 0
    for index in range(first, first + rules[first].pick_count):
        if only_for and not rules[index].events & only_for:
            continue
        verdict = check_rule(zone, row, index, gate)
        if rules[first].pick_count == 1 and rules[first].weight == NONE:
            return index, verdict
        if verdict == Verdict.HOLDS:
            weight = _weight(zone, row, rules[index].weight)
            total += weight
            if reservoir_pick(zone, row, weight, total):
                picked, best, queued = index, verdict, context.queued
        elif verdict == Verdict.STILL_RUNNING and best != Verdict.HOLDS:
            picked, best = index, verdict
    if best == Verdict.HOLDS and rules[picked].events:
        set_current_event(zone, queued)
    return picked, best


@compiled
def _weight(zone: AiZone, row: int, address: int) -> float:
    return 1.0 if address == NONE else evaluate(zone, row, address)


@kernel
def _fire(zone: AiZone, row: int, index: int, gate: int) -> bool:
    """Fire a rule, and return whether the mob changed state."""
    rule = zone.program.rules[index]
    if rule.events:
        consume_event(zone, row, rule)
    if rule.once:
        zone.brain_states[row].spent_rules |= 1 << rule.position
        mark_maybe_dirty(zone, row)
    if rule.cooldown != NONE:
        _start_cooldown(zone, row, index)
        if zone.scratch.context.failed:
            fail_rule(zone, row, index)
            return False
    sequence = _pick_sequence(zone, row, index)
    trace(zone.scratch, row, TraceType.FIRED, index, float(sequence))
    if sequence == NONE:
        return False
    slot = NONE if rule.insertion == Insertion.AT_ONCE else 0
    if slot == 0 and (gate == RuleGate.APPEND_ONLY or rule.insertion == Insertion.BACK):
        slot = zone.task_queues[row].task_count
    elif rule.insertion == Insertion.REPLACE:
        clear_tasks(zone, row)
    choice = begin_sequence(zone, row, sequence, index, slot)
    if choice == STAY:
        return False
    state = resolve_state(zone, row, choice)
    if state == NONE:
        report_failure(zone, row, index, GOTO, Outcome.NO_STATE.value)
        return False
    enter_state(zone, row, state, index)
    return True


@compiled
def _start_cooldown(zone: AiZone, row: int, index: int) -> None:
    rule = zone.program.rules[index]
    ticks = evaluate_cooldown(zone, row, rule.cooldown)
    # After a failure, wait one tick, or the rule might answer its own failure.
    ticks = 1.0 if zone.scratch.context.failed else ticks
    slot = set_timer(zone, row, rule.timer, ticks) if ticks > 0 else NONE
    if slot != NONE:
        zone.timers[slot, row].keep = zone.timers[slot, row].silent = True


@compiled
def _pick_sequence(zone: AiZone, row: int, index: int) -> int:
    rule, sequences = zone.program.rules[index], zone.program.sequences
    if sequences[rule.first_sequence].weight == NONE:
        return rule.first_sequence
    if rule.learner != NONE:
        return pick_learned_sequence(zone, row, int(rule.learner))
    picked, total = NONE, 0.0
    for each in range(rule.first_sequence, rule.first_sequence + rule.sequence_count):
        weight = evaluate(zone, row, sequences[each].weight)
        total += weight
        if reservoir_pick(zone, row, weight, total):
            picked = each
    return picked
