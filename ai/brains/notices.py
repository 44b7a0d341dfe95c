"""A mob's waiting events, during one pass over its rules.

An event stays queued while a rule that asks for it has to wait, and no later rule may take it
meanwhile. It is dropped once all of them have turned it down.
"""

from enum import IntEnum

from ai.actions.dispatch import GOTO
from ai.interpreter import holds
from ai.program import Rule
from ai.subjects import TARGET
from ai.telling import asks_for
from ai.zone import ThinkingZone
from world.compiled import compiled
from world.events import ATTACKED, CALLED, ENEMY_SPOTTED, OF_HEALTH, remove_event
from world.records import Notice


class Standing(IntEnum):
    NEW = 0  # it came during the pass, and so earlier rules have not seen it
    OPEN = 1
    HELD = 2


@compiled
def open_events(zone: ThinkingZone, row: int) -> None:
    for slot in range(zone.minds[row].event_count):
        zone.events[slot, row].standing = Standing.OPEN


@compiled
def close_events(zone: ThinkingZone, row: int) -> None:
    for slot in range(zone.minds[row].event_count - 1, -1, -1):
        notice = zone.events[slot, row]
        if notice.standing == Standing.OPEN:
            # A threshold that no rule here takes may be for the next state.
            if not (notice.event & OF_HEALTH and _may_leave(zone, row)):
                remove_event(zone, row, slot)
        elif _is_in_hand(zone, row, notice):
            remove_event(zone, row, slot)


@compiled
def has_event_for(zone: ThinkingZone, row: int, rule: Rule) -> bool:
    for slot in range(zone.minds[row].event_count):
        if _is_for(zone, rule, zone.events[slot, row]):
            return True
    return False


@compiled
def hold_events(zone: ThinkingZone, row: int, rule: Rule) -> None:
    for slot in range(zone.minds[row].event_count):
        if _is_for(zone, rule, zone.events[slot, row]):
            zone.events[slot, row].standing = Standing.HELD


@compiled
def finds_event(zone: ThinkingZone, row: int, rule: Rule) -> bool:
    """Put in hand the oldest of the rule's events for which its condition holds."""
    for slot in range(zone.minds[row].event_count):
        if _is_for(zone, rule, zone.events[slot, row]):
            put_in_hand(zone, row, slot)
            if holds(zone, row, rule.condition):
                return True
    return False


@compiled
def put_in_hand(zone: ThinkingZone, row: int, slot: int) -> None:
    thought, notice = zone.space.thought, zone.events[slot, row]
    thought.notice, thought.source, thought.detail = slot, notice.source, notice.detail
    thought.which = notice.which


@compiled
def use_event(zone: ThinkingZone, row: int, rule: Rule) -> None:
    if rule.continues:
        zone.events[zone.space.thought.notice, row].next_rule = rule.position + 1
    else:
        remove_event(zone, row, zone.space.thought.notice)


@compiled
def _is_for(zone: ThinkingZone, rule: Rule, notice: Notice) -> bool:
    is_free = notice.standing == Standing.OPEN and notice.next_rule <= rule.position
    return is_free and asks_for(zone, rule, notice.event, notice.which)


@compiled
def _may_leave(zone: ThinkingZone, row: int) -> bool:
    """Whether it is on its way to another state, or has yet to answer a blow."""
    for slot in range(zone.minds[row].event_count):
        notice = zone.events[slot, row]
        if notice.standing == Standing.HELD and notice.event == ATTACKED:
            return True
    for slot in range(zone.agendas[row].task_count):  # noqa: SIM110
        if zone.tasks[slot, row].action == GOTO:
            return True
    return False


@compiled
def _is_in_hand(zone: ThinkingZone, row: int, notice: Notice) -> bool:
    """Whether a rule that names the event is already attacking or fleeing the foe it is about.

    If such events waited, each blow of a fight would start that fight again after its end.
    """
    if notice.standing == Standing.HELD and notice.event & (ENEMY_SPOTTED | ATTACKED | CALLED):
        for slot in range(zone.agendas[row].task_count):
            task = zone.tasks[slot, row]
            about = task.subject == notice.source or task.subject == TARGET
            if about and task.rule >= 0 and zone.program.rules[task.rule].events & notice.event:
                return True
    return False
