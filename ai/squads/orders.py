"""A squad's standing orders.

A squad keeps its last order to each role, so a member that comes into range still receives it.
"""

from ai.core.subjects import subject_handle
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import NOBODY, kind_of, row_of
from world.entities.squad_membership import is_in_squad_range, next_squad_member
from world.gameplay.threat import share_threat
from world.jit import compiled, kernel
from world.state.records.squads import SquadOrder

EVERY_ROLE = 0


@kernel
def give_order(zone: AiZone, squad: int, order: int, subject: int, role: int) -> None:
    """Record a standing order for a role, and deliver it to the members in range.

    Only orders for roles that the squad has are kept, so the table always has room.
    """
    if not _has_role(zone, squad, role):
        return
    squad_state, count = zone.squad_states[0, squad], 0
    for slot in range(squad_state.order_count):
        earlier = zone.orders[slot, squad].role
        if role not in (EVERY_ROLE, earlier) and _has_role(zone, squad, earlier):
            zone.orders[count, squad], count = zone.orders[slot, squad], count + 1
    standing, squad_state.order_count = zone.orders[count, squad], count + 1
    standing.order, standing.subject, standing.role = order, subject, role
    row = next_squad_member(zone, squad)
    while row != NONE:
        if is_in_squad_range(zone, squad, row):
            deliver_order(zone, squad, row)
        row = next_squad_member(zone, row)


@compiled
def _has_role(zone: AiZone, squad: int, role: int) -> bool:
    """Return whether any of the squad's spawn slots has that role, even if its member is dead."""
    spawn_slot = zone.catalog.squad_slots[zone.entities[squad].spawn_slot].following
    while spawn_slot != NONE and role not in (
        EVERY_ROLE,
        zone.catalog.squad_slots[spawn_slot].role,
    ):
        spawn_slot = zone.catalog.squad_slots[spawn_slot].following
    return spawn_slot != NONE


@kernel
def deliver_order(zone: AiZone, squad: int, row: int) -> None:
    """Give a member in range its order. An order to fight also shares the victim and its
    position."""
    member, role = (
        zone.member_states[0, row],
        zone.catalog.squad_slots[zone.entities[row].spawn_slot].role,
    )
    for slot in range(zone.squad_states[0, squad].order_count - 1, -1, -1):
        standing = zone.orders[slot, squad]
        if standing.role == EVERY_ROLE or standing.role == role:
            if member.order != standing.order or member.subject != standing.subject:
                member.order, member.subject = standing.order, standing.subject
                member.engaged, zone.act_at[row] = NOBODY, 0.0
            break
    is_fighting = member.order == SquadOrder.ATTACK or member.order == SquadOrder.FLANK
    victim = subject_handle(zone, squad, member.subject) if is_fighting else NOBODY
    if victim != member.victim:
        member.victim, zone.act_at[row] = victim, 0.0
    if row_of(zone, victim) != NONE and kind_of(zone, row).weapons:
        share_threat(zone, squad, row, victim)
