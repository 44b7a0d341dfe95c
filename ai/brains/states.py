"""Entering a state."""

from ai.brains.interpreter import start_sequence
from ai.zone import ThinkingZone
from world.compiled import compiled
from world.events import listens_for, remove_event
from world.tasks import ENTRY, Insertion


@compiled
def enter_state(zone: ThinkingZone, row: int, index: int) -> None:
    """Empty the task list, then give it the state's entry tasks."""
    mind, state = zone.minds[row], zone.program.states[index]
    mind.state, mind.listens = index, state.listens
    for slot in range(mind.event_count - 1, -1, -1):
        if not listens_for(zone, row, zone.events[slot, row].event):
            remove_event(zone, row, slot)
    for slot in range(mind.threat_count):  # a new state notices afresh those in plain sight
        zone.threats[slot, row].spotted = False
    start_sequence(zone, row, state.entry, ENTRY, Insertion.REPLACE.value)
