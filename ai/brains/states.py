"""A mob's place in its brain: entering a state, and resting a rule that has failed."""

from ai.brains.interpreter import start_sequence
from ai.zone import ThinkingZone
from world.compiled import compiled
from world.events import listens_for, remove_event
from world.tasks import ENTRY, Insertion

MAX_SWITCHES = 8  # in one think, and again in one run of the task list
MIN_REST_TICKS = 4


@compiled
def enter_state(zone: ThinkingZone, row: int, index: int) -> None:
    """Empty the task list, then give it the state's entry tasks."""
    mind, state = zone.minds[row], zone.program.states[index]
    mind.state, mind.listens, mind.rest_until = index, state.listens, 0
    for slot in range(mind.event_count - 1, -1, -1):
        if not listens_for(zone, row, zone.events[slot, row].event):
            remove_event(zone, row, slot)
    for slot in range(mind.threat_count):  # a new state notices afresh those in plain sight
        zone.threats[slot, row].spotted = False
    start_sequence(zone, row, state.entry, ENTRY, Insertion.REPLACE.value)


@compiled
def rest_rule(zone: ThinkingZone, row: int, rule: int) -> None:
    """Pass over a rule for a moment, or one that fails at once would starve all after it."""
    mind, tick = zone.minds[row], zone.clock.tick
    if rule < 0:
        return
    if mind.rest_until <= tick:
        mind.resting_rules = 0
    period = min(zone.program.states[mind.state].think_ticks, zone.catalog.settings.tick_rate)
    mind.rest_until = tick + max(period, MIN_REST_TICKS)
    mind.resting_rules |= _bit_of(zone, row, rule)


@compiled
def is_resting(zone: ThinkingZone, row: int, rule: int) -> bool:
    mind = zone.minds[row]
    return zone.clock.tick < mind.rest_until and mind.resting_rules & _bit_of(zone, row, rule) != 0


@compiled
def _bit_of(zone: ThinkingZone, row: int, rule: int) -> int:
    return 1 << (rule - zone.program.states[zone.minds[row].state].first_rule)
