"""Every action, by name and by number."""

from ai.actions import fighting, moving, standing
from ai.vocabulary import declared_in
from ai.zone import ThinkingZone
from world.catalog import indexes
from world.compiled import compiled, switch
from world.outcomes import Outcome
from world.zone import Task


@compiled
def _always(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    return Outcome.RUNNING


ACTIONS = declared_in(fighting, moving, standing)
ACTION_NUMBERS = indexes(ACTIONS)

run_action = switch([word.run for word in ACTIONS.values()], int)
check_action = switch([word.check or _always for word in ACTIONS.values()], int)
