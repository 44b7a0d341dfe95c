"""One pass over a state's rules: try them in order, and fire the first that holds and may."""

from enum import IntEnum, auto

from ai.actions.dispatch import GOTO
from ai.brains.judging import Verdict, Way, is_reaction, judge
from ai.brains.learning import draw_learnt
from ai.brains.notices import close_events, hold_events, open_events, put_in_hand, use_event
from ai.brains.sequences import STAY, begin_sequence, fail_at_once, note_failure
from ai.brains.states import enter_state, state_meant
from ai.budget import read_work_meter
from ai.interpreter import evaluate, evaluate_cooldown, reservoir_pick
from ai.sending import can_fire_again, charge_repeat
from ai.workspace import TraceType, trace
from ai.zone import AiZone
from world.catalog import NONE
from world.compiled import compiled, inlined, kernel
from world.dirty import mark_maybe_dirty
from world.memory import set_timer
from world.outcomes import Outcome
from world.tasks import Insertion, clear_tasks

EVERY_RULE = 0  # in place of an event's bit


class Pass(IntEnum):
    """What came of one."""

    QUIET = 0
    FIRED = auto()
    MORE = auto()  # what fired is over already, so the mob should think again
    SWITCHED = auto()


@kernel
def try_rules(zone: AiZone, row: int, only_for: int) -> int:
    state, rules = zone.program.states[zone.minds[row].state], zone.program.rules
    handle, link, stop = (
        zone.entities[row].handle,
        state.first_link,
        state.first_link + state.rule_count,
    )
    way, result, answered, reading = Way.CLEAR.value, Pass.QUIET.value, NONE, 0
    open_events(zone, row)
    while link < stop and (way != Way.SHUT or zone.minds[row].event_count):
        first = zone.program.chain[link]
        index, verdict = _pick(zone, row, first, way, only_for)
        if verdict == Verdict.HOLDS:
            if _fire(zone, row, index, way) or zone.entities[row].handle != handle:
                return Pass.SWITCHED
            result = max(result, _result_of(zone, row, index))
            if is_reaction(zone, index):  # it may have further events
                if answered == link:
                    charge_repeat(zone, row, rules[index], reading)
                answered, reading = link, read_work_meter(zone, row)
                if not (only_for or can_fire_again(zone, row, rules[index])):
                    link += _put_off(zone, row, first)
                continue
            hold_events(zone, row, rules[index])
        if verdict <= Verdict.GOES_ON:
            way = _way_after(zone, index, verdict, way)
        link += rules[first].pick_count
    if zone.minds[row].event_count:
        close_events(zone, row)
    return result


@compiled
def _put_off(zone: AiZone, row: int, first: int) -> int:
    """The events of a rule and its rivals, until the next think. Returns how many rules that is."""
    rules = zone.program.rules
    for index in range(first, first + rules[first].pick_count):
        hold_events(zone, row, rules[index])
    return int(rules[first].pick_count)


@compiled
def _result_of(zone: AiZone, row: int, index: int) -> int:
    rule = zone.program.rules[index]
    leaves_a_gap = not zone.agendas[row].task_count  # so the list has run empty
    if rule.insertion == Insertion.AT_ONCE:
        leaves_a_gap = (rule.once or rule.cooldown != NONE) and not rule.continues
    return Pass.MORE.value if leaves_a_gap else Pass.FIRED.value


@compiled
def _way_after(zone: AiZone, index: int, verdict: int, way: int) -> int:
    rule = zone.program.rules[index]
    if not rule.continues:
        return Way.SHUT.value
    has_added = verdict == Verdict.HOLDS and rule.insertion != Insertion.AT_ONCE
    return max(way, Way.BEHIND.value) if has_added else way


@inlined
def _pick(zone: AiZone, row: int, first: int, way: int, only_for: int) -> tuple[int, int]:
    """A rule and its verdict: this one; or, of it and its rivals, one of those that hold."""
    rules, thought = zone.program.rules, zone.scratch.thought
    picked, best, total, queued = first, Verdict.FAILS.value, 0.0, 0
    for index in range(first, first + rules[first].pick_count):
        if only_for and not rules[index].events & only_for:
            continue
        verdict = judge(zone, row, index, way)
        if rules[first].pick_count == 1 and rules[first].weight == NONE:
            return index, verdict
        if verdict == Verdict.HOLDS:
            weight = _weight(zone, row, rules[index].weight)
            total += weight
            if reservoir_pick(zone, row, weight, total):
                picked, best, queued = index, verdict, thought.queued
        elif verdict == Verdict.GOES_ON and best != Verdict.HOLDS:
            picked, best = index, verdict
    if best == Verdict.HOLDS and rules[picked].events:
        put_in_hand(zone, queued)
    return picked, best


@compiled
def _weight(zone: AiZone, row: int, address: int) -> float:
    return 1.0 if address == NONE else evaluate(zone, row, address)


@kernel
def _fire(zone: AiZone, row: int, index: int, way: int) -> bool:
    """Returns whether the mob has changed state."""
    rule = zone.program.rules[index]
    if rule.events:
        use_event(zone, row, rule)
    if rule.once:
        zone.minds[row].spent_rules |= 1 << rule.position
        mark_maybe_dirty(zone, row)
    if rule.cooldown != NONE:
        _start_cooldown(zone, row, index)
        if zone.scratch.thought.failed:
            fail_at_once(zone, row, index)
            return False
    sequence = _draw_sequence(zone, row, index)
    trace(zone.scratch, row, TraceType.FIRED, index, float(sequence))
    if sequence == NONE:
        return False
    slot = NONE if rule.insertion == Insertion.AT_ONCE else 0
    if slot == 0 and (way == Way.BEHIND or rule.insertion == Insertion.BACK):
        slot = zone.agendas[row].task_count
    elif rule.insertion == Insertion.REPLACE:
        clear_tasks(zone, row)
    choice = begin_sequence(zone, row, sequence, index, slot)
    if choice == STAY:
        return False
    state = state_meant(zone, row, choice)
    if state == NONE:
        note_failure(zone, row, index, GOTO, Outcome.NO_STATE.value)
        return False
    enter_state(zone, row, state, index)
    return True


@compiled
def _start_cooldown(zone: AiZone, row: int, index: int) -> None:
    rule = zone.program.rules[index]
    ticks = evaluate_cooldown(zone, row, rule.cooldown)
    ticks = 1.0 if zone.scratch.thought.failed else ticks  # or it might answer its own failure
    slot = set_timer(zone, row, rule.timer, ticks) if ticks > 0 else NONE
    if slot != NONE:
        zone.timers[slot, row].keep = zone.timers[slot, row].silent = True


@compiled
def _draw_sequence(zone: AiZone, row: int, index: int) -> int:
    rule, sequences = zone.program.rules[index], zone.program.sequences
    if sequences[rule.first_sequence].weight == NONE:
        return rule.first_sequence
    if rule.learner != NONE:
        return draw_learnt(zone, row, int(rule.learner))
    drawn, total = NONE, 0.0
    for each in range(rule.first_sequence, rule.first_sequence + rule.sequence_count):
        weight = evaluate(zone, row, sequences[each].weight)
        total += weight
        if reservoir_pick(zone, row, weight, total):
            drawn = each
    return drawn
