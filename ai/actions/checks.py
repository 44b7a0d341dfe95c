"""Checks that several actions share."""

from ai.core.subjects import subject_handle, subject_row
from ai.core.zone import AiZone
from ai.queries.reach import is_out_of_view
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.entities.handles import is_creature, is_player, row_even_if_dead
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def has_creature(zone: AiZone, row: int, task: Task) -> Outcome:
    is_there = is_creature(zone, subject_row(zone, row, task.subject))
    return Outcome.RUNNING if is_there else Outcome.NO_TARGET


@compiled
def can_address(zone: AiZone, row: int, task: Task) -> Outcome:
    """Check that the subject can be whispered to or invited.

    Any other player in the zone can be, alive or dead. A mob must be alive and, if a player is
    addressing it, in that player's view.
    """
    other = get_addressee(zone, row, task)
    is_there = other != NONE and other != row
    if is_there and not is_player(zone, other):
        is_there = is_creature(zone, other) and not is_out_of_view(zone, row, other)
    return Outcome.RUNNING if is_there else Outcome.NO_TARGET


@compiled
def get_addressee(zone: AiZone, row: int, task: Task) -> int:
    return row_even_if_dead(zone, subject_handle(zone, row, task.subject))
