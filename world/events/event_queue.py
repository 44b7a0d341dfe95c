"""TODO."""

from collections.abc import Iterator
from enum import IntEnum, auto

from world.core.constants import NONE
from world.entities.dirty_flags import mark_dirty
from world.events.event_types import ANY, ATTACKED, REPEATING_EVENTS, ROUTINE_EVENTS, SENT_EVENTS
from world.jit import compiled, kernel
from world.state.records.events import QueuedEvent
from world.state.zone import Zone

MAX_EVENTS = 4096  # in one queue
MAX_SENT_EVENTS = 1024  # in one queue, for an action that can be refused to add another
SHORT_QUEUE = 2  # one with fewer has room even while others have filled the pool
COMPARE_WORK = (
    6  # for each waiting event that a sent one is compared with; see `ai.core.event_limits`
)
MERGE_FROM = 8  # waiting events; a shorter queue has each one apart


class EventStatus(IntEnum):
    """Of a waiting event, as of the last pass over the rules. See `ai.brains.event_queue`."""

    NEW = 0  # it came during the pass, or since
    OPEN = auto()
    HELD = auto()  # for a rule that has to wait
    PARKED = auto()  # until a state that names it
    POSTPONED = auto()  # a rule has fired on it, but an action could not start yet


@compiled
def listens_for(zone: Zone, row: int, event: int) -> bool:
    return zone.brain_states[row].listens & event != 0


@compiled
def anyone_listens_for(zone: Zone, event: int) -> bool:
    """In any state of any brain. If not, there is no need to look for who would be told."""
    return zone.catalog.settings.listened_events & event != 0


@compiled
def first_event(zone: Zone, row: int) -> int:
    """The index of its oldest, or NONE."""
    return zone.brain_states[row].first_event - 1


@compiled
def next_event(zone: Zone, index: int) -> int:
    return zone.events[index].later - 1


@compiled
def has_waiting_event(zone: Zone, row: int) -> bool:
    """One that the next pass over its rules will offer them."""
    index = first_event(zone, row)
    while index != NONE and zone.events[index].status >= EventStatus.PARKED:
        index = next_event(zone, index)
    return index != NONE


def queued_events(zone: Zone, row: int) -> Iterator[QueuedEvent]:
    """For Python: the oldest first."""
    index = first_event(zone, row)
    while index != NONE:
        yield zone.events[index]
        index = next_event(zone, index)


@compiled
def raise_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> None:
    """Queue it, if a rule of the mob's present state names it."""
    if listens_for(zone, row, event):
        queue_event(zone, row, event, which, source, detail)


@kernel
def queue_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> int:
    """Whatever its state. Returns its index, or NONE if it was merged with another or lost."""
    mind, clock = zone.brain_states[row], zone.clock
    if not event & ROUTINE_EVENTS:
        mark_dirty(zone, row)
    if mind.event_count >= MERGE_FROM and _try_merge(zone, row, event, which, source, detail):
        return NONE
    if mind.event_count == MAX_EVENTS or clock.events_held == len(zone.events):
        zone.counters.events_dropped += 1
        zone.memories[row].events_lost += 1
        return NONE
    index = _append(zone, row)
    notice = zone.events[index]
    notice.event, notice.which, notice.source, notice.detail = event, which, source, detail
    notice.status = notice.next_rule = notice.repeats = 0
    notice.was_taken = notice.is_late = False
    notice.rule = notice.step = NONE
    if listens_for(zone, row, event):
        wake_brain(zone, row)
    return index


@compiled
def has_room_for_event(zone: Zone, row: int) -> bool:
    """For one that an action sends. The rest of the room is for what cannot be refused."""
    return has_room_for_broadcast(zone, row, 1)


@compiled
def has_room_for_broadcast(zone: Zone, row: int, listeners: int) -> bool:
    """Likewise, for one that goes to so many at once."""
    waiting = zone.brain_states[row].event_count
    eighths = 7 if waiting < SHORT_QUEUE else 6
    is_in_pool = zone.clock.events_held + listeners <= len(zone.events) * eighths // 8
    return is_in_pool and waiting < MAX_SENT_EVENTS


@compiled
def find_event(zone: Zone, row: int, event: int, which: int, source: int) -> int:
    index = first_event(zone, row)
    while index != NONE:
        notice = zone.events[index]
        if notice.event == event and notice.which == which and notice.source == source:
            break
        index = next_event(zone, index)
    return index


@compiled
def is_queued(zone: Zone, row: int, event: int, which: int, source: int) -> bool:
    return find_event(zone, row, event, which, source) != NONE


@compiled
def remove_event(zone: Zone, row: int, index: int) -> int:
    """With its repeats. Returns the index of the one after it."""
    mind, notice, clock = zone.brain_states[row], zone.events[index], zone.clock
    first, after = first_event(zone, row), next_event(zone, index)
    zone.events[first if after == NONE else after].earlier = notice.earlier
    if index == first:
        mind.first_event = notice.later
    else:
        zone.events[notice.earlier].later = notice.later
    notice.owner, notice.later, notice.detail = NONE, clock.first_free_event, 0.0
    clock.first_free_event = index + 1
    mind.event_count -= 1
    clock.events_held -= 1
    return after


@compiled
def clear_events(zone: Zone, row: int) -> None:
    while zone.brain_states[row].first_event:
        remove_event(zone, row, first_event(zone, row))


@compiled
def unpark_events(zone: Zone, row: int) -> None:
    """Its rules have changed."""
    index = first_event(zone, row)
    while index != NONE:
        if zone.events[index].status == EventStatus.PARKED:
            zone.events[index].status = EventStatus.NEW
        index = next_event(zone, index)


@kernel
def drop_events(zone: Zone, row: int, events: int, which: int) -> None:
    index = first_event(zone, row)
    while index != NONE:
        notice = zone.events[index]
        is_meant = notice.event & events and (which == ANY or notice.which == which)
        index = remove_event(zone, row, index) if is_meant else next_event(zone, index)


@compiled
def _append(zone: Zone, row: int) -> int:
    mind, clock, first = zone.brain_states[row], zone.clock, first_event(zone, row)
    if clock.first_free_event:
        index = clock.first_free_event - 1
        clock.first_free_event = zone.events[index].later
    else:
        index = clock.events_used
        clock.events_used += 1
    notice = zone.events[index]
    notice.owner, notice.later, notice.earlier = row, 0, index
    if first == NONE:
        mind.first_event = index + 1
    else:
        notice.earlier, zone.events[first].earlier = zone.events[first].earlier, index
        zone.events[notice.earlier].later = index + 1
    mind.event_count += 1
    clock.events_held += 1
    return index


@compiled
def _try_merge(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> bool:
    """With those that are held for a busy rule, so that a long wait fills no queue.

    One that is just like another becomes its repeat. Past `MERGE_FROM` from one source, a further
    blow adds its damage to the last one, and further words take the place of the last.
    """
    index, last, count = first_event(zone, row), NONE, 0
    while index != NONE and zone.events[index].status != EventStatus.NEW:  # those come last
        notice = zone.events[index]
        zone.clock.broadcast_work += COMPARE_WORK if event & SENT_EVENTS else 0
        is_alike = notice.event == event and notice.which == which and notice.source == source
        if is_alike and notice.status == EventStatus.HELD:
            if notice.detail == detail and not event & REPEATING_EVENTS:
                notice.repeats += 1
                return True
            last, count = index, count + 1
        index = next_event(zone, index)
    if count < MERGE_FROM or not event & REPEATING_EVENTS:
        return False
    zone.events[last].detail = detail + (zone.events[last].detail if event == ATTACKED else 0.0)
    return True


@compiled
def wake_brain(zone: Zone, row: int) -> None:
    """Have the mob think at the next chance."""
    if zone.brain_states[row].state != NONE:
        zone.think_at[row] = zone.clock.tick
