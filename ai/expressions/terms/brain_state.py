"""Terms for a brain's own data, and for the event that it is handling."""

import math

from ai.core.subjects import subject_handle
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.agents.facts import fact_slot
from world.agents.timers import timer_slot
from world.agents.variables import variable_slot
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.gameplay.stats import base_value
from world.jit import compiled

NO_TEXT = string_id("")


@term(ValueType.TRUTH)
def idle(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity's task list is empty."""
    return zone.task_queues[row].task_count == 0


@term(ValueType.STATE)
def state(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's innermost state. `state == fight` is also true in the states inside `fight`."""
    index = zone.brain_states[row].state
    return 0 if index == NONE else zone.program.states[index].name


@term(ValueType.TRUTH, state=ValueType.STATE)
def _in_state(zone: AiZone, row: int, state: float, _: float) -> float:
    index = int(zone.brain_states[row].state)
    while index != NONE and zone.program.states[index].name != state:
        index = zone.program.states[index].parent
    return index != NONE


@term(ValueType.NUMBER)
def state_time(zone: AiZone, row: int, _: float, __: float) -> float:
    """The seconds since this entity last changed state."""
    count = zone.memories[row].switch_count
    since = (
        zone.state_changes[(count - 1) % len(zone.state_changes), row].tick
        if count
        else zone.clock.tick
    )
    return (zone.clock.tick - since) / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER, timer=ValueType.TIMER)
def time_left(zone: AiZone, row: int, timer: float, _: float) -> float:
    """The seconds until the timer runs out, or 0 if it is not running."""
    slot = timer_slot(zone, row, int(timer))
    ticks = 0.0 if slot == NONE else zone.timers[slot, row].due_at - zone.clock.tick
    return max(ticks, 0.0) / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER)
def amount(zone: AiZone, row: int, _: float, __: float) -> float:
    """The number that came with the rule's event, for events that have one."""
    return zone.scratch.context.detail


@term(ValueType.TEXT)
def text(zone: AiZone, row: int, _: float, __: float) -> float:
    """The text that came with the rule's event, for events that have one."""
    return zone.scratch.context.detail


@term(ValueType.NUMBER, name=ValueType.VARIABLE, otherwise=ValueType.NUMBER)
def _variable(zone: AiZone, row: int, name: float, otherwise: float) -> float:
    slot = variable_slot(zone, row, int(name))
    return otherwise if slot == NONE else zone.variables[slot, row]


@term(ValueType.NUMBER, stat=ValueType.VARIABLE)
def base(zone: AiZone, row: int, stat: float, _: float) -> float:
    """The value of a stat without equipment and effects.

    The stat is one of this entity's `stats`, or `speed`, `max_health` or `power`.
    """
    return base_value(zone, row, int(stat))


@term(ValueType.NUMBER, place=ValueType.NUMBER)
def _argument(zone: AiZone, row: int, place: float, _: float) -> float:
    is_fresh = zone.scratch.context.is_command_fresh
    return zone.scratch.arguments[int(place)] if is_fresh else zone.arguments[int(place), row]


@term(ValueType.TRUTH, name=ValueType.FACT, about=ValueType.ENTITY)
def _fact(zone: AiZone, row: int, name: float, about: float) -> float:
    return fact_slot(zone, row, int(name), subject_handle(zone, row, int(about))) != NONE


@term(ValueType.NUMBER, place=ValueType.NUMBER)
def _belief(zone: AiZone, row: int, place: float, _: float) -> float:
    return zone.scratch.beliefs[int(place)]


@compiled
def _has_game_result(zone: AiZone, row: int) -> bool:
    has_one = len(zone.minimax_results) > 0 and zone.minimax_results[0, row].name != 0
    return has_one and zone.minimax_results[0, row].is_a_game


@term(ValueType.TEXT, WordFlag.SHADOWABLE)
def best_move(zone: AiZone, row: int, _: float, __: float) -> float:
    """The move that this entity's last `ponder` chose, as text."""
    return zone.minimax_results[0, row].move if _has_game_result(zone, row) else NO_TEXT


@term(ValueType.TEXT, WordFlag.SHADOWABLE)
def best_position(zone: AiZone, row: int, _: float, __: float) -> float:
    """The game's position after `best_move`, if the game gives positions as text."""
    return zone.minimax_results[0, row].after if _has_game_result(zone, row) else NO_TEXT


@term(ValueType.NUMBER, WordFlag.SHADOWABLE)
def best_score(zone: AiZone, row: int, _: float, __: float) -> float:
    """The score that the last `ponder`, or the last round of `outwit`, expects from its move."""
    has_one = len(zone.minimax_results) and zone.minimax_results[0, row].name
    return zone.minimax_results[0, row].value if has_one else math.nan
