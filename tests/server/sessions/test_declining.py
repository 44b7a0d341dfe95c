"""Declining invitations and offers to trade, and withdrawing such an offer."""

import pytest

from teem import Bot, Declined, Refused, TradeOffered, TradeWithdrawn
from tests.support.servers import serving
from tests.support.yaml_worlds import baked_yaml

WORLD = """
commands: {travel: {do: send_to_zone(cave)}}
zones:
  yard: {map: {size: [40, 40]}, entry: [5, 5]}
  cave: {map: {size: [9, 9]}}
"""


async def event_of(bot, kind):
    await bot.until(lambda: any(isinstance(each, kind) for each in bot.events), timeout=30)
    return next(each for each in bot.events if isinstance(each, kind))


@pytest.mark.parametrize("zone", ["yard", "cave"])
async def test_a_declined_invitation_is_gone_and_the_inviter_is_told_once(zone):
    async with (
        serving(baked_yaml(WORLD)) as server,
        Bot.connect(server.url, "ada") as ada,
        Bot.connect(server.url, "bo") as bo,
    ):
        if zone == "cave":
            await bo.command("travel")
            await ada.until(lambda: bo.id not in ada.entities, timeout=30)
        await ada.invite("bo")
        await bo.decline_invite(ada.id)
        declined = await event_of(ada, Declined)
        assert (declined.player, declined.offer, declined.name) == (bo.id, "party", "bo")
        for attempt in bo.accept(ada.id), bo.decline_invite(ada.id):
            with pytest.raises(Refused, match="not_invited"):
                await attempt
        await ada.stop()
        assert sum(isinstance(each, Declined) for each in ada.events) == 1


async def test_a_declined_trade_ends_and_can_be_offered_again_or_withdrawn():
    async with (
        serving(baked_yaml(WORLD)) as server,
        Bot.connect(server.url, "ada") as ada,
        Bot.connect(server.url, "bo") as bo,
    ):
        with pytest.raises(Refused, match="no_trade"):
            await bo.decline_trade(ada.id)
        await ada.trade("bo")
        await bo.decline_trade(ada.id)
        assert (await event_of(ada, Declined)).offer == "trade"
        await ada.until(lambda: ada.trading is None, timeout=30)
        await bo.stop()
        bo.events.clear()
        await ada.trade("bo")
        await event_of(bo, TradeOffered)
        await ada.cancel_trade()
        assert (await event_of(bo, TradeWithdrawn)).partner == ada.id

        await ada.trade("bo")
        await bo.trade("ada")
        with pytest.raises(Refused, match="no_trade"):
            await bo.decline_trade(ada.id)
        assert bo.trading.theirs is not None
