"""Commands and queued transactions that wait for the database."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from server.loop import transactions
from server.persistence.queries.save_batch import SaveResult
from server.zones.held_commands import MAX_HELD_BEHIND
from teem import Disconnected
from tests.support.persistence.sql import execute
from tests.support.social_server import (
    TIMEOUT,
    asks,
    outcome,
    serving,
    social,
    stored_records,
    told,
    travel,
    with_command,
    with_section,
)


@pytest.fixture
def patient(monkeypatch):
    """No command gives up, however slow the machine is."""
    monkeypatch.setattr(transactions, "WAIT_SECONDS", 600)


def sell(bot, count=1):
    return asyncio.create_task(
        outcome(bot.command("market_sell", what="gem", count=count, price=9))
    )


def scores(db):
    return [e["score"] for (of, _), e in stored_records(db).items() if of == "leaderboard_entry"]


async def test_later_commands_stay_in_order_behind_one_that_waits(db, patient):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        await server.settle()
        with server.database_frozen():
            first = sell(ann, 3)
            await asyncio.sleep(0)
            later = [ann.drop("gem", 3), ann.drop("gem", 1)]
            later = [*(asyncio.create_task(outcome(each)) for each in later), sell(ann, 2)]
            await server.waits_for(1)
            await bob.drop("gem", 1)
            assert not any(each.done() for each in (first, *later))
        assert await asyncio.gather(first, *later) == [None, "no_item", None, "no_item"]
        assert ann.inventory["gem"] == 1


async def test_only_so_many_commands_wait_behind_one(patient, monkeypatch):
    monkeypatch.setattr("server.zones.held_commands.MAX_HELD_BEHIND", most := MAX_HELD_BEHIND // 20)
    async with serving(":memory:") as server:
        (ann,) = await server.join("ann")
        await server.settle()
        with server.database_frozen():
            first = sell(ann)
            await server.waits_for(1)
            held = [asyncio.create_task(outcome(ann.stop())) for _ in range(most + 1)]
            assert await held.pop() == "too_fast"
        assert set(await asyncio.gather(first, *held)) == {None}


PORTAL = (
    "yard: {map: {size: [30, 30]}}",
    ("yard: {map: {size: [30, 30]}, entry: [4, 4], portals: [{at: [6, 4], radius: 1, to: cave}]}"),
)


async def test_a_waiting_command_is_refused_at_a_portal_and_has_no_effect(db, patient):
    async with serving(db, PORTAL) as server:
        (ann,) = await server.join("ann")
        await server.settle()
        with server.database_frozen():
            sent = [asyncio.create_task(outcome(ann.move_to(6, 4))), sell(ann), sell(ann)]
            assert await asyncio.gather(*sent) == [None, "interrupted", "interrupted"]
        assert await sell(ann) is None
        assert (ann.zone, ann.inventory["gem"]) == ("cave", 4)
        assert len((await asks(ann, "market"))["listings"]) == 1


async def test_a_waiting_command_runs_once_after_a_resume_and_never_after_a_logout(db, patient):
    async with serving(db) as server:
        (ann,) = await server.join("ann", reconnect=TIMEOUT)
        async with server.connect("bob") as bob:
            await server.settle()
            with server.database_frozen():
                resumed, lost = sell(ann), sell(bob)
                await server.waits_for(2)
                ann._connection.transport.abort()
                await ann.until(lambda: ann.reconnections, TIMEOUT)
                await bob._connection.close()
                await server.until(lambda: not server.registry.by_name("bob"))
        with pytest.raises(Disconnected):
            await lost
        assert await resumed is None
        (bob,) = await server.join("bob")
        assert [each["seller"] for each in (await asks(bob, "market"))["listings"]] == ["ann"]
        assert (ann.inventory["gem"], bob.inventory["gem"]) == (4, 5)


async def test_a_waiting_command_runs_under_the_rules_of_a_reload(db, patient):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        await travel(bob)
        await server.settle()
        with server.database_frozen():
            sent = sell(ann), sell(bob)
            await server.waits_for(2)
            server.reload(social(with_section('params: {market_is_open: "x < 0"}')))
        assert await asyncio.gather(*sent) == ["market_closed"] * 2


async def test_a_queue_goes_on_when_a_reload_removes_the_ranking_that_it_waits_for():
    def world(count):
        return (
            with_command("look: {do: peek()}"),
            with_section(
                "records: {note: {fields: {size: 0}}}\n"
                + "rankings: {sizes: {of: note, by: size}}\n" * ("sizes" in count)
                + f"transactions: {{peek: {{do: 'send(self, notes, count={count})'}}}}"
            ),
        )

    async with serving(":memory:", *world("len(sizes())")) as server:
        (ann,) = await server.join("ann")
        await server.settle()
        with server.database_down():
            await ann.command("look")
            await server.waits_for(1)
            server.reload(social(*world("7")))
        assert await told(ann, "notes") == {"count": 7}


async def test_play_goes_on_in_an_outage_and_queued_transactions_run_once_after_it(db):
    async with serving(db) as server:
        (ann,) = await server.join("ann")
        async with server.connect("bob") as bob:
            await server.settle()
            with server.database_down():
                assert await sell(ann) == "unavailable"
                await ann.command("score", points=1)
                await travel(ann)
                await ann.command("score", points=2)
                x, y = ann.me.x, ann.me.y
                await ann.move_to(30 * (x < 15), y)
                await ann.until(lambda: abs(ann.me.x - x) > 0.5, TIMEOUT)
                await bob.command("score", points=10)
                await bob._connection.close()
                await server.until(lambda: not server.registry.by_name("bob"))
        await server.settle()
        (bob,) = await server.join("bob")
        await server.settle()
        assert ((await asks(ann, "leaderboard"))["scores"], ann.inventory["gem"]) == ([10, 3], 5)


async def test_a_damaged_record_fails_only_the_commands_that_need_it(db, monkeypatch, caplog):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        assert await asyncio.gather(sell(ann), sell(bob)) == [None, None]
        keys = {e["seller"]: e["key"] for e in (await asks(ann, "market"))["listings"]}
    execute(db, f"UPDATE records SET fields = '{{' WHERE key = '{keys['ann']}'")
    async with serving(db) as server:
        (cy,) = await server.join("cy")
        assert [each["seller"] for each in (await asks(cy, "market"))["listings"]] == ["bob"]
        await cy.command("market_buy", key=keys["bob"])
        monkeypatch.setattr(transactions, "WAIT_SECONDS", 0.5)
        assert await outcome(cy.command("market_buy", key=keys["ann"])) == "unavailable"
    assert caplog.text.count("is damaged") == 1


async def test_once_the_database_has_been_silent_too_long_no_further_command_waits(monkeypatch):
    async with serving(":memory:") as server:
        (ann,) = await server.join("ann")
        await server.settle()
        with server.database_frozen():
            monkeypatch.setattr(transactions, "WAIT_SECONDS", 0.4)
            assert await sell(ann) == "unavailable"
            now = time.time()
            monkeypatch.setattr(transactions, "time", SimpleNamespace(time=lambda: now + 1))
            assert await asyncio.wait_for(sell(ann), TIMEOUT) == "unavailable"


@pytest.mark.parametrize("has_run", [False, True])
async def test_a_queued_transaction_runs_once_across_a_crash(db, has_run):
    """The last save has it in its queue. Its write, if it has run, is lost with the crash."""
    async with serving(db) as server:
        (ann,) = await server.join("ann")
        await server.settle()
        store = server.autosave.store
        store.look_up = lambda *_: {}
        await ann.command("score", points=4)
        await server.autosave.save()
        if has_run:
            store.commit = lambda _: SaveResult({}, {}, set(), [])
            del store.look_up
            await server.settle()
        server.crash()
    assert scores(db) == []
    for _ in "12":
        async with serving(db) as server:
            await server.settle()
            await server.autosave.save()
            server.crash()
        assert scores(db) == [4]


async def test_a_copy_of_a_zone_lasts_until_its_queued_transactions_have_run():
    edits = (
        ("cave: {map", "cave: {instance: {per: player}, map"),
        with_command("ring: {do: zone.count_ring(); send_to_zone(yard)}"),
        with_section(
            "records: {bell: {fields: {rings: 0}}}\n"
            "transactions: {count_ring: {do: 'bell[\"big\"].rings += 1'}}"
        ),
    )
    async with serving(":memory:", *edits) as server:
        (ann,) = await server.join("ann")
        await travel(ann)
        copy = server.realm.zones[-1].copy
        with server.database_down():
            await ann.command("ring")
            await ann.until(lambda: ann.zone == "yard", TIMEOUT)
            copy.is_reset = True
            await ann.stop(), await ann.stop()
        await server.until(lambda: not server.realm.zones[-1].copy)
        assert server.autosave.backlog.records.journal.get(("bell", "big")) == {"rings": 1}
