"""Logins and handoffs between processes."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect

from harness.audit import audit
from harness.cluster import admin, cross, eventually, portal_to
from harness.processes import metric, serving_process, teem
from server.cluster.node import ClusterConfig, ClusterNode
from server.persistence.store import StoreError
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot, Refused, TaskFailed


async def hello(url, **fields):
    """The server's answer."""
    async with connect(url, subprotocols=["teem.json"], proxy=None) as socket:
        await socket.send(json.dumps(["hello", {"protocol": 1, **fields}]))
        return json.loads(await socket.recv())


async def turned_back(bot, zone):
    bot.events.clear()
    await bot.move_to(*portal_to(bot, zone))
    (failure,) = await bot.until(lambda: [e for e in bot.events if isinstance(e, TaskFailed)], 10)
    await bot.move_to(4, 4)
    await bot.until(lambda: bot.me.x < 5, 10)
    return failure.command, failure.reason


async def test_accounts_and_guests_log_in_anywhere_and_transfer_with_each_command_done_once(
    cluster,
):
    yard, others = await cluster.start("yard"), await cluster.start("cave", "attic")

    async def tour(url, name, password, reconnect):
        async with Bot.connect(url, name, password, reconnect=reconnect) as bot:
            own, counted = (bot.id, dict(bot.inventory)), 0
            await bot.equip("sabre")
            for zone in ("cave", "attic", "yard", "attic"):
                await bot.move_to(*portal_to(bot, zone))
                while bot.zone != zone:
                    await asyncio.gather(bot.command("count"), bot.command("count"))
                    counted += 2
            await bot.stop()
            assert ((bot.id, bot.inventory), list(bot.equipment)) == (own, ["hand"])
            assert (bot.vars["tally"], bot.vars["logins"]) == (counted, 1)
            assert (bot.crossings, bot.reconnections, bot.desyncs) == (4, 0, 0)
            return bot.id

    ids = await asyncio.gather(
        tour(others.url, "ann", "secret", 30),
        tour(others.url, "bob", None, 30),
        tour(yard.url, "cy", None, 0),
    )
    assert len(set(ids)) == 3 and metric(yard.port, "teem_handoff_seconds_count") == 6
    async with Bot.connect(yard.url, "ANN", "secret") as ann, Bot.connect(others.url, "bob") as bob:
        assert (ann.zone, ann.vars["logins"], ann.welcome["name"]) == ("attic", 2, "ann")
        assert (bob.zone, bob.vars["tally"]) == ("yard", 0)
        await cross(bob, "cave")
        for name, password in (("Bob", None), ("bob", "secret"), ("ann", None)):
            assert (await hello_through(yard.url, name, password)) == "name_taken"
        async with Bot.connect(yard.url, "ann", "secret"):
            await eventually(lambda: not ann.connected)
    await eventually(lambda: cluster.rows("SELECT name FROM residents") == [])
    assert cluster.faults_logged() == []


async def hello_through(url, name, password):
    with pytest.raises(Refused) as refusal:
        async with Bot.connect(url, name, password):
            pass
    return refusal.value.reason


async def test_a_ticket_is_good_once_briefly_and_for_its_own_name_and_a_guests_row_expires(cluster):
    yard, cave = await cluster.start_each("yard", "cave")

    async def ticket():
        _, reason, _, onward = await hello(cave.url, name="ann", password="secret")
        assert (reason, onward["zone"], onward["url"]) == ("moved", "yard", yard.url)
        return onward["ticket"]

    good = await ticket()
    assert good.encode() not in repr(cluster.rows("SELECT * FROM tickets")).encode()
    assert (await hello(yard.url, name="ann", ticket=good))[1]["account"]
    assert (await hello(yard.url, name="ann", ticket=good))[1] == "bad_ticket"
    assert (await hello(yard.url, name="eve", ticket=await ticket()))[1] == "bad_ticket"
    old = await ticket()
    cluster.rows("UPDATE tickets SET until = until - 10")
    assert (await hello(yard.url, name="ann", ticket=old))[1] == "bad_ticket"
    assert (await hello(cave.url, name="ann", password="guess"))[1] == "wrong_password"

    async with connect(yard.url, subprotocols=["teem.json"], proxy=None) as socket:
        await socket.send(json.dumps(["hello", {"protocol": 1, "name": "bob", "resumable": True}]))
        token = json.loads(await socket.recv())[1]["resume"]
        await socket.send(json.dumps(["move_to", 1, {"x": 14, "y": 2}]))
        while json.loads(await socket.recv())[0] != "closed":
            pass
    assert cluster.rows("SELECT zone FROM residents WHERE name = 'bob'") == [("cave",)]
    assert await hello_through(yard.url, "bob", None) == "name_taken"
    cluster.rows("UPDATE residents SET until = until - 30")
    assert (await hello(yard.url, name="bob", resume=token))[1] == "expired"
    await eventually(
        lambda: not cluster.rows("SELECT 1 FROM residents UNION SELECT 1 FROM tickets")
    )


async def test_a_guest_that_has_left_cannot_come_back_to_what_its_row_had(cluster):
    yard, cave = await cluster.start_each("yard", "cave")
    async with Bot.connect(yard.url, "bob") as bob:
        await cross(bob, "cave")
        await bob.drop("coin", 50)
    assert (await hello(cave.url, name="bob", resume=bob.welcome["resume"]))[1] == "expired"


async def test_a_transfer_to_an_absent_full_or_dead_zone_fails_with_its_reason(cluster):
    cluster.world = cluster.write_world(("  cave:\n", "  cave:\n    max_players: 1\n"))
    yard, cave = await cluster.start_each("yard", "cave")
    async with Bot.connect(yard.url, "ann", "secret") as ann, Bot.connect(yard.url, "bob") as bob:
        await cross(ann, "cave")
        assert await turned_back(bob, "attic") == ("portal", "unavailable")
        await eventually(lambda: cluster.rows("SELECT 1 FROM leases WHERE room = 0"))
        assert await turned_back(bob, "cave") == ("portal", "full")
        cave.kill()
        assert await turned_back(bob, "cave") == ("portal", "unavailable")
        assert (bob.zone, bob.inventory["coin"]) == ("yard", 50)
        assert await hello_through(yard.url, "ann", "secret") == "unavailable"


@pytest.mark.parametrize("processes", [[("yard",), ("cave",)], [("yard", "cave")]])
async def test_a_login_whose_zone_has_filled_comes_in_at_the_first_though_that_is_full_too(
    cluster, processes
):
    cluster.world = cluster.write_world(
        *((f"  {zone}:\n", f"  {zone}:\n    max_players: 1\n") for zone in ("yard", "cave"))
    )
    nodes = [await cluster.start(*zones) for zones in processes]
    url = nodes[0].url
    async with Bot.connect(url, "ann", "secret") as ann:
        await cross(ann, "cave")
        await ann.drop("coin", 8)
    await eventually(lambda: not cluster.rows("SELECT 1 FROM residents"))
    async with Bot.connect(url, "bob") as bob:
        await cross(bob, "cave")
        async with Bot.connect(url, "cy"):
            async with Bot.connect(url, "ann", "secret") as ann:
                assert (ann.zone, ann.me.position) == ("yard", (4, 4))
                assert (ann.inventory["coin"], ann.vars["logins"]) == (42, 2)
            async with Bot.connect(nodes[-1].url, "ann", "secret") as ann:
                assert (ann.zone, ann.inventory["coin"]) == ("yard", 42)
    await eventually(lambda: not cluster.rows("SELECT 1 FROM residents"))
    assert cluster.faults_logged() == []


@pytest.mark.parametrize("was_committed", [False, True])
async def test_a_handoff_whose_outcome_is_unknown_is_made_once(cluster, was_committed):
    """If it was committed, the character plays on elsewhere while its old process retries."""
    cave = await cluster.start("cave")
    sharing = ClusterConfig(cluster.db, [cluster.nats.url], "ws://127.0.0.1:{}/ws".format)
    yard = ClusterNode(bake_world(check_world(cluster.world), only=["yard"]), 1, sharing)
    store, failures, may_succeed = yard.autosave.store, [], False
    commit = store.commit_with

    def lose_the_answer(batch, roll):
        if roll.handoffs and not may_succeed:
            if was_committed and not failures:
                commit(batch, roll)
            failures.append(batch.serial)
            raise StoreError("the connection was lost")
        return commit(batch, roll)

    store.commit_with = lose_the_answer
    async with yard.running("127.0.0.1", 0), AsyncExitStack() as stack:
        first = await stack.enter_async_context(Bot.connect(yard.url, "ann", "secret"))
        await first.move_to(*portal_to(first, "cave"))
        await eventually(lambda: failures)
        if was_committed:
            first._is_leaving = True
            async with Bot.connect(cave.url, "ann", "secret") as second:
                await second.drop("coin", 20)
            await eventually(lambda: cluster.rows("SELECT 1 FROM residents") == [])
            await eventually(
                lambda: cluster.rows("SELECT 1 FROM characters WHERE saved ~ 'coin\": 30'")
            )
        may_succeed = True
        await eventually(lambda: not yard.autosave.departures)
        if not was_committed:
            await first.until(lambda: first.zone == "cave", 10)
        found = audit(cluster.db)
        assert (found.items["coin"], found.zones) == (50, {first.id: {"cave"}})


async def test_processes_that_cannot_work_together_are_refused_with_the_reason(cluster):
    yard = await cluster.start("yard")
    edits = {
        "their `tick_rate`, 10 here and 20 there": [("name: Ring", "name: Ring\ntick_rate: 10")],
        "their first zone, 'court' here and 'yard' there": [("yard", "court")],
        "the item 'gem' is missing here": [(" gem: 5,", ""), ("  gem: {lasts: 3600}\n", "")],
        "the item 'ring' is stacked here and single there": [(", single: true", "")],
    }
    nodes = {
        why: cluster.launch("cave", world=cluster.write_world(*each)) for why, each in edits.items()
    }
    for why, node in nodes.items():
        assert await node.ends() == 1
        assert why in (message := node.events("failed")[0]["message"]) and yard.url in message
    cluster.rows(
        "UPDATE processes SET terms = replace(terms::text, %s, %s)::json", 'ses": 3', 'ses": 0'
    )
    assert "protocol between processes" in (await cluster.launch("cave").logs("failed"))["message"]
    alone = await asyncio.to_thread(teem, "serve", cluster.world, "--port", 0, "--db", cluster.db)
    assert alone.returncode == 1 and "another server is using it" in alone.stderr


async def test_a_newer_process_may_add_an_item_which_an_older_keeps_aside(cluster):
    cave = await cluster.start("cave")
    newer = cluster.write_world(
        ("gem: 5,", "gem: 5, pearl: 3,"), ("items:\n", "items:\n  pearl: {}\n")
    )
    await cluster.start("yard", world=newer)
    async with Bot.connect(cave.url, "bob") as bob:
        await cross(bob, "cave")
        assert "pearl" not in bob.inventory
        await cross(bob, "yard")
        assert bob.inventory["pearl"] == 3
        await cross(bob, "cave")
        await cross(bob, "yard")
        assert bob.inventory["pearl"] == 3
    (newer / "world.yaml").write_text(
        (cluster.world / "world.yaml").read_text().replace(", single: true", "")
    )
    _, done = await admin(cave, "reload")
    assert done.returncode == 1 and "the item 'ring' is stacked here" in done.stderr


async def test_a_database_goes_from_a_lone_server_to_several_and_back(cluster):
    with serving_process(cluster.world, "--db", cluster.db) as alone:
        async with Bot.connect(alone.url, "ann", "secret") as ann:
            await cross(ann, "cave")
            await ann.drop("coin", 5)
        message = (await cluster.launch("yard").logs("failed"))["message"]
        assert "started without --zone" in message
        alone.terminate()
        assert await asyncio.to_thread(alone.wait) == 0
    shared = await cluster.start()
    async with Bot.connect(shared.url, "ann", "secret") as ann, Bot.connect(shared.url, "bob"):
        assert (ann.zone, ann.inventory["coin"], len(ann.entities)) == ("cave", 45, 2)
        await cross(ann, "attic")
        shared.process.terminate()
        assert await shared.ends() == 0
    with serving_process(cluster.world, "--db", cluster.db) as alone:
        async with (
            Bot.connect(alone.url, "ann", "secret") as ann,
            Bot.connect(alone.url, "cy") as cy,
        ):
            assert (ann.zone, ann.inventory["coin"], len(cy.entities)) == ("attic", 45, 1)


async def test_teem_load_follows_redirects(cluster):
    """Its players wander all over so small a map."""
    cluster.world = cluster.write_world(("radius: 1,", "radius: 2,"))
    *_, attic = await cluster.start_each("yard", "cave", "attic")
    done = await asyncio.to_thread(
        teem, "load", attic.url, "--players", 45, "--seconds", 3, "--json"
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["players"], report["errors"], report["desyncs"]) == (
        0,
        45,
        0,
        0,
    )
    assert report["crossings"] > 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--zone", "cave"], "needs postgresql://"),
        (["--zone", "cave", "--db", "postgresql://h/d"], "need --bus nats://"),
        (["--db", "postgresql://h/d", "--bus", "nats://h", "--public-url", "h:1"], "be like ws://"),
        (["--db", "postgresql://h/d", "--bus", "nats://h", "--host", "0.0.0.0"], "is needed"),
        (["--db", "postgresql://h/d", "--bus", "nats://h", "--zone", "cav"], "did you mean"),
    ],
)
def test_mistakes_in_the_options_are_named(options, message):
    done = teem("serve", "meadow", *options)
    assert done.returncode == 2 and message in " ".join(done.stderr.replace("│", "").split())
