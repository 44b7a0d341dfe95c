"""Actions for speech, signals, cues and noises, and for messages and refusals to one player."""

import math

from ai.actions.checks import can_address, get_addressee
from ai.core.event_delivery import broadcast_event, can_receive_event, offer_event, try_listener
from ai.core.subjects import subject_position, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.perception.hearing import hear_noise
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import extras_of, last_handle
from world.entities.role_lists import CONTROLLERS
from world.entities.squad_membership import speaker_for
from world.events.event_queue import raise_event
from world.events.event_types import ANY, HEARD, NOISE, SIGNAL
from world.events.outbox import OutboundType, emit_event, emit_to_player, has_room_for_message
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results
from world.state.records.brains import Task

_SPEECH = WordFlag.INSTANT | WordFlag.TRANSIENT | WordFlag.SPOKEN | WordFlag.SENDS_EVENTS


@action(_SPEECH, text=ValueType.TEXT)
def say(zone: AiZone, row: int, task: Task) -> Outcome:
    """Speak to the players who have the mob in view, and to the mobs within `earshot`."""
    row = speaker_for(zone, row)
    if not broadcast_event(
        zone, row, HEARD, ANY, float(task.choice), zone.catalog.settings.earshot
    ):
        return Outcome.NO_ROOM
    emit_event(zone, OutboundType.SAID, row, 0, task.choice, 0.0)
    return Outcome.DONE


@action(_SPEECH, text=ValueType.TEXT)
def shout(zone: AiZone, row: int, task: Task) -> Outcome:
    """Speak to everyone within `shout_range`."""
    row = speaker_for(zone, row)
    if not broadcast_event(
        zone, row, HEARD, ANY, float(task.choice), zone.catalog.settings.shout_range
    ):
        return Outcome.NO_ROOM
    emit_event(zone, OutboundType.SHOUTED, row, 0, task.choice, 0.0)
    return Outcome.DONE


@action(_SPEECH, can_address, to=ValueType.ENTITY, text=ValueType.TEXT)
def whisper(zone: AiZone, row: int, task: Task) -> Outcome:
    """Speak to one entity, at any distance."""
    other = get_addressee(zone, row, task)
    if not can_receive_event(zone, other, HEARD, ANY):
        return Outcome.NO_ROOM
    emit_event(zone, OutboundType.WHISPERED, row, zone.entities[other].id, task.choice, 0.0)
    raise_event(zone, other, HEARD, ANY, last_handle(zone, row), float(task.choice))
    return Outcome.DONE


@action(
    WordFlag.INSTANT | WordFlag.SENDS_EVENTS,
    name=ValueType.SIGNAL,
    to=(ValueType.ENTITY, "zone"),
    amount=(ValueType.NUMBER, "0"),
    within=(ValueType.AMOUNT, "0"),
)
def signal(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a `signal` event to one entity or, by default, to all of the zone's other mobs and
    triggers.

    A signal to the zone reaches any distance, unless `within` is above 0.
    """
    other, within = subject_row(zone, row, task.subject), task.x
    if other == zone.lists[CONTROLLERS, 0]:
        radius = within if within else math.inf
        if not broadcast_event(zone, row, SIGNAL, task.choice, task.amount, radius):
            return Outcome.NO_ROOM
    elif other != NONE:
        if not can_receive_event(zone, other, SIGNAL, task.choice):
            return Outcome.NO_ROOM
        offer_event(zone, other, SIGNAL, task.choice, last_handle(zone, row), task.amount)
    return Outcome.DONE


@action(WordFlag.INSTANT | WordFlag.TRANSIENT, name=ValueType.CUE)
def cue(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a cue name, for a sound or an animation, to the clients that would hear `say`."""
    emit_event(zone, OutboundType.CUE, speaker_for(zone, row), 0, task.choice, 0.0)
    return Outcome.DONE


@action(WordFlag.INSTANT, to=ValueType.ENTITY, message=ValueType.TEXT)
def _send(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a message to a player's client.

    A message to a mob, or to a player who has left, is dropped, and the sequence continues.
    """
    other = get_addressee(zone, row, task)
    if other != NONE:
        if not has_room_for_message(zone):
            return Outcome.NO_ROOM
        emit_to_player(zone, OutboundType.MESSAGE, other, 0, task.choice)
    return Outcome.DONE


@action(WordFlag.INSTANT, reason=ValueType.REASON)
def refuse(zone: AiZone, row: int, task: Task) -> int:
    """Fail with a reason: one of the world's `refusals`, or a built-in one."""
    return task.choice


@action(
    WordFlag.INSTANT | WordFlag.TRANSIENT | WordFlag.SENDS_EVENTS,
    radius=ValueType.AMOUNT,
    at=(ValueType.PLACE, "self"),
)
def make_noise(zone: AiZone, row: int, task: Task) -> Outcome:
    """Make a noise at a place.

    Every other mob that has `hearing` and is within `radius` of the place gets the `noise` event.
    For those mobs, the place becomes the `last_known` position of whoever made the noise.
    """
    grid, (x, y) = zone.grid, subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET
    first = query_radius(zone, x, y, task.amount, ANY_MARK)
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        can_hear = extras_of(zone, other).hearing and not zone.entities[other].evading
        if try_listener(zone, other, NOISE) and other != row and can_hear:
            hear_noise(zone, other, row, x, y, True)
    release_results(zone, first)
    return Outcome.DONE
