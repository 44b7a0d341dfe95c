"""The steps of a squad's plan that its members do, through `obey`."""

from ai.core.zone import AiZone
from ai.goap.beliefs import get_operator
from world.agents.task_queue import SubtaskStatus, remove_task
from world.core.constants import NONE
from world.entities.squad_membership import next_squad_member, squad_of
from world.jit import compiled, kernel
from world.state.records.brains import Task
from world.state.records.goap import MAX_PLAN_STEPS, StepProgress

ANYONE = 0


@compiled
def has_member_for_role(zone: AiZone, squad: int, role: int) -> bool:
    row = next_squad_member(zone, squad) if squad_of(zone, squad) == squad else NONE
    while row != NONE and not _has_role(zone, row, role):
        row = next_squad_member(zone, row)
    return row != NONE


@compiled
def find_assignee(zone: AiZone, squad: int, step: int) -> int:
    row = next_squad_member(zone, squad)
    while row != NONE:
        if _has_assignment(zone, squad, row) and zone.plan_assignments[0, row].step == step:
            break
        row = next_squad_member(zone, row)
    return row


@compiled
def assign_step(zone: AiZone, squad: int, step: int, role: int) -> bool:
    """To the lowest in rank who is free, so that the leader is the last to leave."""
    row, found = next_squad_member(zone, squad), NONE
    while row != NONE:
        is_free = _is_obeying(zone, row) and not _has_assignment(zone, squad, row)
        found = row if is_free and _has_role(zone, row, role) else found
        row = next_squad_member(zone, row)
    if found != NONE:
        duty, zone.act_at[found] = zone.plan_assignments[0, found], 0.0
        duty.serial, duty.step = zone.plans[0, squad].serial, step
    return found != NONE


@kernel
def run_assigned_step(zone: AiZone, row: int, squad: int, task: Task) -> bool:
    """Report a step that has ended, or name the errand of one to begin. True in that case."""
    duty, subtask, task.subtask = (
        zone.plan_assignments[0, row],
        task.subtask,
        SubtaskStatus.NONE.value,
    )
    duty.obeyed_at = zone.clock.tick
    if not _has_assignment(zone, squad, row):
        duty.serial = 0
        return False
    step, mark = zone.plan_steps[duty.step, squad], duty.serial * MAX_PLAN_STEPS + duty.step
    if subtask == SubtaskStatus.NONE or task.amount != mark:
        task.amount, zone.scratch.thought.subtask = (
            mark,
            get_operator(zone, squad, step.operator).sequence,
        )
        return True
    step.progress = (
        StepProgress.FAILED.value if subtask == SubtaskStatus.FAILED else StepProgress.ENDED.value
    )
    duty.serial, zone.act_at[squad] = 0, 0.0
    return False


@compiled
def is_abandoned(zone: AiZone, squad: int, step: int, sequence: int) -> bool:
    """Its doer has died, or has turned to other things and is now relieved of it."""
    row = find_assignee(zone, squad, step)
    if row == NONE:
        return True
    for slot in range(zone.task_queues[row].task_count):
        if (
            _is_from_sequence(zone, zone.tasks[slot, row], sequence)
            or zone.tasks[slot, row].subtask
        ):
            return False
    if not _is_obeying(zone, row):
        zone.plan_assignments[0, row].serial = 0
    return not zone.plan_assignments[0, row].serial


@compiled
def _is_obeying(zone: AiZone, row: int) -> bool:
    at = zone.plan_assignments[0, row].obeyed_at
    return at > 0 and zone.clock.tick - at <= zone.catalog.settings.tick_rate


@compiled
def _is_from_sequence(zone: AiZone, task: Task, sequence: int) -> bool:
    return task.step >= 0 and zone.program.steps[task.step].sequence == sequence


@compiled
def cancel_sequence(zone: AiZone, row: int, sequence: int) -> None:
    """Those of its tasks that came from that sequence."""
    for slot in range(zone.task_queues[row].task_count - 1, -1, -1):
        if _is_from_sequence(zone, zone.tasks[slot, row], sequence):
            remove_task(zone, row, slot)


@compiled
def _has_role(zone: AiZone, row: int, role: int) -> bool:
    return role in (ANYONE, zone.catalog.squad_slots[zone.entities[row].spawn_slot].role)


@compiled
def _has_assignment(zone: AiZone, squad: int, row: int) -> bool:
    duty, plan = zone.plan_assignments[0, row], zone.plans[0, squad]
    is_current = duty.serial == plan.serial and duty.step < plan.step_count
    return is_current and zone.plan_steps[duty.step, squad].progress == StepProgress.BEGUN
