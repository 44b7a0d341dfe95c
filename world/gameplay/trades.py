"""A trade between two players. Each keeps the items that it offers until both confirm.

Each side names its partner, and the trade is *open* once they name each other. Any change to either
offer withdraws both confirmations.
"""

from world.core.constants import NONE
from world.entities.handles import NOBODY, row_even_if_dead
from world.events.outbox import PrivateChange, mark_changed
from world.jit import compiled, kernel
from world.state.zone import Zone


@compiled
def trade_partner(zone: Zone, row: int) -> int:
    """Return the row of the other side of an open trade, or NONE."""
    other = row_even_if_dead(zone, zone.trades[row].partner)
    is_open = other != NONE and zone.trades[other].partner == zone.trades[row].player
    return other if is_open else NONE


@kernel
def revise_trade(zone: Zone, row: int) -> None:
    other, revision = trade_partner(zone, row), zone.trades[row].revision
    if other != NONE:
        revision = max(revision, zone.trades[other].revision)
    for side in (row, other):
        if side != NONE and zone.trades[side].partner:
            zone.trades[side].revision, zone.trades[side].confirmed = revision + 1, False
            mark_changed(zone, side, PrivateChange.TRADE)


@kernel
def end_trade(zone: Zone, row: int) -> None:
    for side in (trade_partner(zone, row), row):
        if side != NONE and zone.trades[side].partner:
            trade = zone.trades[side]
            trade.partner, trade.confirmed, trade.offer_count = NOBODY, False, 0
            mark_changed(zone, side, PrivateChange.TRADE)


@compiled
def offer_slot(zone: Zone, row: int, item: int) -> int:
    for slot in range(zone.trades[row].offer_count):
        if zone.offers[slot, row].name == item:
            return slot
    return NONE


@compiled
def set_offered(zone: Zone, row: int, item: int, count: int) -> None:
    """Set how many of an item are offered; 0 removes it. The caller has checked for room."""
    trade, slot = zone.trades[row], offer_slot(zone, row, item)
    if slot == NONE and count:
        slot = trade.offer_count
        trade.offer_count += 1
    if count:
        zone.offers[slot, row].name, zone.offers[slot, row].count = item, count
    elif slot != NONE:
        trade.offer_count -= 1
        zone.offers[slot, row] = zone.offers[trade.offer_count, row]
