"""The hierarchical state machine: a mob's current state, and transitions between states."""

from ai.actions.dispatch import GO_HOME
from ai.brains.sequences import begin_sequence
from ai.core.scratch import TraceType, trace
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition
from world.agents.task_queue import ENGINE, ENTRY, SELECTION, add_task, clear_tasks
from world.core.constants import NONE
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import NOBODY, client_id
from world.events.event_queue import (
    EventStatus,
    first_event,
    listens_for,
    next_event,
    remove_event,
    unpark_events,
)
from world.events.event_types import OWN_EVENTS
from world.jit import compiled, kernel

MAX_TRANSITIONS = 8  # in one think, and again in one run of the task list


@compiled
def is_in_state(zone: AiZone, state: int, outer: int) -> bool:
    """Return whether `state` is `outer` or is nested inside it."""
    return outer <= state < zone.program.states[outer].end


@compiled
def ancestor_at(zone: AiZone, state: int, depth: int) -> int:
    while zone.program.states[state].depth > depth:
        state = zone.program.states[state].parent
    return state


@compiled
def root_state(zone: AiZone, row: int) -> int:
    return brain_of(zone, row).root


@kernel
def resolve_state(zone: AiZone, row: int, choice: int) -> int:
    """Return the index of the state that a `goto` names, or NONE.

    `choice` is a state's name, or -1 - depth for the state that the mob was in before it entered
    its current state at that depth.
    """
    if zone.brain_states[row].state == NONE:
        return NONE
    root = root_state(zone, row)
    if choice < 0:
        before = int(zone.came_from[-1 - choice, row])
        return root if before == NONE else before
    for state in range(zone.program.states[root].end - 1, root - 1, -1):
        if zone.program.states[state].name == choice:
            return state
    return NONE


@kernel
def select_child(zone: AiZone, row: int, parent: int) -> int:
    """Return the first child of `parent` whose condition is true, or NONE."""
    child = parent + 1
    while child < zone.program.states[parent].end:
        is_true = check_condition(zone, row, zone.program.states[child].condition)
        trace(zone.scratch, row, TraceType.STATE_TRIED, child, 1.0 if is_true else 0.0)
        if is_true:
            return child
        child = zone.program.states[child].end
    return NONE


@kernel
def enter_state(zone: AiZone, row: int, state: int, cause: int) -> None:
    """Clear the task list, exit the states that do not contain `state`, and enter down to a leaf.

    A mob that is already in the state exits it and enters it again. If the cause is ENGINE, the mob
    goes home first.
    """
    states, brain_state, before = (
        zone.program.states,
        zone.brain_states[row],
        int(zone.brain_states[row].state),
    )
    kept = states[state].parent  # the innermost state that the mob stays in
    while kept != NONE and not (before != NONE and is_in_state(zone, before, kept)):
        kept = states[kept].parent
    source = client_id(zone, zone.scratch.context.source)
    clear_tasks(zone, row)
    leaving = before
    while leaving != kept and leaving != NONE and zone.entities[row].handle:
        _run_entry_or_exit(zone, row, states[leaving].exit)
        leaving = states[leaving].parent
    if cause == ENGINE:
        add_task(zone, row, 0, GO_HOME, ENGINE)

    leaf, first_depth = (
        _descend_to_leaf(zone, row, state),
        0 if kept == NONE else states[kept].depth + 1,
    )
    brain_state.state, brain_state.listens, brain_state.rest_until = leaf, states[leaf].listens, 0
    # Only a `goto` needs saving: a new mob would make any other transition by itself.
    if cause >= ENTRY:
        mark_maybe_dirty(zone, row)
    _record_transition(zone, row, before, first_depth, cause, source)
    _reset_for_new_state(zone, row, 0 if kept == NONE else states[kept].rule_count)
    for depth in range(first_depth, states[leaf].depth + 1):
        if zone.entities[row].handle:
            _run_entry_or_exit(zone, row, states[ancestor_at(zone, leaf, depth)].entry)


@compiled
def _run_entry_or_exit(zone: AiZone, row: int, sequence: int) -> None:
    if sequence != NONE:
        begin_sequence(zone, row, sequence, ENTRY, zone.task_queues[row].task_count)


@compiled
def _descend_to_leaf(zone: AiZone, row: int, state: int) -> int:
    while zone.program.states[state].start != NONE:
        child = select_child(zone, row, state) if zone.program.states[state].selects else NONE
        state = zone.program.states[state].start if child == NONE else child
    return state


@compiled
def _record_transition(
    zone: AiZone, row: int, before: int, first_depth: int, cause: int, source: int
) -> None:
    """Add a transition to the mob's history, and update what `previous` means at each depth.

    Re-entering a state from inside it does not change which state the mob came to it from.
    """
    leaf, memory = zone.brain_states[row].state, zone.memories[row]
    for depth in range(max(first_depth, 1), zone.program.states[leaf].depth + 1):
        if before == NONE or not is_in_state(zone, before, ancestor_at(zone, leaf, depth)):
            zone.came_from[depth, row] = before
    if before != leaf:
        zone.came_from[0, row] = before
    switch = zone.state_changes[memory.switch_count % len(zone.state_changes), row]
    switch.tick, switch.before, switch.after = zone.clock.tick, before, leaf
    switch.cause, switch.source = cause, source
    memory.switch_count += 1


@compiled
def _reset_for_new_state(zone: AiZone, row: int, kept_rules: int) -> None:
    brain_state = zone.brain_states[row]
    brain_state.spent_rules &= (1 << kept_rules) - 1 if kept_rules < 64 else -1
    unpark_events(zone, row)
    index = first_event(zone, row)
    while index != NONE:
        queued = zone.events[index]
        queued.next_rule = min(queued.next_rule, kept_rules)
        is_owed = queued.event & OWN_EVENTS != 0 and not queued.was_taken
        stays = is_owed or listens_for(zone, row, queued.event)
        if queued.status == EventStatus.POSTPONED:  # it stays only if its rule does
            stays = zone.program.rules[queued.rule].position < kept_rules
        index = next_event(zone, index) if stays else remove_event(zone, row, index)
    for slot in range(brain_state.threat_count):  # A new state spots the enemies in sight again.
        zone.threats[slot, row].spotted = False


@kernel
def select_state(zone: AiZone, row: int) -> None:
    """Change to the first state whose condition is true, if the mob is not already in it.

    Outer levels are checked before inner ones.
    """
    leaf = int(zone.brain_states[row].state)
    if is_returning_home(zone, row):
        return
    for depth in range(zone.program.states[leaf].depth):
        parent = ancestor_at(zone, leaf, depth)
        child = select_child(zone, row, parent) if zone.program.states[parent].selects else NONE
        if child != NONE and not is_in_state(zone, leaf, child):
            zone.scratch.context.source = NOBODY
            trace(zone.scratch, row, TraceType.SELECTED, child, 0.0)
            enter_state(zone, row, child, SELECTION)
            return


@compiled
def is_returning_home(zone: AiZone, row: int) -> bool:
    return zone.task_queues[row].task_count > 0 and zone.tasks[0, row].rule == ENGINE
