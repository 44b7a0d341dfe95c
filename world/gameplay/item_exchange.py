"""Atomic item transactions: several items are moved, created or destroyed, or none is.

Each giver must hold everything that it gives beforehand, and each taker must have room afterwards.
The order of the parts therefore does not matter, and two entities with full inventories can still
swap.

A player needs no room for a *reward*, which overflows to the ground as loot does.

A player's bound items can only be destroyed, or spent on something from a mob, which does not
receive them. A player who gives up marked items is the *payer*. Everything that the payer gains in
return is marked too, and no other player may gain from the payment.
"""

from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import FIRST_ID, MAX_INSTANCES_HELD, MAX_NUMBER
from world.entities.handles import is_player
from world.gameplay.inventory import NOWHERE, add_items, count_items, item_def, remove_items
from world.gameplay.item_binding import is_bound_by_kind, marked_among
from world.gameplay.item_instances import (
    count_instances,
    item_name,
    room_for_instances,
    spare_instances,
)
from world.gameplay.loot import award_items, piles_needed
from world.gameplay.piles import room_for_reserved_piles
from world.jit import Row, Table, compiled, kernel
from world.state.zone import Zone

MAX_PARTS = 16
# Special values of a payer's id:
NO_PAYER, ANY_PAYER, SEVERAL_PAYERS = 0, -1, -2


class ExchangeRow(Row):
    what: int  # an item
    count: int
    giver: int  # a row, or NOWHERE
    taker: int
    name: int  # `exchange_items` fills in this field and those below
    chain: int
    marked: int  # how many of the items that the giver gives up are marked
    gets_marked: bool


@kernel
def exchange_items(
    zone: Zone, parts: Table[ExchangeRow], count: int, is_reward: bool, payer: int
) -> int:
    """Carry out the first `count` parts. Return DONE, or the reason why nothing was done.

    `payer` is the payer of whatever led to this exchange.
    """
    for index in range(count):
        parts[index].name = item_name(zone, parts[index].what)
        if find_by_name(zone.catalog.items, parts[index].name) == NONE:
            return Outcome.NO_ITEM
    for index in range(count):
        if not _is_held(zone, parts, count, parts[index]):
            return Outcome.NO_ITEM
    if not (_spend_bound(zone, parts, count) and _mark_gains(zone, parts, count, payer)):
        return Outcome.ITEM_BOUND
    piles = awarded = 0
    for index in range(count):
        part = parts[index]
        awarded += part.count if _is_awarded(zone, part, is_reward) else 0
        if part.taker != NOWHERE and not _has_room(zone, parts, count, part):
            if not _is_awarded(zone, part, is_reward):
                return Outcome.HANDS_FULL
            piles += piles_needed(zone, part.name, part.count)
    room = spare_instances(zone) if awarded else max(room_for_instances(zone), 0)
    lacks_piles = piles > max(room_for_reserved_piles(zone), 0)
    if lacks_piles or _instances_moved(zone, parts, count, NOWHERE)[1] > room:
        zone.counters.items_not_made += awarded
        return Outcome.NO_ROOM
    _apply_exchange(zone, parts, count, is_reward)
    return Outcome.DONE


@compiled
def payer_after(zone: Zone, parts: Table[ExchangeRow], count: int, payer: int) -> int:
    """Return the payer of this exchange, which is also the payer of whatever it leads to."""
    for index in range(count):
        if parts[index].marked:
            giver = zone.entities[parts[index].giver].id
            payer = giver if payer in (NO_PAYER, ANY_PAYER) or payer == giver else SEVERAL_PAYERS
    return payer


@compiled
def _spend_bound(zone: Zone, parts: Table[ExchangeRow], count: int) -> bool:
    """Make each payment that includes a bound item destroy its items instead of moving them.

    Returns False if a bound item would be given away.
    """
    for index in range(count):
        part = parts[index]
        part.marked = 0
        if not (part.count and part.giver != NOWHERE and is_player(zone, part.giver)):
            continue
        wanted = _total_given(parts, count, part.giver, part.name) if part.what >= FIRST_ID else 1
        part.marked = min(marked_among(zone, part.giver, part.what, wanted), part.count)
        is_bound = part.marked > 0 or is_bound_by_kind(zone, part.giver, part.name)
        if is_bound and _is_made_for_another(zone, parts, count, part):
            return False
        if is_bound and part.taker != NOWHERE:
            if _is_with_players(zone, part.taker) or not _gets_any(parts, count, part.giver):
                return False
            part.taker = NOWHERE
    return True


@compiled
def _mark_gains(zone: Zone, parts: Table[ExchangeRow], count: int, payer: int) -> bool:
    """Flag the payer's gains to be marked. Return False if marked items would pay for another's."""
    payer = payer_after(zone, parts, count, payer)
    for index in range(count):
        part = parts[index]
        part.gets_marked = False
        if payer != NO_PAYER and part.count and part.taker != NOWHERE:
            is_payers = payer == ANY_PAYER or payer == zone.entities[part.taker].id
            part.gets_marked = is_payers and is_player(zone, part.taker)
            is_a_gift = part.giver != NOWHERE and is_player(zone, part.giver)
            if _is_with_players(zone, part.taker) and not (part.gets_marked or is_a_gift):
                return False
    return True


@compiled
def _is_made_for_another(
    zone: Zone, parts: Table[ExchangeRow], count: int, spent: ExchangeRow
) -> bool:
    """Return whether the spent item is also created for another player, which would move it."""
    for index in range(count):
        part = parts[index]
        is_made = part.giver == NOWHERE and part.name == spent.name and part.count > 0
        if is_made and part.taker != spent.giver and _is_with_players(zone, part.taker):
            return True
    return False


@compiled
def _is_with_players(zone: Zone, row: int) -> bool:
    """Return whether the entity is a player, or a summon or follower that obeys a player."""
    relations = zone.relations[row]
    has_players_lead = relations.leader != NONE and is_player(zone, relations.leader)
    return is_player(zone, row) or relations.owner != 0 or has_players_lead


@compiled
def _total_given(parts: Table[ExchangeRow], count: int, row: int, name: int) -> int:
    total = 0
    for index in range(count):
        total += parts[index].count * (parts[index].giver == row and parts[index].name == name)
    return total


@compiled
def _gets_any(parts: Table[ExchangeRow], count: int, row: int) -> bool:
    gained = 0
    for index in range(count):
        gained += parts[index].count * (parts[index].taker == row)
    return gained > 0


@compiled
def _is_awarded(zone: Zone, part: ExchangeRow, is_reward: bool) -> bool:
    return is_reward and part.taker != NOWHERE and is_player(zone, part.taker)


@compiled
def _apply_exchange(zone: Zone, parts: Table[ExchangeRow], count: int, is_reward: bool) -> None:
    # Handles first, or a name might take an instance that another part asks for.
    for by_name in (False, True):
        for index in range(count):
            part = parts[index]
            if by_name == (part.what >= FIRST_ID):
                item = part.name if part.giver == NOWHERE else part.what
                part.chain = remove_items(zone, part.giver, item, part.count, part.marked)
    for index in range(count):
        part = parts[index]
        if _is_awarded(zone, part, is_reward):
            award_items(zone, part.taker, part.name, part.count, part.chain, part.gets_marked)
        else:
            marked = part.count * part.gets_marked
            add_items(zone, part.taker, part.name, part.count, part.chain, marked)


@compiled
def _is_held(zone: Zone, parts: Table[ExchangeRow], count: int, part: ExchangeRow) -> bool:
    if part.giver == NOWHERE:
        return True
    same = 0
    for index in range(count):
        if parts[index].giver == part.giver:
            same += parts[index].count if parts[index].what == part.what else 0
    has_alike = _total_given(parts, count, part.giver, part.name) <= count_items(
        zone, part.giver, part.name
    )
    return has_alike and same <= count_items(zone, part.giver, part.what)


@compiled
def _has_room(zone: Zone, parts: Table[ExchangeRow], count: int, part: ExchangeRow) -> bool:
    row, kinds = part.taker, 0
    for slot in range(len(zone.stacks)):
        stack = zone.stacks[slot, row]
        kinds += stack.count > 0 and stack.count + _gain(parts, count, row, stack.name) > 0
    for index in range(count):
        name = parts[index].name
        is_first_gain = _gain(parts, index, row, name) == 0 < _gain(parts, index + 1, row, name)
        kinds += is_first_gain and not count_items(zone, row, name)
    gained, lost = _instances_moved(zone, parts, count, row)
    return (
        kinds <= len(zone.stacks)
        and count_instances(zone, row) + gained - lost <= MAX_INSTANCES_HELD
        and count_items(zone, row, part.name) + _gain(parts, count, row, part.name) <= MAX_NUMBER
    )


@compiled
def _gain(parts: Table[ExchangeRow], count: int, row: int, name: int) -> int:
    gain = 0
    for index in range(count):
        part = parts[index]
        if part.name == name:
            gain += part.count * (int(part.taker == row) - int(part.giver == row))
    return gain


@compiled
def _instances_moved(
    zone: Zone, parts: Table[ExchangeRow], count: int, row: int
) -> tuple[int, int]:
    """Return how many item instances the holder gains, and how many it loses."""
    gained = lost = 0
    for index in range(count):
        part = parts[index]
        if item_def(zone, part.name).single:
            gained += part.count if part.taker == row else 0
            lost += part.count if part.giver == row else 0
    return gained, lost
