"""The work that a think does before it tries the rules. Most brains need none of it."""

from ai.actions.dispatch import ACHIEVE
from ai.brains.fuzzy_logic import update_moods
from ai.brains.inference import run_inferences
from ai.brains.learning import score_finished_trials
from ai.core.scratch import TraceType, trace
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition
from ai.goap.execution import drop_plan, validate_plan
from ai.goap.planner import find_goal
from world.agents.task_queue import remove_task
from world.core.constants import NONE
from world.entities.handles import NOBODY
from world.events.event_queue import find_event, queue_event, remove_event
from world.events.event_types import HEALTH_BELOW, THRESHOLD_SCALE
from world.jit import compiled, kernel


@kernel
def run_upkeep(zone: AiZone, row: int) -> None:
    brain = brain_of(zone, row)
    check_health_thresholds(zone, row)
    if brain.mood_count:
        update_moods(zone, row)
    if brain.inference_count:
        run_inferences(zone, row, brain)
    _end_expired_while_tasks(zone, row)
    if brain.learner_count:
        score_finished_trials(zone, row)
    if brain.goal_count and zone.plans[0, row].step_count:
        _validate_or_drop_plan(zone, row)


@kernel
def check_health_thresholds(zone: AiZone, row: int) -> None:
    """Queue an event for each health threshold crossed since the last check, in any state.

    Crossing back cancels an earlier crossing that no rule has handled yet.
    """
    entity, memory, brain = zone.entities[row], zone.memories[row], brain_of(zone, row)
    before, memory.health_seen = memory.health_seen, 100 * entity.health / entity.max_health
    for index in range(brain.first_threshold, brain.first_threshold + brain.threshold_count):
        pattern = zone.program.patterns[index]
        level = pattern.which / THRESHOLD_SCALE
        fell, rose = memory.health_seen < level <= before, before < level <= memory.health_seen
        if fell if pattern.event == HEALTH_BELOW else rose:
            queue_event(zone, row, pattern.event, pattern.which, NOBODY, 0.0)
        elif fell or rose:
            stale = find_event(zone, row, pattern.event, pattern.which, NOBODY)
            if stale != NONE and zone.events[stale].is_late:
                remove_event(zone, row, stale)


@compiled
def _end_expired_while_tasks(zone: AiZone, row: int) -> None:
    context, slot = zone.scratch.context, 0
    while slot < zone.task_queues[row].task_count:
        task = zone.tasks[slot, row]
        rule, is_first = task.rule, slot == 0 or zone.tasks[slot - 1, row].rule != task.rule
        context.source, context.which, context.detail = task.source, task.which, task.detail
        if (
            rule < 0
            or not is_first
            or check_condition(zone, row, zone.program.rules[rule].while_condition)
        ):
            slot += 1
            continue
        trace(zone.scratch, row, TraceType.ENDED, rule, 0.0)
        while slot < zone.task_queues[row].task_count and zone.tasks[slot, row].rule == rule:
            remove_task(zone, row, slot)
    context.source, context.detail = NOBODY, 0.0


@compiled
def _validate_or_drop_plan(zone: AiZone, row: int) -> None:
    """Check that the mob's plan still works, or drop it if its `achieve` task is gone."""
    context = zone.scratch.context
    for slot in range(zone.task_queues[row].task_count):
        task = zone.tasks[slot, row]
        if task.action == ACHIEVE and task.bound and task.amount == zone.plans[0, row].serial:
            tracing, context.tracing = context.tracing, False
            validate_plan(zone, row, find_goal(zone, row, task.choice), task)
            context.tracing = tracing
            return
    drop_plan(zone, row)
