"""Speech, signals, cues and parties."""

import math

from ai.chasing import out_of_view
from ai.subjects import handle_for, subject_row
from ai.telling import broadcast, offer
from ai.vocabulary import Trait, action
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled
from world.entities import NOBODY, is_creature, is_player, last_handle, remains_of
from world.events import ANY, HEARD, INVITED, SIGNAL, raise_event
from world.journal import What, record, tell_player
from world.lists import DIRECTORS
from world.outcomes import Outcome
from world.parties import (
    MAX_MEMBERS,
    add_invitation,
    find_invitation,
    join_party,
    leave_party,
    party_size,
    share_a_party,
)
from world.records import Task
from world.values import Type


@action(Trait.INSTANT | Trait.SPOKEN, text=Type.TEXT)
def say(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Speak to the players who have the mob in view, and to mobs within `earshot`."""
    record(zone, What.SAID, row, 0, task.choice, 0.0)
    broadcast(zone, row, HEARD, ANY, float(task.choice), zone.catalog.settings.earshot)
    return Outcome.DONE


@action(Trait.INSTANT | Trait.SPOKEN, text=Type.TEXT)
def shout(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Speak to all within `shout_range`."""
    record(zone, What.SHOUTED, row, 0, task.choice, 0.0)
    broadcast(zone, row, HEARD, ANY, float(task.choice), zone.catalog.settings.shout_range)
    return Outcome.DONE


@compiled
def can_address(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """A player can reach any other player in the zone, alive or not, and mobs in view."""
    other = _addressee(zone, row, task)
    is_there = other != NONE and other != row
    if is_there and not is_player(zone, other):
        is_there = is_creature(zone, other) and not out_of_view(zone, row, other)
    return Outcome.RUNNING if is_there else Outcome.NO_TARGET


@compiled
def _addressee(zone: ThinkingZone, row: int, task: Task) -> int:
    return remains_of(zone, handle_for(zone, row, task.subject))


@action(Trait.INSTANT | Trait.SPOKEN, can_address, to=Type.ENTITY, text=Type.TEXT)
def whisper(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Speak to one, at any distance."""
    other = _addressee(zone, row, task)
    record(zone, What.WHISPERED, row, zone.entities[other].id, task.choice, 0.0)
    raise_event(zone, other, HEARD, ANY, last_handle(zone, row), float(task.choice))
    return Outcome.DONE


@action(
    Trait.INSTANT,
    name=Type.SIGNAL,
    to=(Type.ENTITY, "zone"),
    amount=(Type.NUMBER, "0"),
    within=(Type.AMOUNT, "0"),
)
def signal(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Raise `signal` in one entity; or in all the zone's other mobs and triggers, at any distance
    unless `within` is above 0."""
    other, within = subject_row(zone, row, task.subject), task.x
    if other == zone.lists[DIRECTORS, 0]:
        broadcast(zone, row, SIGNAL, task.choice, task.amount, within if within else math.inf)
    elif other != NONE:
        offer(zone, other, SIGNAL, task.choice, last_handle(zone, row), task.amount)
    return Outcome.DONE


@action(Trait.INSTANT, name=Type.CUE)
def cue(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Send a name to the clients that would hear `say`, for a sound or an animation."""
    record(zone, What.CUE, row, 0, task.choice, 0.0)
    return Outcome.DONE


@compiled
def can_invite(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    if can_address(zone, row, task) != Outcome.RUNNING:
        return Outcome.NO_TARGET
    if share_a_party(zone, row, _addressee(zone, row, task)):
        return Outcome.IN_PARTY
    return Outcome.PARTY_FULL if party_size(zone, row) >= MAX_MEMBERS else Outcome.RUNNING


@action(Trait.INSTANT | Trait.BODILY, can_invite, guest=Type.ENTITY)
def invite(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Invite one to the mob's party, which it leads if it has none yet. It stands for 60 s."""
    guest = _addressee(zone, row, task)
    add_invitation(zone, guest, row)
    tell_player(zone, What.INVITED, guest, zone.entities[row].id, zone.ties[row].name)
    raise_event(zone, guest, INVITED, ANY, last_handle(zone, row), 0.0)
    return Outcome.DONE


@compiled
def _invitation_meant(zone: ThinkingZone, row: int, task: Task) -> int:
    inviter = _addressee(zone, row, task)
    is_any = task.subject == NOBODY
    return find_invitation(zone, row, inviter) if is_any or inviter != NONE else NONE


@compiled
def can_accept(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    slot = _invitation_meant(zone, row, task)
    if slot == NONE:
        return Outcome.NOT_INVITED
    host = zone.invitations[slot, row].row
    if share_a_party(zone, row, host):
        return Outcome.IN_PARTY
    return Outcome.PARTY_FULL if party_size(zone, host) >= MAX_MEMBERS else Outcome.RUNNING


@action(Trait.INSTANT | Trait.BODILY, can_accept, inviter=(Type.ENTITY, "nobody"))
def accept(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Join the party of that inviter, or of the latest, and leave any other."""
    invitation = zone.invitations[_invitation_meant(zone, row, task), row]
    invitation.until = 0
    join_party(zone, row, invitation.row)
    return Outcome.DONE


@compiled
def can_leave(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    return Outcome.NO_PARTY if zone.ties[row].leader == NONE else Outcome.RUNNING


@action(Trait.INSTANT | Trait.BODILY, can_leave)
def leave(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Leave the party. A party of one is no party."""
    leave_party(zone, row)
    return Outcome.DONE
