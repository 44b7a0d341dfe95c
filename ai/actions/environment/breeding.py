"""The `breed` action, which spawns a mob's offspring."""

from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.ecology.offspring import offspring_capacity, spawn_offspring
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.handles import kind_of
from world.gameplay.population import is_living_kind
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def can_breed(zone: AiZone, row: int, task: Task) -> Outcome:
    if zone.entities[row].role != Role.MOB or not zone.entities[row].handle:
        return Outcome.NOT_ALLOWED
    mate = subject_row(zone, row, task.subject)
    if mate == NONE or not is_living_kind(zone, mate, kind_of(zone, row).name):
        return Outcome.NO_TARGET
    return Outcome.RUNNING if offspring_capacity(zone, row) > 0 else Outcome.NO_ROOM


@action(
    WordFlag.INSTANT | WordFlag.NEEDS_BODY,
    can_breed,
    mate=(ValueType.ENTITY, "self"),
    count=(ValueType.AMOUNT, "1"),
)
def breed(zone: AiZone, row: int, task: Task) -> Outcome:
    """Spawn `count` offspring of the mob's own kind beside it, or as many as there is room for.

    An offspring inherits each of its `traits` from the mob or from `mate`, with a mutation.
    """
    mate = subject_row(zone, row, task.subject)
    for _ in range(min(int(task.amount), offspring_capacity(zone, row))):
        spawn_offspring(zone, row, mate)
    return Outcome.DONE
