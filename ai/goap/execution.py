"""Executing a plan.

The task that owns the plan keeps the plan's serial number in `amount`. In `y` it keeps a bit for
each operator that has failed it.
"""

from ai.core.program import OperatorRow
from ai.core.scratch import TraceType, trace_if_watched
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition
from ai.goap.beliefs import NEXT_STATE, apply_operator, get_operator, load_beliefs, preview_operator
from ai.goap.squad_assignments import (
    assign_step,
    cancel_sequence,
    find_assignee,
    has_member_for_role,
    is_abandoned,
)
from world.core.constants import NONE
from world.jit import compiled, kernel
from world.state.records.brains import Task
from world.state.records.goap import PlanFailure, PlanSearch, StepProgress


@kernel
def adopt_plan(zone: AiZone, row: int, search: PlanSearch, goal: int, task: Task) -> None:
    """Make the best path of a finished search the mob's current plan."""
    plan, node, brain = zone.plans[0, row], search.best, brain_of(zone, row)
    plan.serial += 1
    plan.goal, plan.states, task.amount = task.choice, search.count, plan.serial
    plan.step_count, plan.cost = zone.plan_nodes[node].depth, zone.plan_nodes[node].cost
    for number in range(plan.step_count - 1, -1, -1):
        step = zone.plan_steps[number, row]
        step.operator, step.progress = zone.plan_nodes[node].operator, StepProgress.WAITING.value
        node = zone.plan_nodes[node].parent
    for number in range(brain.belief_count):
        value = zone.node_beliefs[node, number]
        trace_if_watched(zone.scratch, row, TraceType.INPUT, brain.first_belief + number, value)
    for number in range(plan.step_count):
        operator = brain.first_operator + zone.plan_steps[number, row].operator
        trace_if_watched(zone.scratch, row, TraceType.SCORED, operator, 0.0)
    trace_if_watched(zone.scratch, row, TraceType.PLANNED, goal, plan.cost)


@kernel
def drop_plan(zone: AiZone, row: int) -> None:
    """Drop the plan, and cancel the tasks of its running steps, including those of squad
    members."""
    for number in range(zone.plans[0, row].step_count):
        if zone.plan_steps[number, row].progress == StepProgress.BEGUN:
            operator = _operator_at(zone, row, number)
            assignee = row if operator.role == NONE else find_assignee(zone, row, number)
            if assignee != NONE:
                cancel_sequence(zone, assignee, operator.sequence)
    zone.plans[0, row].step_count = 0


@kernel
def validate_plan(zone: AiZone, row: int, goal: int, task: Task) -> None:
    """Close the steps that have ended, and drop the plan unless the rest would still work.

    A belief that a running step will change keeps its earlier value, however far that step has got.
    """
    plan, busy = zone.plans[0, row], 0
    load_beliefs(zone, row)
    if not has_running_step(zone, row) and check_condition(
        zone, row, zone.program.goals[goal].condition
    ):
        plan.step_count = 0
    for number in range(plan.step_count):
        step, operator = zone.plan_steps[number, row], _operator_at(zone, row, number)
        is_assigned = step.progress == StepProgress.BEGUN and operator.role != NONE
        if is_assigned and is_abandoned(zone, row, number, operator.sequence):
            step.progress = StepProgress.WAITING.value
        busy |= operator.sets | operator.adds if step.progress == StepProgress.BEGUN else 0
    for number in range(plan.step_count):
        if StepProgress.BEGUN < zone.plan_steps[number, row].progress < StepProgress.DONE:
            last_failure = _close_step(zone, row, number)
            if last_failure != PlanFailure.NONE:
                is_to_blame = last_failure != PlanFailure.OUTDATED
                task.y = int(task.y) | int(is_to_blame) << zone.plan_steps[number, row].operator
                _abort_plan(zone, row, last_failure, _operator_at(zone, row, number).name)
                return
    for number in range(brain_of(zone, row).belief_count):
        if not busy >> number & 1:
            zone.plan_beliefs[number, row] = zone.scratch.beliefs[number]
        zone.scratch.beliefs[number] = zone.plan_beliefs[number, row]
    _simulate_remaining_steps(zone, row, goal)


@compiled
def _close_step(zone: AiZone, row: int, number: int) -> int:
    """Mark an ended step as done, and return its `PlanFailure`, which is NONE if it worked.

    The working beliefs hold the live values before and after the call.
    """
    step, operator = zone.plan_steps[number, row], _operator_at(zone, row, number)
    beliefs, writes = zone.scratch.beliefs, operator.sets | operator.adds
    count, has_changed, should_have = brain_of(zone, row).belief_count, False, False
    for belief in range(count):
        if writes >> belief & 1:
            has_changed |= beliefs[belief] != zone.plan_beliefs[belief, row]
            beliefs[belief] = zone.plan_beliefs[belief, row]
    was_possible = check_condition(zone, row, operator.condition)
    preview_operator(zone, row, operator)
    for belief in range(count):
        if writes >> belief & 1:
            should_have |= zone.scratch.work_rows[NEXT_STATE, belief] != beliefs[belief]
            zone.plan_beliefs[belief, row] = zone.scratch.work_rows[NEXT_STATE, belief]
    load_beliefs(zone, row)
    has_failed, step.progress = step.progress == StepProgress.FAILED, StepProgress.DONE.value
    if not has_failed and (has_changed or not should_have):
        return PlanFailure.NONE.value
    if not was_possible:
        return PlanFailure.OUTDATED.value
    return PlanFailure.FAILED.value if has_failed else PlanFailure.NO_EFFECT.value


@compiled
def _simulate_remaining_steps(zone: AiZone, row: int, goal: int) -> None:
    for number in range(zone.plans[0, row].step_count):
        operator = _operator_at(zone, row, number)
        if zone.plan_steps[number, row].progress == StepProgress.DONE:
            continue
        if not check_condition(zone, row, operator.condition):
            _abort_plan(zone, row, PlanFailure.OUTDATED.value, operator.name)
            return
        if operator.role != NONE and not has_member_for_role(zone, row, operator.role):
            _abort_plan(zone, row, PlanFailure.NO_MEMBER.value, operator.name)
            return
        apply_operator(zone, row, operator)
    if zone.plans[0, row].step_count and not check_condition(
        zone, row, zone.program.goals[goal].condition
    ):
        _abort_plan(zone, row, PlanFailure.OUTDATED.value, 0)


@compiled
def _abort_plan(zone: AiZone, row: int, last_failure: int, failed_operator: int) -> None:
    zone.plans[0, row].last_failure, zone.plans[0, row].failed_operator = (
        last_failure,
        failed_operator,
    )
    trace_if_watched(zone.scratch, row, TraceType.PLAN_FAILED, failed_operator, float(last_failure))
    drop_plan(zone, row)
    zone.act_at[row] = 0.0


@kernel
def begin_steps(zone: AiZone, row: int) -> int:
    """Start every waiting step that does not conflict with an earlier, unfinished step.

    Returns the sequence of a step that the planner must do itself, or NONE.
    """
    reads = sets = adds = 0
    own, is_engaged = NONE, False
    for number in range(zone.plans[0, row].step_count):
        step, operator = zone.plan_steps[number, row], _operator_at(zone, row, number)
        if step.progress == StepProgress.DONE:
            continue
        clash = operator.reads & (sets | adds) | operator.adds & (reads | sets)
        clash |= operator.sets & (reads | sets | adds)
        if step.progress == StepProgress.WAITING and not clash:
            if operator.role == NONE and not is_engaged:
                own, step.progress = operator.sequence, StepProgress.BEGUN.value
            elif operator.role != NONE and assign_step(zone, row, number, operator.role):
                step.progress = StepProgress.BEGUN.value
        reads, sets, adds = reads | operator.reads, sets | operator.sets, adds | operator.adds
        is_engaged |= operator.role == NONE
    return own


@compiled
def end_own_step(zone: AiZone, row: int, has_failed: bool) -> None:
    for number in range(zone.plans[0, row].step_count):
        step = zone.plan_steps[number, row]
        if step.progress == StepProgress.BEGUN and _operator_at(zone, row, number).role == NONE:
            step.progress = StepProgress.FAILED.value if has_failed else StepProgress.ENDED.value


@compiled
def has_running_step(zone: AiZone, row: int) -> bool:
    found = False
    for number in range(zone.plans[0, row].step_count):
        found |= zone.plan_steps[number, row].progress == StepProgress.BEGUN
    return found


@compiled
def _operator_at(zone: AiZone, row: int, number: int) -> OperatorRow:
    return get_operator(zone, row, int(zone.plan_steps[number, row].operator))
