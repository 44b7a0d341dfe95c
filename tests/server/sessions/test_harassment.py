"""What one player can be sent, over real connections from several addresses."""

from collections import Counter
from contextlib import asynccontextmanager
from functools import cache
from ipaddress import ip_network
from itertools import count

import pytest

from protocol.commands import CHAT
from teem import Bot, Invited, Refused, Said, TradeOffered
from tests.support.arena import bake, world_data
from tests.support.net.clients import RawClient, serving, ticks

GRIEFER, FRIENDLY = "127.0.0.2", "127.0.0.3"
SEQUENCES = count(1)


@pytest.fixture(autouse=True)
def ample_chat(monkeypatch, frozen_rate_limits):
    """So that the recipient's limits are reached before the sender's."""
    monkeypatch.setattr(CHAT, "burst", 100)


@cache
def world():
    wave = {"args": {"whom": "entity"}, "burst": 100, "do": 'whisper(whom, "Oi")'}
    data = world_data(commands={"wave": wave}, tick_rate=100, player={"items": {"melon": 99}})
    next(iter(data["zones"].values()))["entry"] = [5, 5]
    return bake(data)


@asynccontextmanager
async def victim():
    async with (
        serving(world=world(), exempt=(ip_network("127.0.0.1"),)) as server,
        Bot.connect(server.url, "ada") as ada,
    ):
        yield server, ada


async def ask(client, name, /, **arguments):
    """The reason for a refusal, or None."""
    answer = await client.ask(name, next(SEQUENCES), arguments)
    return answer[2] if answer[0] == "refused" else None


async def whisper(client, times=1):
    return [await ask(client, "whisper", target="ada", text="Oi") for _ in range(times)]


async def received(bot):
    await bot.stop()
    return Counter(type(each) for each in bot.events)


async def test_one_sender_leaves_room_at_its_address_and_one_address_leaves_room_for_others():
    async with victim() as (server, ada):
        first, *rest = [await RawClient.join(server, f"rude {n}", GRIEFER) for n in range(4)]
        assert await whisper(first, 11) == [None] * 10 + ["too_fast"]
        await first.close()
        await ada.until(lambda: first.welcome["id"] not in ada.entities, 10)
        assert await whisper(await RawClient.join(server, "rude 0", GRIEFER)) == ["too_fast"]
        assert await whisper(rest[0], 6) == [None] * 5 + ["too_fast"]
        for command in ("invite", "trade"):
            assert await ask(rest[1], command, target=ada.id) == "too_fast"
        friend = await RawClient.join(server, "friend", FRIENDLY)
        assert [*await whisper(friend), await ask(friend, "invite", target="ada")] == [None] * 2
        assert await received(ada) == {Said: 16, Invited: 1}
        await ada.whisper("rude 3", "Is that you, at the next desk?")
        assert await whisper(rest[2], 3) == [None] * 3


async def test_many_addresses_are_limited_together_yet_a_newcomer_is_heard():
    async with victim() as (server, ada):
        for number in range(7):
            await whisper(
                await RawClient.join(server, f"rude {number}", f"127.0.1.{number + 1}"), 10
            )
        assert await received(ada) == {Said: 50 + 3 + 3}
        friend = await RawClient.join(server, "friend", FRIENDLY)
        assert await ask(friend, "invite", target="ada") is None
        await ada.accept()
        assert await whisper(friend, 10) == [None] * 10


async def test_no_address_and_no_crowd_can_take_a_friends_invitation_slot():
    async with victim() as (server, ada):
        griefer = [
            await RawClient.join(server, f"rude {n}", f"127.0.1.{n // 3 + 1}") for n in range(9)
        ]
        answers = [await ask(each, "invite", target="ada") for each in griefer]
        assert answers == [None, None, "too_many_invitations"] * 3
        friend = await RawClient.join(server, "friend", FRIENDLY)
        assert await ask(friend, "invite", target="ada") is None
        assert await ask(griefer[0], "invite", target="ada") is None
        await ada.ignore("rude 0")
        await ada.accept()
        await ada.until(lambda: list(ada.party.values()) == ["friend", "ada"], 10)
        zone = server.realm.zones[0]
        assert len(zone.party(zone.players[ada.id].row)) == 2


async def test_offers_count_but_not_their_changes_and_a_worlds_command_is_no_way_round():
    async with victim() as (server, ada):
        griefer, trader = [
            await RawClient.join(server, *each) for each in (("r", GRIEFER), ("t", FRIENDLY))
        ]
        for number in range(15):
            assert await ask(trader, "trade", target=ada.id, item="melon", count=number) is None
        for _ in range(6):  # in one tick, so that the step still has the last offer
            await griefer.send("cancel_trade", next(SEQUENCES), {})
            await griefer.send("trade", next(SEQUENCES), {"target": ada.id})
            await griefer.event("accepted")
            await ticks(server)
        for _ in range(9):
            await ask(griefer, "command", name="wave", arguments={"whom": ada.id})
        assert await received(ada) == {TradeOffered: 1 + 6, Said: 4}


async def test_an_ignored_player_is_notified_and_an_accounts_list_is_saved(tmp_path):
    async with (
        serving(tmp_path / "db", world()) as server,
        Bot.connect(server.url, "ada", "her password") as ada,
    ):
        await ada.ignore("bob")
    async with (
        serving(tmp_path / "db", world()) as server,
        Bot.connect(server.url, "ada", "her password") as ada,
        Bot.connect(server.url, "Bob") as bob,
    ):
        assert ada.ignored == ["bob"]
        for attempt in (bob.whisper("ada", "Oi"), bob.invite("ada"), bob.trade("ada")):
            with pytest.raises(Refused, match="ignored"):
                await attempt
        await ada.invite(bob.id)
        await bob.accept()
        await bob.party_say("Oi")
        assert (await received(ada), await received(bob)) == ({}, {Invited: 1, Said: 1})
        await ada.unignore(bob.me)
        await bob.party_say("Sorry")
        assert (ada.ignored, await received(ada)) == ([], {Said: 1})
