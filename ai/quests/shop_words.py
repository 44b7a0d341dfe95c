"""The actions for shops."""

import math
from typing import Any

from ai.actions.items.exchange import VOID
from ai.core.subjects import SELF
from ai.data.bag_exchange import exchange
from ai.data.runtime import DataRuntime
from ai.data.words import player_action
from ai.quests.dealings import kind_name, kinds_of, mob_to_talk_to
from world.core.constants import NONE
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import FIRST_ID, MAX_AMOUNT, ValueType, string_id
from world.gameplay.inventory import count_items

_deal = player_action(shop=ValueType.SHOP, item=ValueType.ITEM, count=(ValueType.AMOUNT, "1"))


@_deal
def buy_item(runtime: DataRuntime, row: int, shop: float, item: float, count: float) -> None:
    """Buy from a shop whose keeper is near enough to talk to."""
    name, item = runtime.values.text(shop), runtime.values.name_of(item)
    keeper, total = _terms(runtime, row, name, "sells", item, count)
    declared, giver = runtime.spec.shops[name], VOID
    if declared.limited:
        if count_items(runtime.zone, keeper, item) < count:
            raise ActionFailed(Outcome.SOLD_OUT)
        giver = runtime.zone.entities[keeper].handle
    exchange(
        runtime,
        row,
        [(string_id(declared.currency), total, SELF, VOID), (item, count, giver, SELF)],
    )
    _show(runtime, row, name, keeper)


@_deal
def sell_item(runtime: DataRuntime, row: int, shop: float, item: float, count: float) -> None:
    """Sell to a shop whose keeper is near enough to talk to."""
    name = runtime.values.text(shop)
    _, total = _terms(runtime, row, name, "buys", item, count)
    currency = string_id(runtime.spec.shops[name].currency)
    named = min(count, 1) if item < FIRST_ID else count  # an instance, and then others like it
    parts = (item, named, SELF, VOID), (runtime.values.name_of(item), count - named, SELF, VOID)
    exchange(runtime, row, [*parts, (currency, total, VOID, SELF)])


@player_action(speaker=ValueType.ENTITY)
def show_shops(runtime: DataRuntime, row: int, speaker: float) -> None:
    """Send the wares of each shop that a mob keeps. The shops module does this."""
    keeper = runtime.row_of(row, speaker)
    for name, shop in runtime.spec.shops.items():
        if kind_name(runtime, keeper) in kinds_of(runtime, shop.keeper):
            _show(runtime, row, name, keeper)


def _terms(
    runtime: DataRuntime, row: int, shop: str, side: str, item: float, count: float
) -> tuple[int, int]:
    """Return the keeper's row and the whole price, or fail."""
    declared, name = runtime.spec.shops[shop], runtime.values.display(item, ValueType.ITEM)
    if (keeper := mob_to_talk_to(runtime, row, declared.keeper)) == NONE:
        raise ActionFailed(Outcome.TOO_FAR)
    if name not in getattr(declared, side):
        raise ActionFailed(Outcome.NOT_TRADED)
    if not runtime.holds(row, ("shops", shop, side, name, "requires")):
        raise ActionFailed(Outcome.UNMET_REQUIREMENT)
    if (price := _price(runtime, row, shop, side, name)) is None or not 0 <= count <= MAX_AMOUNT:
        raise ActionFailed(Outcome.BAD_COUNT)
    return keeper, price * int(count)


def _price(runtime: DataRuntime, row: int, shop: str, side: str, item: str) -> int | None:
    price = round(runtime.number(row, ("shops", shop, side, item, "price"), math.nan), 6)
    return None if math.isnan(price) else (math.ceil if side == "sells" else math.floor)(price)


def _show(runtime: DataRuntime, row: int, name: str, keeper: int) -> None:
    shop = runtime.spec.shops[name]

    def describe(side: str, item: str) -> dict[str, Any]:
        is_counted = shop.limited and side == "sells"
        return {
            "item": item,
            "price": _price(runtime, row, name, side, item),
            "is_allowed": runtime.holds(row, ("shops", name, side, item, "requires")),
            "stock": count_items(runtime.zone, keeper, string_id(item)) if is_counted else None,
        }

    runtime.send(
        row,
        "shop_wares",
        shop=name,
        title=shop.title or name,
        speaker=int(runtime.zone.entities[keeper].id),
        currency=shop.currency,
        sells=[describe("sells", each) for each in shop.sells],
        buys=[describe("buys", each) for each in shop.buys],
    )
