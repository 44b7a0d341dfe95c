"""Parties and invitations. They refer to entities by row, so they survive a player's death."""

from world.core.constants import NONE
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import is_player, last_handle
from world.events.event_queue import is_queued, wake_brain
from world.events.event_types import ANY, INVITED
from world.events.outbox import PrivateChange, mark_changed
from world.jit import compiled, kernel
from world.state.zone import Zone

MAX_MEMBERS = 40
INVITATION_SECONDS = 60


@compiled
def has_party(zone: Zone, row: int) -> bool:
    return zone.relations[row].leader != NONE or zone.relations[row].has_remote_members


@compiled
def share_a_party(zone: Zone, row: int, other: int) -> bool:
    return (
        zone.relations[row].leader != NONE
        and zone.relations[row].leader == zone.relations[other].leader
    )


@compiled
def party_size(zone: Zone, row: int) -> int:
    size, member = 1, zone.relations[row].next_member
    while member != row:
        size, member = size + 1, zone.relations[member].next_member
    return size


@compiled
def slot_for_invitation(zone: Zone, row: int, inviter: int) -> int:
    """Return the slot for a new invitation, or NONE if all are taken.

    It is that of an earlier invitation from the same inviter, or else of the oldest closed one.
    """
    slot = find_invitation(zone, row, inviter)
    if slot == NONE:
        for other in range(len(zone.invitations)):
            until = zone.invitations[other, row].until
            is_older = slot == NONE or until < zone.invitations[slot, row].until
            if is_older and not _is_open(zone, row, other):
                slot = other
    return slot


@compiled
def _is_open(zone: Zone, row: int, slot: int) -> bool:
    """Return whether an invitation is still waiting for an answer.

    A mob has declined once it has neither the event queued nor a task that came from it.
    """
    invitation = zone.invitations[slot, row]
    inviter = int(invitation.row)
    if invitation.until <= zone.clock.tick or zone.entities[inviter].id != invitation.id:
        return False
    if share_a_party(zone, row, inviter):
        return False
    handle = last_handle(zone, inviter)
    is_open = is_player(zone, row) or is_queued(zone, row, INVITED, ANY, handle)
    for position in range(zone.task_queues[row].task_count):
        is_open = is_open or zone.tasks[position, row].source == handle
    return is_open


@compiled
def add_invitation(zone: Zone, row: int, inviter: int) -> None:
    """Record an invitation. The caller has checked that there is a slot for it."""
    invitation = zone.invitations[slot_for_invitation(zone, row, inviter), row]
    invitation.row, invitation.id = inviter, zone.entities[inviter].id
    invitation.until = zone.clock.tick + INVITATION_SECONDS * zone.catalog.settings.tick_rate


@compiled
def find_invitation(zone: Zone, row: int, inviter: int) -> int:
    """Return the slot of a valid invitation from `inviter`, or NONE if there is none.

    If `inviter` is NONE, find the newest from anyone.
    """
    found, until = NONE, zone.clock.tick
    for slot in range(len(zone.invitations)):
        invitation = zone.invitations[slot, row]
        is_wanted = inviter == NONE or invitation.row == inviter
        if (
            is_wanted
            and invitation.until > until
            and zone.entities[invitation.row].id == invitation.id
        ):
            found, until = slot, invitation.until
    return found


@compiled
def join_party(zone: Zone, row: int, host: int) -> None:
    """Add the entity to the end of the host's party. A host with no party starts and leads one."""
    leave_party(zone, row)
    if zone.relations[host].leader == NONE:
        zone.relations[host].leader = host
    leader = zone.relations[row].leader = zone.relations[host].leader
    zone.relations[_previous_member(zone, leader)].next_member, zone.relations[row].next_member = (
        row,
        leader,
    )
    zone.entities[row].bonded = zone.entities[host].bonded = True
    _set_leader(zone, leader, leader)


@kernel
def leave_party(zone: Zone, row: int) -> None:
    """Remove the entity from its party.

    If it was the leader, the longest-standing player takes over, or else the longest-standing mob.
    """
    leader, rest = zone.relations[row].leader, zone.relations[row].next_member
    if leader == NONE:
        return
    zone.relations[_previous_member(zone, row)].next_member, zone.relations[row].next_member = (
        rest,
        row,
    )
    _set_leader(zone, row, NONE)
    if zone.relations[rest].next_member == rest:
        leader = NONE
    elif leader == row:
        leader = rest
        while not is_player(zone, leader) and zone.relations[leader].next_member != rest:
            leader = zone.relations[leader].next_member
        leader = leader if is_player(zone, leader) else rest
        if leader != rest:  # move it to the head of the ring, so the others keep their order
            zone.relations[_previous_member(zone, leader)].next_member = zone.relations[
                leader
            ].next_member
            (
                zone.relations[_previous_member(zone, rest)].next_member,
                zone.relations[leader].next_member,
            ) = leader, rest
    _set_leader(zone, rest, leader)


@kernel
def force_join_party(zone: Zone, row: int, member: int) -> None:
    """Put the entity in `member`'s party without an invitation.

    If `member` is NONE or that party is full, the entity is left in no party.
    """
    if member == NONE or not share_a_party(zone, row, member):
        leave_party(zone, row)
        if member != NONE and party_size(zone, member) < MAX_MEMBERS:
            join_party(zone, row, member)


@compiled
def mark_membership_changed(zone: Zone, row: int, host: int) -> None:
    """Record that the entity chose to join `host`'s party, or to leave its own if that is NONE."""
    relations, other = zone.relations[row], zone.relations[max(host, 0)]
    relations.has_remote_members = host != NONE and other.has_remote_members
    relations.has_remote_leader = host != NONE and other.has_remote_leader and is_player(zone, row)
    mark_changed(zone, row, PrivateChange.MEMBERSHIP)


@kernel
def set_party_rank(
    zone: Zone, row: int, is_senior: bool, has_remote_members: bool, has_remote_leader: bool
) -> None:
    """Apply a player's rank from the roster of a party that may span zones.

    Call this for each of the party's players in this zone, the most senior first. That player
    becomes the leader here, unless a mob leads.
    """
    relations = zone.relations[row]
    if zone.outbox.changes[row] & PrivateChange.MEMBERSHIP:  # the roster is out of date
        return
    is_led_by_mob = relations.leader != NONE and not is_player(zone, relations.leader)
    relations.has_remote_members, relations.has_remote_leader = (
        has_remote_members,
        has_remote_leader and not is_led_by_mob,
    )
    wake_brain(zone, row)
    if relations.leader != NONE and relations.leader != row:
        zone.relations[_previous_member(zone, row)].next_member = relations.next_member
        (
            zone.relations[_previous_member(zone, relations.leader)].next_member,
            relations.next_member,
        ) = row, relations.leader
        if is_senior and not is_led_by_mob:
            _set_leader(zone, row, row)


@compiled
def _previous_member(zone: Zone, row: int) -> int:
    member = row
    while zone.relations[member].next_member != row:
        member = zone.relations[member].next_member
    return member


@compiled
def _set_leader(zone: Zone, first: int, leader: int) -> None:
    member = first
    for _ in range(party_size(zone, first)):
        zone.relations[member].leader = leader
        mark_dirty(zone, member)
        mark_changed(zone, member, PrivateChange.PARTY)
        wake_brain(zone, member)
        member = zone.relations[member].next_member
