"""Forgetting the texts that have come up in play, once nothing in the tables refers to them."""

from ai.scripts.values import Values
from ai.zone import ThinkingZone
from world.compiled import Table, compiled, kernel, new_table
from world.entities import is_player, kind_of
from world.values import FIRST_ID

MIN_PHRASES = 4096  # before it is worth sweeping every row


def forget_phrases(values: Values) -> int:
    """Returns how many may gather before the next time."""
    numbers, in_use = new_table(int, len(values.phrases)), new_table(bool, len(values.phrases))
    numbers[:] = sorted(values.phrases)
    _mark_in_use(values.zone, numbers, in_use)
    for number in numbers[:][~in_use[:]].tolist():
        del values.phrases[number]
    return max(MIN_PHRASES, 2 * len(values.phrases))


@kernel
def _mark_in_use(zone: ThinkingZone, numbers: Table[int], in_use: Table[bool]) -> None:
    for row in range(zone.clock.rows_used):
        _mark(numbers, in_use, zone.ties[row].name)
        for slot in range(zone.agendas[row].task_count):
            _mark(numbers, in_use, zone.tasks[slot, row].choice)
            _mark(numbers, in_use, zone.tasks[slot, row].detail)
            _mark(numbers, in_use, zone.tasks[slot, row].subject)
        for slot in range(zone.minds[row].event_count):
            _mark(numbers, in_use, zone.events[slot, row].detail)
        for slot in range(min(kind_of(zone, row).variable_count, len(zone.variables))):
            _mark(numbers, in_use, zone.variables[slot, row])
        for slot in range(zone.memories[row].timer_count):
            _mark(numbers, in_use, zone.timers[slot, row].name)
        for slot in range(zone.memories[row].fact_count):
            _mark(numbers, in_use, zone.facts[slot, row].name)
        if is_player(zone, row):
            _mark_a_players(zone, row, numbers, in_use)
    _mark_thoughts(zone, numbers, in_use)
    for slot in range(len(zone.properties)):
        for index in range(zone.clock.singles_used):
            _mark(numbers, in_use, zone.properties[slot, index])


@compiled
def _mark_a_players(zone: ThinkingZone, row: int, numbers: Table[int], in_use: Table[bool]) -> None:
    for slot in range(len(zone.arguments)):
        _mark(numbers, in_use, zone.arguments[slot, row])
    if len(zone.conversations):
        _mark(numbers, in_use, zone.conversations[0, row].text)
        for slot in range(zone.conversations[0, row].shown_count):
            _mark(numbers, in_use, zone.replies[slot, row].text)


@compiled
def _mark_thoughts(zone: ThinkingZone, numbers: Table[int], in_use: Table[bool]) -> None:
    for row in range(zone.clock.rows_used):
        for slot in range(len(zone.conclusions)):
            _mark(numbers, in_use, zone.conclusions[slot, row].move)
            _mark(numbers, in_use, zone.conclusions[slot, row].after)
        for slot in range(len(zone.trials)):
            _mark(numbers, in_use, zone.trials[slot, row].against)
    for lesson in zone.lessons:
        _mark(numbers, in_use, lesson.against)


@compiled
def _mark(numbers: Table[int], in_use: Table[bool], value: float) -> None:
    if value >= FIRST_ID:
        low, high = 0, len(numbers)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if numbers[middle] < value else (low, middle)
        if low < len(numbers) and numbers[low] == value:
            in_use[low] = True
