"""A think: try the state's rules in order, and fire the first that holds and may."""

from ai.brains.interpreter import begin_thought, evaluate, start_sequence
from ai.brains.states import MAX_SWITCHES, enter_state, is_resting
from ai.perception import review_threats
from ai.subjects import TARGET
from ai.zone import ThinkingZone
from world.catalog import NEVER, NONE
from world.compiled import compiled, kernel
from world.events import remove_event
from world.tasks import ENTRY, Insertion


@kernel
def think(zone: ThinkingZone) -> None:
    tick = zone.clock.tick
    for row in range(zone.clock.rows_used):
        if zone.think_at[row] <= tick:
            zone.counters.thoughts += 1
            review_threats(zone, row)
            fired = _think(zone, row)
            if fired and zone.minds[row].event_count:
                zone.think_at[row] = tick + 1
            else:
                schedule_thought(zone, row)


@compiled
def schedule_thought(zone: ThinkingZone, row: int) -> None:
    """Rows take turns through the period, so that a crowd's thinking is spread evenly."""
    period, tick = zone.program.states[zone.minds[row].state].think_ticks, zone.clock.tick
    zone.think_at[row] = tick + period - (tick + row) % period
    if tick < zone.minds[row].rest_until:
        zone.think_at[row] = min(zone.think_at[row], zone.minds[row].rest_until)


@compiled
def _think(zone: ThinkingZone, row: int) -> bool:
    """Whether anything fired. After a rule that is only a `goto`, the new state's rules follow."""
    begin_thought(zone)
    for switches in range(MAX_SWITCHES):
        index = _pick_rule(zone, row)
        if index == NONE:
            return switches > 0
        rule = zone.program.rules[index]
        state = zone.program.sequences[rule.sequence].opens_with_goto
        if state == NONE or (rule.insertion == Insertion.BACK and zone.agendas[row].task_count):
            start_sequence(zone, row, rule.sequence, index, rule.insertion)
            return True
        enter_state(zone, row, state)
    zone.counters.switches_capped += 1
    return False


@compiled
def _pick_rule(zone: ThinkingZone, row: int) -> int:
    """The rule to fire, with its event taken off the queue; or NONE.

    An event stays queued while a rule that names it has yet to be tried, and no later rule may take
    it meanwhile. It is dropped once all of them have turned it down.
    """
    state = zone.program.states[zone.minds[row].state]
    picked, decided, untried = NONE, False, 0  # untried: the bits of such events
    for index in range(state.first_rule, state.first_rule + state.rule_count):
        events = zone.program.rules[index].events
        if decided or is_resting(zone, row, index) or _must_wait(zone, row, index):
            untried |= events
            if not decided and not events and _is_running(zone, row, index):
                decided = _holds(zone, row, index)  # it fires, and leaves its tasks alone
        elif (
            _takes_event(zone, row, index, events & ~untried)
            if events
            else _holds(zone, row, index)
        ):
            picked, decided, untried = index, True, untried | events
    for slot in range(zone.minds[row].event_count - 1, -1, -1):
        if not zone.events[slot, row].event & untried or _is_in_hand(zone, row, slot):
            remove_event(zone, row, slot)
    return picked


@compiled
def _is_in_hand(zone: ThinkingZone, row: int, slot: int) -> bool:
    """Whether a rule that names the event is already attacking or fleeing the one it is about.

    If such events waited, each blow of a fight would start that fight again after its end.
    """
    notice = zone.events[slot, row]
    for position in range(zone.agendas[row].task_count):
        task = zone.tasks[position, row]
        about = task.subject == notice.source or task.subject == TARGET
        if (
            notice.source
            and about
            and task.rule >= 0
            and zone.program.rules[task.rule].events & notice.event
        ):
            return True
    return False


@compiled
def _is_running(zone: ThinkingZone, row: int, index: int) -> bool:
    for slot in range(zone.agendas[row].task_count):  # noqa: SIM110 (numba has no generators)
        if zone.tasks[slot, row].rule == index:
            return True
    return False


@compiled
def _must_wait(zone: ThinkingZone, row: int, index: int) -> bool:
    """Whether firing would start the rule's own tasks again, or displace those that outrank it."""
    rule, earliest = zone.program.rules[index], NEVER
    for slot in range(zone.agendas[row].task_count):
        owner = zone.tasks[slot, row].rule
        if owner == index:
            return True
        if not (owner == ENTRY and rule.interrupts):
            earliest = min(earliest, owner)
    return earliest < index and rule.insertion != Insertion.BACK


@compiled
def _holds(zone: ThinkingZone, row: int, index: int) -> bool:
    condition = zone.program.rules[index].condition
    return condition == NONE or evaluate(zone, row, condition) != 0


@compiled
def _takes_event(zone: ThinkingZone, row: int, index: int, events: int) -> bool:
    """Take the oldest queued event of these kinds for which the rule's condition holds."""
    for slot in range(zone.minds[row].event_count):
        notice = zone.events[slot, row]
        if notice.event & events:
            zone.program.thought.source = notice.source
            if _holds(zone, row, index):
                remove_event(zone, row, slot)
                return True
    return False
