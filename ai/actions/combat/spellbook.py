"""Actions that teach an ability, or take one away."""

from ai.actions.checks import get_addressee
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.queries.reach import find_ability_slot
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import is_creature, is_player
from world.gameplay.spellbook import set_ability_known
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def can_change_ability(zone: AiZone, row: int, task: Task) -> Outcome:
    other = get_addressee(zone, row, task)
    if other == NONE or not (is_creature(zone, other) or is_player(zone, other)):
        return Outcome.NO_TARGET
    is_possible = find_ability_slot(zone, other, task.choice) != NONE
    return Outcome.RUNNING if is_possible else Outcome.NO_ABILITY


@action(
    WordFlag.INSTANT, can_change_ability, ability=ValueType.ABILITY, who=(ValueType.ENTITY, "self")
)
def learn(zone: AiZone, row: int, task: Task) -> Outcome:
    """Give a player one of its `teachable` or later abilities, or undo `unlearn`.

    A player keeps the ability for good, and a mob until it resets.
    """
    has_room = set_ability_known(zone, get_addressee(zone, row, task), task.choice, True)
    return Outcome.DONE if has_room else Outcome.NO_ROOM


@action(
    WordFlag.INSTANT, can_change_ability, ability=ValueType.ABILITY, who=(ValueType.ENTITY, "self")
)
def unlearn(zone: AiZone, row: int, task: Task) -> Outcome:
    """Take an ability away from a player or a mob, until `learn` gives it back."""
    has_room = set_ability_known(zone, get_addressee(zone, row, task), task.choice, False)
    return Outcome.DONE if has_room else Outcome.NO_ROOM
