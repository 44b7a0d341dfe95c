"""Each entity's task queue. The first task is the current one, and `ai.actions` runs it."""

from enum import IntEnum

from world.core.constants import NONE
from world.core.ticks import MOMENT
from world.entities.handles import NOBODY, kind_of
from world.events.outbox import OutboundType, emit_event
from world.jit import compiled, kernel
from world.movement.legs import entity_time, stop_moving
from world.state.records.brains import Task
from world.state.zone import MAX_TASKS, Zone

# The origins of a task other than a rule. Rules count from 0, and a lower number has priority.
COMMAND = -3
ENGINE = -2  # no rule can interrupt such a task
ENTRY = -1
# Further causes of a state change:
SELECTION = -4
BIRTH = -5
RELOAD = -6
# `EDITED` and `GONE` are in `world.state.fields`. A step that a reload removed from a state's
# entry actions is stored as `GONE` minus that state's depth.


class Insertion(IntEnum):
    REPLACE = 0
    FRONT = 1
    BACK = 2
    AT_ONCE = 3  # for instant actions, which leave the queue as it is


class SubtaskStatus(IntEnum):
    """The status of the subtask sequence that a task has queued in front of itself."""

    NONE = 0
    SENT = 1  # queued; when the task next runs, the sequence has finished
    FAILED = 2


@compiled
def add_task(zone: Zone, row: int, slot: int, action: int, rule: int) -> Task:
    """Insert a task and return it. The caller checks for room, and fills in the arguments."""
    queue = zone.task_queues[row]
    if slot == 0:
        suspend_task(zone, row)
        zone.act_at[row] = 0.0
    for later in range(queue.task_count, slot, -1):
        zone.tasks[later, row] = zone.tasks[later - 1, row]
    queue.task_count += 1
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
    """Spend time on a task, and return whether it has now run for `ticks` in total."""
    end = task.since + ticks - task.elapsed
    if end > zone.clock.tick + MOMENT:
        zone.act_at[row] = end
        return False
    zone.task_queues[row].now = min(max(end, entity_time(zone, row)), zone.clock.tick)
    return True


@kernel
def suspend_task(zone: Zone, row: int) -> None:
    """Stop the current task so that it can restart later, keeping its elapsed time."""
    task = zone.tasks[0, row]
    if zone.task_queues[row].task_count and task.started:
        task.started = False
        task.elapsed += entity_time(zone, row) - task.since
        zone.entities[row].evading = False
        stop_moving(zone, row)
    if zone.task_queues[row].casting:
        interrupt_cast(zone, row)


@kernel
def interrupt_cast(zone: Zone, row: int) -> None:
    zone.task_queues[row].casting = False
    zone.act_at[row] = 0.0
    slot = kind_of(zone, row).first_ability + zone.fighters[row].cast_slot
    emit_event(zone, OutboundType.INTERRUPTED, row, 0, zone.catalog.abilities[slot].name, 0.0)
