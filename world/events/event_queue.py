"""Each mob's queue of the events that its rules have not handled yet.

All of a zone's queues are linked lists in one pool, so any one of them can be long. A *link* is an
index into the pool plus 1, or 0 at the end of a list.
"""

from collections.abc import Iterator
from enum import IntEnum, auto

from world.core.constants import NONE
from world.entities.dirty_flags import mark_dirty
from world.events.event_types import ANY, ATTACKED, REPEATING_EVENTS, ROUTINE_EVENTS, SENT_EVENTS
from world.jit import compiled, kernel
from world.state.records.events import QueuedEvent
from world.state.zone import Zone

MAX_EVENTS = 4096  # in one queue
MAX_SENT_EVENTS = 1024  # an action that sends an event is refused if the queue is this long
SHORT_QUEUE = 2  # a shorter queue still has room while other queues have filled the pool
# Work per comparison of a sent event with a queued one; see `ai.core.event_limits`.
COMPARE_WORK = 6
MERGE_FROM = 8  # similar events are merged only in a queue of at least this length


class EventStatus(IntEnum):
    """A queued event's status after the last pass over the rules. See `ai.brains.event_queue`."""

    NEW = 0  # it arrived during or after that pass
    OPEN = auto()
    HELD = auto()  # kept for a rule that has to wait
    PARKED = auto()  # kept until the mob enters a state that listens for it
    POSTPONED = auto()  # a rule has fired on it, but one of its actions could not start yet


@compiled
def listens_for(zone: Zone, row: int, event: int) -> bool:
    return zone.brain_states[row].listens & event != 0


@compiled
def anyone_listens_for(zone: Zone, event: int) -> bool:
    """Return whether any state of any brain has a rule for the event.

    If none has, the caller need not search for listeners.
    """
    return zone.catalog.settings.listened_events & event != 0


@compiled
def first_event(zone: Zone, row: int) -> int:
    """Return the index of the mob's oldest queued event, or NONE."""
    return zone.brain_states[row].first_event - 1


@compiled
def next_event(zone: Zone, index: int) -> int:
    return zone.events[index].later - 1


@compiled
def has_waiting_event(zone: Zone, row: int) -> bool:
    """Return whether the next pass over the mob's rules has an event to offer them."""
    index = first_event(zone, row)
    while index != NONE and zone.events[index].status >= EventStatus.PARKED:
        index = next_event(zone, index)
    return index != NONE


def queued_events(zone: Zone, row: int) -> Iterator[QueuedEvent]:
    """Yield the mob's queued events, oldest first. Compiled code cannot call this."""
    index = first_event(zone, row)
    while index != NONE:
        yield zone.events[index]
        index = next_event(zone, index)


@compiled
def raise_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> None:
    """Queue an event if a rule of the mob's current state listens for it."""
    if listens_for(zone, row, event):
        queue_event(zone, row, event, which, source, detail)


@kernel
def queue_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> int:
    """Queue an event in any state. Return its index, or NONE if it was merged or dropped."""
    brain, clock = zone.brain_states[row], zone.clock
    if not event & ROUTINE_EVENTS:
        mark_dirty(zone, row)
    if brain.event_count >= MERGE_FROM and _try_merge(zone, row, event, which, source, detail):
        return NONE
    if brain.event_count == MAX_EVENTS or clock.events_held == len(zone.events):
        zone.counters.events_dropped += 1
        zone.memories[row].events_lost += 1
        return NONE
    index = _append(zone, row)
    queued = zone.events[index]
    queued.event, queued.which, queued.source, queued.detail = event, which, source, detail
    queued.status = queued.next_rule = queued.repeats = 0
    queued.was_taken = queued.is_late = False
    queued.rule = queued.step = NONE
    if listens_for(zone, row, event):
        wake_brain(zone, row)
    return index


@compiled
def has_room_for_event(zone: Zone, row: int) -> bool:
    """Return whether an action may send the mob an event.

    The remaining capacity is reserved for events that cannot be refused.
    """
    return has_room_for_broadcast(zone, row, 1)


@compiled
def has_room_for_broadcast(zone: Zone, row: int, listeners: int) -> bool:
    """Like `has_room_for_event`, for an event that goes to `listeners` mobs at once."""
    waiting = zone.brain_states[row].event_count
    eighths = 7 if waiting < SHORT_QUEUE else 6
    is_in_pool = zone.clock.events_held + listeners <= len(zone.events) * eighths // 8
    return is_in_pool and waiting < MAX_SENT_EVENTS


@compiled
def find_event(zone: Zone, row: int, event: int, which: int, source: int) -> int:
    index = first_event(zone, row)
    while index != NONE:
        queued = zone.events[index]
        if queued.event == event and queued.which == which and queued.source == source:
            break
        index = next_event(zone, index)
    return index


@compiled
def is_queued(zone: Zone, row: int, event: int, which: int, source: int) -> bool:
    return find_event(zone, row, event, which, source) != NONE


@compiled
def remove_event(zone: Zone, row: int, index: int) -> int:
    """Remove an event and its repeats. Return the index of the next event, or NONE."""
    brain, queued, clock = zone.brain_states[row], zone.events[index], zone.clock
    first, after = first_event(zone, row), next_event(zone, index)
    zone.events[first if after == NONE else after].earlier = queued.earlier
    if index == first:
        brain.first_event = queued.later
    else:
        zone.events[queued.earlier].later = queued.later
    queued.owner, queued.later, queued.detail = NONE, clock.first_free_event, 0.0
    clock.first_free_event = index + 1
    brain.event_count -= 1
    clock.events_held -= 1
    return after


@compiled
def clear_events(zone: Zone, row: int) -> None:
    while zone.brain_states[row].first_event:
        remove_event(zone, row, first_event(zone, row))


@compiled
def unpark_events(zone: Zone, row: int) -> None:
    """Offer the mob's parked events again, because its active rules have changed."""
    index = first_event(zone, row)
    while index != NONE:
        if zone.events[index].status == EventStatus.PARKED:
            zone.events[index].status = EventStatus.NEW
        index = next_event(zone, index)


@kernel
def drop_events(zone: Zone, row: int, events: int, which: int) -> None:
    """Remove the queued events that are in the mask `events` and match `which`, or ANY."""
    index = first_event(zone, row)
    while index != NONE:
        queued = zone.events[index]
        matches = queued.event & events and (which == ANY or queued.which == which)
        index = remove_event(zone, row, index) if matches else next_event(zone, index)


@compiled
def _append(zone: Zone, row: int) -> int:
    brain, clock, first = zone.brain_states[row], zone.clock, first_event(zone, row)
    if clock.first_free_event:
        index = clock.first_free_event - 1
        clock.first_free_event = zone.events[index].later
    else:
        index = clock.events_used
        clock.events_used += 1
    queued = zone.events[index]
    queued.owner, queued.later, queued.earlier = row, 0, index
    if first == NONE:
        brain.first_event = index + 1
    else:
        queued.earlier, zone.events[first].earlier = zone.events[first].earlier, index
        zone.events[queued.earlier].later = index + 1
    brain.event_count += 1
    clock.events_held += 1
    return index


@compiled
def _try_merge(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> bool:
    """Merge an event into one that is held for a busy rule, and return whether that worked.

    This stops a long wait from filling the queue. An identical event becomes a repeat of the held
    one. Once `MERGE_FROM` repeating events from one source are held, a further hit adds its damage
    to the last of them, and any other event, such as speech, replaces the last one's detail.
    """
    index, last, count = first_event(zone, row), NONE, 0
    while index != NONE and zone.events[index].status != EventStatus.NEW:  # NEW ones are last
        queued = zone.events[index]
        zone.clock.broadcast_work += COMPARE_WORK if event & SENT_EVENTS else 0
        is_alike = queued.event == event and queued.which == which and queued.source == source
        if is_alike and queued.status == EventStatus.HELD:
            if queued.detail == detail and not event & REPEATING_EVENTS:
                queued.repeats += 1
                return True
            last, count = index, count + 1
        index = next_event(zone, index)
    if count < MERGE_FROM or not event & REPEATING_EVENTS:
        return False
    zone.events[last].detail = detail + (zone.events[last].detail if event == ATTACKED else 0.0)
    return True


@compiled
def wake_brain(zone: Zone, row: int) -> None:
    """Make the mob think at the next opportunity."""
    if zone.brain_states[row].state != NONE:
        zone.think_at[row] = zone.clock.tick
