"""The `achieve` action, which makes a GOAP plan for a goal and carries it out."""

from enum import IntEnum, auto

from ai.core.scratch import begin_think
from ai.core.vocabulary import WordFlag, action
from ai.core.work_budget import (
    is_slot_free,
    read_work_meter,
    request_work,
    spend_work,
    try_acquire,
    work_since,
)
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_condition
from ai.goap.beliefs import load_beliefs
from ai.goap.execution import adopt_plan, begin_steps, drop_plan, end_own_step, validate_plan
from ai.goap.planner import (
    begin_plan_search,
    continue_plan_search,
    find_goal,
    is_search_finished,
    is_search_full,
)
from world.agents.task_queue import SubtaskStatus
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.jit import compiled, kernel
from world.state.records.brains import Task
from world.state.records.goap import PlanFailure
from world.state.records.think_budget import ThinkResource

QUICK_SLOT, LONG_SLOT = 0, 1  # indices into `zone.plan_searches`
QUICK_WORK = 2000


class PlanningPhase(IntEnum):
    """How far the plan search has got. The task keeps this in its `x`."""

    QUICK = 0
    QUEUING = auto()  # the quick search was not enough, so it waits for the long slot
    LONG = auto()


@action(WordFlag.NONE, goal=ValueType.GOAL)
def achieve(zone: AiZone, row: int, task: Task) -> int:
    """Find the cheapest [plan](../topics/decision-making.md#goap-planning) for a goal, and carry
    out its steps (GOAP).

    The mob plans again if a step fails, or if the remaining steps would no longer work.
    """
    goal = find_goal(zone, row, task.choice)
    if goal == NONE:
        return Outcome.NO_PLAN.value
    begin_think(zone.scratch, row)
    plan, subtask, task.subtask = zone.plans[0, row], task.subtask, SubtaskStatus.NONE.value
    zone.scratch.context.tracing = False
    if not task.amount or task.amount != plan.serial:
        drop_plan(zone, row)
        plan.last_failure = PlanFailure.NONE.value
    elif subtask != SubtaskStatus.NONE:
        end_own_step(zone, row, subtask == SubtaskStatus.FAILED)
    outcome = Outcome.RUNNING.value
    if plan.step_count:
        validate_plan(zone, row, goal, task)
    if not plan.step_count:
        outcome = _make_plan(zone, row, goal, task)
    if not plan.step_count:
        return outcome
    zone.scratch.context.subtask = begin_steps(zone, row)
    zone.act_at[row] = (
        zone.clock.tick + zone.program.states[zone.brain_states[row].state].think_ticks
    )
    return Outcome.RUNNING.value if zone.scratch.context.subtask == NONE else Outcome.SUBTASK.value


@kernel
def _make_plan(zone: AiZone, row: int, goal: int, task: Task) -> int:
    is_quick = task.x == PlanningPhase.QUICK.value
    search = zone.plan_searches[QUICK_SLOT if is_quick else LONG_SLOT]
    if not is_quick and not _acquire_long_slot(zone, row, task):
        return Outcome.RUNNING.value
    work = request_work(zone, row, QUICK_WORK if is_quick else NEVER)
    if not work:
        return Outcome.RUNNING.value
    reading = read_work_meter(zone, row)
    load_beliefs(zone, row)
    is_met = check_condition(zone, row, zone.program.goals[goal].condition)
    spend_work(zone, work_since(zone, row, reading))
    if is_met:
        return Outcome.DONE.value
    if task.x != PlanningPhase.LONG.value:
        begin_plan_search(zone, row, search)
    spend_work(zone, continue_plan_search(zone, row, search, goal, int(task.y), work))
    if not is_search_finished(search) or (is_quick and is_search_full(search)):
        task.x = PlanningPhase.QUEUING.value if is_quick else PlanningPhase.LONG.value
        return Outcome.RUNNING.value
    task.x, search.owner = PlanningPhase.QUICK.value, 0
    if search.best == NONE:
        return Outcome.NO_PLAN.value
    adopt_plan(zone, row, search, goal, task)
    validate_plan(zone, row, goal, task)  # the beliefs may have changed since the search began
    return Outcome.RUNNING.value


@compiled
def _acquire_long_slot(zone: AiZone, row: int, task: Task) -> bool:
    search, handle = zone.plan_searches[LONG_SLOT], zone.entities[row].handle
    if search.owner != handle or not task.started:
        task.x = PlanningPhase.QUEUING.value
        is_free = search.owner == handle or is_slot_free(zone, search.owner, search.used_at)
        if not try_acquire(zone, row, ThinkResource.PLAN_SLOT.value, int(is_free), 1):
            return False
    search.owner, search.used_at = handle, zone.clock.tick
    return True
