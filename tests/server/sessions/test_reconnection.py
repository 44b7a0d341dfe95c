"""Resuming a session after a lost connection, with each command taking effect once."""

import asyncio
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from harness.processes import serving_process
from server.net import rate_limits
from server.sessions import manager
from server.zones.command_dedup import MAX_REMEMBERED, CommandDedup
from teem import Bot, Disconnected, Refused
from tests.support.arena import write_world
from tests.support.net.clients import (
    BUMP,
    PASSWORD,
    TIMEOUT_SECONDS,
    TOKEN,
    WORLD,
    LossyProxy,
    RawClient,
    admin,
    eventually,
    outcome,
    players,
    serving,
    ticks,
)


class Crash(Exception):
    """It ends a server with no last save."""


@asynccontextmanager
async def linked(password=None, **settings):
    async with (
        serving(**settings) as server,
        LossyProxy(server) as link,
        Bot.connect(link.url, "ada", password) as bot,
    ):
        yield server, link, bot


async def in_step(bot):
    seen = bot.checksums
    await bot.until(lambda: bot.checksums > seen, TIMEOUT_SECONDS)
    return bot.desyncs == 0


async def end_of(bot):
    with pytest.raises(Disconnected) as ended:
        await bot.until(lambda: False, TIMEOUT_SECONDS)
    return ended.value.reason


@pytest.mark.parametrize("password", [None, PASSWORD])
async def test_a_bot_comes_back_to_all_that_changed_while_it_was_away(password):
    async with linked(password) as (server, link, ada), Bot.connect(server.url, "bo") as bo:
        async with Bot.connect(server.url, "cy") as cy:
            await cy.invite("ada")
            await ada.accept()
            await ada.trade("cy", "melon")
            assert ada.party and ada.trading
            link.cut(stay_down=True)
            await eventually(lambda: server.logins.sessions.away)
        await bo.give(ada.id, "melon", 2)
        await bo.until(lambda: bo.inventory == {"melon": 7}, TIMEOUT_SECONDS)
        link.is_down = False
        await ada.until(lambda: ada.reconnections, TIMEOUT_SECONDS)
        assert (ada.inventory, ada.party, ada.trading) == ({"melon": 11}, {}, None)
        assert set(ada.entities) == {ada.id, bo.id}
        assert ada.welcome["resumed"] and await in_step(ada)


@pytest.mark.parametrize("direction", ["up", "down"])
async def test_a_command_takes_effect_once_whether_it_or_its_answer_was_lost(direction):
    async with linked() as (server, link, ada):
        link.losing = {direction}
        answers = asyncio.gather(*(ada.command("bump") for _ in range(3)))
        await eventually(lambda: link.lost and (direction == "up" or b"accepted" in link.lost))
        cut_at = server.realm.zones[0].tick
        link.cut()
        assert ((await answers)[0] <= cut_at) == (direction == "down")
        await ada.stop()
        assert (ada.vars["bumps"], ada.reconnections) == (3, 1)


@pytest.mark.parametrize("crashes", [False, True])
async def test_a_bot_comes_back_after_a_restart_and_each_command_takes_effect_once(
    crashes, tmp_path
):
    async with AsyncExitStack() as stack:
        try:
            async with serving(tmp_path / "db") as server:
                link = await stack.enter_async_context(LossyProxy(server))
                ada = await stack.enter_async_context(Bot.connect(link.url, "ada", PASSWORD))
                await ada.drop("melon", 2)
                link.losing = {"down"}
                unanswered = asyncio.create_task(ada.command("bump"))
                await eventually(lambda: b"accepted" in link.lost)
                link.losing, link.is_down = {"up"}, True
                unheard = asyncio.create_task(ada.command("bump"))
                await server.autosave.save()
                if crashes:
                    link.cut(stay_down=True)
                    raise Crash
        except* Crash:
            pass
        async with serving(tmp_path / "db") as link.server:
            link.cut()
            with pytest.raises(Refused, match="repeated"):
                await unanswered
            assert await unheard
            assert (ada.vars["bumps"], ada.inventory) == (2, {"melon": 7})
            assert [each.health for each in ada.entities.values() if each.id != ada.id] == [2]
            assert ada.welcome["resumed"] and await in_step(ada)
            assert players(link.server) == ["ada"]


async def test_a_bot_comes_back_after_its_server_is_killed(tmp_path):
    (tmp_path / "world").mkdir()
    arguments = write_world(tmp_path / "world", WORLD), "--db", tmp_path / "db"
    with serving_process(*arguments, "--admin-token", TOKEN) as first:
        async with LossyProxy(first) as link, Bot.connect(link.url, "ada", PASSWORD) as ada:
            await ada.command("bump")
            await admin(first, "save")
            first.kill()
            first.wait()
            link.cut(stay_down=True)
            unheard = asyncio.create_task(ada.command("bump"))
            async with serving(tmp_path / "db") as link.server:
                link.is_down = False
                assert await unheard
                assert (ada.vars["bumps"], ada.reconnections) == (2, 1)
                assert ada.welcome["resumed"] and await in_step(ada)


async def test_a_repeat_gets_the_first_answer_even_past_the_rate(monkeypatch):
    monkeypatch.setattr(rate_limits, "COMMANDS", rate_limits.Rate(0, 2))
    async with serving() as server:
        ada = await RawClient.join(server, "ada", resumable=True)
        sent = [("command", 1, BUMP), ("fly", 2, {}), ("command", 3, BUMP)]
        first = [await ada.ask(*each) for each in sent]
        assert [first[0][0], first[1][2], first[2][2]] == [
            "accepted",
            "unknown_command",
            "too_fast",
        ]
        assert [await ada.ask(*each) for each in sent] == first


def test_command_dedup_is_bounded_and_a_forgotten_sequence_still_counts_as_used():
    dedup = CommandDedup()
    for sequence in range(MAX_REMEMBERED + 1):
        assert dedup.take(sequence)
        dedup.answer(("accepted", sequence))
    assert (dedup.take(0), dedup.answer_to(0)) == (False, None)
    assert (dedup.take(1), dedup.answer_to(1)) == (False, ("accepted", 1))


@pytest.mark.parametrize("password", [None, PASSWORD])
async def test_after_thirty_seconds_a_guest_is_gone_and_an_account_gets_a_new_session(password):
    async with linked(password) as (server, link, ada):
        await ada.drop("melon")
        before = time.monotonic()
        link.cut(stay_down=True)
        doubtful = asyncio.create_task(ada.command("bump"))
        await eventually(lambda: server.logins.sessions.away)
        server.logins.sessions.expire(before + 29.9)
        assert server.logins.sessions.away
        server.logins.sessions.expire(time.monotonic() + 30)
        await eventually(lambda: not players(server))
        link.is_down = False
        with pytest.raises(Disconnected, match="lost" if password else "expired"):
            await doubtful
        assert ada.connected == bool(password)
        if password:
            await ada.stop()
            assert not ada.welcome["resumed"]
            assert (ada.vars["bumps"], ada.inventory) == (0, {"melon": 8})


async def test_the_ticks_take_out_a_body_whose_time_is_up(monkeypatch):
    monkeypatch.setattr(manager, "RESUME_SECONDS", 0.1)
    async with serving() as server:
        ada = await RawClient.join(server, "ada", resumable=True)
        await ada.next("view")
        ada.drop()
        await eventually(lambda: not players(server))
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "expired"


async def test_the_old_sockets_close_does_not_end_the_new_connection():
    async with serving() as server, LossyProxy(server) as link:
        old = await RawClient.join(link, "ada", resumable=True)
        link.losing = {"down"}
        new = await RawClient.join(server, "ada", resume=old.welcome["resume"])
        link.cut()
        await eventually(lambda: server._admission.connections == 1)
        assert (await new.ask("stop", 1, {}))[0] == "accepted"
        assert (players(server), server.logins.sessions.away) == (["ada"], 0)


async def test_a_token_opens_only_its_own_character():
    async with serving() as server:
        ada, bo = [await RawClient.join(server, name, password=PASSWORD) for name in ("ada", "bo")]
        assert await outcome(server, "bo", resume=ada.welcome["resume"]) == "expired"
        assert (await bo.ask("stop", 1, {}))[0] == "accepted"


async def test_a_second_login_takes_over_with_one_arrival_and_complete_state():
    async with linked(PASSWORD) as (server, _, first):
        watcher = await RawClient.join(server, "bo")
        await first.command("bump")
        await first.drop("melon")
        async with Bot.connect(server.url, "ada", PASSWORD) as second:
            assert await end_of(first) == "taken_over"
            assert (second.vars["bumps"], second.inventory) == (1, {"melon": 8})
            last = await second.command("bump")  # with a sequence that the first had used
            assert (second.vars["bumps"], second.reconnections, first.reconnections) == (2, 0, 0)
            frames = [await watcher.next("view")]
            while frames[-1][1] < last:
                frames.append(await watcher.next("delta"))
        assert [each[0] for frame in frames for each in frame[2]].count(first.id) == 1
        assert not any(frame[6] for frame in frames)


async def test_a_bot_that_never_heard_of_the_takeover_does_not_fight_back():
    async with linked(PASSWORD) as (server, link, first):
        link.cut(stay_down=True)
        async with Bot.connect(server.url, "ada", PASSWORD) as second:
            link.is_down = False
            await eventually(lambda: not (first.connected and second.connected))
            assert await second.stop()
            assert await end_of(first) == "taken_over"


async def test_one_of_two_clients_disconnects_and_the_others_stream_is_unbroken():
    async with serving() as server:
        ada, bo = [await RawClient.join(server, name) for name in ("ada", "bo")]
        frames = [await ada.next("view")]
        await bo.next("view")
        bo.drop()
        while not frames[-1][6]:
            frames.append(await ada.next("view", "delta"))
        frames += [await ada.next("view", "delta") for _ in range(3)]
        assert [each[:2] for each in frames[1:]] == [["delta", each[1] + 1] for each in frames[:-1]]
        assert [gone for frame in frames for gone in frame[6]] == [bo.welcome["id"]]


async def test_a_client_that_does_not_ask_to_resume_may_repeat_a_sequence_and_leaves_at_once():
    async with serving() as server:
        ada = await RawClient.join(server, "ada")
        assert "resume" not in ada.welcome
        first, second = [await ada.ask("command", 1, BUMP) for _ in "ab"]
        assert first[0] == second[0] == "accepted" and first[2] < second[2]
        ada.drop()
        await eventually(lambda: not players(server))
        async with LossyProxy(server) as link, Bot.connect(link.url, "bo", reconnect=0) as bo:
            link.cut()
            assert await end_of(bo) == "lost"
            await eventually(lambda: not players(server))


async def test_an_address_cannot_fill_the_zone_with_bodies_that_it_has_dropped():
    async with serving(exempt=(), max_per_address=2) as server:
        for name, source in zip("zabcd", ["127.0.0.3"] + ["127.0.0.2"] * 4, strict=True):
            (await RawClient.join(server, name, source, resumable=True)).drop()
            await eventually(lambda: not any(session.connection for session in server.registry))
        await ticks(server)
        assert players(server) == ["c", "d", "z"]


async def test_a_client_that_missed_the_welcome_to_a_fresh_login_may_try_its_old_token_again():
    async with serving() as server:
        tries = [
            await RawClient.join(server, "ada", password=PASSWORD, resume="old") for _ in "abc"
        ]
        assert [each.welcome["resumed"] for each in tries] == [False] * 3


async def test_a_party_and_a_trade_that_ended_while_a_bot_was_away_are_gone():
    async with (
        serving() as server,
        LossyProxy(server) as link,
        Bot.connect(link.url, "ada") as ada,
        Bot.connect(server.url, "bo") as bo,
    ):
        await ada.invite(bo.id)
        await bo.accept()
        await ada.trade(bo.id)
        await bo.trade(ada.id)
        await ada.until(lambda: ada.party and ada.trading and ada.trading.theirs, 20)
        link.cut(stay_down=True)
        await bo.leave()
        await bo.cancel_trade()
        await ticks(server)
        link.is_down = False
        await ada.until(lambda: ada.reconnections, 20)
        await ada.stop()
        assert (ada.party, ada.trading) == ({}, None)
