"""What becomes of a task that a root has stopped."""

from ai.telling import rule_listens_for
from ai.zone import AiZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.events import ANY, TASK_FAILED, listens_for
from world.outcomes import Outcome, reason_id
from world.records import Task
from world.stats import is_rooted
from world.tasks import suspend_task


@kernel
def wait_if_rooted(zone: AiZone, row: int, task: Task) -> bool:
    """Keep the first task, which has found the body immobile, to be tried again in each tick.

    But let it fail if a rule asks for just that failure; or if nothing is lost by it, so that later
    rules have their turn. A rule for failures in general would take a root for a defeat.
    """
    if not is_rooted(zone, row):
        return False
    fails = _would_fire_again(zone, task)
    if listens_for(zone, row, TASK_FAILED):
        state = zone.program.states[zone.brain_states[row].state]
        for link in range(state.first_link, state.first_link + state.rule_count):
            rule = zone.program.rules[zone.program.chain[link]]
            if rule_listens_for(zone, rule, TASK_FAILED, reason_id(Outcome.IMMOBILE.value)):
                fails = not rule_listens_for(zone, rule, TASK_FAILED, ANY)
                break
    if not fails:
        suspend_task(zone, row)
        zone.act_at[row] = 0.0
    return not fails


@compiled
def _would_fire_again(zone: AiZone, task: Task) -> bool:
    """It is the first action of a rule that needs only its condition."""
    if task.rule < 0 or task.step < 0:
        return False
    rule, sequence = zone.program.rules[task.rule], zone.program.steps[task.step].sequence
    return (
        not (rule.events or rule.once or rule.cooldown != NONE)
        and rule.first_sequence <= sequence < rule.first_sequence + rule.sequence_count
        and task.step == zone.program.sequences[sequence].first_step
    )
