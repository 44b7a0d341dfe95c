"""Loot and other rewards. A player cannot ask for them again, so a full bag must not lose them.

What a player has no room for is dropped at its feet, in piles that are reserved for it.
"""

from typing import NamedTuple

from world.catalog.defs.settings import PartyLoot
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.core.values import MAX_INSTANCES_HELD, MAX_NUMBER
from world.entities.handles import distance_between, is_player, kind_of
from world.entities.random_rolls import roll
from world.entities.role_lists import PILES
from world.events.outbox import OutboundType, emit_to_player
from world.gameplay.contributions import are_one_group, gather_credited, shares_credit
from world.gameplay.inventory import NOWHERE, add_items, inventory_space, item_def, remove_items
from world.gameplay.item_instances import find_newest_instance, first_instance, spare_instances
from world.gameplay.lifecycle import expire_at
from world.gameplay.piles import (
    WORLD,
    check_drop,
    is_loot,
    make_room_for_drop,
    new_pile,
    reserved_for,
    room_for_reserved_piles,
)
from world.jit import compiled, kernel
from world.movement.spatial_grid import release_results
from world.state.zone import Zone

MERGE_DISTANCE = 2.0  # within this distance, loot joins its owner's pile of the same item


class Reservation(NamedTuple):
    owner: int  # a player's id, or 0
    release_at: int  # a tick, or 0 for never


@kernel
def give_loot(zone: Zone, victim: int, earner: int, owner: int) -> None:
    """Roll the victim's loot table for each party or lone player that has the credit.

    If `earner` is NONE, the loot is dropped by the victim, reserved for the absent player whose id
    is `owner`. What a mob has no room for is dropped for anyone to take.
    """
    if not kind_of(zone, victim).drop_count:
        return
    grid, first = zone.grid, gather_credited(zone, victim, earner)
    start, stop = first, grid.result_count.count
    if earner == NONE or (start == stop and not is_player(zone, earner)):
        _roll_loot(zone, victim, earner, owner, start, start)
    is_personal = zone.catalog.settings.party_loot == PartyLoot.PERSONAL
    while start < stop:
        taker, end = grid.gathered[start], start + 1
        while end < stop and not is_personal and are_one_group(zone, taker, grid.gathered[end]):
            end += 1
        if earner != NONE and not is_personal and are_one_group(zone, earner, taker):
            taker = _loot_recipient(zone, victim, earner)
        _roll_loot(zone, victim, taker, owner, start, end)
        start = end
    release_results(zone, first)


@compiled
def _roll_loot(zone: Zone, victim: int, earner: int, owner: int, first: int, stop: int) -> None:
    """Roll the loot table once, for the earner and the gathered rows from `first` to `stop`."""
    kind, rule = kind_of(zone, victim), zone.catalog.settings.party_loot
    for index in range(kind.first_drop, kind.first_drop + kind.drop_count):
        name, taker = zone.catalog.drops[index].name, earner
        if roll(zone, victim) >= zone.catalog.drops[index].chance:
            continue
        if stop - first > 1 and rule != PartyLoot.EARNER:
            taker = _next_taker(zone, victim, first, stop)
            for member in range(first, stop):
                winner = zone.entities[taker].id
                emit_to_player(zone, OutboundType.LOOTED, zone.grid.gathered[member], winner, name)
        _give_item(zone, victim, taker, owner, name)


@compiled
def _next_taker(zone: Zone, victim: int, first: int, stop: int) -> int:
    """Pick a member at random or, by round robin, the one that has waited longest."""
    rows = zone.grid.gathered
    if zone.catalog.settings.party_loot == PartyLoot.ROLL:
        return rows[first + int(roll(zone, victim) * (stop - first))]
    taker = rows[first]
    for index in range(first, stop):
        if zone.relations[rows[index]].loot_turn < zone.relations[taker].loot_turn:
            taker = rows[index]
    zone.clock.loot_turns += 1
    zone.relations[taker].loot_turn = zone.clock.loot_turns
    return taker


@compiled
def _give_item(zone: Zone, victim: int, taker: int, owner: int, name: int) -> None:
    settings, item = zone.catalog.settings, item_def(zone, name)
    spot, owner = (victim, owner) if taker == NONE else (taker, _id_if_player(zone, taker))
    is_dropped = (
        settings.loot_on_ground and owner != 0 and _can_drop_overflow(zone, victim, owner, name)
    )
    can_be_made = not item.single or spare_instances(zone) > 0
    if can_be_made and not is_dropped and taker != NONE and inventory_space(zone, taker, name) > 0:
        add_items(zone, taker, name, 1, remove_items(zone, NOWHERE, name, 1, 0), 0)
    elif can_be_made and (is_dropped or _can_drop_overflow(zone, spot, owner, name)):
        is_released = settings.reserved_ticks > 0 and owner != 0 and not item.bound
        reservation = Reservation(
            owner, zone.clock.tick + settings.reserved_ticks if is_released else 0
        )
        chain = remove_items(zone, NOWHERE, name, 1, 0)
        _drop_overflow(zone, victim if is_dropped else spot, reservation, name, 1, chain, False)
    else:
        zone.counters.items_not_made += 1


@kernel
def award_items(zone: Zone, row: int, name: int, count: int, chain: int, are_marked: bool) -> None:
    """Give a player items as `add_items` does, dropping those that do not fit.

    The caller has checked that there is room for the piles.
    """
    portion = min(count, inventory_space(zone, row, name))
    rest = _cut_chain(zone, chain, portion)
    add_items(zone, row, name, portion, chain if portion else 0, portion * are_marked)
    _drop_overflow(
        zone, row, Reservation(zone.entities[row].id, 0), name, count - portion, rest, are_marked
    )


@kernel
def drop_inventory(zone: Zone, row: int) -> None:
    """Drop what a player's departing summon holds beyond its kind's starting items."""
    owner, kind = zone.relations[row].owner, kind_of(zone, row)
    for slot in range(len(zone.stacks) - 1, -1, -1):
        name, count = zone.stacks[slot, row].name, int(zone.stacks[slot, row].count)
        for index in range(kind.first_item, kind.first_item + kind.item_count):
            if zone.catalog.starting_items[index].name == name:
                count -= int(zone.catalog.starting_items[index].count)
        if count > 0 and room_for_reserved_piles(zone) >= piles_needed(zone, name, count):
            _drop_overflow(
                zone,
                row,
                Reservation(owner, 0),
                name,
                count,
                remove_items(zone, row, name, count, 0),
                False,
            )
        elif count > 0:
            zone.counters.items_not_made += count


@compiled
def piles_needed(zone: Zone, name: int, count: int) -> int:
    """Return the most piles that an award of `count` items can create."""
    return -(-count // _pile_capacity(zone, name))


@kernel
def newest_gained(zone: Zone, row: int, name: int) -> int:
    """Like `find_newest_instance`, but include instances that overflowed in this tick.

    The rule that created an instance may go on to set its properties.
    """
    newest, tick = find_newest_instance(zone, row, name), zone.clock.tick
    has_spilled = is_player(zone, row) and zone.relations[row].spilled_at == tick
    for place in range(zone.list_lengths[PILES] if has_spilled else 0):
        pile = zone.lists[PILES, place]
        is_own = _is_pile_of(zone, pile, zone.entities[row].id, name)
        index = (
            first_instance(zone, pile)
            if is_own and zone.relations[pile].spilled_at == tick
            else NONE
        )
        if index != NONE and (
            newest == NONE or zone.item_instances[index].serial > zone.item_instances[newest].serial
        ):
            newest = index
    return newest


@compiled
def _loot_recipient(zone: Zone, victim: int, earner: int) -> int:
    """Return who gets the loot.

    A mob in a party yields to its first player who shares the credit.
    """
    if earner == NONE or is_player(zone, earner) or zone.relations[earner].leader == NONE:
        return earner
    member = zone.relations[earner].leader
    while not (is_player(zone, member) and shares_credit(zone, member, victim)):
        member = zone.relations[member].next_member
        if member == zone.relations[earner].leader:
            return earner
    return member


@compiled
def _id_if_player(zone: Zone, row: int) -> int:
    return zone.entities[row].id if is_player(zone, row) else 0


@compiled
def _can_drop_overflow(zone: Zone, row: int, owner: int, name: int) -> bool:
    if not owner:
        return check_drop(zone, WORLD) == Outcome.RUNNING
    return room_for_reserved_piles(zone) > 0 or _pile_to_join(zone, row, owner, name) != NONE


@kernel
def _drop_overflow(
    zone: Zone,
    row: int,
    reservation: Reservation,
    name: int,
    count: int,
    chain: int,
    are_marked: bool,
) -> None:
    """Drop items in piles at the body's position.

    Adding to a pile restarts its lifetime and its reservation. A pile stays reserved for good if
    anything in it must.
    """
    owner, release_at = reservation
    while count:
        pile = _pile_to_join(zone, row, owner, name)
        if pile == NONE:
            if not owner:
                make_room_for_drop(zone, WORLD)
            pile = new_pile(zone, row, name, 0, WORLD)
            zone.relations[pile].release_at = release_at
        if zone.relations[pile].release_at:
            zone.relations[pile].release_at = release_at
            zone.alarm_at[pile] = min(zone.alarm_at[pile], release_at if release_at else NEVER)
        portion = min(count, inventory_space(zone, pile, name))
        rest = _cut_chain(zone, chain, portion)
        add_items(zone, pile, name, portion, chain, portion * are_marked)
        count, chain = count - portion, rest
        zone.entities[pile].health = zone.entities[pile].max_health = zone.stacks[0, pile].count
        expire_at(zone, pile, zone.clock.tick + item_def(zone, name).lasts_ticks)
        zone.relations[pile].owner = owner
        zone.relations[pile].spilled_at = zone.relations[row].spilled_at = zone.clock.tick


@kernel
def _pile_to_join(zone: Zone, row: int, owner: int, name: int) -> int:
    """Return a nearby pile of the owner's that the item can be added to, or NONE.

    A distant pile will do if the owner is at its limit of piles, or the zone has no room for
    another.
    """
    far, own = NONE, 0
    for place in range(zone.list_lengths[PILES] if owner else 0):
        pile = zone.lists[PILES, place]
        own += zone.relations[pile].owner == owner and is_loot(zone, pile)
        if _is_pile_of(zone, pile, owner, name) and inventory_space(zone, pile, name) > 0:
            if distance_between(zone, row, pile) <= MERGE_DISTANCE:
                return pile
            far = pile if far == NONE else far
    is_any = own >= zone.catalog.settings.max_drops_per_player or room_for_reserved_piles(zone) <= 0
    return far if is_any else NONE


@compiled
def _is_pile_of(zone: Zone, pile: int, owner: int, name: int) -> bool:
    is_reserved = reserved_for(zone, pile) == owner and zone.entities[pile].handle != 0
    return is_reserved and is_loot(zone, pile) and zone.stacks[0, pile].name == name


@compiled
def _pile_capacity(zone: Zone, name: int) -> int:
    return MAX_INSTANCES_HELD if item_def(zone, name).single else int(MAX_NUMBER)


@compiled
def _cut_chain(zone: Zone, chain: int, count: int) -> int:
    """Cut a chain of item instances after the first `count`, and return the link to the rest."""
    if not (chain and count):
        return chain
    for _ in range(count - 1):
        chain = zone.item_instances[chain - 1].older
    rest, zone.item_instances[chain - 1].older = zone.item_instances[chain - 1].older, 0
    return rest
