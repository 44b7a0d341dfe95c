"""An entity's timers. Each is found by the string id of its name."""

from world.core.constants import NONE
from world.core.ticks import MOMENT
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import NOBODY
from world.events.event_queue import (
    EventStatus,
    anyone_listens_for,
    drop_events,
    find_event,
    first_event,
    has_room_for_event,
    listens_for,
    next_event,
    queue_event,
    remove_event,
)
from world.events.event_types import TIMER
from world.jit import compiled, kernel
from world.state.records.brains import Timer
from world.state.zone import Zone


@compiled
def timer_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(zone.memories[row].timer_count):
        if zone.timers[slot, row].name == name:
            return slot
    return NONE


@compiled
def set_timer(zone: Zone, row: int, name: int, ticks: float) -> int:
    """Start or restart a one-shot timer. Return its slot, or NONE if there is no room."""
    cancel_timer(zone, row, name)
    slot = zone.memories[row].timer_count
    if slot == len(zone.timers):
        return NONE
    zone.memories[row].timer_count += 1
    mark_maybe_dirty(zone, row)
    timer = zone.timers[slot, row]
    timer.name, timer.due_at = name, zone.clock.tick + ticks
    timer.period, timer.keep, timer.silent = 0.0, False, False
    zone.alarm_at[row] = min(zone.alarm_at[row], timer.due_at)
    return slot


@kernel
def cancel_timer(zone: Zone, row: int, name: int) -> None:
    """Cancel a timer, and remove its event if that is queued."""
    drop_events(zone, row, TIMER, name)
    slot = timer_slot(zone, row, name)
    if slot != NONE:
        _remove_timer(zone, row, slot)


@compiled
def clear_timers(zone: Zone, row: int) -> None:
    """Cancel every timer that is not marked `keep`, and remove the queued events of such timers."""
    for slot in range(zone.memories[row].timer_count - 1, -1, -1):
        if not zone.timers[slot, row].keep:
            _remove_timer(zone, row, slot)
    index = first_event(zone, row)
    while index != NONE:
        # A timer event's detail is the timer's `keep` flag.
        is_lost = zone.events[index].event == TIMER and not zone.events[index].detail
        index = remove_event(zone, row, index) if is_lost else next_event(zone, index)


@compiled
def fire_timers(zone: Zone, row: int) -> None:
    slot = 0
    while slot < zone.memories[row].timer_count:
        timer = zone.timers[slot, row]
        if timer.due_at <= zone.clock.tick + MOMENT and _try_fire(zone, row, timer):
            if not timer.period:
                _remove_timer(zone, row, slot)
                continue
            timer.due_at = max(timer.due_at + timer.period, zone.clock.tick + 2 * MOMENT)
        zone.alarm_at[row] = min(zone.alarm_at[row], timer.due_at)
        slot += 1


@compiled
def _try_fire(zone: Zone, row: int, timer: Timer) -> bool:
    """Queue a due timer's event, and return False if the timer must stay due.

    It stays due while the queue is full, or while a rule has yet to handle its previous event.
    """
    if timer.silent or zone.brain_states[row].state == NONE or not anyone_listens_for(zone, TIMER):
        return True
    last = find_event(zone, row, TIMER, timer.name, NOBODY)
    if last != NONE:
        return zone.events[last].status == EventStatus.PARKED or not listens_for(zone, row, TIMER)
    if not has_room_for_event(zone, row):
        return False
    queue_event(zone, row, TIMER, timer.name, NOBODY, 1.0 if timer.keep else 0.0)
    return True


@compiled
def _remove_timer(zone: Zone, row: int, slot: int) -> None:
    zone.memories[row].timer_count -= 1
    for later in range(slot, zone.memories[row].timer_count):
        zone.timers[later, row] = zone.timers[later + 1, row]
