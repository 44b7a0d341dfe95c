"""Running the rules of a migration. `server.sim.characters.migrations` says which, and when."""

from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.players.world_commands import check_rule_condition, run_rule_now
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.jit import kernel


@kernel
def run_migration_rule(zone: AiZone, row: int, rule: int) -> int:
    """Run a rule with the `old` values in `Scratch.arguments`. Return DONE, or why it failed.

    After a failure, `ThinkContext.step` is the step that failed, or NONE for the condition.
    """
    context = zone.scratch.context
    begin_think(zone.scratch, row)
    context.is_command_fresh, context.tracing, context.step = True, False, NONE
    is_true = check_rule_condition(zone, row, rule)
    if context.failed:
        return context.failed
    return run_rule_now(zone, row, rule, rule, NONE) if is_true else Outcome.DONE.value
