"""Guests: signing up, resuming, and the limits on them."""

import time

import pytest

from server.sessions import manager
from teem import Bot, Disconnected, Refused
from tests.support.arena import bake, world_data
from tests.support.net.clients import (
    PASSWORD,
    LossyProxy,
    RawClient,
    eventually,
    outcome,
    players,
    serving,
    ticks,
)


@pytest.mark.parametrize("reconnect", [30, 0])
async def test_a_guest_becomes_an_account_and_keeps_its_character(tmp_path, reconnect):
    async with (
        serving(tmp_path / "db") as server,
        Bot.connect(server.url, "ada", reconnect=reconnect) as ada,
        Bot.connect(server.url, "bo") as bo,
    ):
        await ada.command("bump")
        await ada.drop("melon", 4)
        await bo.invite("ada")
        await ada.accept()
        with pytest.raises(Refused, match="bad_password"):
            await ada.sign_up("short")
        await ada.sign_up(PASSWORD)
        assert ada.welcome["account"] and ada.recovery_code
        assert (ada.inventory, ada.vars["bumps"]) == ({"melon": 5}, 1)
        assert players(server) == ["ada", "bo"]
        if reconnect:
            await bo.until(lambda: ada.id in bo.party, 20)
    async with (
        serving(tmp_path / "db") as server,
        Bot.connect(server.url, "ada", PASSWORD, mode="log_in") as again,
    ):
        assert (again.id, again.inventory, again.vars["bumps"]) == (ada.id, {"melon": 5}, 1)


async def loot_with_full_hands(bot):
    await bot.until(lambda: any(each.kind == "wolf" for each in bot.entities.values()), 20)
    await bot.attack(next(each for each in bot.entities.values() if each.kind == "wolf"))
    await bot.until(lambda: pile_seen_by(bot), 20)
    assert pile_seen_by(bot).owner == bot.id


def pile_seen_by(bot):
    return next((each for each in bot.entities.values() if each.item), None)


def world_with_a_crown():
    wolf = {"health": 1, "loot": {"crown": 1}, "enemies": []}
    items = {"pebble": {"single": True}, "crown": {"single": True}}
    player = {"items": {"pebble": 128}}
    return bake(world_data(wolf=wolf, wolves=[(197, 38)], items=items, player=player, tick_rate=50))


async def test_a_guest_who_signs_up_keeps_the_loot_that_lies_waiting_for_it(monkeypatch):
    monkeypatch.setattr(manager.SessionManager, "is_in_combat", lambda *_: False)
    async with serving(world=world_with_a_crown()) as server, Bot.connect(server.url, "ada") as ada:
        await loot_with_full_hands(ada)
        await ada.sign_up(PASSWORD)
        await ada.until(lambda: pile_seen_by(ada), 20)
        assert ada.welcome["account"] and pile_seen_by(ada).owner == ada.id


async def test_a_guests_loot_does_not_pass_to_another_guest_after_a_restart(tmp_path):
    world = world_with_a_crown()
    async with serving(tmp_path / "db", world) as server, Bot.connect(server.url, "ada") as ada:
        await loot_with_full_hands(ada)
    async with serving(tmp_path / "db", world) as server, Bot.connect(server.url, "bo") as bo:
        await bo.until(lambda: pile_seen_by(bo), 20)
        assert pile_seen_by(bo).owner == ada.id != bo.id


async def test_a_guest_cannot_sign_up_when_registration_is_off():
    async with serving(registration=False) as server, Bot.connect(server.url, "ada") as ada:
        with pytest.raises(Refused, match="no_account"):
            await ada.sign_up(PASSWORD)
        assert await ada.say("Still here.")


async def test_a_stranger_cannot_end_a_dropped_guest_by_taking_its_name():
    async with serving() as server:
        ada = await RawClient.join(server, "ada", resumable=True)
        ada.drop()
        await eventually(lambda: server.logins.sessions.away)
        assert await outcome(server, "ada") == "name_taken"
        assert await outcome(server, "ADA", password=PASSWORD) == "name_taken"
        back = await RawClient.join(server, "ada", resume=ada.welcome["resume"])
        assert back.welcome["resumed"] and back.welcome["id"] == ada.welcome["id"]


async def test_a_close_with_no_code_leaves_time_to_resume():
    async with serving() as server:
        ada = await RawClient.join(server, "ada", resumable=True)
        ada.socket.transport.write(b"\x88\x80\0\0\0\0")
        await eventually(lambda: server.logins.sessions.away)
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "welcome"


async def test_a_guest_whose_character_has_gone_is_notified():
    async with serving() as server, LossyProxy(server) as link, Bot.connect(link.url, "ada") as ada:
        link.cut(stay_down=True)
        await eventually(lambda: server.logins.sessions.away)
        server.logins.sessions.expire(time.monotonic() + manager.RESUME_SECONDS)
        link.is_down = False
        with pytest.raises(Disconnected, match="expired"):
            await ada.until(lambda: False, 20)


@pytest.mark.parametrize(("max_per_address", "allowed"), [(20, 10), (30, 15)])
@pytest.mark.usefixtures("frozen_rate_limits")
async def test_an_address_gets_only_so_many_new_guests(max_per_address, allowed):
    async with serving(exempt=(), max_per_address=max_per_address) as server:
        visits = [await outcome(server, f"mule{number}") for number in range(allowed + 1)]
        assert visits == ["welcome"] * allowed + ["too_fast"]
        assert await outcome(server, "ada", "127.0.0.2") == "welcome"
        assert await outcome(server, "bo", password=PASSWORD) == "welcome"


async def test_in_a_full_zone_the_idlest_guest_gives_way_to_an_account_and_in_time_to_anyone():
    async with serving(world=bake(world_data(wolves=(), zone={"max_players": 3}))) as server:
        busy, idle, calm = [await RawClient.join(server, name) for name in ("busy", "idle", "calm")]
        await busy.ask("stop", 1, {})
        await idle.send("ping", 1, {})
        assert await outcome(server, "late") == "full"
        ada = await RawClient.join(server, "ada", password=PASSWORD)
        assert ada.outcome == "welcome" and (await idle.next("closed"))[1] == "displaced"
        await ticks(server)
        server.logins.sessions.kick_idle_guests(time.monotonic())
        assert await outcome(server, "late") == "full"
        for _ in range(2):
            server.logins.sessions.kick_idle_guests(time.monotonic() + manager.IDLE_SECONDS)
        await ticks(server)
        assert players(server) == ["ada", "busy"]
