"""Checks of whether a rule may fire now, and the reason if it may not."""

from enum import IntEnum, auto

from ai.brains.event_queue import has_event_for, hold_events, select_matching_event
from ai.brains.state_machine import is_in_state
from ai.core.program import RuleRow
from ai.core.scratch import TraceType, trace
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_condition
from world.agents.task_queue import ENTRY, Insertion, has_room_for_tasks
from world.agents.timers import timer_slot
from world.core.constants import NEVER, NONE
from world.jit import compiled, inlined


class Verdict(IntEnum):
    HOLDS = 0
    STILL_RUNNING = auto()  # its condition is true, and its tasks are running
    FAILS = auto()
    NO_EVENT = auto()
    BUSY = auto()  # its tasks are running, and it has not been triggered again
    SPENT = auto()
    ON_COOLDOWN = auto()
    BACKING_OFF = auto()
    OUTRANKED = auto()
    TOO_LATE = auto()  # an earlier rule has been chosen
    ALREADY_THERE = auto()
    NO_ROOM = auto()  # the task list is too full


class RuleGate(IntEnum):
    """What a rule may still do, given the rules before it in this pass."""

    OPEN = 0
    APPEND_ONLY = auto()  # a rule with `continue` has added tasks
    CLOSED = auto()


@inlined
def check_rule(zone: AiZone, row: int, index: int, gate: int) -> int:
    """Return a rule's `Verdict`. If it holds for an event, that event becomes the current one."""
    verdict = _verdict(zone, row, index, gate).value
    trace(zone.scratch, row, TraceType.VERDICT, index, float(verdict))
    return verdict


@compiled
def is_reaction(zone: AiZone, index: int) -> bool:
    """Return whether a rule answers an event instantly. Such a rule is always tried."""
    rule = zone.program.rules[index]
    return rule.events != 0 and rule.insertion == Insertion.AT_ONCE


@inlined
def _verdict(zone: AiZone, row: int, index: int, gate: int) -> Verdict:
    rule = zone.program.rules[index]
    brain_state = zone.brain_states[row]
    context = zone.scratch.context
    if rule.events and not has_event_for(zone, row, rule):
        return Verdict.NO_EVENT
    if rule.once and brain_state.spent_rules >> rule.position & 1:
        return Verdict.SPENT
    if rule.cooldown != NONE and timer_slot(zone, row, rule.timer) != NONE:
        return Verdict.ON_COOLDOWN
    if rule.only_goto != NONE and is_in_state(zone, brain_state.state, rule.only_goto):
        return Verdict.ALREADY_THERE
    verdict = check_task_conflicts(zone, row, index, gate)
    if rule.events:
        if verdict == Verdict.HOLDS:
            return verdict if select_matching_event(zone, row, rule) else Verdict.FAILS
        hold_events(zone, row, rule)
    elif verdict == Verdict.HOLDS or verdict == Verdict.BUSY:
        context.source, context.detail = 0, 0.0
        if check_condition(zone, row, rule.condition):
            return Verdict.STILL_RUNNING if verdict == Verdict.BUSY else verdict
        return verdict if verdict == Verdict.BUSY else Verdict.FAILS
    return verdict


@inlined
def check_task_conflicts(zone: AiZone, row: int, index: int, gate: int) -> Verdict:
    """Check that firing would not restart the rule's own tasks, or displace higher-ranked ones."""
    rule, brain_state, earliest = zone.program.rules[index], zone.brain_states[row], NEVER
    if gate == RuleGate.CLOSED and not is_reaction(zone, index):
        return Verdict.TOO_LATE
    if zone.clock.tick < brain_state.rest_until and brain_state.resting_rules >> rule.position & 1:
        return Verdict.BACKING_OFF
    for slot in range(zone.task_queues[row].task_count):
        owner = zone.tasks[slot, row].rule
        if owner == index:
            return Verdict.BUSY
        if not (owner == ENTRY and rule.interrupts):
            earliest = min(earliest, owner)
    displaces = rule.insertion < Insertion.BACK and gate != RuleGate.APPEND_ONLY
    # Rules in one `pick: random` group outrank each other too, or they would keep taking turns.
    is_outranked = earliest < rule.rank + rule.pick_count
    if displaces and is_outranked:
        return Verdict.OUTRANKED
    may_overflow = earliest != NEVER and not (displaces and rule.insertion == Insertion.REPLACE)
    return Verdict.NO_ROOM if may_overflow and not _tasks_fit(zone, row, rule) else Verdict.HOLDS


@compiled
def _tasks_fit(zone: AiZone, row: int, rule: RuleRow) -> bool:
    longest = 0
    for index in range(rule.first_sequence, rule.first_sequence + rule.sequence_count):
        longest = max(longest, zone.program.sequences[index].step_count)
    return rule.insertion == Insertion.AT_ONCE or has_room_for_tasks(zone, row, longest)
