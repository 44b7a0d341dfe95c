"""Each entity's task list. The first task is the one being done; `ai.actions` does it."""

from enum import IntEnum

from world.core.constants import NONE
from world.core.ticks import MOMENT
from world.entities.handles import NOBODY, kind_of
from world.events.outbox import OutboundType, emit_event
from world.jit import compiled
from world.movement.legs import entity_time, stop_moving
from world.state.records.brains import Task
from world.state.zone import MAX_TASKS, Zone

# Where a task came from, if not from a rule. Rules count from 0, and a lower number outranks.
COMMAND = -3
ENGINE = -2  # which no rule can interrupt
ENTRY = -1
# Further causes of a change of state:
SELECTION = -4
BIRTH = -5
RELOAD = -6
# And `EDITED`; with `GONE`, it is in `world.state.fields`. A step that has gone from a state's entry is
# `GONE` less that state's depth.


class Insertion(IntEnum):
    REPLACE = 0
    FRONT = 1
    BACK = 2
    AT_ONCE = 3  # of actions that take no time: the list is left alone


class SubtaskStatus(IntEnum):
    """Of a task that has put a sequence in front of itself."""

    NONE = 0
    SENT = 1  # so when the task has its turn again, that is done
    FAILED = 2


@compiled
def add_task(zone: Zone, row: int, slot: int, action: int, rule: int) -> Task:
    """Put a task into a list that has room. The caller fills in its arguments."""
    agenda = zone.task_queues[row]
    if slot == 0:
        suspend_task(zone, row)
        zone.act_at[row] = 0.0
    for later in range(agenda.task_count, slot, -1):
        zone.tasks[later, row] = zone.tasks[later - 1, row]
    agenda.task_count += 1
    task = zone.tasks[slot, row]
    task.action, task.rule, task.step = action, rule, NONE
    task.bound, task.started, task.paid_marked, task.elapsed = True, False, False, 0.0
    task.subject = task.source = NOBODY
    task.detail, task.which, task.choice, task.subtask = 0.0, 0, 0, SubtaskStatus.NONE.value
    return task


@compiled
def has_room_for_tasks(zone: Zone, row: int, count: int) -> bool:
    held = zone.task_queues[row].task_count
    return held + count <= MAX_TASKS + (held > 0 and zone.tasks[0, row].rule == ENGINE)


@compiled
def clear_tasks(zone: Zone, row: int) -> None:
    suspend_task(zone, row)
    zone.task_queues[row].task_count = 0


@compiled
def remove_task(zone: Zone, row: int, slot: int) -> None:
    if slot == 0:
        suspend_task(zone, row)
        zone.act_at[row] = 0.0
    zone.task_queues[row].task_count -= 1
    for later in range(slot, zone.task_queues[row].task_count):
        zone.tasks[later, row] = zone.tasks[later + 1, row]


@compiled
def spend_time(zone: Zone, row: int, task: Task, ticks: float) -> bool:
    """Spend time on a task until it has had this many ticks in all."""
    end = task.since + ticks - task.elapsed
    if end > zone.clock.tick + MOMENT:
        zone.act_at[row] = end
        return False
    zone.task_queues[row].now = min(max(end, entity_time(zone, row)), zone.clock.tick)
    return True


@compiled
def suspend_task(zone: Zone, row: int) -> None:
    """Stop the first task so that it can start again, keeping the time it has had."""
    task = zone.tasks[0, row]
    if zone.task_queues[row].task_count and task.started:
        task.started = False
        task.elapsed += entity_time(zone, row) - task.since
        zone.entities[row].evading = False
        stop_moving(zone, row)
    if zone.task_queues[row].casting:
        interrupt_cast(zone, row)


@compiled
def interrupt_cast(zone: Zone, row: int) -> None:
    zone.task_queues[row].casting = False
    zone.act_at[row] = 0.0
    slot = kind_of(zone, row).first_ability + zone.fighters[row].cast_slot
    emit_event(zone, OutboundType.INTERRUPTED, row, 0, zone.catalog.abilities[slot].name, 0.0)
