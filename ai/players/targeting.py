"""Clears players' targets. A player has no threat list: its `target` is set when it attacks."""

from ai.actions.dispatch import ACTION_NUMBERS
from ai.core.subjects import subject_handle
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import NOBODY, row_of
from world.entities.role_lists import PLAYERS
from world.gameplay.factions import are_friends
from world.jit import compiled, kernel

ATTACK, CAST = ACTION_NUMBERS["attack"], ACTION_NUMBERS["cast"]


@kernel
def expire_player_targets(zone: AiZone) -> None:
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        if zone.brain_states[row].target and not _keeps_target(zone, row):
            zone.brain_states[row].target = NOBODY


@compiled
def _keeps_target(zone: AiZone, row: int) -> bool:
    """Return whether the player has a task to attack its target, or cast at it recently."""
    target = zone.brain_states[row].target
    other = row_of(zone, target)
    if other == NONE or not zone.entities[row].handle or are_friends(zone, row, other):
        return False
    for slot in range(zone.task_queues[row].task_count):
        task = zone.tasks[slot, row]
        if task.action in (ATTACK, CAST) and subject_handle(zone, row, task.subject) == target:
            return True
    return zone.clock.tick < zone.fighters[row].taunted_until
