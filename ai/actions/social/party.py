"""Actions that form and leave parties."""

from ai.actions.checks import can_address, get_addressee
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import NOBODY, last_handle
from world.events.event_queue import raise_event
from world.events.event_types import ANY, INVITED
from world.events.outbox import OutboundType, emit_to_player
from world.gameplay.parties import (
    MAX_MEMBERS,
    add_invitation,
    find_invitation,
    has_party,
    join_party,
    leave_party,
    mark_membership_changed,
    party_size,
    share_a_party,
    slot_for_invitation,
)
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def can_invite(zone: AiZone, row: int, task: Task) -> Outcome:
    if can_address(zone, row, task) != Outcome.RUNNING:
        return Outcome.NO_TARGET
    if share_a_party(zone, row, get_addressee(zone, row, task)):
        return Outcome.IN_PARTY
    if slot_for_invitation(zone, get_addressee(zone, row, task), row) == NONE:
        return Outcome.TOO_MANY_INVITATIONS
    return Outcome.PARTY_FULL if party_size(zone, row) >= MAX_MEMBERS else Outcome.RUNNING


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_invite, guest=ValueType.ENTITY)
def invite(zone: AiZone, row: int, task: Task) -> Outcome:
    """Invite `guest` to the mob's party. The invitation lasts 60 seconds.

    A mob that has no party yet becomes the leader of the new one.
    """
    guest = get_addressee(zone, row, task)
    add_invitation(zone, guest, row)
    emit_to_player(
        zone, OutboundType.INVITED, guest, zone.entities[row].id, zone.relations[row].name
    )
    raise_event(zone, guest, INVITED, ANY, last_handle(zone, row), 0.0)
    return Outcome.DONE


@compiled
def _resolve_invitation(zone: AiZone, row: int, task: Task) -> int:
    inviter = get_addressee(zone, row, task)
    is_any = task.subject == NOBODY
    return find_invitation(zone, row, inviter) if is_any or inviter != NONE else NONE


@compiled
def can_accept(zone: AiZone, row: int, task: Task) -> Outcome:
    slot = _resolve_invitation(zone, row, task)
    if slot == NONE:
        return Outcome.NOT_INVITED
    host = zone.invitations[slot, row].row
    if share_a_party(zone, row, host):
        return Outcome.IN_PARTY
    return Outcome.PARTY_FULL if party_size(zone, host) >= MAX_MEMBERS else Outcome.RUNNING


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_accept, inviter=(ValueType.ENTITY, "nobody"))
def accept(zone: AiZone, row: int, task: Task) -> Outcome:
    """Accept an invitation and join that party, leaving any other.

    With no `inviter`, the latest invitation is accepted.
    """
    invitation = zone.invitations[_resolve_invitation(zone, row, task), row]
    invitation.until = 0
    join_party(zone, row, invitation.row)
    mark_membership_changed(zone, row, invitation.row)
    return Outcome.DONE


@compiled
def can_leave(zone: AiZone, row: int, task: Task) -> Outcome:
    return Outcome.RUNNING if has_party(zone, row) else Outcome.NO_PARTY


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_leave)
def leave(zone: AiZone, row: int, task: Task) -> Outcome:
    """Leave the party. A party with only one member left is disbanded."""
    leave_party(zone, row)
    mark_membership_changed(zone, row, NONE)
    return Outcome.DONE
