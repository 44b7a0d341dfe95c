"""Each entity's task list. The first task is the one being done; `ai.actions` does it."""

from enum import IntEnum

from world.compiled import compiled
from world.entities import NOBODY
from world.legs import MOMENT, halt, now
from world.zone import Task, Zone

# Where a task came from, if not from a rule. Rules count from 0, and a lower number outranks.
COMMAND = -3
ENGINE = -2  # which no rule can interrupt
ENTRY = -1


class Insertion(IntEnum):
    REPLACE = 0
    FRONT = 1
    BACK = 2


@compiled
def make_room(zone: Zone, row: int, count: int, insertion: int) -> int:
    """Open `count` slots for `write_task`, and return the first; or -1 if the list is too full."""
    agenda = zone.agendas[row]
    if insertion == Insertion.REPLACE:
        clear_tasks(zone, row)
    if agenda.task_count + count > len(zone.tasks):
        return -1
    first = agenda.task_count
    if insertion == Insertion.FRONT:
        _set_aside(zone, row)
        for slot in range(agenda.task_count - 1, -1, -1):
            zone.tasks[slot + count, row] = zone.tasks[slot, row]
        first = 0
    agenda.task_count += count
    if first == 0:
        zone.act_at[row] = 0.0
    return first


@compiled
def write_task(zone: Zone, row: int, slot: int, action: int, rule: int) -> Task:
    """Begin a task in an opened slot. The caller fills in its arguments."""
    task = zone.tasks[slot, row]
    task.action, task.rule, task.started, task.elapsed = action, rule, False, 0.0
    task.subject = NOBODY
    return task


@compiled
def clear_tasks(zone: Zone, row: int) -> None:
    _set_aside(zone, row)
    zone.agendas[row].task_count = 0


@compiled
def finish_task(zone: Zone, row: int) -> None:
    """Take the first task off the list."""
    _set_aside(zone, row)
    zone.agendas[row].task_count -= 1
    for slot in range(zone.agendas[row].task_count):
        zone.tasks[slot, row] = zone.tasks[slot + 1, row]


@compiled
def postpone_task(zone: Zone, row: int) -> None:
    """Move the first task behind those of earlier rules, and drop the rest. It keeps its choice."""
    task, agenda = zone.tasks[0, row], zone.agendas[row]
    action, rule, choice, kept = task.action, task.rule, task.choice, 0
    for slot in range(1, agenda.task_count):
        if 0 <= zone.tasks[slot, row].rule < rule:
            zone.tasks[kept, row] = zone.tasks[slot, row]
            kept += 1
    agenda.task_count = kept + 1
    write_task(zone, row, kept, action, rule).choice = choice


@compiled
def has_lasted(zone: Zone, row: int, task: Task, ticks: float) -> bool:
    """Spend time on a task until it has had this many ticks in all."""
    end = task.since + ticks - task.elapsed
    if end > zone.clock.tick + MOMENT:
        zone.act_at[row] = end
        return False
    zone.agendas[row].now = min(max(end, now(zone, row)), zone.clock.tick)
    return True


@compiled
def _set_aside(zone: Zone, row: int) -> None:
    """Stop the first task so that it can start again, keeping the time it has had."""
    task = zone.tasks[0, row]
    if zone.agendas[row].task_count and task.started:
        task.started = False
        task.elapsed += now(zone, row) - task.since
        zone.entities[row].evading = False
        halt(zone, row)
