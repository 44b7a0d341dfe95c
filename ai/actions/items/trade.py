"""A player's actions in a trade. See `world.gameplay.trades`."""

from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.queries.reach import is_in_talk_range
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import is_player, row_of
from world.events.outbox import OutboundType, PrivateChange, emit_to_player, mark_changed
from world.gameplay.inventory import count_bound, count_items, resolve_instance
from world.gameplay.item_exchange import NO_PAYER, exchange_items
from world.gameplay.trades import end_trade, offer_slot, revise_trade, set_offered, trade_partner
from world.jit import compiled, kernel
from world.state.records.brains import Task


@compiled
def _tradable_count(zone: AiZone, row: int, item: int) -> int:
    return count_items(zone, row, item) - count_bound(zone, row, item)


@compiled
def can_trade(zone: AiZone, row: int, task: Task) -> Outcome:
    other, item = subject_row(zone, row, task.subject), resolve_instance(zone, row, task.choice)
    if other == NONE or not (other != row and is_player(zone, row) and is_player(zone, other)):
        return Outcome.NO_TARGET
    if not is_in_talk_range(zone, row, other):
        return Outcome.TOO_FAR
    if not item or not int(task.amount):
        return Outcome.RUNNING
    if count_items(zone, row, item) < int(task.amount):
        return Outcome.NO_ITEM
    if _tradable_count(zone, row, item) < int(task.amount):
        return Outcome.ITEM_BOUND
    own = zone.trades[row]
    is_full = own.partner == zone.entities[other].handle and own.offer_count == len(zone.offers)
    return (
        Outcome.OFFER_FULL if is_full and offer_slot(zone, row, item) == NONE else Outcome.RUNNING
    )


@action(
    WordFlag.INSTANT | WordFlag.NEEDS_BODY,
    can_trade,
    partner=ValueType.ENTITY,
    item=(ValueType.ITEM, "nothing"),
    count=(ValueType.AMOUNT, "1"),
)
def trade(zone: AiZone, row: int, task: Task) -> Outcome:
    """Offer or accept a trade with `partner`, and set how many of an item are on offer.

    Only players can trade.
    """
    other, own = subject_row(zone, row, task.subject), zone.trades[row]
    if own.partner != zone.entities[other].handle or own.player != zone.entities[row].handle:
        end_trade(zone, row)
        own.partner, own.player = zone.entities[other].handle, zone.entities[row].handle
        if trade_partner(zone, row) == NONE:
            emit_to_player(
                zone,
                OutboundType.TRADE_OFFERED,
                other,
                zone.entities[row].id,
                zone.relations[row].name,
            )
    # An offer names the exact item instance, so that the partner knows what it would get.
    if task.choice:
        set_offered(zone, row, resolve_instance(zone, row, task.choice), int(task.amount))
    revise_trade(zone, row)
    return Outcome.DONE


@compiled
def can_confirm(zone: AiZone, row: int, task: Task) -> Outcome:
    own = zone.trades[row]
    if trade_partner(zone, row) == NONE or row_of(zone, own.partner) == NONE:
        return Outcome.NO_TRADE
    # A door may have closed between them in this same tick.
    if not is_in_talk_range(zone, row, trade_partner(zone, row)):
        return Outcome.TOO_FAR
    return Outcome.CHANGED if task.amount and task.amount != own.revision else Outcome.RUNNING


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_confirm, revision=(ValueType.AMOUNT, "0"))
def confirm_trade(zone: AiZone, row: int, task: Task) -> int:
    """Agree to both offers, as they were at `revision`, or as they are now if that is 0.

    The items change hands once both players have confirmed.
    """
    other, parts, count = trade_partner(zone, row), zone.scratch.parts, 0
    if not zone.trades[other].confirmed:
        zone.trades[row].confirmed = True
        mark_changed(zone, row, PrivateChange.TRADE)
        mark_changed(zone, other, PrivateChange.TRADE)
        return Outcome.DONE.value
    for giver, taker in ((row, other), (other, row)):
        for slot in range(zone.trades[giver].offer_count):
            part, offered = parts[count], zone.offers[slot, giver]
            part.what, part.count, part.giver, part.taker = (
                offered.name,
                offered.count,
                giver,
                taker,
            )
            count += 1
    outcome = exchange_items(zone, parts, count, False, NO_PAYER)
    if outcome == Outcome.DONE:
        end_trade(zone, row)
        emit_to_player(zone, OutboundType.TRADED, row, zone.entities[other].id, 0)
        emit_to_player(zone, OutboundType.TRADED, other, zone.entities[row].id, 0)
    return outcome


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY)
def cancel_trade(zone: AiZone, row: int, task: Task) -> Outcome:
    """Cancel the current trade for both players, if there is one."""
    end_trade(zone, row)
    return Outcome.DONE


@kernel
def validate_trade(zone: AiZone, row: int) -> None:
    """End the trade if the players have parted, and cut the offer to what the player can give."""
    trade = zone.trades[row]
    if row_of(zone, trade.player) == NONE or not is_in_talk_range(
        zone, row, row_of(zone, trade.partner)
    ):
        end_trade(zone, row)
    for slot in range(trade.offer_count - 1, -1, -1):
        item = zone.offers[slot, row].name
        if _tradable_count(zone, row, item) < zone.offers[slot, row].count:
            set_offered(zone, row, item, _tradable_count(zone, row, item))
            revise_trade(zone, row)
