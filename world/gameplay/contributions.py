"""Who has helped to kill a mob, and which of them earn its death.

Nothing is recorded for a mob whose credit goes to the last hit. A summon's damage counts as its
owner's.
"""

from world.catalog.defs.kinds import CreditRule
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import distance_between, extras_of, is_player
from world.entities.role_lists import PLAYERS
from world.jit import compiled, kernel
from world.movement.spatial_grid import push_result
from world.state.zone import Zone


@compiled
def tracks_contributions(zone: Zone, row: int) -> bool:
    return len(zone.contributions) > 0 and extras_of(zone, row).credit != CreditRule.LAST_HIT


@kernel
def add_contribution(zone: Zone, mob: int, helper: int, damage: float, is_hit: bool) -> None:
    """Record a hit, or a heal of the mob's enemy. Past the limit, newcomers are left out."""
    if helper in (NONE, mob) or zone.entities[helper].role > Role.MOB:
        return
    fighter, slot = zone.fighters[mob], _slot_of(zone, mob, helper)
    if slot == NONE:
        if fighter.contribution_count == len(zone.contributions):
            return
        slot = fighter.contribution_count
        fighter.contribution_count += 1
        fresh = zone.contributions[slot, mob]
        fresh.id, fresh.damage, fresh.has_hit = zone.entities[helper].id, 0.0, False
    own = zone.contributions[slot, mob]
    own.row, own.damage, own.has_hit = helper, own.damage + damage, own.has_hit or is_hit


@kernel
def choose_earner(zone: Zone, mob: int, last_hitter: int) -> int:
    """Return the row that earns the mob's death by its credit rule, or else `last_hitter`.

    Where parties compete by damage, it is the member who dealt the most.
    """
    best, best_total, best_own = last_hitter, -1.0, -1.0
    for slot in range(zone.fighters[mob].contribution_count):
        own, row = zone.contributions[slot, mob], _find_contributor(zone, mob, slot)
        if row == NONE or not own.has_hit:
            continue
        if extras_of(zone, mob).credit == CreditRule.FIRST_HIT:
            return row
        total = _party_damage(zone, mob, row)
        if total > best_total or (total == best_total and own.damage > best_own):
            best, best_total, best_own = row, total, own.damage
    return best


@kernel
def gather_credited(zone: Zone, victim: int, earner: int) -> int:
    """Push the rows of the players who share a kill, with the members of each party together.

    The results are held as in `world.movement.spatial_grid.query_radius`.
    """
    first = zone.grid.result_count.count
    if earner != NONE:
        _push_party(zone, victim, earner)
    if tracks_contributions(zone, victim) and extras_of(zone, victim).credit == CreditRule.ALL:
        for slot in range(zone.fighters[victim].contribution_count):
            row = _find_contributor(zone, victim, slot)
            if row != NONE and not _has_party_been_pushed(zone, first, row):
                _push_party(zone, victim, row)
    return first


@compiled
def are_one_group(zone: Zone, row: int, other: int) -> bool:
    leader = zone.relations[row].leader
    return row == other or (leader != NONE and leader == zone.relations[other].leader)


@compiled
def shares_credit(zone: Zone, member: int, victim: int) -> bool:
    """Return whether a member of an earner's party shares the kill.

    It must be near, and either be alive or have helped.
    """
    has_helped = zone.entities[member].handle != 0 or _slot_of(zone, victim, member) != NONE
    return has_helped and _is_near(zone, member, victim)


@compiled
def _is_near(zone: Zone, row: int, victim: int) -> bool:
    return distance_between(zone, row, victim) <= zone.catalog.settings.credit_range


@compiled
def _push_party(zone: Zone, victim: int, earner: int) -> None:
    member = earner
    while True:
        if is_player(zone, member) and (member == earner or shares_credit(zone, member, victim)):
            push_result(zone, member)
        member = zone.relations[member].next_member
        if member == earner:
            return


@compiled
def _has_party_been_pushed(zone: Zone, first: int, row: int) -> bool:
    found = False
    for index in range(first, zone.grid.result_count.count):
        found |= are_one_group(zone, row, zone.grid.gathered[index])
    return found


@compiled
def _slot_of(zone: Zone, mob: int, helper: int) -> int:
    for slot in range(zone.fighters[mob].contribution_count):
        if zone.contributions[slot, mob].id == zone.entities[helper].id:
            return slot
    return NONE


@compiled
def _find_contributor(zone: Zone, mob: int, slot: int) -> int:
    """Return a contributor's row, or NONE if it has left the zone or is too far from the mob."""
    own = zone.contributions[slot, mob]
    for place in range(zone.list_lengths[PLAYERS] if zone.entities[own.row].id != own.id else 0):
        if zone.entities[zone.lists[PLAYERS, place]].id == own.id:  # it has logged in again
            own.row = zone.lists[PLAYERS, place]
    is_here = zone.entities[own.row].id == own.id and _is_near(zone, own.row, mob)
    return own.row if is_here else NONE


@compiled
def _party_damage(zone: Zone, mob: int, row: int) -> float:
    total = 0.0
    for slot in range(zone.fighters[mob].contribution_count):
        each = zone.contributions[slot, mob]
        if zone.entities[each.row].id == each.id and are_one_group(zone, row, each.row):
            total += each.damage
    return total
