"""Actions that interact with a body, and that start and end a conversation."""

from ai.core.subjects import subject_handle, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.movement.chase import move_into_range
from ai.queries.reach import is_in_talk_range, is_out_of_view
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import (
    NOBODY,
    is_creature,
    is_player,
    kind_of,
    last_handle,
    row_even_if_dead,
)
from world.events.event_queue import has_room_for_event, is_queued, listens_for, raise_event
from world.events.event_types import ANY, INTERACT, TALKED
from world.events.outbox import PrivateChange, mark_changed
from world.events.player_events import TALK, add_player_event, has_room_for_player_events
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def can_interact(zone: AiZone, row: int, task: Task) -> Outcome:
    other = subject_row(zone, row, task.subject)
    is_there = is_creature(zone, other) and other != row and not is_out_of_view(zone, row, other)
    return Outcome.RUNNING if is_there else Outcome.NO_TARGET


@action(WordFlag.NEEDS_BODY, can_interact, entity=ValueType.ENTITY)
def interact(zone: AiZone, row: int, task: Task) -> int:
    """Walk to within the world's `talk_range` of an entity, open its dialogue, and send it the
    `interact` event.
    """
    other, outcome = subject_row(zone, row, task.subject), can_interact(zone, row, task).value
    if outcome == Outcome.RUNNING:
        outcome = move_into_range(zone, row, other, zone.catalog.settings.talk_range)
    if outcome != Outcome.DONE:
        return outcome
    handle, dialogue = zone.entities[row].handle, kind_of(zone, other).dialogue
    if not task.amount:
        speaker = float(zone.entities[other].handle)
        add_player_event(zone, row, TALKED, kind_of(zone, other).name, speaker)
        if dialogue:
            add_player_event(zone, row, TALK, dialogue, speaker)
        task.amount = 1  # so that this is done only once
    if listens_for(zone, other, INTERACT) and not is_queued(zone, other, INTERACT, ANY, handle):
        if not has_room_for_event(zone, other):
            return Outcome.RUNNING.value
        raise_event(zone, other, INTERACT, ANY, handle, 0.0)
    return outcome


@compiled
def can_talk(zone: AiZone, row: int, task: Task) -> Outcome:
    other = subject_row(zone, row, task.subject)
    if other == NONE or not is_player(zone, other):
        return Outcome.NO_TARGET
    return Outcome.RUNNING if is_in_talk_range(zone, row, other) else Outcome.TOO_FAR


@action(
    WordFlag.INSTANT | WordFlag.NEEDS_BODY,
    can_talk,
    player=ValueType.ENTITY,
    dialogue=ValueType.DIALOGUE,
)
def talk(zone: AiZone, row: int, task: Task) -> Outcome:
    """Open a dialogue with a nearby player, replacing any conversation that the player is in."""
    other = subject_row(zone, row, task.subject)
    if not has_room_for_player_events(zone):
        return Outcome.NO_ROOM
    add_player_event(zone, other, TALK, task.choice, float(last_handle(zone, row)))
    return Outcome.DONE


@compiled
def end_conversation(zone: AiZone, row: int) -> None:
    if len(zone.conversations) and zone.conversations[0, row].speaker:
        zone.conversations[0, row].speaker, zone.conversations[0, row].shown_count = NOBODY, 0
        mark_changed(zone, row, PrivateChange.TALK)


@action(WordFlag.INSTANT, player=(ValueType.ENTITY, "self"))
def end_talk(zone: AiZone, row: int, task: Task) -> Outcome:
    """End the player's conversation, if there is one."""
    other = row_even_if_dead(zone, subject_handle(zone, row, task.subject))
    if other != NONE:
        end_conversation(zone, other)
    return Outcome.DONE
