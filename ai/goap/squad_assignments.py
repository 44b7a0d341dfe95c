"""Assigning the steps of a squad's plan to its members, which do them through `obey`."""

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
    """Assign a step to a free member with that role, and return whether there was one.

    The lowest-ranking member is chosen, so that the leader is the last to leave.
    """
    row, found = next_squad_member(zone, squad), NONE
    while row != NONE:
        is_free = _is_obeying(zone, row) and not _has_assignment(zone, squad, row)
        found = row if is_free and _has_role(zone, row, role) else found
        row = next_squad_member(zone, row)
    if found != NONE:
        assignment, zone.act_at[found] = zone.plan_assignments[0, found], 0.0
        assignment.serial, assignment.step = zone.plans[0, squad].serial, step
    return found != NONE


@kernel
def run_assigned_step(zone: AiZone, row: int, squad: int, task: Task) -> bool:
    """Start the member's assigned step as a subtask, or report to the squad that it has ended.

    Returns True if there is a subtask to start.
    """
    assignment, subtask, task.subtask = (
        zone.plan_assignments[0, row],
        task.subtask,
        SubtaskStatus.NONE.value,
    )
    assignment.obeyed_at = zone.clock.tick
    if not _has_assignment(zone, squad, row):
        assignment.serial = 0
        return False
    step, mark = (
        zone.plan_steps[assignment.step, squad],
        assignment.serial * MAX_PLAN_STEPS + assignment.step,
    )
    if subtask == SubtaskStatus.NONE or task.amount != mark:
        task.amount, zone.scratch.context.subtask = (
            mark,
            get_operator(zone, squad, step.operator).sequence,
        )
        return True
    step.progress = (
        StepProgress.FAILED.value if subtask == SubtaskStatus.FAILED else StepProgress.ENDED.value
    )
    assignment.serial, zone.act_at[squad] = 0, 0.0
    return False


@compiled
def is_abandoned(zone: AiZone, squad: int, step: int, sequence: int) -> bool:
    """Return whether a step's assignee has died or stopped obeying. If it stopped, unassign it."""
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
    """Remove the entity's tasks that came from that sequence."""
    for slot in range(zone.task_queues[row].task_count - 1, -1, -1):
        if _is_from_sequence(zone, zone.tasks[slot, row], sequence):
            remove_task(zone, row, slot)


@compiled
def _has_role(zone: AiZone, row: int, role: int) -> bool:
    return role in (ANYONE, zone.catalog.squad_slots[zone.entities[row].spawn_slot].role)


@compiled
def _has_assignment(zone: AiZone, squad: int, row: int) -> bool:
    assignment, plan = zone.plan_assignments[0, row], zone.plans[0, squad]
    is_current = assignment.serial == plan.serial and assignment.step < plan.step_count
    return is_current and zone.plan_steps[assignment.step, squad].progress == StepProgress.BEGUN
