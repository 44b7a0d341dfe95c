"""A mob's queued events during one pass over its rules.

An event stays queued while a rule that listens for it has to wait, and no later rule may take it in
the meantime. It is dropped once every such rule has declined it. A threshold or timer event that
the current state does not listen for is parked, and offered again in the next state.
"""

from ai.actions.dispatch import GOTO
from ai.core.event_delivery import rule_listens_for, state_listens_for
from ai.core.program import RuleRow
from ai.core.subjects import TARGET
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition
from world.core.constants import NONE
from world.events.event_queue import EventStatus, first_event, next_event, remove_event, wake_brain
from world.events.event_types import ATTACKED, CALLED, ENEMY_SPOTTED, HEALTH_EVENTS, OWN_EVENTS
from world.jit import compiled, kernel
from world.state.records.events import QueuedEvent


@compiled
def open_events(zone: AiZone, row: int) -> None:
    index = first_event(zone, row)
    while index != NONE:
        if zone.events[index].status < EventStatus.PARKED:
            zone.events[index].status = EventStatus.OPEN
        index = next_event(zone, index)


@kernel
def close_events(zone: AiZone, row: int) -> None:
    index = first_event(zone, row)
    while index != NONE:
        queued, after = zone.events[index], next_event(zone, index)
        if queued.status != EventStatus.OPEN:
            if _is_already_handled(zone, row, queued):
                remove_event(zone, row, index)
        elif (
            queued.event & OWN_EVENTS
            and not queued.was_taken
            and _is_for_other_state(zone, row, queued)
        ):
            queued.status, queued.is_late = EventStatus.PARKED, True
        # Keep a threshold event that no rule here took, if a change of state may be coming.
        elif not (queued.event & HEALTH_EVENTS and _may_change_state(zone, row)):
            _discard_one(zone, row, index)
            if queued.owner == row:  # its next repeat has yet to be offered
                wake_brain(zone, row)
        index = after


@compiled
def has_event_for(zone: AiZone, row: int, rule: RuleRow) -> bool:
    index = first_event(zone, row)
    while index != NONE and not _matches_rule(zone, rule, zone.events[index]):
        index = next_event(zone, index)
    return index != NONE


@compiled
def hold_events(zone: AiZone, row: int, rule: RuleRow) -> None:
    index = first_event(zone, row)
    while index != NONE:
        if _matches_rule(zone, rule, zone.events[index]):
            zone.events[index].status = EventStatus.HELD
        index = next_event(zone, index)


@compiled
def select_matching_event(zone: AiZone, row: int, rule: RuleRow) -> bool:
    """Make the rule's oldest event that meets its condition the current one. False if none does."""
    index = first_event(zone, row)
    while index != NONE:
        if _matches_rule(zone, rule, zone.events[index]):
            set_current_event(zone, index)
            if check_condition(zone, row, rule.condition):
                return True
        index = next_event(zone, index)
    return False


@compiled
def set_current_event(zone: AiZone, index: int) -> None:
    context, queued = zone.scratch.context, zone.events[index]
    context.queued, context.source, context.detail = index, queued.source, queued.detail
    context.which = queued.which


@compiled
def consume_event(zone: AiZone, row: int, rule: RuleRow) -> None:
    if rule.continues:
        queued = zone.events[zone.scratch.context.queued]
        queued.next_rule, queued.was_taken = rule.position + 1, True
    else:
        _discard_one(zone, row, zone.scratch.context.queued)


@compiled
def _discard_one(zone: AiZone, row: int, index: int) -> None:
    """Discard one occurrence of an event.

    If the event has repeats, the next is held until the next pass, so that earlier rules see it
    first.
    """
    queued = zone.events[index]
    if queued.repeats:
        queued.repeats, queued.next_rule, queued.status = queued.repeats - 1, 0, EventStatus.HELD
    else:
        remove_event(zone, row, index)


@compiled
def _matches_rule(zone: AiZone, rule: RuleRow, queued: QueuedEvent) -> bool:
    is_free = queued.status == EventStatus.OPEN and queued.next_rule <= rule.position
    return is_free and rule_listens_for(zone, rule, queued.event, queued.which)


@compiled
def _is_for_other_state(zone: AiZone, row: int, queued: QueuedEvent) -> bool:
    """Return whether another state listens for the event, and the current one does not."""
    if state_listens_for(zone, int(zone.brain_states[row].state), queued.event, queued.which):
        return False
    root = brain_of(zone, row).root
    for state in range(root, zone.program.states[root].end):
        if state_listens_for(zone, state, queued.event, queued.which):
            return True
    return False


@compiled
def _may_change_state(zone: AiZone, row: int) -> bool:
    """Return whether the mob has a `goto` queued, or has yet to respond to an attack."""
    index = first_event(zone, row)
    while index != NONE:
        if zone.events[index].status == EventStatus.HELD and zone.events[index].event == ATTACKED:
            return True
        index = next_event(zone, index)
    for slot in range(zone.task_queues[row].task_count):
        if zone.tasks[slot, row].action == GOTO:
            return True
    return False


@compiled
def _is_already_handled(zone: AiZone, row: int, queued: QueuedEvent) -> bool:
    """Return whether a rule for this event already has a task against the event's enemy.

    If such events stayed queued, each hit in a fight would restart that fight after it ended.
    """
    if queued.status == EventStatus.HELD and queued.event & (ENEMY_SPOTTED | ATTACKED | CALLED):
        for slot in range(zone.task_queues[row].task_count):
            task = zone.tasks[slot, row]
            about = task.subject == queued.source or task.subject == TARGET
            if about and task.rule >= 0 and zone.program.rules[task.rule].events & queued.event:
                return True
    return False
