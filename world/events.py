"""The events that rules can name, and each mob's queue of those it has yet to answer."""

from typing import NamedTuple

from world.catalog import NONE
from world.compiled import compiled
from world.zone import Zone


class Event(NamedTuple):
    bit: int
    help: str


EVENTS: dict[str, Event] = {}


def _event(name: str, help: str) -> int:
    EVENTS[name] = Event(1 << len(EVENTS), help)
    return EVENTS[name].bit


ENEMY_SPOTTED = _event("enemy_spotted", "An enemy came into sight. `source` is that enemy.")
ATTACKED = _event("attacked", "A blow landed on the mob. `source` is the attacker.")
CALLED = _event("called", "An ally called for help. `source` is the ally's target.")
TASK_FAILED = _event("task_failed", "One of the mob's tasks failed. `source` is nobody.")


@compiled
def listens_for(zone: Zone, row: int, event: int) -> bool:
    return zone.minds[row].listens & event != 0


@compiled
def raise_event(zone: Zone, row: int, event: int, source: int) -> None:
    """Queue it, if a rule of the mob's present state names it."""
    mind = zone.minds[row]
    if not listens_for(zone, row, event):
        return
    if mind.event_count == len(zone.events):
        zone.counters.events_dropped += 1
        if event != TASK_FAILED:  # which may be the mob's only way out of its state
            return
        mind.event_count -= 1
    notice = zone.events[mind.event_count, row]
    notice.event, notice.source = event, source
    mind.event_count += 1
    wake_brain(zone, row)


@compiled
def remove_event(zone: Zone, row: int, slot: int) -> None:
    zone.minds[row].event_count -= 1
    for later in range(slot, zone.minds[row].event_count):
        zone.events[later, row] = zone.events[later + 1, row]


@compiled
def forget_foes(zone: Zone, row: int) -> None:
    """Drop the waiting events that are about a fight."""
    for slot in range(zone.minds[row].event_count - 1, -1, -1):
        if zone.events[slot, row].event & (ENEMY_SPOTTED | ATTACKED | CALLED):
            remove_event(zone, row, slot)


@compiled
def wake_brain(zone: Zone, row: int) -> None:
    """Have the mob think at the next chance."""
    if zone.minds[row].state != NONE:
        zone.think_at[row] = zone.clock.tick
